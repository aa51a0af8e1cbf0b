"""Means with 95% intervals, from a Bayesian bootstrap over groups: variants of a question vary together."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from goldspan.features.evaluate.rules.result import Estimate

Floats = NDArray[numpy.float64]
DRAWS = 2000
_MOST_WEIGHTS = 1500
_DECIMALS = 6
_FEW_GROUPS = 10


class Table(NamedTuple):
    """A row for each item and a column for each metric, with NaN where it does not apply."""

    names: list[str]
    values: Floats
    groups: NDArray[numpy.intp]

    def rows(self, numbers: Sequence[int]) -> "Table":
        """Returns a table of only these rows."""
        return Table(self.names, self.values[numbers], self.groups[numbers])

    def by_group(self) -> tuple[Floats, Floats]:
        """Each group's sum and count, for each metric."""
        _, groups = numpy.unique(self.groups, return_inverse=True)
        known = ~numpy.isnan(self.values)
        sums, counts = (
            numpy.stack([numpy.bincount(groups, column) for column in values.T], axis=1).astype(float)
            for values in (numpy.where(known, self.values, 0), known)
        )
        return sums, counts


def table(rows: Sequence[Mapping[str, float]], groups: Sequence[Hashable], names: Sequence[str]) -> Table:
    """Builds a table from each item's metrics and group."""
    numbers: dict[Hashable, int] = {}
    values = numpy.array([list(map(row.get, names)) for row in rows], float).reshape(len(rows), len(names))
    numbered = [numbers.setdefault(group, len(numbers)) for group in groups]
    return Table(list(names), values, numpy.array(numbered, numpy.intp))


def estimates(scores: Table, least: float = 0) -> dict[str, Estimate]:
    """Estimates the mean of each metric, with its interval.

    A metric with no value is left out. `least` is the lowest that there could be, and the highest is 1.

    Half an item is imagined at each extreme. For pass or fail that makes this Jeffreys' interval, and ten
    passes in ten is not taken for certainty.
    """
    kept = numpy.flatnonzero(~numpy.isnan(scores.values).all(axis=0))
    if not kept.size:
        return {}
    names = [scores.names[column] for column in kept]
    values = scores.values[:, kept]
    sums, counts = Table(names, values, scores.groups).by_group()
    extremes = _extremes(values, numpy.count_nonzero(counts, axis=0), least)
    random = numpy.random.default_rng(0)
    imagined = random.standard_gamma(0.5, (DRAWS, 2))
    totals, sizes = numpy.hsplit(_reweighted(numpy.hstack([sums, counts]), random), 2)
    draws = (totals + imagined @ extremes) / (sizes + imagined.sum(axis=1, keepdims=True))
    # Sorting each row is several times quicker than the search that `quantile` would make.
    lows, highs = numpy.quantile(numpy.sort(draws.T.copy()), [0.025, 0.975], axis=1).round(_DECIMALS).tolist()
    means = (numpy.nansum(values, axis=0) / counts.sum(axis=0)).round(12).tolist()
    return {
        name: Estimate(mean=mean, n=int(n), interval=(min(low, mean), max(high, mean)))
        for name, mean, n, low, high in zip(names, means, counts.sum(axis=0), lows, highs, strict=True)
    }


def _extremes(values: Floats, groups: Floats, least: float) -> Floats:
    """The ends of each metric's scale.

    A metric such as precision@10 may never reach 1, so with enough groups its scale ends at the most seen.
    """
    most = numpy.nanmax(numpy.abs(values), axis=0)
    most = numpy.where((groups < _FEW_GROUPS) | (most == 0), 1, most)
    return numpy.stack([least * most, most])


def _reweighted(columns: Floats, random: numpy.random.Generator) -> Floats:
    """Very many groups are first pooled at random, which moves an interval no more than the draws do."""
    if len(columns) > _MOST_WEIGHTS:
        starts = numpy.arange(_MOST_WEIGHTS) * len(columns) // _MOST_WEIGHTS
        columns = numpy.add.reduceat(random.permutation(columns), starts)
    return random.standard_exponential((DRAWS, len(columns))) @ columns
