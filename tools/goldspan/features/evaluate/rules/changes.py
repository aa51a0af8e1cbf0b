"""The gates on what changed since an earlier result."""

from collections.abc import Iterator, Mapping, Sequence

from goldspan.core.model.errors import Finding
from goldspan.core.text.messages import counted, first_few
from goldspan.features.evaluate.rules.gates import if_measured
from goldspan.features.evaluate.rules.metrics import DECIDING
from goldspan.features.evaluate.rules.paired import (
    Difference,
    ItemPair,
    differences,
    same_items,
    usage_differences,
)
from goldspan.features.evaluate.rules.result import Gate, ItemScore, Result, SinceBaseline
from goldspan.features.evaluate.settings import GateSettings


def against_baseline(name: str, earlier: Result, result: Result, settings: GateSettings) -> Result:
    """Adds to a result what changed since the baseline, and the gates on that."""
    pairs = same_items(earlier, result)
    found = differences(pairs) if settings.regression else {}
    usage = usage_differences(pairs) if settings.usage_growth else {}
    gates = change_gates(earlier, result, pairs, found | usage, settings)
    passed = {item.id: item.metrics.get("pass") for item in earlier.items}
    moves = {item.id: (passed.get(item.id), item.metrics.get("pass")) for item in result.items}
    baseline = SinceBaseline(
        name=name,
        newly_failed=tuple(item_id for item_id, move in moves.items() if move == (1, 0)),
        newly_passed=tuple(item_id for item_id, move in moves.items() if move == (0, 1)),
    )
    result = result.model_copy(update={"gates": (*result.gates, *gates)})
    if unlike := _unlike(earlier, result):
        cause = f"passes cannot be compared with those of {name}: {unlike}"
        warning = Finding("baseline-unlike", cause, "Save a new baseline with --save.", severity="warning")
        return result.model_copy(update={"warnings": (*result.warnings, warning)})
    return result.model_copy(update={"baseline": baseline})


def change_gates(
    a: Result, b: Result, pairs: Sequence[ItemPair], found: Mapping[str, Difference], settings: GateSettings
) -> Iterator[Gate]:
    """Holds B to A. `found` has the differences of the metrics and of the usage, over the `pairs`."""
    for name, allowed in settings.regression.items():
        gate = _regression(name, allowed, found.get(name))
        measured = sum(first.has(name) and second.has(name) for first, second in pairs)
        needed = sum(first.needs(name) and second.needs(name) for first, second in pairs)
        yield if_measured(gate, measured, needed, settings)
    for usage, allowed in settings.usage_growth.items():
        change = found.get(usage)
        gate = _growth(usage, allowed, change)
        yield if_measured(gate, change.n, len(pairs), settings) if change else gate
    for slice_name, most in settings.new_failures.items():
        yield _new_failures(a, b, slice_name, most, settings)


def _regression(name: str, allowed: float, found: Difference | None) -> Gate:
    """A gate is chosen beforehand, so its test is not corrected for the other metrics."""
    if found is None:
        return Gate(name=f"regression: {name}", passed=False, detail="was not measured in both results")
    detail = f"changed by {found.difference:+.4f} (p = {found.p_value:.3f}); a real drop may be {allowed:g}"
    passed = found.verdict != "worse" or -found.difference <= allowed
    return Gate(name=f"regression: {name}", passed=passed, detail=detail)


def _growth(name: str, allowed: float, found: Difference | None) -> Gate:
    if found is None:
        return Gate(name=f"growth: {name}", passed=False, detail="was not recorded in both results")
    change = f"{found.difference / found.a:+.0%}" if found.a else f"{found.difference:+g}"
    detail = f"the mean changed by {change} (p = {found.p_value:.3f}); a real rise may be {allowed:.0%}"
    passed = found.verdict != "worse" or found.difference <= allowed * found.a
    return Gate(name=f"growth: {name}", passed=passed, detail=detail)


def _new_failures(a: Result, b: Result, slice_name: str, most: int, settings: GateSettings) -> Gate:
    """Items are matched by id alone, so that editing an item or its tags never lifts its guard."""
    name, now = f"new failures: {slice_name}", {item.id: item for item in b.items}
    stale = {item.id for item in b.stale}
    shared = [item for item in a.items if item.id in now or item.id in stale]
    if not shared:
        return Gate(name=name, passed=False, detail="the baseline has none of these items")
    if unlike := _unlike(a, b):
        return Gate(name=name, passed=False, detail=f"{unlike}, so `pass` cannot be compared")
    if not any(item.is_in(slice_name) for item in (*shared, *b.items)):
        return Gate(name=name, passed=False, detail="no item is in this slice")
    guarded = [
        now.get(item.id)
        for item in shared
        if item.metrics.get("pass") == 1
        and (item.is_in(slice_name) or now.get(item.id, item).is_in(slice_name))
    ]
    failed = [item.id for item in guarded if item and item.blame]
    listed = f" ({first_few(failed)})" if failed else ""
    passed = counted(len(guarded), "item")
    detail = f"{passed} passed before, and {len(failed):,} failed now{listed}; at most {most} may"
    gate = Gate(
        name=name,
        passed=len(failed) <= most,
        detail=detail + _unguarded(a, b.items, slice_name),
        items=tuple(failed),
    )
    return if_measured(gate, sum(bool(item and item.has("pass")) for item in guarded), len(guarded), settings)


def _unlike(a: Result, b: Result) -> str:
    """Says why passing means another thing in B, if it does."""
    if ("behavior" in a.metrics) != ("behavior" in b.metrics):
        return "only one result has answers"
    if a.k != b.k and "behavior" not in b.metrics:
        return f"the baseline was scored with the top {a.k}, and this with the top {b.k}"
    dropped = [name for name in DECIDING if name in a.judged and name not in b.judged]
    return f"only the baseline had a judge of {dropped[0]}" if dropped else ""


def _unguarded(baseline: Result, items: Sequence[ItemScore], slice_name: str) -> str:
    known = {item.id for item in baseline.items}
    newer = sum(item.is_in(slice_name) and item.id not in known for item in items)
    return f"; the baseline lacks {counted(newer, 'item')}" if newer else ""
