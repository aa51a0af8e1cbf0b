"""`init`: a new testset repository, from the templates."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import SPLITS
from goldspan.core.model.release import CorpusSource
from goldspan.core.model.settings import FORMAT_VERSION
from goldspan.features.source import SourceRequest, connect, plan_import
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.project import PARAMS, repository_root
from goldspan.services.repository.sources import corpus_sources
from goldspan.services.repository.templates import (
    ENGINE_FILE,
    PIN_MARK,
    REQUIREMENTS,
    Host,
    engine_line,
    lacks_pin,
    own_requirement,
    template_layer,
    top_files,
)

_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"
# For a driver that cannot start, git reports a conflict but writes no markers, and their side is easily lost.
_MERGE_BY_LINES = "{ ! grep -q '^<<<<<<< ' %A && git merge-file -L ours -L base -L theirs %A %O %B; }"
# A host reads only one such file, so a second would switch the team's own off, or not count.
_OTHER_CODEOWNERS = ("CODEOWNERS", "docs/CODEOWNERS")


@dataclass(frozen=True)
class InitResult:
    """The files that `init` wrote, and those that it left alone, by their paths from the root."""

    root: Path
    created: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Files that were there already with other content, and so lack what the template has."""
    was_committed: bool = False
    """The repository was there before, as in a second clone."""
    source: CorpusSource | None = None


def init_repository(
    folder: Path,
    *,
    example: bool = False,
    corpus: SourceRequest | None = None,
    ci: Host | Literal["none"] | None = None,
) -> InitResult:
    """Makes a testset repository in a folder, with git and DVC set up.

    Overwrites nothing, so running it again finishes an interrupted run.
    """
    if example and corpus:
        raise InputError.of(
            "usage", "the example has a corpus of its own", "Leave out --example or --corpus."
        )
    plan = plan_import(folder, corpus) if corpus else None
    folder.mkdir(parents=True, exist_ok=True)
    tree = WorkingFiles(folder)
    if (top := git.top_level(tree.root)) is None:
        git.init(top := tree.root)
    was_committed = repository_root(tree.root) == tree.root and git.committed(tree.root, PARAMS) is not None
    result = InitResult(tree.root, was_committed=was_committed)
    requirements = [own_requirement(), *([plan.plug_in] if plan and plan.plug_in else [])]
    files = template_files(example=example, requirements=requirements)
    if lacks_pin(tree):
        files[REQUIREMENTS] = "".join(f"{one}\n" for one in requirements).encode()
    for name in ("corpus", "chunks", "tools"):
        # DVC or a submodule may own the folder, and a placeholder would stand in their way.
        taken = os.path.lexists(tree.root / name) or tree.read(f"{name}.dvc") is not None
        if taken or (plan and name == "corpus"):
            files.pop(f"{name}/.gitkeep", None)
    _write(result, tree, files)
    if not tree.read(".dvc/config") and not (tree.root / ".dvc/.gitignore").exists():
        dvc.ask(tree.root, "init", "--quiet", "--force", *([] if top == tree.root else ["--subdir"]))
        write_atomically(tree.locate(".dvc/config"), _DVC_CONFIG)
    # Git keeps this outside the tracked files, so each clone needs it. -P: import nothing from the clone.
    driver = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m goldspan merge-driver %O %A %B %P"
    git.run(tree.root, "config", "merge.goldspan.driver", f"{driver} || {_MERGE_BY_LINES}")
    result = replace(result, source=connect(tree, plan) if plan else None)
    # A second clone gets no workflow that the team has deleted.
    if ci != "none" and (ci or plan or not was_committed):
        host = ci or ("gitlab" if (top / ".gitlab-ci.yml").exists() else "github")
        _write_top(result, WorkingFiles(top), host, scheduled=bool(corpus_sources(tree)))
    return result


def _write_top(result: InitResult, top: WorkingFiles, host: Host, *, scheduled: bool) -> None:
    files = top_files(host, git.prefix(result.root), scheduled=scheduled)
    if own := next((path for path in _OTHER_CODEOWNERS if top.read(path) is not None), None):
        files[own] = files.pop(f".{host}/CODEOWNERS")
    _write(result, top, files)


def _write(result: InitResult, tree: WorkingFiles, files: dict[str, bytes]) -> None:
    for path, content in files.items():
        name = Path(os.path.relpath(tree.root / path, result.root)).as_posix()
        if (existing := tree.read(path)) is None:
            write_atomically(tree.locate(path), content)
            result.created.append(name)
        elif content and existing != content:
            result.kept.append(name)


def template_files(*, example: bool, requirements: Sequence[str] = ()) -> dict[str, bytes]:
    """The files in a new repository's own folder, by path."""
    empty = ["chunks/.gitkeep", *([] if example else ["corpus/.gitkeep"]), "tools/.gitkeep"]
    files = dict.fromkeys([*empty, *(f"testsets/main/{split}.jsonl" for split in SPLITS)], b"")
    for layer in ["repository", "example"] if example else ["repository"]:
        files |= template_layer(layer)
    pins = json.dumps(requirements or [own_requirement()]).removeprefix('["').removesuffix('"]').encode()
    files = {path: content.replace(PIN_MARK, pins) for path, content in files.items()}
    return {**files, ENGINE_FILE: engine_line(FORMAT_VERSION).encode()}
