"""Earlier runs and results: dated copies on this machine, and summaries that travel by git."""

import datetime
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Split
from goldspan.core.model.record import Record, did_you_mean
from goldspan.features.evaluate.results import read_record, result_json, saved_summary
from goldspan.features.evaluate.rules.result import Result
from goldspan.features.evaluate.rules.saved import ResultSummary, summarised
from goldspan.services.repository import git
from goldspan.services.repository.files import ignored_folder, write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing

HISTORY = "manifests/history"
SAVED = "scores"
_RUN, _RESULT, _ABOUT = "run.jsonl", "result.json", "about.json"
_NAME = re.compile(r"\w[\w.+-]{0,79}")


class AboutRun(Record):
    """When a system was asked, and what."""

    made_at: datetime.datetime
    commit: str | None = None
    system: str
    testset: str
    split: Split
    replies: int


@dataclass(frozen=True)
class PastRun:
    """A run that was kept."""

    path: Path
    about: AboutRun


@dataclass(frozen=True)
class PastResult:
    """A result that was kept on this machine, or saved under a name."""

    name: str | None
    """What `score --save` called it, if anything."""
    path: Path
    """The whole result where this machine has it, and else the tracked summary."""
    summary: ResultSummary


def keep_run(project: Project, lines: str, system: str, testset: str, split: Split, replies: int) -> Path:
    """Keeps a dated copy of a run."""
    about = AboutRun(
        made_at=_now(),
        commit=head_commit(project),
        system=system,
        testset=testset,
        split=split,
        replies=replies,
    )
    return _keep(project, about.made_at, system, about, _RUN, lines)


def keep_result(project: Project, result: Result) -> PastResult:
    """Keeps a dated copy of a result."""
    summary = summarised(result, _now(), head_commit(project))
    path = _keep(project, summary.scored_at, result.system, summary, _RESULT, result_json(result) + "\n")
    return PastResult(None, path, summary)


def save_summary(project: Project, name: str, summary: ResultSummary) -> Path:
    """Writes a tracked summary, with one line for each metric and item so that its diff can be read."""
    fields = (f'  "{key}": {_spread_out(value)}' for key, value in summary.stored().items())
    file = summary_file(summary.testset, summary.split, name)
    with editing(project) as edit:
        edit.write(file, "{\n" + ",\n".join(fields) + "\n}\n")
    return project.tree.locate(file)


def summary_file(testset: str, split: Split, name: str) -> str:
    """Gives the place of a tracked summary, and refuses a name that is no plain file name."""
    if not _NAME.fullmatch(name):
        remedy = "Use up to 80 letters, digits, dots and hyphens, as in `v1.2`."
        raise InputError.of("usage", f"`{name}` cannot name a saved result", remedy)
    return f"{SAVED}/{testset}/{split}/{name}.json"


def find_saved(project: Project, testset: str, split: Split, name: str) -> Path:
    """Finds the summary that was saved under a name."""
    paths = saved_paths(project, testset, split)
    if name in paths:
        return paths[name]
    cause = f"`{name}` is no file, and no result of {testset}/{split} was saved under that name"
    remedy = f"{did_you_mean(name, list(paths))}`goldspan history` lists them, and `score --save` saves one."
    raise InputError.of("no-result", cause, remedy)


def past_results(project: Project, testset: str, split: Split) -> list[PastResult]:
    """Lists the kept and the saved results of a split, oldest first. One that is both is listed once."""
    local = (
        PastResult(None, path, read_record(ResultSummary, about)) for path, about in _kept(project, _RESULT)
    )
    kept = {
        one.summary.scored_at: one
        for one in local
        if (one.summary.testset, one.summary.split) == (testset, split)
    }
    saved = [
        PastResult(name, kept[summary.scored_at].path if summary.scored_at in kept else path, summary)
        for name, path in saved_paths(project, testset, split).items()
        if (summary := saved_summary(path))
    ]
    named = {one.summary.scored_at for one in saved}
    unnamed = (one for at, one in kept.items() if at not in named)
    return sorted([*saved, *unnamed], key=lambda one: one.summary.scored_at)


def past_runs(project: Project, testset: str, split: Split) -> list[PastRun]:
    """Lists the kept runs of a split, oldest first."""
    runs = (PastRun(path, read_record(AboutRun, about)) for path, about in _kept(project, _RUN))
    own = (one for one in runs if (one.about.testset, one.about.split) == (testset, split))
    return sorted(own, key=lambda one: one.about.made_at)


def head_commit(project: Project) -> str | None:
    """Names the commit that is checked out, if there is one."""
    return (git.ask(project.root, "rev-parse", "--verify", "HEAD") or b"").decode().strip() or None


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def _keep(project: Project, at: datetime.datetime, system: str, about: Record, file: str, text: str) -> Path:
    """A folder is listed once it has `about.json`, so that is written last."""
    history = ignored_folder(project.tree.locate(HISTORY))
    stem = "-".join([f"{at:%Y%m%d-%H%M%S}", *re.findall(r"\w+", system[:40])])
    for number in count(1):
        folder = history / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    write_atomically(folder / file, text)
    write_atomically(folder / _ABOUT, about.model_dump_json() + "\n")
    return folder / file


def _kept(project: Project, file: str) -> Iterator[tuple[Path, Path]]:
    paths = ((path, path.with_name(_ABOUT)) for path in project.tree.locate(HISTORY).glob(f"*/{file}"))
    return ((path, about) for path, about in paths if about.exists())


def saved_paths(project: Project, testset: str, split: Split) -> dict[str, Path]:
    """Finds the summaries of a split, by name."""
    return {
        path.stem: path for path in sorted(project.tree.locate(f"{SAVED}/{testset}/{split}").glob("*.json"))
    }


def _spread_out(value: object) -> str:
    def line(part: object) -> str:
        return json.dumps(part, ensure_ascii=False)

    if isinstance(value, dict) and value:
        return "{\n" + ",\n".join(f"    {line(key)}: {line(part)}" for key, part in value.items()) + "\n  }"
    if isinstance(value, list):
        return "[\n" + ",\n".join(f"    {line(part)}" for part in value) + "\n  ]"
    return line(value)
