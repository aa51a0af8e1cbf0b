"""Whether a result is good enough."""

from collections.abc import Iterator, Mapping, Sequence

from goldspan.core.model.run import UsageName
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.rules.metrics import usage_text
from goldspan.features.evaluate.rules.result import Estimate, Gate, ItemScore, Result
from goldspan.features.evaluate.settings import GateSettings, Statistic


def gates_of(result: Result, settings: GateSettings) -> tuple[Gate, ...]:
    """Checks the result against every gate that the settings turn on, and that needs no baseline."""
    gates = [
        *_stale(result, settings),
        *_floors("", result.metrics, result.items, settings.overall, settings),
    ]
    for name, floors in settings.slices.items():
        field, _, value = name.partition("=")
        found = result.slices.get(field, {}).get(value)
        items = [item for item in result.items if item.is_in(name)]
        gates += _floors(f"{name}: ", found.metrics if found else {}, items, floors, settings)
    if (most := settings.high_risk_failures) is not None:
        failed = len(result.high_risk_failures)
        detail = f"{counted(failed, 'high-risk item')} failed; at most {most} may"
        gate = Gate(name="high_risk_failures", passed=failed <= most, detail=detail)
        gates.append(
            if_measured(gate, *_measured("pass", [i for i in result.items if i.high_risk]), settings)
        )
    for usage, ceilings in settings.usage.items():
        gates += (_ceiling(result, usage, what, ceiling, settings) for what, ceiling in ceilings.items())
    return tuple(gates)


def if_measured(gate: Gate, measured: int, of: int, settings: GateSettings) -> Gate:
    """Fails a gate that rests on too few of its items, and says so if any is missing."""
    if measured == of:
        return gate
    enough = measured / of >= settings.min_measured
    needed = "" if enough else f", and gates.min_measured asks for {settings.min_measured:.0%}"
    detail = f"{measured:,} of {of:,} items were measured{needed}; {gate.detail}"
    return gate.model_copy(update={"passed": gate.passed and enough, "detail": detail})


def gated_metrics(settings: GateSettings) -> set[str]:
    """The metrics that gates name."""
    in_slices = (name for floors in settings.slices.values() for name in floors)
    return {*settings.overall, *settings.regression, *in_slices}


def gated_ranks(settings: GateSettings) -> set[int]:
    """The ranks that gates name, which are scored whether or not they are among the cutoffs."""
    return {int(name.partition("@")[2]) for name in gated_metrics(settings) if "@" in name}


def _stale(result: Result, settings: GateSettings) -> Iterator[Gate]:
    stale, total = len(result.stale), len(result.stale) + len(result.items)
    if (share := settings.stale_share) is not None:
        detail = f"{stale:,} of {total:,} items are set aside; at most {share:.0%} may be"
        yield Gate(name="stale_share", passed=stale / (total or 1) <= share, detail=detail)
    if (most := settings.stale_high_risk) is not None:
        risky = sum(item.high_risk for item in result.stale)
        detail = f"{counted(risky, 'high-risk item')} set aside; at most {most} may be"
        yield Gate(name="stale_high_risk", passed=risky <= most, detail=detail)


def _floors(
    prefix: str,
    metrics: Mapping[str, Estimate],
    items: Sequence[ItemScore],
    floors: Mapping[str, float],
    settings: GateSettings,
) -> Iterator[Gate]:
    """What was not measured fails, or a gate could be passed by leaving the answers out."""
    for name, floor in floors.items():
        if (found := metrics.get(name)) is None:
            yield Gate(name=prefix + name, passed=False, detail="was not measured on any item")
            continue
        what, value = (
            ("the mean", found.mean) if settings.bound == "mean" else ("the lower bound", found.interval[0])
        )
        detail = f"{what} is {value:.4f}; the floor is {floor:g}"
        gate = Gate(name=prefix + name, passed=value >= floor, detail=detail)
        yield if_measured(gate, *_measured(name, items), settings)


def _measured(metric: str, items: Sequence[ItemScore]) -> tuple[int, int]:
    return sum(item.has(metric) for item in items), sum(item.needs(metric) for item in items)


def _ceiling(
    result: Result, usage: UsageName, what: Statistic, ceiling: float, settings: GateSettings
) -> Gate:
    name = f"{usage}: {what}"
    if (spread := result.usage.get(usage)) is None:
        return Gate(name=name, passed=False, detail="was not recorded for any item")
    value = getattr(spread, what)
    detail = f"the {what} is {usage_text(value)}; the ceiling is {usage_text(ceiling)}"
    return if_measured(
        Gate(name=name, passed=value <= ceiling, detail=detail), spread.n, len(result.items), settings
    )
