"""One testset's `reviews.jsonl`, by item."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from goldspan.core.model.reviews import EVENTS, Layer, Review
from goldspan.features.review.settings import ReviewSettings

OUTCOMES = ("applied", "corrected", "returned")
"""The events that close a round."""


class Ledger:
    """The rows of a testset's reviews: judgments, and what was done with them."""

    def __init__(self, rows: Iterable[Review] = ()) -> None:
        self._by_item: defaultdict[str, list[Review]] = defaultdict(list)
        for row in rows:
            self.add(row)

    def __iter__(self) -> Iterator[Review]:
        """In the file's order: by item, so that branches that review different items merge."""
        for item_id in sorted(self._by_item):
            yield from self.of(item_id)

    def add(self, row: Review) -> None:
        """Adds a row, unless it is there."""
        if row not in self._by_item[row.item_id]:
            self._by_item[row.item_id].append(row)

    def add_response(self, row: Review) -> bool:
        """Adds a response and says whether it is new. A second reading of one replaces the first."""
        rows = self._by_item[row.item_id]
        known = row in rows
        rows[:] = [*(old for old in rows if (old.response, old.at) != (row.response, row.at)), row]
        return not known

    def remove(self, row: Review) -> None:
        """Takes a row out."""
        self._by_item[row.item_id].remove(row)

    def of(self, item_id: str, round_: int | None = None) -> list[Review]:
        """An item's rows in order, of one round or of all."""
        rows = (row for row in self._by_item.get(item_id, ()) if round_ in (None, row.round))
        return sorted(rows, key=_order)

    def outcome(self, item_id: str) -> Review | None:
        """The row that closed the item's latest round."""
        return next((row for row in reversed(self.of(item_id)) if row.event in OUTCOMES), None)

    def round(self, item_id: str) -> int:
        """The open round. Judgments from a closed one never count again, even if the text comes back."""
        outcome = self.outcome(item_id)
        return outcome.round + 1 if outcome else 1

    def batch_name(self, wanted: str) -> str:
        """The batch for new tasks: `wanted`, numbered if that one's audit is drawn already."""
        closed = {row.batch for rows in self._by_item.values() for row in rows if row.event == "drawn"}
        names = (wanted if number == 1 else f"{wanted}.{number}" for number in range(1, len(closed) + 2))
        return next(name for name in names if name not in closed)


def current_judgments(rows: Sequence[Review]) -> list[Review]:
    """Of one task's judgments, those that no later one from the same account replaces, oldest first."""
    ordered = sorted((row for row in rows if row.is_judgment), key=_order)
    return sorted({(row.event, row.by, row.response): row for row in ordered}.values(), key=_order)


def latest(rows: Sequence[Review], layer: Layer, settings: ReviewSettings) -> dict[str, Review]:
    """Each person's last answer in a layer. The rows are those of one task."""
    counted = (row for row in current_judgments(rows) if row.event == layer and not row.problem)
    return {settings.person(row.by or ""): row for row in counted}


def _order(row: Review) -> tuple[int, int, float, str, str]:
    return row.round, EVENTS.index(row.event), row.at.timestamp() if row.at else 0, row.by or "", row.seen
