"""`releases`: list them, change one's status, or export one with its own corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from goldspan.model.errors import InputError
from goldspan.model.release import Difference, ReleaseStatus, enforced, holdout_digests, release_path
from goldspan.model.settings.check import CheckSettings
from goldspan.model.settings.chunking import ChunkingSettings
from goldspan.storage.edit import editing
from goldspan.storage.files import WorkingFiles, write_atomically
from goldspan.storage.project import PARAMS, Project
from goldspan.storage.releases import find_release, load_releases, release_text
from goldspan.storage.testsets import load_testset
from goldspan.workflows.history import as_released
from goldspan.workflows.init import init

# Written first, so that an export that was killed may go on in its own folder and in no other.
_MARK = ".goldspan/exported"


@dataclass(frozen=True)
class Listed:
    id: str
    status: ReleaseStatus
    created_at: str
    size: int
    supersedes: tuple[str, ...]
    based_on_model: str | None
    data_sources: dict[str, int]
    notes: str | None
    enforced: bool
    matches_holdout: bool


@dataclass(frozen=True)
class Exported:
    release: str
    folder: Path
    documents: int
    differing: list[Difference]
    """Documents that no commit has as they were locked."""


def list_releases(project: Project, name: str, version: str | None = None) -> list[Listed]:
    releases, held = load_releases(project, name), holdout_digests(load_testset(project, name))
    binding = {release.id for release in enforced(releases)}
    return [
        Listed(
            **{field: value for field, value in release if field in Listed.__annotations__},
            enforced=release.id in binding,
            matches_holdout=release.items == held,
        )
        for release in ([find_release(project, name, version)] if version else releases)
    ]


def set_status(project: Project, name: str, version: str, status: ReleaseStatus) -> None:
    with editing(project) as edit:
        release = find_release(project, name, version)
        edit.write(
            release_path(name, release.id), release_text(release.model_copy(update={"status": status}))
        )


def export_release(project: Project, name: str, version: str, folder: Path) -> Exported:
    """Makes a testset repository of its own, in which `repro`, `run` and `score` work as they did."""
    release = find_release(project, name, version)
    source, differing = as_released(project, name, release)
    target, paths = WorkingFiles(folder), list(_paths(source, name))
    mark = f"{name} {release.id} {release.digests.holdout}\n".encode()
    others = target.root.is_dir() and any(path.name != ".goldspan" for path in target.root.iterdir())
    if others and target.read(_MARK) != mark:
        raise InputError.of("not-empty", "is not empty", "Name a new or empty folder.", file=folder)
    write_atomically(target.locate(_MARK), mark)
    for path in paths:
        if (content := source.files.read(path)) is not None and target.read(path) is None:
            write_atomically(target.locate(path), content)
    init(target.root)
    return Exported(release.id, target.root, len(source.corpus.doc_ids), differing)


def _paths(source: Project, name: str) -> Iterator[str]:
    yield PARAMS
    for folder in ("corpus", "chunks", f"testsets/{name}"):
        # DVC's pointers and ignore files are left behind, since the documents themselves are written.
        names = (file for file in source.files.under(folder) if not file.endswith((".dvc", ".gitignore")))
        yield from (f"{folder}/{file}" for file in names)
    policy, tokenizer = source.settings(CheckSettings), source.settings(ChunkingSettings).tokenizer or ""
    if tokenizer and not tokenizer.endswith(".json"):
        tokenizer += "/tokenizer.json"
    yield from filter(None, [policy.metadata_schema, tokenizer, *policy.leakage.training_files])
