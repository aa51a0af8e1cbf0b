"""A result as text or Markdown."""

from goldspan.core.text.messages import counted, first_few
from goldspan.features.evaluate.render.parts import (
    MOST_LISTED,
    estimate_cells,
    gates_table,
    listing,
    shortened,
)
from goldspan.features.evaluate.rules.result import ItemScore, Result, StaleItem
from goldspan.services.terminal.sections import ReportSection, as_markdown, as_text


def result_text(result: Result, markdown: bool = False) -> str:
    """Renders a result. Markdown leaves out the reasons, which quote items and documents."""
    counts = [f"{counted(len(result.items), 'item')} scored"]
    counts += [f"{len(result.stale):,} set aside as stale"] if result.stale else []
    counts += [f"{len(result.omitted):,} omitted"] if result.omitted else []
    where = f"{result.testset}/{result.split}" if result.split else result.testset
    opening = f"{result.system} on {where}: {', '.join(counts)}"
    blamed = ", ".join(f"{count:,} {layer}" for layer, count in result.blame.items() if count)
    main = result.main_metric
    slices = [
        [f"{field}={value}", *estimate_cells(one.metrics[main], 3)]
        for field, values in result.slices.items()
        for value, one in list(values.items())[:MOST_LISTED]
        if main in one.metrics and one.metrics[main].n < result.metrics[main].n
    ]
    risky = [[item.id, item.blame, _why(item)] for item in result.items if item.blame and item.high_risk]
    stale = [[item.id, "high" if item.high_risk else "", _why(item)] for item in result.stale]
    sections = [
        ReportSection(lines=[opening, *_holdout_lines(result)]),
        ReportSection(header=["metric", "mean", "95% interval", "n"], rows=_metric_rows(result)),
        ReportSection(lines=[f"Failures by layer: {blamed}" if blamed else "", _consistency_line(result)]),
        ReportSection(lines=[_placement_line(result), overlap_line(result)]),
        ReportSection(header=["slice", main, "95% interval", "n"], rows=slices),
        listing("high-risk failures", ["layer", "why"], risky, quotes=True),
        listing("set aside as stale", ["risk", "why"], stale, quotes=True),
        gates_table(result.gates),
    ]
    return as_markdown(sections) if markdown else as_text(sections)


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
        f"Of {counted(placement.passages, 'retrieved passage')}, the corpus holds "
        f"{placement.partly_placed:,} only in part and {placement.unplaced:,} not at all."
    )
    if not placement.lowered:
        return f"{counts} No item lost evidence by that."
    lowered = counted(len(placement.lowered), "item")
    return f"{counts} That may have lowered {lowered}: {first_few(placement.lowered)}."


def _metric_rows(result: Result) -> list[list[str]]:
    rows = []
    for name in dict.fromkeys([*(result.headline if result.split else result.metrics), *result.judged]):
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
