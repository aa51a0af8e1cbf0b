"""`init`: a new testset repository, from the templates."""

import json
import shlex
import sys
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from goldspan.core.model.item import SPLITS
from goldspan.features.pipeline.repro import ENGINE_FILE, engine_line
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.version import __version__

_TEMPLATES = Path(__file__).parents[2] / "templates"
_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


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
    git.run(tree.root, "config", "merge.goldspan.driver", driver)
    return result


def template_files(*, example: bool) -> dict[str, bytes]:
    """The files of a new repository, by path."""
    empty = ["chunks/.gitkeep", *([] if example else ["corpus/.gitkeep"]), "tools/.gitkeep"]
    files = dict.fromkeys([*empty, *(f"testsets/main/{split}.jsonl" for split in SPLITS)], b"")
    for layer in ["repository", "example"] if example else ["repository"]:
        templates = WorkingFiles(_TEMPLATES)
        for name in templates.under(layer):
            if "__pycache__" not in name:
                # Under their real names, these files would act on the package that ships them.
                path = "/".join(part.replace("dot-", ".", 1) for part in name.removesuffix(".in").split("/"))
                files[path] = templates.read(f"{layer}/{name}") or b""
    pin = json.dumps(_requirement())[1:-1].encode()
    files = {path: content.replace(b"@GOLDSPAN@", pin) for path, content in files.items()}
    return {**files, ENGINE_FILE: engine_line().encode()}


def _requirement() -> str:
    """This package, pinned at the source that it was installed from."""
    origin = json.loads(distribution("goldspan").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"goldspan @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"goldspan @ {origin['url']}" if origin else f"goldspan=={__version__}"
