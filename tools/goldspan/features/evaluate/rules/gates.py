"""Whether a result is good enough."""

from collections.abc import Iterator, Mapping

from goldspan.core.text.messages import counted
from goldspan.features.evaluate.rules.result import Estimate, Gate, Result
from goldspan.features.evaluate.settings import GateSettings


def gates_of(result: Result, settings: GateSettings) -> tuple[Gate, ...]:
    """Checks the result against every gate that the settings turn on."""
    gates = [*_stale(result, settings), *_floors("", result.metrics, settings.overall, settings)]
    for name, floors in settings.slices.items():
        field, _, value = name.partition("=")
        found = result.slices.get(field, {}).get(value)
        gates += _floors(f"{name}: ", found.metrics if found else {}, floors, settings)
    if (most := settings.high_risk_failures) is not None:
        failed = len(result.high_risk_failures)
        detail = f"{counted(failed, 'high-risk item')} failed; at most {most} may"
        gates.append(Gate(name="high_risk_failures", passed=failed <= most, detail=detail))
    return tuple(gates)


def gated_ranks(settings: GateSettings) -> set[int]:
    """The ranks that gates name, which are scored whether or not they are among the cutoffs."""
    names = [
        *settings.overall,
        *settings.regression,
        *(n for floors in settings.slices.values() for n in floors),
    ]
    return {int(name.partition("@")[2]) for name in names if "@" in name}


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
    prefix: str, metrics: Mapping[str, Estimate], floors: Mapping[str, float], settings: GateSettings
) -> Iterator[Gate]:
    """What was not measured fails, or a gate could be passed by leaving the answers out."""
    for name, floor in floors.items():
        if (found := metrics.get(name)) is None:
            yield Gate(name=prefix + name, passed=False, detail="was not measured on any item")
            continue
        what, value = (
            ("the mean", found.mean) if settings.bound == "mean" else ("the lower bound", found.interval[0])
        )
        yield Gate(
            name=prefix + name, passed=value >= floor, detail=f"{what} is {value:.4f}; the floor is {floor:g}"
        )
