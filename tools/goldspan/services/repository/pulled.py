"""Telling a corpus that is not fully pulled from one whose documents were deleted."""

import json
from pathlib import Path
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.core.text.messages import counted
from goldspan.services.repository import dvc, git
from goldspan.services.repository.project import Project

_POINTER = "corpus.dvc"
_PULL = "Run `dvc pull`. If documents were deleted on purpose, run `dvc add corpus` and commit corpus.dvc."


def require_whole_corpus(project: Project) -> None:
    """Raises where files are missing that git or DVC says belong to the working tree's corpus."""
    present = set(project.tree.under("corpus"))
    pointers = (name.removesuffix(".dvc") for name in present if name.endswith(".dvc"))
    _refuse([name for name in pointers if not (project.root / "corpus" / name).exists()], _PULL)
    if (pointer := project.tree.read(_POINTER)) is not None:
        _refuse(_not_pulled(project, pointer, present, trust_cache=False), _PULL)
        # `dvc repro` rewrites the pointer to match whatever is on disk before any stage runs.
        if (committed := git.committed(project.root, _POINTER)) and committed != pointer:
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
    folder = next((top / ".git" for top in (root, *root.parents) if (top / ".git").exists()), None)
    return folder is not None and (folder.is_file() or (folder / "info/sparse-checkout").exists())


def _not_pulled(project: Project, pointer: bytes, present: set[str], *, trust_cache: bool) -> list[str]:
    """With `trust_cache`, a missing file that DVC's cache holds was once here, and so was deleted."""
    output: dict[str, Any] = next(iter(parse_yaml_mapping(pointer, _POINTER).get("outs") or [{}]))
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


def cache_path(cache: Path, md5: str) -> Path:
    """Returns where DVC's cache keeps the content that has this MD5."""
    return cache / "files/md5" / md5[:2] / md5[2:]


def _refuse(missing: list[str], remedy: str) -> None:
    if missing:
        example = "" if missing[0] == "?" else f", such as {min(missing)}"
        cause = f"is not fully pulled: {counted(len(missing), 'file')} missing{example}"
        raise InputError.of("corpus-incomplete", cause, remedy, file="corpus")
