"""A case as the queue has it: its place in the order, and all that is offered to make the decision quick."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from typing import Literal, NamedTuple

from goldspan.core.model.claims import states
from goldspan.core.model.item import Item
from goldspan.core.model.record import Record, digest_of
from goldspan.core.model.reviews import Asking, Label
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text.leads import Matcher
from goldspan.core.new_text.prose import plain_words, topic_words
from goldspan.core.text.sentences import sentence_spans
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.correction import told_apart
from goldspan.features.review.rules.diagnosis import Diagnosis
from goldspan.features.review.rules.labels import cited_text, proposal_flaw
from goldspan.features.review.rules.queue import QueueRow, queue_row, urgency

Holding = Literal["holds", "changed", "unanswered", "unsure"]


class Part(IntEnum):
    """The parts of the queue, in order."""

    CHANGES_ANSWER = 1
    KEEPS_ANSWER = 2
    NEW_TEXT = 3
    LABELS = 4


@dataclass(frozen=True)
class Substitute:
    """A sentence that may serve in place of lost evidence."""

    doc_id: str
    start_char: int
    end_char: int
    text: str


class Recheck(Record):
    """An LLM's opinion on whether an item's answer still holds, with its draft of a new one."""

    model: str
    verdict: Holding
    reason: str
    answer: str | None = None
    key_points: tuple[str, ...] = ()


class Update(NamedTuple):
    """A suggestion that a person can take as it is."""

    item: Item
    """With the new question, answer and claims."""
    cite: tuple[int, ...] | None
    """The passages to cite, where they are not the task's proposal."""
    model: str | None = None
    """The LLM that drafted it."""

    def written_into(self, label: Label, old: Item) -> Label:
        """Gives a label this update. The claims are given even where they stay, as they were shown."""
        new = self.item
        holds = new.ground_truth_answer == old.ground_truth_answer
        written = {
            "cited": self.cite or label.cited,
            "answer_holds": holds,
            "answer": None if holds else new.ground_truth_answer,
            "key_points": new.key_points,
            "forbidden_claims": new.forbidden_claims,
            "asking": Asking.of(new) if Asking.of(new) != Asking.of(old) else None,
        }
        return label.model_copy(update=written)


@dataclass(frozen=True)
class Waiting:
    """A case with its diagnosis, the candidates for its lost quotes, and an LLM's opinion."""

    case: Case
    diagnosis: Diagnosis
    substitutes: tuple[Substitute, ...] = ()
    recheck: Recheck | None = None
    snapshot: Snapshot | None = None

    @property
    def key(self) -> tuple[str, str]:
        """Its testset and id."""
        return self.case.task.judged.entry.testset, self.case.item_id

    @cached_property
    def row(self) -> QueueRow:
        """Its line of the queue."""
        return queue_row(self.case.shown.judged, self.diagnosis)

    @cached_property
    def has_news(self) -> bool:
        """Whether it has new text other than old sentences with a new name in them."""
        new_text, causes = self.case.task.judged.new_text, self.diagnosis.causes
        back = [cause.rename.reversed() for cause in causes if cause.rename]
        if not (new_text and back and self.snapshot) or self.case.task.judged.conflicts:
            return bool(new_text)
        matcher = Matcher(self.snapshot)
        sentences = (one.text[start:end] for one in new_text for start, end in sentence_spans(one.text))
        former = (reduce(lambda text, rename: rename.made_in(text), back, one) for one in sentences)
        return not all(
            matcher.knows(words, one) for one in former if (words := topic_words(plain_words(one)))
        )

    @property
    def follows_edition(self) -> bool:
        """Whether the update takes over all that a new edition says otherwise, and leaves no text unread."""
        if not (self.update and self.diagnosis.is_complete):
            return False
        task = self.case.task
        cited = [task.passages[number - 1].excerpt.place for number in self.accepted.cited]
        unread = (new.place for new in task.judged.new_text)
        return all(any(place.overlap(one) == place.length for one in cited) for place in unread)

    @property
    def is_doubted_by_model(self) -> bool:
        """Whether an LLM said that the answer no longer holds."""
        return self.recheck is not None and self.recheck.verdict in ("changed", "unanswered")

    @property
    def part(self) -> Part:
        """Where it stands. An LLM can move it into the first part, but never out of it."""
        if self.case.task.kind != "edited":
            return Part.LABELS
        if self.row.changes_answer or self.is_doubted_by_model:
            return Part.CHANGES_ANSWER
        return Part.KEEPS_ANSWER if self.row.state == "review" else Part.NEW_TEXT

    def urgency(self) -> tuple[object, ...]:
        """The sort key."""
        holds = self.recheck is not None and self.recheck.verdict == "holds"
        return self.part, holds, not self.is_doubted_by_model, urgency(self.row)

    @cached_property
    def update(self) -> Update | None:
        """The suggestion by rule or, where that leaves the answer in doubt, the LLM's draft."""
        task, suggested = self.case.task, self.diagnosis.suggested
        if task.kind != "edited" or self.case.layer == "audit" or proposal_flaw(task):
            return None
        conflicts = tuple(number for number, new in task.new_text.items() if new.kind == "conflict")
        if not task.judged.stale and not len(conflicts) == len(task.item.evidence) == 1:
            return None
        cite = None if task.judged.stale else conflicts
        model = None
        if self.recheck and self.recheck.answer and not (suggested and self.diagnosis.mends):
            suggested, model = _drafted(suggested or task.item, self.recheck), self.recheck.model
        if not suggested:
            return None
        label = Label(cited=cite or task.proposal or ())
        return Update(told_apart(task.item, suggested, label, cited_text(task, label)), cite, model)

    @property
    def accepted(self) -> Label:
        """The label that takes the proposed passages, and the update if there is one."""
        task = self.case.task
        label = Label(expected_behavior=task.item.expected_behavior, cited=task.proposal or ())
        return self.update.written_into(label, task.item) if self.update else label

    @property
    def offers(self) -> str:
        """A digest of the update and the candidates, which binds a decision to those that were shown."""
        update = self.update and self.update.item.digest
        return digest_of([update, [(one.doc_id, one.text) for one in self.substitutes]])[:16]


def _drafted(item: Item, recheck: Recheck) -> Item:
    forbidden = [claim for claim in item.forbidden_claims if not states(recheck.answer or "", claim)]
    return item.but(
        ground_truth_answer=recheck.answer, key_points=recheck.key_points, forbidden_claims=forbidden
    )
