"""Where documents that live elsewhere come from: DVC's imports, and git's submodules."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.release import CorpusSource
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.credentials import without_login
from goldspan.services.repository import git
from goldspan.services.repository.dvc import CORPUS_POINTER
from goldspan.services.repository.files import WorkingFiles


def corpus_sources(tree: WorkingFiles) -> list[CorpusSource]:
    """Lists the sources of the working tree's corpus, each with the revision that is in use."""
    names = [CORPUS_POINTER, *(f"corpus/{name}" for name in tree.under("corpus") if name.endswith(".dvc"))]
    sources = [source for name in names if (source := imported(tree.read(name) or b"", name))]
    for path in submodules(tree):
        url = without_login(submodule_urls(tree.root).get(path, ""))
        folder = tree.root / path
        commit = git.commit_of(folder, "HEAD") if (folder / ".git").exists() else None
        sources.append(CorpusSource(path=path, kind="submodule", url=url, revision=commit or ""))
    return sources


def imported(pointer: bytes, file: str) -> CorpusSource | None:
    """Reads what a `.dvc` file imports. Returns None for one that `dvc add` wrote."""
    fields, path = parse_yaml_mapping(pointer, file), file.removesuffix(".dvc")
    match fields.get("deps"):
        case None:
            return None
        case [{"path": str(folder), "repo": {"url": str(url)} as repo}]:
            commit = str(repo.get("rev_lock", ""))
            return CorpusSource(path=path, kind="git", url=without_login(url), folder=folder, revision=commit)
        case [{"path": str(url)} as facts]:
            digests = (facts.get(key) for key in ("version_id", "md5", "etag", "checksum"))
            digest = next(filter(None, digests), fields.get("md5", ""))
            return CorpusSource(path=path, kind="folder", url=without_login(url), revision=str(digest))
    remedy = "Restore it with `git checkout`, or connect the source again."
    raise InputError.of("bad-pointer", "its `deps` are not what DVC's imports write", remedy, file=file)


def submodules(tree: WorkingFiles, folders: Sequence[str] = ("corpus",)) -> list[str]:
    """Lists the submodules that hold some of these folders, or that their links lead into."""
    # A cheap look first, since starting git costs as much as the rest of a small check.
    if (marker := git.marker(tree.root)) is None or not marker.with_name(".gitmodules").exists():
        return []
    tracked = git.tracked(tree.root)
    places = real_places(tree, folders, tracked)
    return [path for path, entry in tracked.items() if entry.mode == git.SUBMODULE and overlaps(path, places)]


def real_places(tree: WorkingFiles, paths: Sequence[str], tracked: dict[str, git.TreeEntry]) -> list[str]:
    """Lists the paths, and the places in the repository to which they and the links in them lead."""
    links = [path for path, entry in tracked.items() if entry.mode == git.LINK and overlaps(path, paths)]
    real = (Path(os.path.realpath(tree.root / path)) for path in (*paths, *links))
    inside = (one.relative_to(tree.root).as_posix() for one in real if one.is_relative_to(tree.root))
    return sorted({*paths, *inside})


def overlaps(path: str, places: Iterable[str]) -> bool:
    """Whether a path is one of the places, lies in one, or holds one."""
    return any(f"{path}/".startswith(f"{place}/") or place.startswith(f"{path}/") for place in places)


def submodule_urls(root: Path, commit: str | None = None) -> dict[str, str]:
    """Maps the path of each submodule under `root` to its address, in a commit or the working tree."""
    where = ("--blob", f"{commit}:.gitmodules") if commit else ("--file", ".gitmodules")
    listed = os.fsdecode(git.ask(git.top_level(root) or root, "config", *where, "--list", "-z") or b"")
    settings, prefix = dict(row.partition("\n")[::2] for row in listed.split("\0")), git.prefix(root)
    return {
        path.removeprefix(prefix): settings.get(f"{key.removesuffix('.path')}.url", "")
        for key, path in settings.items()
        if key.endswith(".path") and path.startswith(prefix)
    }
