"""A task with its judgments: who must look at it next, or what was settled.

A case stores no state. All of it is worked out from the ledger's rows for this task and round:

1. `label`: it waits until enough people have each given a label of their own.
2. Labels that are sound and agree settle it. Otherwise it waits in `arbitration`, for somebody who gave none.
3. A settled label is ready for `apply`, which writes it into the item and closes the round.
4. `audit`: if it is drawn, an expert labels it again. A label that differs is an error, and the correction.

A row counts only while its `seen` is the task's digest, so an edit of the text voids the answers about it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, cast

from goldspan.core.model.reviews import Event, Kind, Label, Layer, Review
from goldspan.features.review.rules.labels import agree, fits, flaw, flaw_code, tightest
from goldspan.features.review.rules.ledger import current_judgments, latest
from goldspan.features.review.rules.refusals import refusal
from goldspan.features.review.rules.relabel import relabel
from goldspan.features.review.rules.task import Task
from goldspan.features.review.settings import ReviewSettings


class SettledLabel(NamedTuple):
    """A label that is ready to be applied to a task's item."""

    event: Event
    task: Task
    label: Label


class RefusedJudgment(NamedTuple):
    """A judgment that does not count."""

    row: Review
    code: str
    """The reason's name in `REFUSALS`; empty for a row of the first release."""


@dataclass(frozen=True)
class Case:
    """One task in one round, with the judgments given on it."""

    task: Task
    round: int
    rows: tuple[Review, ...]
    """This round's rows that are bound to this very task."""
    settings: ReviewSettings

    @property
    def item_id(self) -> str:
        """The id of the task's item."""
        return self.task.item.id

    @property
    def batch(self) -> str | None:
        """The batch of its first judgment."""
        return self.rows[0].batch if self.rows else None

    def row(self, event: Event, batch: str = "", /, **fields: Any) -> Review:
        """Builds a ledger row for this task and round. `batch` counts only if the case has none yet."""
        if event == "label":
            fields["answerless"] = self.task.item.ground_truth_answer is None
        return Review(
            item_id=self.item_id,
            event=event,
            kind=self.task.kind,
            seen=self.task.seen,
            round=self.round,
            batch=self.batch or batch,
            **fields,
        )

    def has(self, event: Event) -> Review | None:
        """The first row of this event, if there is one."""
        return next((row for row in self.rows if row.event == event), None)

    @cached_property
    def labels(self) -> dict[str, Label]:
        """Each person's independent label."""
        return self._answers("label")

    def missing(self, *, in_terminal: bool) -> int:
        """How many more people must answer, given where they would."""
        if self.layer != "label":
            return int(self.layer is not None)
        return self._needed(in_terminal) - len(self.labels)

    @cached_property
    def settled(self) -> Label | None:
        """The label that was agreed or ruled.

        Once applied or drawn for audit, later answers do not move it.
        """
        fixed = self.has("applied") or self.has("drawn")
        if fixed and fixed.label and fits(self.task, fixed.label):
            return fixed.label
        labels = list(self.labels.values())
        if len(labels) < self._needed(True):
            return None
        for person, ruling in self._answers("arbitration").items():
            if person not in self.labels and not flaw(self.task, ruling):
                return ruling
        sound = not any(flaw(self.task, label) for label in labels)
        unanimous = all(agree(self.task, *pair) for pair in combinations(labels, 2))
        return tightest(self.task, labels) if sound and unanimous else None

    @property
    def layer(self) -> Layer | None:
        """The layer in which it waits for somebody; None if it waits for nobody."""
        if self.settled is None:
            return "label" if len(self.labels) < self._needed(True) else "arbitration"
        return "audit" if self.has("drawn") and self.audited is None else None

    @cached_property
    def shown(self) -> Task:
        """The task as the next person sees it.

        An auditor sees the settled answer, since only a person can say whether free text is right.
        """
        if not (self.has("drawn") and self.settled) or self.settled.retire:
            return self.task
        made, judged = relabel(self.task, self.settled).item, self.task.judged
        kept = ("expected_behavior", "ground_truth_answer", "key_points", "forbidden_claims", "query_type")
        item = self.task.item.but(**{name: getattr(made, name) for name in (*kept, "question", "history")})
        return replace(self.task, judged=replace(judged, entry=replace(judged.entry, item=item)))

    @cached_property
    def audited(self) -> Label | None:
        """The auditor's label, once the task was drawn and somebody who may audit has given a sound one."""
        answers = self._answers("audit").items() if self.has("drawn") else ()
        allowed = (label for person, label in answers if not self.why_excluded(person, "audit"))
        return next((label for label in allowed if not flaw(self.shown, label)), None)

    @property
    def is_error(self) -> bool:
        """Whether the auditor's label differs from the settled one."""
        if self.audited is None or self.settled is None:
            return False
        unwritten = dict.fromkeys(("answer", "key_points", "forbidden_claims", "asking"))
        as_shown = self.settled.model_copy(update={"answer_holds": True, **unwritten})
        return not agree(self.shown, as_shown, self.audited)

    @property
    def change(self) -> SettledLabel | None:
        """What `apply` would do now."""
        if self.has("corrected"):
            return None
        if self.audited and self.is_error:
            return SettledLabel("corrected", self.shown, self.audited)
        if self.settled and not self.has("applied"):
            return SettledLabel("applied", self.task, self.settled)
        return None

    def involved(self, layer: Layer) -> list[str]:
        """Those who answered in a layer below this one."""
        arbiters = self._answers("arbitration") if layer == "audit" else {}
        return [] if layer == "label" else list({**self.labels, **arbiters})

    def why_excluded(self, person: str, layer: Layer) -> str:
        """Why this person may not answer in this layer; empty where they may."""
        return refusal(self._exclusion(person, layer))

    def is_open_to(self, person: str) -> bool:
        """Whether it waits for an answer that this person may give."""
        return bool(self.layer and person not in self.labels and not self.why_excluded(person, self.layer))

    def refused(self) -> Iterator[RefusedJudgment]:
        """The judgments that do not count."""
        for row in current_judgments(self.rows):
            layer = cast(Layer, row.event)
            if row.problem or not row.label:
                yield RefusedJudgment(row, row.problem_code or "")
            elif code := self._exclusion(self.settings.person(row.by or ""), layer):
                yield RefusedJudgment(row, code)
            elif not fits(self.task, row.label):
                yield RefusedJudgment(row, "quote-changed")
            elif code := flaw_code(self.shown if layer == "audit" else self.task, row.label):
                yield RefusedJudgment(row, code)

    def uncounted(self) -> Iterator[tuple[str, str]]:
        """Who gave a judgment that does not count, and why, unless they have answered again since."""
        last = {(row.event, self.settings.person(row.by or "")): row for row in current_judgments(self.rows)}
        # Asking to see the items of a cause one by one is a choice, and no fault.
        refused = (one for one in self.refused() if one.code != "one-by-one" and one.row in last.values())
        return ((row.by or "", row.problem or refusal(code)) for row, code in refused)

    @property
    def notes(self) -> list[str]:
        """What people noted, without their names. While labels are still blind, there is nothing to show."""
        rows = current_judgments(self.rows) if self.layer != "label" else []
        # An auditor labels afresh, and so sees only what other auditors noted.
        shown = (row for row in rows if self.layer != "audit" or row.event == "audit")
        return sorted({row.note for row in shown if row.note})

    def unlisted(self) -> set[str]:
        """Where accounts of different places meet in a task, those that the roster does not tell apart."""
        rows = current_judgments(self.rows)
        accounts = {self.settings.person(row.by or ""): (bool(row.response), row.platform) for row in rows}
        return set(accounts) - set(self.settings.roster) if len(set(accounts.values())) > 1 else set()

    def _exclusion(self, person: str, layer: Layer) -> str:
        if person in self.involved(layer):
            return f"own-{layer}"
        return "no-expert" if layer == "audit" and not self.settings.may_audit(person) else ""

    def _needed(self, in_terminal: bool) -> int:
        rows = latest(self.rows, "label", self.settings).values()
        in_terminal = in_terminal and not any(row.response for row in rows)
        task = self.task
        kind: Kind = "edited" if task.only_lacks_quotes else task.kind
        return self.settings.people.needed(kind, task.item.hallucination_risk, in_terminal=in_terminal)

    def _answers(self, layer: Layer) -> dict[str, Label]:
        rows = latest(self.rows, layer, self.settings).items()
        return {person: row.label for person, row in rows if row.label and fits(self.task, row.label)}
