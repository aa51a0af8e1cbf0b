"""Choosing sides so that the holdout has its share of the whole and of every kind of item."""

from collections import Counter
from collections.abc import Iterable, Sequence

from goldspan.core.model.item import Item, Split
from goldspan.core.text.normalize import has_han

_ALL = "all"
# The overall share matters more than that of any one kind.
_WEIGHT_OF_ALL = 4
DIMENSIONS = ("query_type", "difficulty", "expected_behavior", "hallucination_risk", "data_source")


class Balance:
    """For each kind of item, how many more of them the holdout has than its share."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._seen: Counter[object] = Counter()
        self._in_holdout: Counter[object] = Counter()

    def record(self, items: Iterable[Item], side: Split) -> None:
        """Counts these items as placed on this side."""
        kinds = _kinds(items)
        self._seen.update(kinds)
        if side == "holdout":
            self._in_holdout.update(kinds)

    def better_side(self, items: Sequence[Item]) -> Split:
        """The side that leaves the smaller sum of squared errors."""
        if self._share in (0, 1):
            return "holdout" if self._share else "dev"
        cost = 0.0
        for kind, count in _kinds(items).items():
            surplus = self._in_holdout[kind] - self._share * (self._seen[kind] + count)
            cost += (_WEIGHT_OF_ALL if kind == _ALL else 1) * count * (2 * surplus + count)
        return "holdout" if cost < 0 else "dev"


def _kinds(items: Iterable[Item]) -> Counter[object]:
    """Counts the items in all, by each trait, and by their combination of traits."""
    kinds: Counter[object] = Counter()
    for item in items:
        traits = (*((field, getattr(item, field)) for field in DIMENSIONS), has_han(item.question))
        kinds.update((_ALL, traits, *traits))
    return kinds
