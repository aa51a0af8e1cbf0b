"""A result as one HTML page that loads nothing."""

import base64
import hashlib

import jinja2

from goldspan.core.text.normalize import has_han
from goldspan.features.evaluate.report import MOST_WITH_PASSAGES, Report
from goldspan.features.evaluate.rules.metrics import AT_RANK
from goldspan.features.evaluate.rules.result import Result

_TILES = 6
_MOST_VALUES = 20
_MEANINGS = {
    "pass": "items with no failure",
    "recall": "of the evidence retrieved",
    "all_evidence": "items with all their evidence",
    "precision": "of passages hold evidence",
    "ndcg": "how early the evidence comes",
    "mrr": "1 / rank of the first hit",
    "map": "mean average precision",
    "behavior": "answered or declined as expected",
    "key_points": "of the key points stated",
    "correctness": "agree with the reference",
    "faithfulness": "of claims are supported",
}
_LAYERS = {
    "ingestion": "no chunk holds the evidence",
    "retrieval": "the evidence was not retrieved",
    "generation": "retrieved, but answered wrongly",
    "behavior": "answered or declined wrongly",
    "permission": "retrieved a forbidden passage",
}


def report_html(report: Report) -> str:
    """Renders the report as one page, with its script and style inside."""
    loader = jinja2.PackageLoader("goldspan.features.evaluate.render")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "percent": lambda share: f"{100 * share:.2f}%",
        "score": "{:.3f}".format,
        "count": "{:,}".format,
        # Without a language, a browser may draw Chinese with Japanese letter forms.
        "language": lambda text: "zh" if has_han(text or "") else "en",
    }
    script, style = (loader.get_source(environment, name)[0] for name in ("filters.js", "style.css"))
    result = report.result
    return environment.get_template("page.html").render(
        result=result,
        failures=report.failures,
        most_with_passages=MOST_WITH_PASSAGES,
        tiles=_tiles(result),
        slices={field: dict(list(values.items())[:_MOST_VALUES]) for field, values in result.slices.items()},
        slice_metrics=list(dict.fromkeys([result.main_metric, *result.headline])),
        layers=_LAYERS,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
    )


def _tiles(result: Result) -> dict[str, str]:
    """From each of the first few measured metrics to what it means."""
    answers = ("correctness", "faithfulness", "behavior", "key_points")
    families = ("pass", *answers, "recall", "all_evidence", "ndcg", "mrr", "precision", "map")
    names = {
        f"{family}@{result.k}" if family in AT_RANK else family: _MEANINGS[family] for family in families
    }
    if "behavior" not in result.metrics and f"all_evidence@{result.k}" in result.metrics:
        del names["pass"]  # Without answers it says much the same as all_evidence.
    return dict([(name, meaning) for name, meaning in names.items() if name in result.metrics][:_TILES])
