"""`report`: a result as it stands today, with its text and the results before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.baseline import held_to, load_baseline
from goldspan.features.evaluate.cases import ready_entries
from goldspan.features.evaluate.compare import ResultLoader, project_if_any
from goldspan.features.evaluate.history import PastResult, past_results
from goldspan.features.evaluate.result_texts import ResultTexts, result_texts
from goldspan.features.evaluate.results import RESULTS, RUNS, saved_result
from goldspan.features.evaluate.rules.gates import gates_of
from goldspan.features.evaluate.rules.result import Result
from goldspan.features.evaluate.rules.saved import summarised
from goldspan.features.evaluate.run import split_options
from goldspan.features.evaluate.score import chunking_changes
from goldspan.features.evaluate.settings import GateSettings, ScoringSettings
from goldspan.features.evaluate.stage import score_bm25
from goldspan.services.repository.corpus import corpus_digest
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset, testset_names
from goldspan.services.testset.releases import document_digests


@dataclass(frozen=True)
class Report:
    """All that the page of a result shows."""

    texts: ResultTexts
    source: str
    scored_at: datetime
    notices: list[Finding]
    """What has changed since the result was scored."""
    history: list[PastResult]
    """The split's results, oldest first, with this one among them."""
    shows_confidential: bool

    @property
    def result(self) -> Result:
        """The result, under today's gates."""
        return self.texts.result


class _Source(NamedTuple):
    name: str
    result: Result
    saved_at: datetime | None = None
    """Absent where it was scored just now."""
    notices: tuple[Finding, ...] = ()


def prepare_report(
    path: Path | None,
    testset: str,
    split: Split,
    confidential: bool = False,
    progress: Progress = no_progress,
) -> Report:
    """Gathers the report on a result or a run. By default that is the split's latest, or else BM25's."""
    loader = ResultLoader(testset, split, None, progress)
    source = _read(path, loader) if path else _latest(Project.open(), loader)
    project, result, notices = project_if_any(), source.result, list(source.notices)
    scored_at, history = source.saved_at or datetime.now(UTC), list[PastResult]()
    if project and result.split and result.testset in testset_names(project):
        scored_at, history = _place_in_history(project, result, result.split, scored_at)
        if source.saved_at:
            notices += _changes_since(project, result, result.split, progress)
            result = _under_todays_gates(project, result, result.split)
            if _outcomes(result) != _outcomes(source.result):
                remedy = "The verdict is by today's gates."
                notices.append(_notice("the gates have changed since this was scored", remedy))
    texts = result_texts(project, result, confidential, progress)
    return Report(texts, source.name, scored_at, notices, history, confidential)


def _read(path: Path, loader: ResultLoader) -> _Source:
    if saved := saved_result(path):
        return _Source(str(path), saved, _written_at(path))
    return _Source(str(path), loader.result(path, "report"))


def _latest(project: Project, loader: ResultLoader) -> _Source:
    """Not the score stage's result, which may be of yesterday's items, and would hide the team's system."""
    saved = _latest_saved(project, loader.testset, loader.split)
    run = max(_runs_of(project, loader.testset, loader.split), key=_written_at, default=None)
    notices: tuple[Finding, ...] = ()
    if run and not (saved and saved.saved_at and saved.saved_at >= _written_at(run)):
        options = split_options(loader.testset, loader.split)
        command = f"Run `goldspan score {RUNS}/{run.name}{options}`."
        notices = (_notice("a newer run has not been scored", command),)
        # Nobody has asked for a use of the holdout, or for calls to a judge.
        if loader.split != "holdout" and not project.settings(ScoringSettings).judges:
            try:
                return _read(run, loader)
            except InputError as error:
                cause = f"the newer run {run.name} cannot be scored: {error.findings[0].message}"
                notices = (_notice(cause, error.findings[0].remedy),)
    if saved:
        return saved._replace(notices=notices)
    if loader.split == "dev":
        return _Source("a run made just now", score_bm25(loader.scoring_set), notices=notices)
    remedy = f"Run `goldspan score RUN --split {loader.split}`."
    raise InputError.of("no-result", f"{loader.split} has not been scored", remedy)


def _runs_of(project: Project, testset: str, split: Split) -> list[Path]:
    """A run of the testset `zh-main` has a name that ends like a run of `main`, so those are left out."""
    longer = tuple(f"-{name}-{split}" for name in testset_names(project) if name.endswith(f"-{testset}"))
    runs = project.tree.locate(RUNS).glob(f"*-{testset}-{split}.jsonl")
    return [run for run in runs if not run.stem.endswith(longer)]


def _latest_saved(project: Project, testset: str, split: Split) -> _Source | None:
    for path in sorted(project.tree.locate(RESULTS).glob("*.json"), key=_written_at, reverse=True):
        if (result := saved_result(path)) and (result.testset, result.split) == (testset, split):
            return _Source(str(path), result, _written_at(path))
    return None


def _under_todays_gates(project: Project, result: Result, split: Split) -> Result:
    """While the settings stand so do the gates, since the baseline may have been saved again."""
    settings = project.settings(GateSettings)
    if settings.digest == result.gate_settings:
        return result
    given = result.baseline.name if result.baseline and not settings.baseline else None
    earlier = None
    with suppress(InputError):  # A gate that needs the baseline then fails for want of it.
        earlier = load_baseline(project, result.testset, split, given)
    return held_to(earlier, result.model_copy(update={"gates": gates_of(result, settings)}), settings, None)


def _outcomes(result: Result) -> dict[str, bool]:
    return {gate.name: gate.passed for gate in result.gates}


def _place_in_history(
    project: Project, result: Result, split: Split, otherwise: datetime
) -> tuple[datetime, list[PastResult]]:
    """A result has no date of its own. It takes that of its copy in the history, or joins the history."""
    history = past_results(project, result.testset, split)
    for summary in (past.summary for past in reversed(history)):
        same_scores = summary.metrics.items() <= result.metrics.items()
        if (summary.system, summary.versions) == (result.system, result.versions) and same_scores:
            return summary.scored_at, history
    history.append(PastResult(None, Path(), summarised(result, otherwise, None)))
    return otherwise, sorted(history, key=lambda past: past.summary.scored_at)


def _changes_since(project: Project, result: Result, split: Split, progress: Progress) -> Iterator[Finding]:
    entries = ready_entries(load_testset(project, result.testset), split)
    today, stale = {e.item.id: e.item.digest[:16] for e in entries}, {one.id for one in result.stale}
    then = {item.id: item.digest for item in result.items} | {key: today.get(key) for key in stale}
    items = sum(today.get(item_id) != then.get(item_id) for item_id in {*today, *then})
    changes = [
        f"{counted(items, 'item')} changed, came or went" * bool(items),
        "the documents changed"
        * (corpus_digest(document_digests(project, progress)) != result.versions.corpus),
        chunking_changes(result.versions.chunking, project),
    ]
    if any(changes):
        remedy = "For today's scores, run `goldspan run` and `goldspan score` again."
        yield _notice(f"since this was scored, {'; '.join(filter(None, changes))}", remedy)


def _notice(message: str, remedy: str) -> Finding:
    return Finding("old-result", message, remedy, severity="warning")


def _written_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
