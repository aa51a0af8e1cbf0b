"""A result as text or Markdown."""

from goldspan.core.text.messages import counted, first_few, shortened
from goldspan.features.evaluate.render.parts import (
    MOST_LISTED,
    estimate_cells,
    gates_table,
    listing,
)
from goldspan.features.evaluate.rules.metrics import TEAM, usage_text
from goldspan.features.evaluate.rules.result import ItemScore, Result, StaleItem
from goldspan.services.terminal.sections import ReportSection, as_markdown, as_text

_WEAKEST_SLICES = 5
_FAILURES_SHOWN = 10
_DOUBT = "possibly the label's fault"


def result_text(result: Result, markdown: bool = False, everything: bool = False) -> str:
    """Renders a result, by default with a few metrics and the weakest slices. Markdown quotes nothing."""
    counts = [f"{counted(len(result.items), 'item')} scored"]
    counts += [f"{len(result.stale):,} set aside as stale"] if result.stale else []
    counts += [f"{len(result.omitted):,} omitted"] if result.omitted else []
    where = f"{result.testset}/{result.split}" if result.split else result.testset
    opening = f"{result.system} on {where}: {', '.join(counts)}"
    blamed = ", ".join(f"{count:,} {layer}" for layer, count in result.blame.items() if count)
    names = list(result.metrics) if not result.split else result.headline if everything else _leading(result)
    stale = [[item.id, "high" if item.high_risk else "", _why(item)] for item in result.stale]
    in_short = result.split and not (everything or markdown)
    sections = [
        ReportSection(
            lines=[opening, _standing_line(result), *_holdout_lines(result), _baseline_line(result)]
        ),
        ReportSection(header=["metric", "mean", "95% interval", "n"], rows=_metric_rows(result, names)),
        ReportSection(
            header=["for an item", "mean", "median", "p95", "total", "n"], rows=_usage_rows(result)
        ),
        ReportSection(lines=[f"Failures by layer: {blamed}" if blamed else "", _consistency_line(result)]),
        ReportSection(lines=[_placement_line(result), overlap_line(result), _doubt_line(result)]),
        _slices(result, everything),
        _failures(result, markdown, everything),
        listing("set aside as stale", ["risk", "why"], stale, quotes=True),
        gates_table(result.gates),
        ReportSection(lines=["--all shows every metric, slice and failure." if in_short else ""]),
    ]
    return as_markdown(sections) if markdown else as_text(sections)


def _leading(result: Result) -> list[str]:
    """A leak, a judge's metrics and the team's own are always worth a row."""
    leaked = "no_leak" in result.metrics and result.metrics["no_leak"].mean < 1
    wanted = {"pass", f"recall@{result.k}", "mrr", "behavior", *result.judged, *["no_leak"] * leaked}
    return [name for name in result.headline if name in wanted or name.startswith(TEAM)]


def _standing_line(result: Result) -> str:
    if not result.split:
        return ""
    if result.standing == "failed":
        return f"Failed gates: {first_few([gate.name for gate in result.failed_gates])}."
    return "The bar is met." if result.standing == "met" else "No bar is set: add `gates` to params.yaml."


def _baseline_line(result: Result) -> str:
    if (baseline := result.baseline) is None:
        return ""
    failed = counted(len(baseline.newly_failed), "new failure")
    passed = counted(len(baseline.newly_passed), "new pass", "new passes")
    return f"Since {baseline.name}: {failed}, {passed}."


def _doubt_line(result: Result) -> str:
    if not (ids := result.labels_in_doubt):
        return ""
    return (
        f"{counted(len(ids), 'failure')} {'is' if len(ids) == 1 else 'are'} {_DOUBT}, since new text "
        f"may change the right answer: {first_few(ids)}. See `goldspan review list`."
    )


def _usage_rows(result: Result) -> list[list[str]]:
    return [
        [name, *map(usage_text, (one.mean, one.median, one.p95, one.total)), f"{one.n:,}"]
        for name, one in result.usage.items()
    ]


def _slices(result: Result, everything: bool) -> ReportSection:
    main = result.main_metric
    found = {
        f"{field}={value}": one.metrics[main]
        for field, values in result.slices.items()
        for value, one in values.items()
        if main in one.metrics and one.metrics[main].n < result.metrics[main].n
    }
    # By the top of the interval, so that a slice of one item does not come first.
    weak = (name for name in found if found[name].mean < result.metrics[main].mean)
    names = (
        list(found)
        if everything
        else sorted(weak, key=lambda name: found[name].interval[1])[:_WEAKEST_SLICES]
    )
    rows = [[name, *estimate_cells(found[name], 3)] for name in names]
    return ReportSection(
        header=["slice" if everything else "weakest slices", main, "95% interval", "n"], rows=rows
    )


def _failures(result: Result, markdown: bool, everything: bool) -> ReportSection:
    """New failures come first, then high-risk ones. A log must not get the questions of the holdout."""
    new = set(result.baseline.newly_failed if result.baseline else ())
    failed = sorted(
        (item for item in result.items if item.blame),
        key=lambda item: (item.id not in new, not item.high_risk),
    )
    shown = failed if everything else failed[:_FAILURES_SHOWN]
    title = (
        f"Failures ({len(failed):,})"
        if len(shown) == len(failed)
        else f"Failures (the first {len(shown)} of {len(failed):,})"
    )

    def marks(item: ItemScore) -> list[str]:
        given = {"new": item.id in new, "high risk": item.high_risk, _DOUBT: item.label_in_doubt}
        return [mark for mark, holds in given.items() if holds]

    if markdown or result.split == "holdout":
        rows = [[item.id, str(item.blame), ", ".join(marks(item))] for item in shown]
        return ReportSection(header=[title, "layer", ""], rows=rows)
    rows = [
        [
            f"{shortened(' '.join(str(item.question).split()), 90)}  [{item.id}]",
            f"{', '.join([str(item.blame), *marks(item)])}: {_why(item)}",
        ]
        for item in shown
    ]
    return ReportSection(title if rows else "", ["", "why"], rows)


def overlap_line(result: Result) -> str:
    """Says how many passes rest on word overlap alone, and how to do better. Empty if none does."""
    if not (weak := result.passes_by.get("word_overlap")):
        return ""
    passes = counted(sum(result.passes_by.values()), "pass", "passes")
    return (
        f"{weak:,} of {passes} {'rests' if weak == 1 else 'rest'} on word overlap alone, which is a guess. "
        "Give those items key points, fit a judge with `goldspan judge fit`, or name an LLM with --judge."
    )


def _placement_line(result: Result) -> str:
    if (placement := result.placement) is None:
        return ""
    counts = (
        f"Of {counted(placement.passages, 'retrieved passage')}, the corpus contains "
        f"{placement.partly_placed:,} only in part and {placement.unplaced:,} not at all."
    )
    if not placement.lowered:
        return f"{counts} No item lost evidence by that."
    lowered = counted(len(placement.lowered), "item")
    return f"{counts} That may have lowered {lowered}: {first_few(placement.lowered)}."


def _metric_rows(result: Result, names: list[str]) -> list[list[str]]:
    rows = []
    for name in dict.fromkeys([*names, *result.judged]):
        rows.append([name, *estimate_cells(result.metrics.get(name))])
        if (judged := result.judged.get(name)) and judged.measured < judged.of:
            rows[-1][-1] = f"{judged.measured:,} of {judged.of:,} measured"
    return rows


def _holdout_lines(result: Result) -> list[str]:
    if result.holdout is None:
        return []
    changes = result.holdout.differences
    more = f"; and {len(changes) - MOST_LISTED:,} more" if len(changes) > MOST_LISTED else ""
    since = f" Since then: {'; '.join(changes[:MOST_LISTED])}{more}." if changes else ""
    return [f"The holdout matches release {result.holdout.release}.{since}"]


def _consistency_line(result: Result) -> str:
    if result.consistency is None:
        return ""
    mixed, groups = result.consistency.mixed_groups, result.consistency.consistent.n
    listed = f" (mixed: {shortened(', '.join(mixed), 90)})" if mixed else ""
    return f"Variants pass or fail together in {groups - len(mixed):,} of {counted(groups, 'group')}{listed}"


def _why(item: ItemScore | StaleItem) -> str:
    return shortened("; ".join(item.reasons), 90)
