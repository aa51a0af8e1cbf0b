"""`compare`: two saved results or runs."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from goldspan.model.errors import InputError
from goldspan.model.item import Split
from goldspan.model.progress import Progress, no_progress
from goldspan.model.result import Result
from goldspan.model.settings.scoring import GateSettings
from goldspan.scoring.comparison import Comparison, compare_results
from goldspan.storage.project import Project
from goldspan.workflows.evaluate.cases import Bench
from goldspan.workflows.evaluate.qrels import score_qrels
from goldspan.workflows.evaluate.results import saved_result
from goldspan.workflows.evaluate.score import open_bench, score_file, scoring_settings


class Sources:
    """Takes a result as it was saved, and scores a run. Only a run without qrels needs the repository."""

    def __init__(
        self, testset: str, split: Split, qrels: Path | None = None, progress: Progress = no_progress
    ) -> None:
        self._testset, self._split, self._qrels, self._progress = testset, split, qrels, progress

    @cached_property
    def bench(self) -> Bench:
        return open_bench(Project.open(), self._testset, self._split, self._progress)

    def result(
        self, path: Path, command: str, ranks: Sequence[int] = (), judges: Sequence[str] | None = None
    ) -> Result:
        if saved := saved_result(path):
            return saved
        if self._qrels:
            return score_qrels(path, self._qrels, ranks)
        return score_file(self.bench, path, scoring_settings(self.bench.project, ranks, judges), command)


def project_if_any() -> Project | None:
    try:
        return Project.open()
    except InputError as error:
        if error.findings[0].code != "no-repository":
            raise
        return None


def compare(
    sources: Sources,
    first: Path,
    second: Path,
    metric: str | None,
    shared: bool,
    judges: Sequence[str] | None,
) -> Comparison:
    ranks = [int(metric.partition("@")[2])] if metric and "@" in metric else []
    a, b = (sources.result(path, "compare", ranks, judges) for path in (first, second))
    if a.system == b.system:
        a, b = (one.model_copy(update={"system": str(path)}) for one, path in ((a, first), (b, second)))
    project = project_if_any() if b.split else None
    return compare_results(a, b, metric, shared, project.settings(GateSettings).regression if project else {})
