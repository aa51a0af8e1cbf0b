"""From items' scores to means, slices, blame and consistency."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy

from goldspan.core.model.run import USAGE, UsageName
from goldspan.features.evaluate.rules.intervals import Table, estimates, table
from goldspan.features.evaluate.rules.metrics import SLICES, metric_order
from goldspan.features.evaluate.rules.result import BLAMES, Blame, Consistency, ItemScore, Slice, Spread

_NATURAL_ORDER = ["easy", "low", "medium", "hard", "high", "adversarial"]


def summary(items: Sequence[ItemScore]) -> dict[str, Any]:
    """The fields of a `Result` that follow from its items."""
    names = sorted({name for item in items for name in item.metrics}, key=metric_order)
    scores = table([item.metrics for item in items], [unit_of(item) for item in items], names)
    return {
        "items": tuple(items),
        "metrics": estimates(scores),
        "usage": usage_of(items),
        "slices": _slices(items, scores),
        "blame": _blame(items) if "pass" in names else {},
        "passes_by": dict(
            Counter(item.decided_by for item in items if item.decided_by and not item.blame).most_common()
        ),
        "high_risk_failures": tuple(item.id for item in items if item.blame and item.high_risk),
        "labels_in_doubt": tuple(item.id for item in items if item.label_in_doubt),
        "consistency": _consistency(items),
    }


def usage_of(items: Sequence[ItemScore]) -> dict[UsageName, Spread]:
    """Summarises the latency, the tokens and the cost, where any item has them."""
    columns = {name: [item.usage[name] for item in items if name in item.usage] for name in USAGE}
    return {name: _spread(values) for name, values in columns.items() if values}


def _spread(values: list[float]) -> Spread:
    total = round(math.fsum(values), 12)
    median, p95 = numpy.quantile(values, [0.5, 0.95]).round(12).tolist()
    mean = round(total / len(values), 12)
    return Spread(mean=mean, median=median, p95=p95, max=max(values), total=total, n=len(values))


def unit_of(item: ItemScore) -> tuple[bool, str]:
    """Returns the key of what is resampled as one: the item's group, or else the item."""
    return (True, item.group) if item.group else (False, item.id)


def slice_rows(items: Sequence[ItemScore]) -> dict[str, dict[str, list[int]]]:
    """From field to value to the numbers of the items that have it."""
    rows: dict[str, defaultdict[str, list[int]]] = {field: defaultdict(list) for field in SLICES}
    for number, item in enumerate(items):
        for field, values in item.slices.items():
            for value in values:
                rows.setdefault(field, defaultdict(list))[value].append(number)
    return {
        field: {value: found[value] for value in sorted(found, key=_value_order)}
        for field, found in rows.items()
        if found
    }


def _value_order(value: str) -> tuple[int, str]:
    return _NATURAL_ORDER.index(value) if value in _NATURAL_ORDER else len(_NATURAL_ORDER), value


def _slices(items: Sequence[ItemScore], scores: Table) -> dict[str, dict[str, Slice]]:
    def one(numbers: list[int]) -> Slice:
        blame = _blame([items[number] for number in numbers])
        return Slice(items=len(numbers), metrics=estimates(scores.rows(numbers)), blame=blame)

    return {
        field: {value: one(numbers) for value, numbers in values.items()}
        for field, values in slice_rows(items).items()
    }


def _blame(items: Sequence[ItemScore]) -> dict[Blame, int]:
    counts = Counter(item.blame for item in items)
    return {layer: counts[layer] for layer in BLAMES}


def _consistency(items: Sequence[ItemScore]) -> Consistency | None:
    outcomes: defaultdict[str, list[float]] = defaultdict(list)
    for item in items:
        if item.group and "pass" in item.metrics:
            outcomes[item.group].append(item.metrics["pass"])
    same = {group: len(set(passed)) == 1 for group, passed in sorted(outcomes.items()) if len(passed) > 1}
    if not same:
        return None
    scores = table([{"same": float(value)} for value in same.values()], list(same), ["same"])
    mixed = tuple(group for group, value in same.items() if not value)
    return Consistency(consistent=estimates(scores)["same"], mixed_groups=mixed)
