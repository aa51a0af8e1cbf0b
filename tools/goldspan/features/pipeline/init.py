"""`init`: a new testset repository, from the templates."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.item import SPLITS
from goldspan.core.model.settings import FORMAT_VERSION
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.templates import ENGINE_FILE, PIN_MARK, engine_line, own_pin, template_layer

_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"
# For a driver that cannot start, git reports a conflict but writes no markers, and their side is easily lost.
_MERGE_BY_LINES = "{ ! grep -q '^<<<<<<< ' %A && git merge-file -L ours -L base -L theirs %A %O %B; }"


@dataclass(frozen=True)
class InitResult:
    """The files that `init` wrote, and those that it left alone."""

    root: Path
    created: list[str]
    kept: list[str]
    """Files that were there already with other content, and so lack what the template has."""


def init_repository(folder: Path, *, example: bool = False) -> InitResult:
    """Makes a testset repository in a folder, with git and DVC set up.

    Overwrites nothing, so running it again finishes an interrupted run.
    """
    folder.mkdir(parents=True, exist_ok=True)
    tree = WorkingFiles(folder)
    if (top := git.top_level(tree.root)) is None:
        git.init(tree.root)
    result = InitResult(tree.root, [], [])
    for path, content in template_files(example=example).items():
        if (existing := tree.read(path)) is None:
            write_atomically(tree.locate(path), content)
            result.created.append(path)
        elif content and existing != content:
            result.kept.append(path)
    if not tree.read(".dvc/config") and not (tree.root / ".dvc/.gitignore").exists():
        dvc.ask(tree.root, "init", "--quiet", "--force", *([] if top in (None, tree.root) else ["--subdir"]))
        write_atomically(tree.locate(".dvc/config"), _DVC_CONFIG)
    # Git keeps this outside the tracked files, so each clone needs it. -P: import nothing from the clone.
    driver = f"{shlex.quote(Path(sys.executable).as_posix())} -P -m goldspan merge-driver %O %A %B %P"
    git.run(tree.root, "config", "merge.goldspan.driver", f"{driver} || {_MERGE_BY_LINES}")
    return result


def template_files(*, example: bool) -> dict[str, bytes]:
    """The files of a new repository, by path."""
    empty = ["chunks/.gitkeep", *([] if example else ["corpus/.gitkeep"]), "tools/.gitkeep"]
    files = dict.fromkeys([*empty, *(f"testsets/main/{split}.jsonl" for split in SPLITS)], b"")
    for layer in ["repository", "example"] if example else ["repository"]:
        files |= template_layer(layer)
    pin = own_pin().encode()
    files = {path: content.replace(PIN_MARK, pin) for path, content in files.items()}
    return {**files, ENGINE_FILE: engine_line(FORMAT_VERSION).encode()}
