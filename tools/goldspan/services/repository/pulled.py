"""Telling a corpus that is not fully pulled from one whose documents were deleted."""

import hashlib
import json
from pathlib import Path
from typing import Any

from goldspan.core.model.errors import InputError, warn_user
from goldspan.core.model.release import CorpusSource
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.core.text.messages import counted
from goldspan.services.repository import dvc, git
from goldspan.services.repository.corpus import is_litter
from goldspan.services.repository.dvc import CORPUS_POINTER
from goldspan.services.repository.project import Project
from goldspan.services.repository.sources import imported, submodules

_PULL = "Run `dvc pull`. If documents were deleted on purpose, run `dvc add corpus` and commit corpus.dvc."
_PULL_IMPORT = (
    "Run `goldspan corpus pull`, or `dvc pull`. To drop a document, use `corpus.exclude` in params.yaml."
)


def require_whole_corpus(project: Project) -> None:
    """Raises where files are missing that git or DVC says belong to the working tree's corpus."""
    for path in submodules(project.tree):
        if not (project.root / path / ".git").exists():
            remedy = "Run `git submodule update --init`, or `goldspan corpus pull`."
            raise InputError.of(
                "corpus-incomplete", "is a submodule that is not checked out", remedy, file=path
            )
    present = set(project.tree.under("corpus"))
    pointers = (name.removesuffix(".dvc") for name in present if name.endswith(".dvc"))
    _refuse([name for name in pointers if not (project.root / "corpus" / name).exists()], _PULL)
    pointer = project.tree.read(CORPUS_POINTER)
    if pointer is not None and (source := imported(pointer, CORPUS_POINTER)):
        _refuse(_not_pulled(project, pointer, present, trust_cache=False), _PULL_IMPORT)
        if edited := edited_documents(project, source):
            cause = f"is not as the revision in {CORPUS_POINTER} has it, so the results here differ from CI's"
            remedy = "Run `goldspan corpus pull`. Make edits in the source, and not here."
            warn_user("source-edited", cause, remedy, file=edited[0])
    elif pointer is not None:
        _refuse(_not_pulled(project, pointer, present, trust_cache=False), _PULL)
        # `dvc repro` rewrites the pointer to match whatever is on disk before any stage runs.
        if (committed := git.committed(project.root, CORPUS_POINTER)) and committed != pointer:
            remedy = (
                "Run `git checkout corpus.dvc` and `dvc pull`. If they were deleted on purpose, commit it."
            )
            _refuse(_not_pulled(project, committed, present, trust_cache=True), remedy)
    elif not (project.root / "corpus").is_dir():
        remedy = "Restore it with `git checkout corpus`, or make it and put the documents there."
        raise InputError.of("corpus-incomplete", "the folder is missing", remedy, file="corpus")
    elif _may_be_sparse(project.root):
        _refuse(git.left_out_of_checkout(project.root, "corpus"), "Run `git sparse-checkout add corpus`.")


def _may_be_sparse(root: Path) -> bool:
    """A cheap look first, since starting git costs as much as the rest of a small check."""
    folder = git.marker(root)
    return folder is not None and (folder.is_file() or (folder / "info/sparse-checkout").exists())


def _not_pulled(project: Project, pointer: bytes, present: set[str], *, trust_cache: bool) -> list[str]:
    """With `trust_cache`, a missing file that DVC's cache holds was once here, and so was deleted."""
    output = _output(pointer, CORPUS_POINTER)
    cache = project.root / ".dvc/cache"
    listing = cache_path(cache, str(output.get("md5")))
    if not listing.exists() and output.get("nfiles", 0) > len(present):
        cache = Path(dvc.ask(project.root, "cache", "dir").strip())
        listing = cache_path(cache, str(output.get("md5")))
    if not listing.exists():
        return ["?"] * (output.get("nfiles", 0) - len(present))
    missing = (file for file in json.loads(listing.read_bytes()) if file["relpath"] not in present)
    return [
        file["relpath"] for file in missing if not (trust_cache and cache_path(cache, file["md5"]).exists())
    ]


def edited_documents(project: Project, source: CorpusSource) -> list[str]:
    """Lists the files that were edited or added here, and so are not as the source's revision has them."""
    path, pointer = source.path, f"{source.path}.dvc"
    if source.kind == "submodule":
        return [f"{path}/{name}" for name in git.uncommitted(project.root / path) if not is_litter(name)]
    md5 = str(_output(project.tree.read(pointer) or b"", pointer).get("md5"))
    if not md5.endswith(".dir"):
        data = project.tree.read(path)
        return [path] if data is not None and md5_of(data) != md5 else []
    if not (names := project.tree.under(path)):
        return []
    listing = cache_path(project.root / ".dvc/cache", md5)
    if not listing.exists():
        listing = cache_path(Path(dvc.ask(project.root, "cache", "dir").strip()), md5)
    if not listing.exists():
        return [path]
    known = {file["relpath"]: file["md5"] for file in json.loads(listing.read_bytes())}
    return [
        f"{path}/{name}"
        for name in names
        if not is_litter(name) and known.get(name) != md5_of(project.tree.read(f"{path}/{name}") or b"")
    ]


def _output(pointer: bytes, file: str) -> dict[str, Any]:
    match parse_yaml_mapping(pointer, file).get("outs"):
        case [dict(output), *_] if isinstance(output.get("nfiles", 0), int):
            return output
    raise InputError.of(
        "bad-pointer", "its `outs` are not what DVC writes", "Restore it from git.", file=file
    )


def md5_of(data: bytes) -> str:
    """Returns the digest by which DVC knows some content."""
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


def cache_path(cache: Path, md5: str) -> Path:
    """Returns where DVC's cache keeps the content that has this MD5."""
    return cache / "files/md5" / md5[:2] / md5[2:]


def _refuse(missing: list[str], remedy: str) -> None:
    if missing:
        example = "" if missing[0] == "?" else f", such as {min(missing)}"
        cause = f"is not fully pulled: {counted(len(missing), 'file')} missing{example}"
        raise InputError.of("corpus-incomplete", cause, remedy, file="corpus")
