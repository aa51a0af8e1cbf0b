"""The review queue: what probably changes an answer comes first."""

from collections.abc import Iterable
from dataclasses import dataclass

from goldspan.core.model.chunk import Place
from goldspan.core.model.item import Split
from goldspan.core.model.verdict import Anchor, Change, FactKind, Judged, State, Verdict
from goldspan.features.review.rules.carry_over import changed_fields
from goldspan.features.review.rules.causes import Cause
from goldspan.features.review.rules.diagnosis import Diagnosis, diagnose

FACT_CHANGED = "a fact in the answer changed"


@dataclass(frozen=True)
class StaleEvidence:
    """An evidence entry that does not hold, with the proposal for it."""

    entry: int
    """Its position in the item's `evidence`, from 0."""
    verdict: Verdict
    reason: str
    pinned_in: str
    doc_id: str | None
    start_char: int | None
    end_char: int | None
    text: str
    old: str
    new: str
    facts: tuple[FactKind, ...]
    other_places: tuple[dict[str, object], ...]
    cause: str
    """The id of the change that put it in question; of several, the one that is most its own."""


@dataclass(frozen=True)
class QueueRow:
    """One line of `review_queue.jsonl`."""

    id: str
    testset: str
    split: Split
    question: str
    ground_truth_answer: str | None
    stakes: tuple[str, ...]
    reasons: tuple[str, ...]
    evidence: tuple[StaleEvidence, ...]
    state: State
    """`ok` for an item that only has leads."""
    new_text: tuple[dict[str, object], ...]
    changes_answer: bool
    """A guess by rule, whose ground is in `why`."""
    why: str
    causes: tuple[dict[str, str], ...]
    suggested: dict[str, object] | None
    """The fields of the item that the new names and values would change."""


def review_queue(judged: Iterable[Judged]) -> list[QueueRow]:
    """The rows of the items that are under review or have leads, most urgent first."""
    waiting = [one for one in judged if one.waits]
    return sorted(map(queue_row, waiting, diagnose(waiting)), key=urgency)


def urgency(row: QueueRow) -> tuple[bool, bool, bool, int, bool, str, str]:
    """The sort key: under review before leads, then by the answer's risk, then by what else is at stake."""
    return (
        row.state == "ok",
        not row.changes_answer,
        FACT_CHANGED not in row.stakes,
        -len(row.stakes),
        not any(stale.facts for stale in row.evidence),
        row.testset,
        row.id,
    )


def queue_row(judged: Judged, diagnosis: Diagnosis) -> QueueRow:
    """Describes an item for the queue."""
    entry, item = judged.entry, judged.entry.item
    stakes = {
        "holdout": entry.split == "holdout",
        "high risk": item.hallucination_risk == "high",
        FACT_CHANGED: diagnosis.impact.fact_changed,
    }
    return QueueRow(
        item.id,
        entry.testset,
        entry.split,
        item.question,
        item.ground_truth_answer,
        tuple(name for name, holds in stakes.items() if holds),
        tuple(judged.reasons),
        tuple(
            _stale(index, anchor, diagnosis.by_span.get(anchor.span, ())) for index, anchor in judged.stale
        ),
        judged.state,
        tuple(one.row() for one in judged.new_text),
        diagnosis.impact.changes_answer,
        diagnosis.impact.why,
        tuple(
            {"id": cause.id, "label": cause.label} for cause in sorted(diagnosis.causes, key=lambda c: c.id)
        ),
        changed_fields(item, diagnosis.suggested) if diagnosis.suggested else None,
    )


def _stale(index: int, anchor: Anchor, causes: tuple[Cause, ...]) -> StaleEvidence:
    change = anchor.change or Change(anchor.span.quote, anchor.text)
    doc_id, start, end = anchor.place or (None, None, None)
    return StaleEvidence(
        index,
        anchor.verdict,
        anchor.reason,
        anchor.span.doc_id,
        doc_id,
        start,
        end,
        anchor.text,
        change.old,
        change.new,
        change.facts,
        tuple(map(Place._asdict, anchor.others)),
        causes[0].id if causes else "",
    )
