"""`releases`: list them, change one's status, or export one with its own corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.errors import InputError
from goldspan.core.model.release import (
    CorpusSource,
    ReleaseDifference,
    ReleaseStatus,
    enforced,
)
from goldspan.features.check import CheckSettings
from goldspan.features.pipeline import init_repository
from goldspan.features.release.lock import write_release
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.history import as_released
from goldspan.services.testset.releases import find_release, load_releases

# Written first, so that an export that was killed may go on in its own folder and in no other.
_MARK = ".goldspan/exported"


@dataclass(frozen=True)
class ListedRelease:
    """A release as `releases` lists it."""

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
    sources: tuple[CorpusSource, ...]


@dataclass(frozen=True)
class ExportedRelease:
    """Where a release was exported, and how exactly."""

    release: str
    folder: Path
    documents: int
    differing: list[ReleaseDifference]
    """Documents that no commit has as they were locked."""


def list_releases(project: Project, name: str, version: str | None = None) -> list[ListedRelease]:
    """Lists a testset's releases, or the one that is named."""
    releases, testset = load_releases(project, name), load_testset(project, name)
    binding = {release.id for release in enforced(releases)}
    return [
        ListedRelease(
            **{field: value for field, value in release if field in ListedRelease.__annotations__},
            enforced=release.id in binding,
            matches_holdout=not release.item_differences(testset, project.corpus),
        )
        for release in ([find_release(project, name, version)] if version else releases)
    ]


def set_status(project: Project, name: str, version: str, status: ReleaseStatus) -> None:
    """Changes a release's status, and nothing else of it."""
    with editing(project) as edit:
        release = find_release(project, name, version)
        write_release(edit, name, release.model_copy(update={"status": status}))


def export_release(project: Project, name: str, version: str, folder: Path) -> ExportedRelease:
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
    init_repository(target.root, ci="none")
    return ExportedRelease(release.id, target.root, len(source.corpus.doc_ids), differing)


def _paths(source: Project, name: str) -> Iterator[str]:
    yield PARAMS
    for folder in ("corpus", "chunks", "judges", f"testsets/{name}"):
        # DVC's pointers and ignore files are left behind, since the documents themselves are written.
        names = (file for file in source.files.under(folder) if not file.endswith((".dvc", ".gitignore")))
        yield from (f"{folder}/{file}" for file in names)
    policy, tokenizer = source.settings(CheckSettings), source.settings(ChunkingSettings).tokenizer_file
    yield from filter(None, [policy.metadata_schema, tokenizer, *policy.leakage.training_files])
