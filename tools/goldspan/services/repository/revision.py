"""A repository as a commit has it, read without checking it out."""

import os
import posixpath
import re
import shlex
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.services.repository import git
from goldspan.services.repository.dvc_files import DvcFiles
from goldspan.services.repository.files import Files, WorkingFiles
from goldspan.services.repository.project import Project

_LINKS_IN_A_ROW = 8
_LFS_POINTER = re.compile(rb"version https://git-lfs\.\S+\noid sha256:([0-9a-f]{64})\n")


class _Blob(NamedTuple):
    repository: Path
    name: str
    plain: bool = True
    """False behind a link or in a submodule, where `git diff` does not look."""


class RevisionFiles:
    """The `Files` of a commit, with what it keeps under DVC, in Git LFS, in submodules and behind links."""

    def __init__(self, root: Path, commit: str) -> None:
        self.commit = commit
        self._tree = WorkingFiles(root)
        self._dvc = DvcFiles(self._tree, commit)
        self._reader: Callable[[Path], Callable[[str], bytes]] = cache(git.blob_reader)
        self._in_dvc = cache(self._dvc_added)

    def read(self, path: str) -> bytes | None:
        """Reads a file of the commit. Returns None where it has no such file."""
        found = self._blobs.get(path) or self._in_dvc(_top(path)).get(path)
        if isinstance(found, _Blob):
            return self._content(found)
        return None if found is None else self._dvc.read(path, found)

    def under(self, folder: str) -> list[str]:
        """Lists the commit's files below the folder, relative to it and sorted."""
        return sorted(path.removeprefix(f"{folder}/") for path in self._versions(folder))

    def differing(self, other: Files, folder: str) -> set[str]:
        """Finds the paths under the folder whose content may differ in `other`, with little reading."""
        own = self._versions(folder)
        if isinstance(other, RevisionFiles):
            others = other._versions(folder)
            return {path for path in own.keys() | others.keys() if own.get(path) != others.get(path)}
        present = {f"{folder}/{name}" for name in other.under(folder)}
        edited = git.edited_since(self._tree.root, self.commit, folder)

        def differs(path: str, version: _Blob | str) -> bool:
            if isinstance(version, str):
                return self._dvc.from_working_tree(path, version) is None
            return path in edited if version.plain else self.read(path) != other.read(path)

        return (own.keys() ^ present) | {path for path in own.keys() & present if differs(path, own[path])}

    def _versions(self, folder: str) -> dict[str, _Blob | str]:
        files: dict[str, _Blob | str] = {**self._in_dvc(_top(folder)), **self._blobs}
        return {
            path: version for path, version in files.items() if not folder or path.startswith(f"{folder}/")
        }

    @cached_property
    def _blobs(self) -> dict[str, _Blob]:
        root, blobs, links = self._tree.root, dict[str, _Blob](), dict[str, str]()
        for path, entry in git.tree(root, self.commit).items():
            if entry.mode == git.LINK:
                target = os.fsdecode(self._reader(root)(entry.name))
                links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            elif entry.mode != git.SUBMODULE:
                blobs[path] = _Blob(root, entry.name)
            elif (root / path / ".git").exists():
                inner = _submodule_tree(folder := self._tree.locate(path), entry.name).items()
                blobs |= {f"{path}/{name}": _Blob(folder, blob.name, False) for name, blob in inner}
        return blobs | _behind(links, blobs)

    def _content(self, blob: _Blob) -> bytes:
        data = self._reader(blob.repository)(blob.name)
        if not (pointer := _LFS_POINTER.match(data)):
            return data
        name, store = pointer[1].decode(), git.run(blob.repository, "rev-parse", "--git-common-dir").strip()
        path = blob.repository / os.fsdecode(store) / "lfs/objects" / name[:2] / name[2:4] / name
        if not path.is_file():
            cause = f"a Git LFS file of commit {self.commit[:12]} is not here"
            raise InputError.of("not-fetched", cause, f"Run `goldspan corpus pull --base {self.commit}`.")
        return path.read_bytes()

    def _dvc_added(self, top: str) -> dict[str, str]:
        """From path to MD5, for one top-level folder. Others are left alone, as they may need fetching."""
        files: dict[str, str] = {}
        for path, blob in self._blobs.items():
            if path.endswith(".dvc") and _top(path.removesuffix(".dvc")) == top:
                files |= self._dvc.files_of(path, self._content(blob))
        return files


def _submodule_tree(folder: Path, commit: str) -> dict[str, git.TreeEntry]:
    if git.commit_of(folder, commit) is None:
        remedy = f"Run `git -C {shlex.quote(os.path.relpath(folder))} fetch origin {commit}`."
        raise InputError.of(
            "not-fetched", f"the submodule lacks commit {commit[:12]}", remedy, file=folder.name
        )
    return git.tree(folder, commit)


def _top(path: str) -> str:
    return path.partition("/")[0]


def _behind(links: dict[str, str], blobs: dict[str, _Blob]) -> dict[str, _Blob]:
    """What links lead to. One that leaves the repository leads to nothing."""
    found: dict[str, _Blob] = {}
    for link, target in links.items():
        for _ in range(_LINKS_IN_A_ROW):
            target = links.get(target, target)
        inside = [target] if target in blobs else [path for path in blobs if path.startswith(f"{target}/")]
        found |= {link + path[len(target) :]: blobs[path]._replace(plain=False) for path in inside}
    return found


def at_commit(project: Project, commit: str) -> Project:
    """Opens the repository as a commit has it."""
    return Project(project.root, RevisionFiles(project.root, commit))
