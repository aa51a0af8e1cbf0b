"""Decisions made in the terminal. Each is written at once, and applied if it settles its task."""

import datetime
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from goldspan.core.anchoring.pinning import Unpinnable
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Span, place_of
from goldspan.core.model.item import Behavior
from goldspan.core.model.reviews import Asking, Label, Layer
from goldspan.features.review.apply import Applied, apply_cases
from goldspan.features.review.listing import named_cases
from goldspan.features.review.quotes import Quoted, pin_quotes
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import flaw, with_quotes
from goldspan.features.review.rules.task import Task
from goldspan.features.review.rules.waiting import Update
from goldspan.features.review.shown import LastShown
from goldspan.features.review.testset_review import TestsetReview, open_reviews, review_of
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing

Seen = Mapping[tuple[str | None, str], str | None]
"""From testset and id to the digest of the task that the person saw. Either may be left for us to find."""


@dataclass(frozen=True)
class Decision:
    """A person's decision. What is unset stays as the task proposes it, so the empty decision accepts."""

    retire: bool = False
    behavior: Behavior | None = None
    cite: tuple[int, ...] | None = None
    quotes: tuple[tuple[str, str | None, int | None], ...] = ()
    """Text, document and offset."""
    adopt: tuple[int, ...] = ()
    """New passages to cite besides. They turn an `abstain` or `refuse` item into an `answer` item."""
    alternative_to: int | None = None
    """The passage of the evidence whose alternatives the adopted ones become."""
    answer: str | None = None
    key_points: tuple[str, ...] | None = None
    forbidden_claims: tuple[str, ...] | None = None
    question: str | None = None
    updates: Mapping[tuple[str, str], Update] = field(default_factory=dict)
    """By testset and id, the suggestions that the person takes."""
    note: str | None = None
    amend: bool = False
    """Replace one's own label in a disagreement."""
    batch: str | None = None

    def __post_init__(self) -> None:
        typed = [
            self.question,
            self.answer,
            self.note,
            *(self.key_points or ()),
            *(self.forbidden_claims or ()),
            *(text for text, _, _ in self.quotes),
        ]
        try:
            "".join(filter(None, typed)).encode()
        except UnicodeEncodeError:
            raise InputError.of(
                "encoding", "what was typed is not UTF-8", "Set the terminal to UTF-8."
            ) from None


@dataclass(frozen=True)
class Decided:
    """What came of a decision on one item: it was applied, or waits for others."""

    id: str
    testset: str
    layer: Layer
    applied: Applied | None
    waits_for: Layer | None
    missing: int


def decide(project: Project, seen: Seen, decision: Decision) -> list[Decided]:
    """Records the same decision for each item: for all of them, or for none."""
    by = git.identity(project.root)
    decided: list[Decided] = []
    with editing(project) as edit:
        names = {testset for testset, _ in seen}
        reviews, shown = open_reviews(project, names.pop() if len(names) == 1 else None), LastShown(project)
        for review in reviews:
            digests = {
                item_id: digest
                for (testset, item_id), digest in seen.items()
                if (testset or review_of(reviews, item_id).name) == review.name
            }
            cases = named_cases(review, list(digests))
            for case in cases:
                digest = digests[case.item_id]
                if digest != case.task.seen if digest else shown.differs(case):
                    remedy = f"Look at it again with `goldspan review list {shlex.quote(case.item_id)}`."
                    raise case.task.error("changed-again", "it has changed since it was shown", remedy)
            own = _record(review, cases, decision, by)
            shown.note_applied(case for case, one in zip(cases, own, strict=True) if one.applied)
            decided += own
            review.save(edit)
    return decided


def as_seen(cases: Sequence[Case]) -> Seen:
    """Binds a decision to these cases as they are shown."""
    return {(case.task.judged.entry.testset, case.item_id): case.task.seen for case in cases}


def _record(review: TestsetReview, cases: Sequence[Case], decision: Decision, by: str) -> list[Decided]:
    now, batch = datetime.datetime.now(datetime.UTC), review.batch_name(decision.batch)
    layers = [_layer(case, review.settings.person(by), decision.amend) for case in cases]
    for case, layer in zip(cases, layers, strict=True):
        update = decision.updates.get((review.name, case.item_id))
        label = _updated(review, case.shown, update) if update else _label(review, case.shown, decision)
        note = decision.note or (f"Drafted by {update.model}." if update and update.model else None)
        fields = {"by": by, "at": now, "passages": len(case.task.passages), "note": note}
        review.ledger.add(case.row(layer, batch, label=label, **fields))
    cases = review.refreshed(cases)
    applied = {one.id: one for one in apply_cases(review, cases)}
    return [
        Decided(c.item_id, review.name, layer, applied.get(c.item_id), c.layer, c.missing(in_terminal=True))
        for c, layer in zip(cases, layers, strict=True)
    ]


def _layer(case: Case, person: str, amend: bool) -> Layer:
    if case.layer is None:
        raise case.task.error("settled", "it is settled already", "Run `goldspan review apply` first.")
    if amend and case.layer == "arbitration" and person in case.labels:
        return "label"
    if reason := case.why_excluded(person, case.layer):
        own = ", or change your own label with --amend" if case.layer == "arbitration" else ""
        raise case.task.error("not-yours", reason, f"Leave it to somebody else{own}.")
    return case.layer


def _label(review: TestsetReview, task: Task, decision: Decision) -> Label:
    if decision.retire:
        return Label(retire=True)
    behavior = decision.behavior or task.item.expected_behavior
    if decision.adopt and not decision.behavior and behavior in ("abstain", "refuse"):
        behavior = "answer"
    cited = _with_adopted(task, decision) if decision.adopt else _cited(task, decision, behavior)
    quotes = [Quoted(text, task, cited, doc_id, start) for text, doc_id, start in decision.quotes]
    spans: list[Span] = []
    for result in pin_quotes(quotes, review.project.corpus):
        if isinstance(result, Unpinnable):
            hint = "Quote more of it, or choose with --doc and --start."
            raise task.error(
                result.code, result.message, hint if result.code == "quote-repeats" else result.remedy
            )
        spans.append(result)
    same_answer = decision.answer in (None, task.item.ground_truth_answer)
    kept = same_answer and behavior == task.item.expected_behavior
    label = Label(
        expected_behavior=behavior,
        cited=cited,
        alternatives=tuple((n, decision.alternative_to) for n in decision.adopt if decision.alternative_to),
        answer_holds=kept,
        answer=None if kept else decision.answer,
        key_points=decision.key_points,
        forbidden_claims=decision.forbidden_claims,
        asking=Asking(question=decision.question, history=task.item.history) if decision.question else None,
    )
    label = with_quotes(task, label, spans)
    quoted = {span: review.excerpt(task.item.asker, place_of(span)) for span in spans}
    if reason := flaw(replace(task, quoted=quoted), label):
        raise task.error(
            "unsound-label", reason, "Choose other passages or another behaviour, or retire the item."
        )
    return label


def _updated(review: TestsetReview, task: Task, update: Update) -> Label:
    return update.written_into(_label(review, task, Decision(cite=update.cite)), task.item)


def _with_adopted(task: Task, decision: Decision) -> tuple[int, ...]:
    remedy = f"`goldspan review list {shlex.quote(task.item.id)}` numbers the passages."
    if wrong := set(decision.adopt) - task.new_text.keys():
        raise task.error("usage", f"passage {min(wrong)} is not new text", remedy)
    kept = _cited(task, decision, "answer")
    # The barred evidence of a refusal cannot stay beside a passage that the asker may read.
    kept = tuple(n for n in kept if task.passages[n - 1].excerpt.readable or decision.behavior == "refuse")
    if (other := decision.alternative_to) and (other not in kept or task.passages[other - 1].entry is None):
        raise task.error("usage", f"passage {other} is not evidence, so it can have no alternative", remedy)
    return tuple(sorted({*kept, *decision.adopt}))


def _cited(task: Task, decision: Decision, behavior: Behavior) -> tuple[int, ...]:
    if decision.cite is not None:
        if wrong := [number for number in decision.cite if not 1 <= number <= len(task.passages)]:
            remedy = f"`goldspan review list {shlex.quote(task.item.id)}` numbers them."
            raise task.error("usage", f"the task has no passage {wrong[0]}", remedy)
        return tuple(sorted(set(decision.cite)))
    if behavior == "abstain":
        return ()
    if decision.quotes:
        if len(task.judged.stale) > len(decision.quotes):
            cause = f"{len(task.judged.stale)} pieces of evidence need review, and fewer are quoted"
            raise task.error("usage", cause, "Say with --cite which passages stay.")
        kept = (number for number, passage in enumerate(task.passages, 1) if passage.holds)
        return () if task.is_spot_check else tuple(kept)
    if task.proposal is None:
        cause = "a spot check shows no proposal" if task.is_spot_check else "some evidence has no proposal"
        raise task.error(
            "no-proposal", cause, "Choose or quote the passages, change the behaviour, or retire it."
        )
    return task.proposal
