"""Whether two systems really differ on the same items.

Each item's difference is summed within its group. The p-value comes from flipping the signs of those sums
at random, and the interval from the bootstrap in `intervals`. The random numbers are seeded, so the same
results always get the same verdict.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy

from goldspan.core.model.run import USAGE
from goldspan.features.evaluate.rules.intervals import Floats, estimates, table
from goldspan.features.evaluate.rules.metrics import metric_order
from goldspan.features.evaluate.rules.result import DECIMALS, ItemScore, Result
from goldspan.features.evaluate.rules.summary import unit_of

ALPHA = 0.05
_FLIPS = 10_000
_SIGNS_AT_ONCE = 2_000_000
# Standard errors that a difference must span to be found four times in five: z(0.975) + z(0.8).
_POWER_FACTOR = 2.8016
# The test needs five groups to move one way, as happens four times in five if this many are expected to.
_FEWEST_MOVES = 6.72

Verdict = Literal["better", "worse", "no_clear_difference"]
ItemPair = tuple[ItemScore, ItemScore]
_OPPOSITES: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}


@dataclass(frozen=True)
class Difference:
    """B against A on one metric."""

    a: float
    b: float
    difference: float
    n: int
    interval: tuple[float, float]
    p_value: float
    detectable: float
    """The smallest true difference that these items would show four times in five."""
    verdict: Verdict


def same_items(a: Result, b: Result) -> list[ItemPair]:
    """Pairs the items that are the same in both results, or whose evidence was only pinned again."""
    earlier = {item.id: item for item in a.items}
    unchanged = {doc_id for doc_id, digest in a.documents.items() if b.documents.get(doc_id) == digest}
    pairs = ((earlier[item.id], item) for item in b.items if item.id in earlier)
    return [pair for pair in pairs if pair[0].digest == pair[1].digest or _pinned_again(*pair, unchanged)]


def _pinned_again(before: ItemScore, after: ItemScore, unchanged: set[str]) -> bool:
    """Evidence that left its place in a document that did not change is a new label."""
    if before.meaning is None or before.meaning != after.meaning:
        return False
    entries = ([place for span in entry if (place := span.place)] for entry in before.evidence)
    return not after.evidence or all(
        any(old.doc_id not in unchanged or any(map(old.overlap, after.gold_places)) for old in places)
        for places in entries
    )


def differences(pairs: Sequence[ItemPair], names: Sequence[str] = ()) -> dict[str, Difference]:
    """Tests B against A on each metric, over the items that have it on both sides."""
    names = names or sorted(
        {name for a, b in pairs for name in a.metrics.keys() & b.metrics.keys()}, key=metric_order
    )
    return _tested([(a.metrics, b.metrics) for a, b in pairs], [unit_of(b) for _, b in pairs], names)


def usage_differences(pairs: Sequence[ItemPair]) -> dict[str, Difference]:
    """Does the same for the latency, the tokens and the cost, in which less is better."""
    found: dict[str, Difference] = {}
    for name in USAGE:
        if not (both := [(a, b) for a, b in pairs if name in a.usage and name in b.usage]):
            continue
        # The tests work on a scale from 0 to 1.
        scale = max(item.usage[name] for pair in both for item in pair) or 1
        shares = [({"": a.usage[name] / scale}, {"": b.usage[name] / scale}) for a, b in both]
        one = _tested(shares, [unit_of(b) for _, b in both], [""])[""]
        sizes = (one.a, one.b, one.difference, *one.interval, one.detectable)
        first, second, difference, low, high, detectable = (float(f"{size * scale:.9g}") for size in sizes)
        verdict = _OPPOSITES.get(one.verdict, one.verdict)
        found[name] = Difference(
            first, second, difference, one.n, (low, high), one.p_value, detectable, verdict
        )
    return found


def _tested(
    rows: Sequence[tuple[Mapping[str, float], Mapping[str, float]]],
    units: Sequence[Hashable],
    names: Sequence[str],
) -> dict[str, Difference]:
    if not names:
        return {}
    first, second = (table([row[side] for row in rows], units, names) for side in (0, 1))
    moves = (second.values - first.values).round(12)
    changes = first._replace(values=numpy.where(numpy.abs(moves) < 10**-DECIMALS, 0, moves))
    sums, counts = changes.by_group()
    p_values, found = _sign_flip(sums), {}
    for column, (name, change) in enumerate(estimates(changes, least=-1).items()):
        both = ~numpy.isnan(changes.values[:, column])
        p_value = round(float(p_values[column]), 4)
        found[name] = Difference(
            float(first.values[both, column].mean()),
            float(second.values[both, column].mean()),
            change.mean,
            change.n,
            change.interval,
            p_value,
            _detectable(sums[:, column], counts[:, column], changes.values[both, column]),
            "no_clear_difference" if p_value >= ALPHA else "better" if change.mean > 0 else "worse",
        )
    return found


def holm_corrected(found: dict[str, Difference], main: str) -> dict[str, Difference]:
    """Applies Holm's correction to all verdicts but the main one.

    Of forty metrics, two would otherwise differ by luck.
    """
    others = sorted((name for name in found if name != main), key=lambda name: found[name].p_value)
    doubtful = next(
        (at for at, name in enumerate(others) if found[name].p_value * (len(others) - at) >= ALPHA),
        len(others),
    )
    return found | {name: replace(found[name], verdict="no_clear_difference") for name in others[doubtful:]}


def _sign_flip(sums: Floats) -> Floats:
    """Were the systems equal, each group's difference could as well have had the other sign.

    Ties count half (a mid-p value); counted whole, pass-or-fail scores make the test too timid.
    """
    sums = sums[sums.any(axis=1)]
    random, step = numpy.random.default_rng(0), _SIGNS_AT_ONCE // _FLIPS
    flipped = numpy.zeros((_FLIPS, sums.shape[1]))
    for first in range(0, len(sums), step):
        block = sums[first : first + step]
        flipped += (random.integers(0, 2, (_FLIPS, len(block)), numpy.int8) * 2.0 - 1) @ block
    beyond = (numpy.abs(flipped) - numpy.abs(sums.sum(axis=0))).round(9)
    p_values = ((beyond > 0).sum(axis=0) + (beyond == 0).sum(axis=0) / 2 + 1) / (_FLIPS + 1)
    return numpy.where(sums.sum(axis=0).round(9) == 0, 1.0, p_values)


def _detectable(sums: Floats, counts: Floats, changes: Floats) -> float:
    groups = numpy.count_nonzero(counts)
    residuals = sums - counts * changes.mean()
    error = numpy.sqrt((residuals**2).sum() * groups / max(groups - 1, 1)) / counts.sum()
    usual_move = numpy.abs(changes[changes != 0]).mean() if changes.any() else 1
    return round(min(float(max(_POWER_FACTOR * error, _FEWEST_MOVES * usual_move / groups)), 1), 4)
