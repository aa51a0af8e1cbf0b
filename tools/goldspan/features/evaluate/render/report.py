"""A result as one HTML page that loads nothing."""

from collections import Counter
from typing import NamedTuple

from goldspan.features.evaluate.history import PastResult
from goldspan.features.evaluate.render import meanings
from goldspan.features.evaluate.render.page_items import result_rows
from goldspan.features.evaluate.report import Report
from goldspan.features.evaluate.rules.metrics import AT_RANK, usage_text
from goldspan.features.evaluate.rules.result import Estimate, Gate, Result
from goldspan.services.pages.page import render_page

_TILES = 6
_MOST_POINTS = 30


class TrendPoint(NamedTuple):
    """One earlier result in a chart of a metric."""

    past: PastResult
    estimate: Estimate
    unlike: bool
    """Whether its items or documents differ from those of the point before."""


def report_html(report: Report) -> str:
    """Renders the report as one page, with its script, style and data inside."""
    result = report.result
    rows = result_rows(report.texts)
    names = dict.fromkeys([result.main_metric, f"recall@{result.k}"])
    return render_page(
        __package__,
        "report.html",
        rows,
        report=report,
        result=result,
        meanings=meanings,
        usage_text=usage_text,
        outcomes=Counter(value for row in rows for value in row.filters["outcome"]),
        layers=Counter(value for row in rows for value in row.filters.get("layer", ())),
        unmeasured_layers=_unmeasured_layers(result),
        tiles=_tiles(result),
        slice_metrics=list(dict.fromkeys([result.main_metric, *result.headline])),
        trends={name: points for name in names if len(points := _trend(report, name)) > 1},
        gate_view=_gate_view,
    )


def _unmeasured_layers(result: Result) -> set[str]:
    measured = {
        "generation": any(item.answer is not None for item in result.items),
        "behavior": "behavior" in result.metrics,
    }
    return {layer for layer, is_measured in measured.items() if not is_measured}


def _tiles(result: Result) -> list[str]:
    answers = ("correctness", "faithfulness", "behavior", "key_points")
    families = ("pass", *answers, "recall", "all_evidence", "ndcg", "mrr", "precision", "map")
    names = [f"{family}@{result.k}" if family in AT_RANK else family for family in families]
    if "behavior" not in result.metrics and f"all_evidence@{result.k}" in result.metrics:
        names.remove("pass")  # Without answers it says much the same as all_evidence.
    return [name for name in names if name in result.metrics][:_TILES]


def _trend(report: Report, metric: str) -> list[TrendPoint]:
    points: list[TrendPoint] = []
    for past in report.history:
        summary = past.summary
        # Passing means one thing with answers and another without.
        if metric in summary.metrics and (metric != "pass" or summary.main_metric == "pass"):
            last, own = (points[-1].past.summary if points else summary).versions, summary.versions
            unlike = (last.testset, last.corpus) != (own.testset, own.corpus)
            points.append(TrendPoint(past, summary.metrics[metric], unlike))
    return points[-_MOST_POINTS:]


def _gate_view(gate: Gate) -> dict[str, str]:
    """The filters that list the items behind a failed gate."""
    if gate.items:
        return {"failed_gate": gate.name}
    if not gate.sets_bar:
        return {"outcome": "set aside"}
    if gate.name == "high_risk_failures":
        return {"outcome": "failed", "hallucination_risk": "high"}
    field, _, value = gate.name.rpartition(": ")[0].partition("=")
    return {"outcome": "failed"} | ({field: value} if value else {})
