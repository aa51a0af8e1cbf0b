"""The review queue: what is at stake comes first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from goldspan.core.anchoring.changes import NEGATION
from goldspan.core.model.chunk import Place
from goldspan.core.model.item import Item, Split
from goldspan.core.model.verdict import Anchor, Change, FactKind, Judged, State, Verdict
from goldspan.core.text.dates import find_dates
from goldspan.core.text.quantities import find_amounts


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


def review_queue(judged: Iterable[Judged]) -> list[QueueRow]:
    """The rows of the items that are under review or have leads, most urgent first."""
    return sorted((queue_row(one) for one in judged if one.waits), key=urgency)


def urgency(row: QueueRow) -> tuple[bool, int, bool, str, str]:
    """The sort key that puts first what is under review, and then what has most at stake."""
    return (
        row.state == "ok",
        -len(row.stakes),
        not any(stale.facts for stale in row.evidence),
        row.testset,
        row.id,
    )


def answer_in_doubt(judged: Judged) -> bool:
    """Whether an edit, or new text that conflicts, changed a fact that the item's answer gives."""
    item = judged.entry.item
    conflicts = (Anchor(item.evidence[0], "edited", change=one.change) for one in judged.conflicts)
    return any(_touches_answer(item, anchor) for anchor in (*(a for _, a in judged.stale), *conflicts))


def queue_row(judged: Judged) -> QueueRow:
    """Describes an item for the queue."""
    entry, item = judged.entry, judged.entry.item
    stakes = {
        "holdout": entry.split == "holdout",
        "high risk": item.hallucination_risk == "high",
        "a fact in the answer changed": answer_in_doubt(judged),
    }
    return QueueRow(
        item.id,
        entry.testset,
        entry.split,
        item.question,
        item.ground_truth_answer,
        tuple(name for name, holds in stakes.items() if holds),
        tuple(judged.reasons),
        tuple(_stale(index, anchor) for index, anchor in judged.stale),
        judged.state,
        tuple(one.row() for one in judged.new_text),
    )


def _stale(index: int, anchor: Anchor) -> StaleEvidence:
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
        anchor.cause,
    )


def _touches_answer(item: Item, anchor: Anchor) -> bool:
    """Whether the edit took away a number or date that the answer gives, or reversed a statement."""
    if not anchor.change or not anchor.change.facts:
        return False
    answer = "\n".join([item.ground_truth_answer or "", *map(str, item.key_points)])
    if "negation" in anchor.change.facts and (anchor.verdict == "edited" or NEGATION.search(answer)):
        return True
    old, new = map(_values, anchor.change.unmarked)
    # Where only the context changed, the answer may well take the same number from its own quote.
    kept = _values(anchor.text if anchor.verdict == "context_changed" else "")
    return any(old[value] > new[value] and value not in kept for value in _values(answer))


def _values(text: str) -> Counter[object]:
    """Counted, since a passage may give a number twice and lose the one that the answer means."""
    days = ((day.year, day.month, day.day) for day in find_dates(text))
    return Counter([*(amount.value for amount in find_amounts(text)), *days])
