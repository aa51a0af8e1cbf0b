"""Two results side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.record import did_you_mean
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.rules.changes import change_gates
from goldspan.features.evaluate.rules.paired import (
    Difference,
    ItemPair,
    Verdict,
    differences,
    holm_corrected,
    same_items,
    usage_differences,
)
from goldspan.features.evaluate.rules.result import DECIMALS, Blame, Gate, Result
from goldspan.features.evaluate.rules.summary import slice_rows
from goldspan.features.evaluate.settings import GateSettings


@dataclass(frozen=True)
class Flip:
    """An item whose score differs between A and B."""

    id: str
    question: str | None
    a: float
    b: float
    high_risk: bool
    blame: Blame | None
    """On the side that did worse."""


@dataclass(frozen=True)
class Comparison:
    """B against A. `verdict` and what follows it are of `metric`."""

    a: str
    b: str
    k: int
    metric: str
    verdict: Verdict
    difference: float
    p_value: float
    detectable: float
    items: int
    left_out: tuple[str, ...]
    """Items that only one side scored, or that differ between the two."""
    notes: tuple[str, ...]
    metrics: dict[str, Difference]
    slices: dict[str, dict[str, Difference]]
    improved: tuple[Flip, ...]
    regressed: tuple[Flip, ...]
    gates: tuple[Gate, ...]
    warnings: tuple[Finding, ...]
    usage: dict[str, Difference]
    """The latency, the tokens and the cost, where both sides have them. A rise is `worse`."""


def compare_results(
    a: Result, b: Result, metric: str | None, shared: bool, settings: GateSettings
) -> Comparison:
    """Compares B with A on the items that both scored, overall and by slice."""
    notes = _version_notes(a, b, shared)
    pairs = same_items(a, b)
    if edited := sum(first.digest != second.digest for first, second in pairs):
        notes += (f"Kept: {counted(edited, 'item')} edited since A, with the same question and answer.",)
    found, usage = differences(pairs), usage_differences(pairs)
    if not found:
        raise InputError.of(
            "nothing-shared", "the two have no scored item in common", "Score both on one testset."
        )
    metric = metric or _main_metric(a, b, found)
    if metric not in found:
        remedy = f"{did_you_mean(metric, list(found))}Both have: {', '.join(found)}."
        raise InputError.of("unknown-metric", f"`{metric}` was not measured in both results", remedy)
    gates = tuple(change_gates(a, b, pairs, found | usage, settings))
    both, main = {item.id for item, _ in pairs}, found[metric]
    pairs = [pair for pair in pairs if all(metric in item.metrics for item in pair)]
    flips = sorted(
        _flips(pairs, metric), key=lambda flip: (not flip.high_risk, -abs(flip.b - flip.a), flip.id)
    )
    return Comparison(
        a.system,
        b.system,
        b.k,
        metric,
        main.verdict,
        main.difference,
        main.p_value,
        main.detectable,
        len(both),
        tuple(sorted((_ids(a) | _ids(b)) - both)),
        notes,
        holm_corrected(found, metric),
        _slices(pairs, metric),
        tuple(flip for flip in flips if flip.b > flip.a),
        tuple(flip for flip in flips if flip.b < flip.a),
        gates,
        tuple(replace(warning, file=one.system) for one in (a, b) for warning in one.warnings),
        usage,
    )


def _ids(result: Result) -> set[str]:
    return {item.id for item in result.items} | {item.id for item in result.stale}


def _main_metric(a: Result, b: Result, found: dict[str, Difference]) -> str:
    # Passing means one thing with answers and another without.
    if a.main_metric != b.main_metric or (a.k != b.k and "behavior" not in found):
        return next((name for name in (f"recall@{b.k}", "mrr") if name in found), next(iter(found)))
    return b.main_metric


def _version_notes(a: Result, b: Result, shared: bool) -> tuple[str, ...]:
    differing = [
        name for name in ("testset", "corpus") if getattr(a.versions, name) != getattr(b.versions, name)
    ]
    if differing and not shared:
        raise InputError.of(
            "different-versions",
            f"the two were scored on different versions of the {' and the '.join(differing)}",
            "Score both again, or pass `--shared` to compare only the items that are the same in both.",
        )
    notes = [f"The {name} differs between the two." for name in differing]
    if a.versions.chunking != b.versions.chunking:
        notes.append(
            "The chunking differs: k larger chunks contain more text, so read char_iou beside recall."
        )
    if a.k != b.k:
        notes.append(f"A was scored with the top {a.k} passages, and B with the top {b.k}.")
    if ("behavior" in a.metrics) != ("behavior" in b.metrics):
        notes.append("Only one result has answers, so `pass` does not mean the same in both.")
    return tuple(notes)


def _flips(pairs: list[ItemPair], metric: str) -> Iterator[Flip]:
    for first, second in pairs:
        before, after = first.metrics[metric], second.metrics[metric]
        if abs(after - before) >= 10**-DECIMALS:
            blame = (first if after > before else second).blame
            yield Flip(second.id, second.question or first.question, before, after, second.high_risk, blame)


def _slices(pairs: list[ItemPair], metric: str) -> dict[str, dict[str, Difference]]:
    rows = slice_rows([item for _, item in pairs])
    found = {
        f"{field}={value}": differences([pairs[number] for number in numbers], [metric])[metric]
        for field, values in rows.items()
        for value, numbers in values.items()
    }
    found = holm_corrected(found, "")
    return {field: {value: found[f"{field}={value}"] for value in values} for field, values in rows.items()}
