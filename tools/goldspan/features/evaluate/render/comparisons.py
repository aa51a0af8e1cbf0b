"""Comparisons, rankings and calibrations as text or Markdown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from goldspan.core.text.messages import counted, shortened
from goldspan.features.evaluate.render.parts import estimate_cells, gates_table, listing
from goldspan.features.evaluate.rules.comparison import Comparison, Flip
from goldspan.features.evaluate.rules.metrics import headline, usage_text
from goldspan.features.evaluate.rules.paired import Difference
from goldspan.services.terminal.sections import ReportSection, as_markdown, as_text

if TYPE_CHECKING:
    from goldspan.features.evaluate.calibrate import CalibrationResult
    from goldspan.features.evaluate.rank import PanelRanking
    from goldspan.features.evaluate.rules.calibration import Calibration

_COLUMNS = ["A", "B", "B - A", "95% interval", "p", "n", ""]


def comparison_text(found: Comparison, markdown: bool = False) -> str:
    """Renders a comparison. Markdown leaves out the questions."""
    tested = counted(found.metrics[found.metric].n, "item")
    verdict = "No clear difference" if found.verdict == "no_clear_difference" else f"B is {found.verdict}"
    opening = [
        f"A: {found.a}",
        f"B: {found.b}",
        f"{verdict} in {found.metric}: {found.difference:+.4f} (p = {found.p_value:.4f}).",
        f"These {tested} can detect a difference of about {found.detectable:.3f}.",
        f"Left out: {counted(len(found.left_out), 'item')} stale, changed or in one result only."
        if found.left_out
        else "",
        *found.notes,
    ]
    names = dict.fromkeys([found.metric, *headline(found.k, found.metrics)])
    metrics = [[name, *_cells(found.metrics[name])] for name in names if name in found.metrics]
    clear = [
        [f"{field}={value}", *_cells(one)]
        for field, values in found.slices.items()
        for value, one in values.items()
        if one.verdict != "no_clear_difference" and one.n < found.metrics[found.metric].n
    ]
    sections = [
        ReportSection(lines=opening),
        ReportSection(header=["metric", *_COLUMNS], rows=metrics),
        ReportSection(
            header=["mean for an item", *_COLUMNS],
            rows=[[name, *_usage_cells(one)] for name, one in found.usage.items()],
        ),
        listing("slices that clearly differ", _COLUMNS, clear, quotes=False),
        _flips_table("regressed", found.regressed),
        _flips_table("improved", found.improved),
        gates_table(found.gates),
    ]
    return as_markdown(sections) if markdown else as_text(sections)


def _flips_table(title: str, flips: Sequence[Flip]) -> ReportSection:
    rows = []
    for flip in flips:
        risk, question = "high" if flip.high_risk else "", shortened(flip.question or "")
        rows.append([flip.id, f"{flip.a:.2f}", f"{flip.b:.2f}", risk, flip.blame or "", question])
    return listing(title, ["A", "B", "risk", "layer", "question"], rows, quotes=True)


def _cells(one: Difference) -> list[str]:
    interval = "{:+.3f} to {:+.3f}".format(*one.interval)
    verdict = "" if one.verdict == "no_clear_difference" else one.verdict
    return [
        f"{one.a:.4f}",
        f"{one.b:.4f}",
        f"{one.difference:+.4f}",
        interval,
        f"{one.p_value:.4f}",
        f"{one.n:,}",
        verdict,
    ]


def _usage_cells(one: Difference) -> list[str]:
    interval = " to ".join(usage_text(end, "+") for end in one.interval)
    return [usage_text(one.a), usage_text(one.b), usage_text(one.difference, "+"), interval, *_cells(one)[4:]]


def ranking_text(ranking: "PanelRanking", markdown: bool = False) -> str:
    """Renders a panel's ranking of several runs."""
    failed = next((ballot.reason for ballot in ranking.ballots if not ballot.best_first), "")
    lines = [
        f"{ranking.measured:,} of {ranking.of:,} measured",
        f"Some calls failed: {failed}" if failed else "",
    ]
    rows = [[system, *estimate_cells(estimate, 3)] for system, estimate in ranking.systems.items()]
    header = ["run", "rivals beaten", "95% interval", "n"]
    sections = [ReportSection(lines=lines), ReportSection(header=header, rows=rows)]
    return as_markdown(sections) if markdown else as_text(sections)


def calibration_text(result: "CalibrationResult") -> str:
    """Renders a judge's agreement with people, overall and by slice."""
    overall = result.overall
    opening = (
        f"The judge labelled {counted(overall.judged, 'item')}, and people {overall.labelled:,} of them."
    )
    if result.cross_fitted:
        opening += f" {result.cross_fitted:,} of those were judged by a model fitted without them."
    estimates = {
        "judge alone": overall.judge_only,
        "people alone": overall.human_only,
        "both (PPI++)": overall.ppi,
    }
    means = [[name, *estimate_cells(one)] for name, one in estimates.items()]
    slices = {f"{field}={name}": one for field, found in result.slices.items() for name, one in found.items()}
    header = [
        "slice",
        "labelled",
        "agreement",
        "kappa",
        "precision",
        "recall",
        "bias",
        "people alone",
        "PPI++",
    ]
    rows = [
        [name, *_agreement_cells(one)] for name, one in ({"all": overall} | slices).items() if one.labelled
    ]
    table = ReportSection(header=["estimate", "mean", "95% interval", "n"], rows=means)
    return as_text([ReportSection(lines=[opening]), table, ReportSection(header=header, rows=rows)])


def _agreement_cells(one: "Calibration") -> list[str]:
    agreement, people, both = (
        "{} ({})".format(*estimate_cells(estimate, 3))
        for estimate in (one.agreement, one.human_only, one.ppi)
    )
    shares = ("-" if value is None else f"{value:.3f}" for value in (one.kappa, one.precision, one.recall))
    return [f"{one.labelled:,}", agreement, *shares, f"{one.bias:+.3f}", people, both]
