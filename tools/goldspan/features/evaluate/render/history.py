"""The list of earlier results and runs."""

import datetime
from collections.abc import Callable, Sequence
from pathlib import Path

from goldspan.features.evaluate.history import PastResult, PastRun
from goldspan.services.terminal.sections import ReportSection, as_text

_STANDINGS = {"met": "met", "failed": "FAILED", "no_bar": "none set"}


def history_text(results: Sequence[PastResult], runs: Sequence[PastRun], shown: Callable[[Path], str]) -> str:
    """Renders a table of results and one of runs. `shown` spells a path."""
    if not (results or runs):
        return "Nothing is kept yet. `goldspan run` and `goldspan score` keep what they make."
    names = list(dict.fromkeys(name for one in results for name in ("pass", f"recall@{one.summary.k}")))
    versions = [(one.summary.versions.testset, one.summary.versions.corpus) for one in results]
    changed = [number > 0 and version != versions[number - 1] for number, version in enumerate(versions)]
    scored = [
        [
            _time(summary.scored_at),
            one.name or "",
            summary.system,
            f"{summary.scored:,}{'*' if differs else ''}",
            *(f"{summary.metrics[name].mean:.3f}" if name in summary.metrics else "-" for name in names),
            _STANDINGS[summary.standing],
            (summary.commit or "")[:7],
            shown(one.path),
        ]
        for one, differs in zip(results, changed, strict=True)
        if (summary := one.summary)
    ]
    made = [
        [
            _time(one.about.made_at),
            one.about.system,
            f"{one.about.replies:,}",
            (one.about.commit or "")[:7],
            shown(one.path),
        ]
        for one in runs
    ]
    note = "* The items or the corpus differ from those of the row above." if any(changed) else ""
    return as_text(
        [
            ReportSection(
                header=["scored", "name", "system", "items", *names, "bar", "commit", "file"], rows=scored
            ),
            ReportSection(lines=[note]),
            ReportSection(header=["run", "system", "replies", "commit", "file"], rows=made),
        ]
    )


def _time(at: datetime.datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"
