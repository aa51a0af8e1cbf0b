"""Earlier results and runs, as rows."""

from collections.abc import Iterable

from goldspan.api.views import Row, Rows
from goldspan.features.evaluate.history import PastResult, PastRun


def result_rows(results: Iterable[PastResult]) -> Rows[PastResult]:
    """Lists results, with a column for the mean of each metric."""
    return Rows(results, "result", _result_row, ("system", "scored_at", "name", "standing"))


def run_rows(runs: Iterable[PastRun]) -> Rows[PastRun]:
    """Lists runs."""
    return Rows(
        runs, "run", lambda one: {**dict(one.about), "path": one.path}, ("system", "made_at", "replies")
    )


def _result_row(one: PastResult) -> Row:
    summary = one.summary
    return {
        "name": one.name,
        **{
            name: getattr(summary, name)
            for name in ("system", "scored_at", "standing", "commit", "scored", "k")
        },
        "path": one.path,
        **{name: estimate.mean for name, estimate in summary.metrics.items()},
        **{name: spread.mean for name, spread in summary.usage.items()},
    }
