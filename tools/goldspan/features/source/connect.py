"""Making corpus/ an import of a git repository, a folder or a bucket."""

import os
import posixpath
import re
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from goldspan.core.model.errors import InputError
from goldspan.core.model.release import CorpusSource
from goldspan.services.credentials import without_login
from goldspan.services.repository import dvc, git
from goldspan.services.repository.dvc import CORPUS_POINTER
from goldspan.services.repository.files import WorkingFiles
from goldspan.services.repository.sources import imported

_GIT_ADDRESS = re.compile(r"(https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
_PLUG_INS = {scheme: scheme for scheme in ("s3", "gs", "azure", "oss", "hdfs", "webhdfs", "webdav")}
_PLUG_INS["webdavs"] = "webdav"


@dataclass(frozen=True)
class SourceRequest:
    """The source of documents that a user names."""

    address: str
    folder: str | None = None
    revision: str | None = None


@dataclass(frozen=True)
class PlannedImport:
    """What DVC is to import."""

    url: str
    folder: str | None
    """In a git repository; None for a plain folder or a bucket."""
    revision: str | None = None
    plug_in: str | None = None
    """The package that DVC needs to read it."""


def plan_import(root: Path, request: SourceRequest) -> PlannedImport:
    """Works out what kind of source is named, and refuses what cannot work. It writes nothing."""
    plan, tree = _plan(root.resolve(), request), WorkingFiles(root)
    if plan.revision and plan.folder is None:
        raise InputError.of("usage", f"{plan.url} is no git repository", "Leave out --corpus-rev.")
    if (pointer := tree.read(CORPUS_POINTER)) is not None:
        source = imported(pointer, CORPUS_POINTER)
        if source and (source.url, source.folder) == (plan.url, plan.folder):
            return plan
        remedy = "To connect another source, run `git rm corpus.dvc` and move corpus/ away first."
        raise InputError.of("corpus-exists", "DVC has the corpus already", remedy, file=CORPUS_POINTER)
    _require_no_corpus(tree)
    return plan


def _require_no_corpus(tree: WorkingFiles) -> None:
    if (tree.root / "corpus").is_symlink() or set(tree.under("corpus")) - {".gitkeep"}:
        remedy = (
            "Move it away first, and commit that. Items keep their evidence if the source has the same text."
        )
        raise InputError.of(
            "corpus-exists", "is not empty, and the source would replace it", remedy, file="corpus"
        )


def _plan(root: Path, request: SourceRequest) -> PlannedImport:
    address, folder = (
        request.address,
        posixpath.normpath((request.folder or "").replace("\\", "/").strip("/")),
    )
    if folder.partition("/")[0] == "..":
        raise InputError.of("usage", f"`{request.folder}` leaves the source", "Name a folder inside it.")
    if without_login(address) != address:
        remedy = "Leave that out, and let git's credential helper give it."
        raise InputError.of("usage", "the address contains a login, which would be committed", remedy)
    if _GIT_ADDRESS.match(address):
        return PlannedImport(address, folder, request.revision)
    if "://" not in address:
        return _local(root, Path(address).expanduser() / folder, request.revision)
    if (name := _PLUG_INS.get(urlsplit(address).scheme)) is None:
        remedy = f"Name a git repository, a folder, or one of {', '.join(f'{one}://' for one in _PLUG_INS)}."
        raise InputError.of("usage", f"DVC cannot import from {address}", remedy)
    if find_spec(f"dvc_{name}") is None:
        raise InputError.of(
            "missing-extra", f"DVC needs a plug-in for {address}", f"Run `pip install dvc-{name}`."
        )
    url = address if folder == "." else f"{address.rstrip('/')}/{folder}"
    return PlannedImport(url, None, request.revision, f"dvc-{name}")


def _local(root: Path, folder: Path, revision: str | None) -> PlannedImport:
    if not (folder := folder.resolve()).is_dir():
        remedy = "Name a folder, or the address of a git repository or a bucket."
        raise InputError.of("no-file", "there is no such folder", remedy, file=folder)
    if root.is_relative_to(folder) or folder.is_relative_to(root / "corpus"):
        raise InputError.of("usage", "would be imported into itself", "Name another folder.", file=folder)
    # As an address, since DVC would take a clone's uncommitted files for those of its commit.
    if git.ask(folder, "rev-parse", "--is-bare-repository") == b"true\n":
        return PlannedImport(f"file://{folder.as_posix()}", ".", revision)
    top = git.top_level(folder)
    if top and not root.is_relative_to(top) and git.tracked(folder):
        return PlannedImport(f"file://{top.as_posix()}", folder.relative_to(top).as_posix(), revision)
    # Inside one git repository, a relative path holds in every clone.
    near = top and root.is_relative_to(top)
    return PlannedImport(Path(os.path.relpath(folder, root) if near else folder).as_posix(), None, revision)


def connect(tree: WorkingFiles, plan: PlannedImport) -> CorpusSource | None:
    """Imports the source as corpus/, unless that was done before."""
    if tree.read(CORPUS_POINTER) is None:
        _require_no_corpus(tree)
        git.run(tree.root, "rm", "--quiet", "--cached", "--ignore-unmatch", "--", "corpus/.gitkeep")
        # It holds no document, and DVC would import into a folder that exists.
        shutil.rmtree(tree.root / "corpus", ignore_errors=True)
        remedy = "Check that you can read the source, and run this again."
        if plan.folder is None:
            dvc.ask(tree.root, "import-url", "--", plan.url, "corpus", remedy=remedy)
        else:
            options = ["--out=corpus", *([f"--rev={plan.revision}"] if plan.revision else [])]
            remedy += " Give the address that `git clone` takes, and name the folder with --corpus-folder."
            dvc.ask(tree.root, "import", *options, "--", plan.url, plan.folder, remedy=remedy)
    return imported(tree.read(CORPUS_POINTER) or b"", CORPUS_POINTER)
