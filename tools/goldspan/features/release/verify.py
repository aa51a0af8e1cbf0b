"""`verify`: what differs between the working tree and a release."""

from contextlib import suppress
from dataclasses import dataclass

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.release import Release, ReleaseStatus, differences
from goldspan.features.check import item_change
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.testset.files import Testset, load_testset
from goldspan.services.testset.history import revisions_with_holdout
from goldspan.services.testset.releases import (
    chunking_digest,
    chunking_settings,
    document_digests,
    find_release,
)


@dataclass(frozen=True)
class Differing:
    """An item, document or setting that differs from the release."""

    name: str
    kind: str
    detail: str = ""


@dataclass(frozen=True)
class Verified:
    """How the working tree compares with a release."""

    release: str
    status: ReleaseStatus
    matches: bool
    items: list[Differing]
    documents: list[Differing]
    chunking: list[Differing]


def verify(
    project: Project,
    name: str,
    version: str | None = None,
    *,
    items_only: bool = False,
    progress: Progress = no_progress,
) -> Verified:
    """Compares the holdout, corpus and chunking with a release; by default with the active one."""
    release, testset = find_release(project, name, version), load_testset(project, name)
    items, documents, chunking = _items(project, testset, release), [], []
    if not items_only:
        require_whole_corpus(project)
        documents = [
            Differing(*one) for one in release.document_differences(document_digests(project, progress))
        ]
        chunking = _chunking(project, release)
    return Verified(
        release.id, release.status, not (items or documents or chunking), items, documents, chunking
    )


def _items(project: Project, testset: Testset, release: Release) -> list[Differing]:
    found = release.item_differences(testset, project.corpus)
    # Git's history gives the names of the fields, and the cited documents that a release of format 1 lacks.
    old: dict[str, Entry] = {}
    with suppress(InputError, StopIteration):
        if not release.cited or any(kind == "changed" for _, kind in found):
            old = load_testset(
                next(revisions_with_holdout(project, testset.name, release)), testset.name
            ).entries
            if not release.cited:
                found = release.citing_as(old.values()).item_differences(testset, project.corpus)
    return [
        Differing(key, kind, _detail(old.get(key), testset.entries.get(key), kind)) for key, kind in found
    ]


def _detail(old: Entry | None, new: Entry | None, kind: str) -> str:
    if kind == "removed" and new:
        return f"now in {new.split}"
    if old and new and kind == "changed":
        return ", ".join(one.field for one in item_change(old, new, withhold=True).fields)
    return ""


def _chunking(project: Project, release: Release) -> list[Differing]:
    if chunking_digest(project) == release.digests.chunking:
        return []
    old, new = release.chunking, chunking_settings(project)
    settings = [
        Differing(f"chunking.{key}", kind, f"{old.get(key)} to {new.get(key)}")
        for key, kind in differences(old, new)
    ]
    return settings or [Differing("chunks/", "changed")]
