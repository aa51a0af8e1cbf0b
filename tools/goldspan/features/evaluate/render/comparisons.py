"""Comparisons, rankings and calibrations as text or Markdown."""

from typing import TYPE_CHECKING

from goldspan.core.text.messages import counted
from goldspan.features.evaluate.render.score_page import ScorePage, estimate_cells, shortened
from goldspan.features.evaluate.rules.comparison import Comparison
from goldspan.features.evaluate.rules.metrics import headline
from goldspan.features.evaluate.rules.paired import Difference

if TYPE_CHECKING:
    from goldspan.features.evaluate.calibrate import CalibrationResult
    from goldspan.features.evaluate.rank import Ranking
    from goldspan.features.evaluate.rules.calibration import Calibration

_COLUMNS = ["A", "B", "B - A", "95% interval", "p", "n", ""]


def comparison_text(found: Comparison, markdown: bool = False) -> str:
    page = ScorePage(markdown)
    tested = counted(found.metrics[found.metric].n, "item")
    verdict = "No clear difference" if found.verdict == "no_clear_difference" else f"B is {found.verdict}"
    page.lines(
        f"A: {found.a}",
        f"B: {found.b}",
        f"{verdict} in {found.metric}: {found.difference:+.4f} (p = {found.p_value:.4f}).",
        f"These {tested} can detect a difference of about {found.detectable:.3f}.",
        f"Left out: {counted(len(found.left_out), 'item')} stale, changed or on one side only."
        if found.left_out
        else "",
        *found.notes,
    )
    names = dict.fromkeys([found.metric, *headline(found.k)])
    page.table(
        ["metric", *_COLUMNS],
        [[name, *_cells(found.metrics[name])] for name in names if name in found.metrics],
    )
    clear = [
        [f"{field}={value}", *_cells(one)]
        for field, values in found.slices.items()
        for value, one in values.items()
        if one.verdict != "no_clear_difference" and one.n < found.metrics[found.metric].n
    ]
    page.listing("slices that clearly differ", _COLUMNS, clear, quotes=False)
    for title, flips in (("regressed", found.regressed), ("improved", found.improved)):
        rows = [
            [
                f.id,
                f"{f.a:.2f}",
                f"{f.b:.2f}",
                "high" * f.high_risk,
                f.blame or "",
                shortened(f.question or ""),
            ]
            for f in flips
        ]
        page.listing(title, ["A", "B", "risk", "layer", "question"], rows, quotes=True)
    page.gates(found.gates)
    return str(page)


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


def ranking_text(ranking: "Ranking", markdown: bool = False) -> str:
    page = ScorePage(markdown)
    failed = next((ballot.reason for ballot in ranking.ballots if not ballot.best_first), "")
    page.lines(
        f"{ranking.measured:,} of {ranking.of:,} measured", f"Some calls failed: {failed}" if failed else ""
    )
    rows = [[system, *estimate_cells(estimate, 3)] for system, estimate in ranking.systems.items()]
    page.table(["run", "rivals beaten", "95% interval", "n"], rows)
    return str(page)


def calibration_text(result: "CalibrationResult") -> str:
    page, overall = ScorePage(), result.overall
    page.lines(
        f"The judge labelled {counted(overall.judged, 'item')}, and people {overall.labelled:,} of them."
    )
    estimates = {
        "judge alone": overall.judge_only,
        "people alone": overall.human_only,
        "both (PPI++)": overall.ppi,
    }
    page.table(
        ["estimate", "mean", "95% interval", "n"],
        [[name, *estimate_cells(one)] for name, one in estimates.items()],
    )
    slices = {f"{field}={name}": one for field, found in result.slices.items() for name, one in found.items()}
    page.table(
        ["slice", "labelled", "agreement", "kappa", "precision", "recall", "bias", "people alone", "PPI++"],
        [[name, *_agreement_cells(one)] for name, one in ({"all": overall} | slices).items() if one.labelled],
    )
    return str(page)


def _agreement_cells(one: "Calibration") -> list[str]:
    agreement, people, both = (
        "{} ({})".format(*estimate_cells(estimate, 3))
        for estimate in (one.agreement, one.human_only, one.ppi)
    )
    shares = ("-" if value is None else f"{value:.3f}" for value in (one.kappa, one.precision, one.recall))
    return [f"{one.labelled:,}", agreement, *shares, f"{one.bias:+.3f}", people, both]
