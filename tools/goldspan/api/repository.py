"""A testset repository, opened from Python."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goldspan.api import arguments
from goldspan.api.arguments import AnyPath, ItemFilter, Metrics, ScoringArguments, file_errors, path_of
from goldspan.api.history import result_rows, run_rows
from goldspan.api.items import ResolvedItem, chosen_entries, item_rows
from goldspan.api.results import CheckReport, Scores, finding_rows
from goldspan.api.views import Rows
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item, Risk, Split, Status
from goldspan.core.model.record import validate
from goldspan.core.model.run import Run
from goldspan.features.author.add import add_item
from goldspan.features.check.check import check
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.functions import calling, function_name
from goldspan.features.evaluate.history import PastResult, PastRun, past_results, past_runs
from goldspan.features.evaluate.results import result_path
from goldspan.features.evaluate.run import NamedSystem, file_stem, run_system
from goldspan.features.evaluate.score import open_scoring_set, score_and_save, scoring_settings
from goldspan.features.evaluate.settings import ScoringSettings
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.find import FoundPassage, find
from goldspan.services.search.passages import read_run
from goldspan.services.testset.files import DEFAULT_TESTSET, load_testset
from goldspan.services.testset.resolve import attach_chunks, judge_items

if TYPE_CHECKING:
    import pandas


class Repository:
    """One testset of a repository, as `goldspan.open` gives it. Each call reads the files again."""

    def __init__(self, root: Path, testset: str = DEFAULT_TESTSET) -> None:
        self.root, self.testset = root, testset

    def __repr__(self) -> str:
        return f"<Repository {self.root}, testset {self.testset}>"

    @file_errors()
    def items(
        self,
        split: Split | Sequence[Split] | None = None,
        *,
        tag: str | Sequence[str] | None = None,
        risk: Risk | Sequence[Risk] | None = None,
        status: Status | Sequence[Status] | None = "ready",
    ) -> Rows[ResolvedItem]:
        """Lists the items with their state and chunks today, in order of id.

        Each argument is one value, a list of which any may match, or None for all. As in `goldspan export`,
        the holdout is left out unless it is named.
        """
        wanted = validate(
            ItemFilter, {"split": split or ("inbox", "dev"), "tag": tag, "risk": risk, "status": status}
        )
        project = Project.open(self.root)
        judged = judge_items(
            project, chosen_entries(load_testset(project, self.testset), wanted), embeddings=True
        )
        return item_rows(attach_chunks(judged, current_manifest(project).chunks_of))

    @file_errors()
    def evaluate(
        self,
        ask: Callable[..., object] | str | None = None,
        *,
        split: Split = "dev",
        k: int | Sequence[int] | None = None,
        judges: str | Sequence[str] | None = None,
        name: str | None = None,
        concurrency: int | None = None,
        resume: bool = False,
        metrics: Metrics | None = None,
        save: str | None = None,
        baseline: AnyPath | None = None,
    ) -> Scores:
        """Asks a system every question and scores the replies, as `goldspan run` and `goldspan score` do.

        `ask` is a function, a coroutine function, a LangChain or LlamaIndex retriever, or what `--system`
        takes. A question on which it raises scores zero, and is listed in `failures`. `resume=True` keeps
        the replies of an unfinished run of the same name.
        The other arguments are those of `score`, and `run.concurrency`.
        """
        given = {"split": split, "k": k, "judges": judges, "name": name, "concurrency": concurrency}
        options = validate(ScoringArguments, given | {"metrics": metrics, "save": save, "baseline": baseline})
        system = (
            ask
            if ask is None or isinstance(ask, str)
            else NamedSystem(name or function_name(ask), calling(ask))
        )
        scoring_set, settings = self._prepared(options)
        outcome = run_system(scoring_set, system, fresh=not resume, concurrency=options.concurrency)
        return self._scored(
            scoring_set, read_run(Path(outcome.path)), settings, options, name, outcome.failures
        )

    async def evaluate_async(self, ask: Callable[..., object], **options: Any) -> Scores:
        """Does what `evaluate` does, with a coroutine function run on the caller's own event loop."""
        options["name"] = options.get("name") or function_name(ask)
        call, ended = calling(ask, asyncio.get_running_loop()), threading.Event()

        def ask_until_cancelled(request: dict[str, Any]) -> object:
            if ended.is_set():
                raise asyncio.CancelledError  # A thread cannot be cancelled from outside.
            return call(request)

        try:
            return await asyncio.to_thread(self.evaluate, ask_until_cancelled, **options)
        finally:
            ended.set()

    @file_errors()
    def score(
        self,
        run: "Iterable[Mapping[str, Any]] | pandas.DataFrame | AnyPath",
        *,
        split: Split = "dev",
        k: int | Sequence[int] | None = None,
        judges: str | Sequence[str] | None = None,
        name: str | None = None,
        metrics: Metrics | None = None,
        save: str | None = None,
        baseline: AnyPath | None = None,
    ) -> Scores:
        """Scores a finished run: rows, a DataFrame or a file. The result is saved under `manifests/results/`.

        `k` adds ranks to score at, and the first replaces `scoring.k`. `judges` replaces `scoring.judges`.
        `name` names the system. The holdout must match a release, and each use of it is logged.
        `metrics` adds functions of your own. `save` names a tracked summary, and `baseline` is the saved
        result or file with which the gates compare this one.
        """
        given = {"split": split, "k": k, "judges": judges, "name": name}
        options = validate(ScoringArguments, given | {"metrics": metrics, "save": save, "baseline": baseline})
        is_file = isinstance(run, str | os.PathLike)
        replies = read_run(path_of("run", run)) if is_file else arguments.run_of_rows(run)
        scoring_set, settings = self._prepared(options)
        return self._scored(
            scoring_set, replies, settings, options, name if is_file else name or replies.system, {}
        )

    @file_errors()
    def history(self, split: Split = "dev") -> Rows[PastResult]:
        """Lists the earlier results, oldest first. Each has a `name` if saved, a `path` and a `summary`."""
        given = validate(arguments.HistoryArguments, {"split": split})
        return result_rows(past_results(Project.open(self.root), self.testset, given.split))

    @file_errors()
    def runs(self, split: Split = "dev") -> Rows[PastRun]:
        """Lists the earlier runs, oldest first. `score` takes the `path` of one."""
        given = validate(arguments.HistoryArguments, {"split": split})
        return run_rows(past_runs(Project.open(self.root), self.testset, given.split))

    @file_errors()
    def find(self, words: str, limit: int = 5) -> Rows[FoundPassage]:
        """Lists the passages that have the words, and then those most like them, each with its `text`."""
        given = validate(arguments.FindArguments, {"words": words, "limit": limit})
        found = find(Project.open(self.root), given.words, given.limit)
        return Rows(found, "passage", asdict, ("doc_id", "line", "headings", "text"))

    @file_errors()
    def add(
        self,
        question: str,
        answer: str | None = None,
        quote: str | Sequence[str] | None = None,
        *,
        doc: str | Sequence[str] | None = None,
        start: int | Sequence[int] | None = None,
        **fields: object,
    ) -> Item:
        """Adds an item to the inbox, with its quotes pinned, and returns it.

        `doc` and `start` say which place is meant where a quote has several. `fields` are any other
        fields of `Item`, such as `id` or `tags`.
        """
        given = validate(arguments.QuoteArguments, {"quote": quote, "doc": doc, "start": start})
        if (given.quote and "evidence" in fields) or (answer and "ground_truth_answer" in fields):
            remedy = "Give `quote` or `evidence`, and `answer` or `ground_truth_answer`."
            raise InputError.of("usage", "one field is given in two ways", remedy)
        fields = {"question": question, "ground_truth_answer": answer, **fields}
        return add_item(Project.open(self.root), self.testset, fields, given.quote, given.doc, given.start)

    @file_errors()
    def check(self, base: str | None = None, *, reveal: bool = False) -> CheckReport:
        """Checks every testset of the repository, as `goldspan check` does.

        With `base`, a git revision, only what is new fails, and the text of the holdout and of restricted
        documents is withheld unless `reveal` is set.
        """
        if not isinstance(base, str | None):
            raise arguments.wrong_type("base", base, "a git revision as a string")
        found = check(Project.open(self.root), base, reveal=reveal or base is None)
        return CheckReport(
            found.passed, found.items, finding_rows(found.findings), finding_rows(found.on_base)
        )

    def _prepared(self, options: ScoringArguments) -> tuple[ScoringSet, ScoringSettings]:
        project = Project.open(self.root)
        settings = scoring_settings(project, options.k, options.judges)
        return replace(
            open_scoring_set(project, self.testset, options.split), functions=options.metrics
        ), settings

    def _scored(
        self,
        scoring_set: ScoringSet,
        run: Run,
        settings: ScoringSettings,
        options: ScoringArguments,
        name: str | None,
        failures: dict[str, str],
    ) -> Scores:
        output = result_path(scoring_set.project, file_stem(scoring_set, name)) if name else None
        result, path = score_and_save(
            scoring_set,
            replace(run, system=name or run.system),
            settings,
            output,
            baseline=options.baseline,
            save=options.save,
        )
        return Scores(result, path, self.root, failures)


@file_errors()
def open(path: AnyPath = ".", testset: str = DEFAULT_TESTSET) -> Repository:
    """Opens the repository at or above a folder. `testset` is a folder under `testsets/`."""
    folder = path_of("path", path)
    if not folder.is_dir():
        remedy = "Name a testset repository, or make one with `goldspan init DIR`."
        raise InputError.of("no-repository", "is not a folder", remedy, file=folder)
    if not isinstance(testset, str):
        raise arguments.wrong_type("testset", testset, "the name of a folder under testsets/")
    return Repository(Project.open(folder).root, testset)
