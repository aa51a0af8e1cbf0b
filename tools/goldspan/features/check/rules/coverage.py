"""How a testset's make-up compares with its targets."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from goldspan.core.model.item import Item
from goldspan.core.splitting.groups import cited_documents
from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.features.check.settings import CoverageTargets, Target

UNSET = "unset"
# Keeps 0.1 * 30 from counting as more than 3.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Gap:
    """A kind of item whose share is outside its target."""

    field: str
    """One of DIMENSIONS, or `adversarial`."""
    value: str
    count: int
    total: int
    target: Target

    @property
    def missing(self) -> int:
        """How many items of this kind to add to reach the least share; 0 where there are too many."""
        short = self.target.min * self.total - self.count
        return max(0, math.ceil(short / ((1 - self.target.min) or 1) - _ROUNDING))


@dataclass(frozen=True)
class Coverage:
    """The make-up of the ready items, and where it misses its targets."""

    items: int
    counts: dict[str, dict[str, int]]
    """For each of DIMENSIONS, the ready items by value."""
    gaps: list[Gap]
    uncited: list[str]
    """The documents with no question."""


def coverage(
    items: Iterable[Item], doc_ids: Sequence[str], targets: CoverageTargets, cited: Collection[str] = ()
) -> Coverage:
    """Compares the items' make-up with the targets.

    Only ready items count. `cited` adds documents to which evidence has moved since it was pinned.
    """
    ready = [item for item in items if item.status == "ready"]
    counts = distribution(ready)
    asked = {doc_id for item in ready for doc_id in cited_documents(item)}
    uncited = [doc_id for doc_id in doc_ids if doc_id not in asked and doc_id not in cited]
    return Coverage(len(ready), counts, list(_gaps(ready, counts, targets)), uncited)


def distribution(items: Collection[Item]) -> dict[str, dict[str, int]]:
    """Counts the items by value, for each of DIMENSIONS."""
    return {
        field: dict(sorted(Counter(getattr(item, field) or UNSET for item in items).items()))
        for field in DIMENSIONS
    }


def _gaps(items: list[Item], counts: dict[str, dict[str, int]], targets: CoverageTargets) -> Iterator[Gap]:
    adversarial = sum(item.difficulty == "adversarial" or item.attack is not None for item in items)
    measured = [("adversarial", "adversarial", adversarial, targets.adversarial)]
    for field in DIMENSIONS:
        wanted: dict[str, Target] = getattr(targets, field)
        measured += [(field, value, counts[field].get(value, 0), target) for value, target in wanted.items()]
    for field, value, count, target in measured:
        if items and not target.min - _ROUNDING <= count / len(items) <= target.max + _ROUNDING:
            yield Gap(field, value, count, len(items), target)
