"""`compare`: two saved results or runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.history import find_saved
from goldspan.features.evaluate.qrels import score_qrels
from goldspan.features.evaluate.results import earlier_result, saved_result
from goldspan.features.evaluate.rules.comparison import Comparison, compare_results
from goldspan.features.evaluate.rules.result import Result
from goldspan.features.evaluate.score import open_scoring_set, score_guarded, scoring_settings
from goldspan.features.evaluate.settings import GateSettings
from goldspan.services.repository.project import Project
from goldspan.services.search.passages import read_run


@dataclass(frozen=True)
class ResultLoader:
    """Takes a result as it was saved, and scores a run. Only a run without qrels needs the repository."""

    testset: str
    split: Split
    qrels: Path | None = None
    progress: Progress = no_progress
    root: Path | str = "."

    @cached_property
    def scoring_set(self) -> ScoringSet:
        """Opens the split, once a run needs it."""
        return open_scoring_set(Project.open(self.root), self.testset, self.split, self.progress)

    def result(
        self, path: Path, command: str, ranks: Sequence[int] = (), judges: Sequence[str] | None = None
    ) -> Result:
        """Reads a saved result, or scores a run. `command` is what a use of the holdout is logged as."""
        return saved_result(path) or self._scored(path, command, ranks, judges)

    def path_of(self, given: Path) -> Path:
        """Finds a file, or else the result that `score --save` saved under that name."""
        if given.is_file():
            return given
        if len(given.parts) == 1 and (project := project_if_any(self.root)):
            return find_saved(project, self.testset, self.split, given.name)
        raise InputError.of("no-result", "is not a file", "Name a run or a saved result.", file=given)

    def both(
        self,
        sides: Sequence[Path | Result],
        metric: str | None,
        k: int | None = None,
        judges: Sequence[str] | None = None,
    ) -> list[Result]:
        """Loads the two sides of a comparison. A run is scored at the k of the result that it is held to."""
        paths = [side if isinstance(side, Result) else self.path_of(side) for side in sides]
        loaded = [side if isinstance(side, Result) else earlier_result(side) or side for side in paths]
        saved = [side.k for side in loaded if isinstance(side, Result)]
        if k and (other := next((one for one in saved if one != k), None)):
            remedy = f"Score its run again with `-k {k}`, or pass `--metric recall@{k}`."
            raise InputError.of("usage", f"a saved result was scored with the top {other}, not {k}", remedy)
        of_metric = [int(metric.partition("@")[2])] if metric and "@" in metric else []
        ranks = [*([k] if k else saved), *of_metric]
        return [
            side if isinstance(side, Result) else self._scored(side, "compare", ranks, judges)
            for side in loaded
        ]

    def _scored(self, path: Path, command: str, ranks: Sequence[int], judges: Sequence[str] | None) -> Result:
        if self.qrels:
            return score_qrels(path, self.qrels, ranks)
        settings = scoring_settings(self.scoring_set.project, ranks, judges)
        return score_guarded(self.scoring_set, read_run(path), settings, command)


def project_if_any(start: Path | str = ".") -> Project | None:
    """Opens the repository at or above `start`, if there is one."""
    try:
        return Project.open(start)
    except InputError as error:
        if error.findings[0].code != "no-repository":
            raise
        return None


def compare(
    sources: ResultLoader,
    first: Path,
    second: Path,
    metric: str | None,
    shared: bool,
    judges: Sequence[str] | None,
    k: int | None = None,
) -> tuple[Comparison, Result, Result]:
    """Compares two runs or saved results, each a file or a name, and gives the two results as well."""
    a, b = sources.both((first, second), metric, k, judges)
    return compare_scored(a, b, (str(first), str(second)), metric, shared), a, b


def compare_scored(
    a: Result, b: Result, labels: tuple[str, str], metric: str | None, shared: bool, root: Path | str = "."
) -> Comparison:
    """Compares two results under the gates of the repository at `root`. Namesakes are told by `labels`."""
    if a.system == b.system:
        a, b = (one.model_copy(update={"system": label}) for one, label in zip((a, b), labels, strict=True))
    project = project_if_any(root) if b.split else None
    return compare_results(
        a, b, metric, shared, project.settings(GateSettings) if project else GateSettings()
    )
