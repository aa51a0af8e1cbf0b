"""`lock`: write a release."""

import datetime
from collections import Counter
from dataclasses import dataclass

from goldspan.core.model.entry import split_path
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.core.model.release import (
    VERSION_RULE,
    CorpusSource,
    Digests,
    Release,
    ReleaseStatus,
    differences,
    enforced,
    holdout_digests,
    holdout_documents,
    is_version,
    release_path,
)
from goldspan.core.model.release_settings import ReleaseSettings
from goldspan.features.check import UNSET, unfit_for_release
from goldspan.services.repository import git
from goldspan.services.repository.corpus import corpus_digest
from goldspan.services.repository.dvc import CORPUS_POINTER
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.repository.pulled import edited_documents, require_whole_corpus
from goldspan.services.repository.sources import corpus_sources, submodules
from goldspan.services.testset.edit import Edit, editing
from goldspan.services.testset.files import Testset, load_testset
from goldspan.services.testset.history import tag_name
from goldspan.services.testset.releases import (
    chunking_digest,
    chunking_settings,
    document_digests,
    load_releases,
    release_text,
)
from goldspan.services.testset.resolve import judge_items


@dataclass(frozen=True)
class LockRequest:
    """The release that is asked for."""

    version: str
    status: ReleaseStatus = "active"
    based_on_model: str | None = None
    notes: str | None = None
    tag: bool = False


@dataclass(frozen=True)
class LockResult:
    """The release that was locked, or why none was."""

    findings: list[Finding]
    """Why nothing was locked."""
    release: Release | None = None
    file: str | None = None
    is_new: bool = False
    tag: str | None = None


def lock(project: Project, name: str, request: LockRequest, progress: Progress = no_progress) -> LockResult:
    """Locks the holdout as a release.

    Never overwrites a release. Asking again for the same one is no error, so a killed run can finish.
    """
    if not is_version(request.version):
        raise InputError.of("bad-name", f"`{request.version}` cannot be a version", VERSION_RULE)
    require_whole_corpus(project)
    path = release_path(name, request.version)
    with editing(project) as edit:
        testset, releases = load_testset(project, name), load_releases(project, name)
        if request.tag:
            _require_taggable(project, name, request.version)
        release = _release(project, testset, request, releases, progress)
        # Letter case aside, since it does not tell files apart on macOS and Windows.
        existing = next((one for one in releases if one.id.casefold() == release.id.casefold()), None)
        if existing:
            if any(
                field not in ("created_at", "supersedes")
                for field, _ in differences(dict(existing), dict(release))
            ):
                remedy = "A release never changes. Lock under a new version."
                raise InputError.of(
                    "release-exists", f"release {existing.id} exists already", remedy, file=path
                )
        elif refusals := _refusals(project, testset, progress):
            return LockResult(refusals)
        else:
            write_release(edit, name, release)
            for old in (old for old in releases if release.supersedes and old.status == "active"):
                write_release(edit, name, old.model_copy(update={"status": "deprecated"}))
    tag = _commit_and_tag(project, name, request.version) if request.tag else None
    return LockResult([], existing or release, path, existing is None, tag)


def write_release(edit: Edit, name: str, release: Release) -> None:
    """Adds a release's file to the edit."""
    edit.write(release_path(name, release.id), release_text(release))


def _refusals(project: Project, testset: Testset, progress: Progress) -> list[Finding]:
    scored = [entry for entry in testset if entry.split != "inbox" and entry.item.status == "ready"]
    if not any(entry.split == "holdout" for entry in scored):
        file = split_path(testset.name, "holdout")
        return [Finding("empty-holdout", "has no ready item", "Add items, and run `goldspan split`.", file)]
    allowed = project.settings(ReleaseSettings).allow_model_labels
    problems = unfit_for_release(judge_items(project, scored, progress), allow_model_labels=allowed)
    return [problem.finding for problem in problems]


def _release(
    project: Project, testset: Testset, request: LockRequest, earlier: list[Release], progress: Progress
) -> Release:
    ready = [entry.item for entry in testset if entry.split == "holdout" and entry.item.status == "ready"]
    items, documents = holdout_digests(testset), document_digests(project, progress)
    # A lock that this same change has deprecated by hand is still the base's lock, and must be named.
    replaced = enforced(earlier) or [one for one in earlier if one.status == "deprecated"][-1:]
    return Release(
        id=request.version,
        status=request.status,
        created_at=datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        supersedes=tuple(one.id for one in replaced if request.status == "active"),
        based_on_model=request.based_on_model,
        data_sources=dict(sorted(Counter(item.data_source or UNSET for item in ready).items())),
        size=len(ready),
        notes=request.notes,
        digests=Digests(
            holdout=digest_of(items), corpus=corpus_digest(documents), chunking=chunking_digest(project)
        ),
        chunking=chunking_settings(project),
        items=items,
        documents=documents,
        cited=holdout_documents(testset) if project.format_version > 1 else {},
        sources=_sources(project) if project.format_version > 1 else (),
    )


def _sources(project: Project) -> tuple[CorpusSource, ...]:
    sources = corpus_sources(project.tree)
    for source in sources:
        if edited := edited_documents(project, source):
            cause = (
                f"differs from revision {source.revision[:12]} of its source, which the release would name"
            )
            remedy = "Run `goldspan corpus pull`, or make the edit in the source and update."
            raise InputError.of("source-edited", cause, remedy, file=edited[0])
    return tuple(sources)


def _require_taggable(project: Project, name: str, version: str) -> None:
    git.identity(project.root)
    tag, path = tag_name(name, version), release_path(name, version)
    if git.ask(project.root, "check-ref-format", f"refs/tags/{tag}") is None:
        raise InputError.of("bad-name", f"git does not take `{tag}` as a tag", "Lock without --tag.")
    tagged = git.commit_of(project.root, f"refs/tags/{tag}")
    if tagged and git.ask(project.root, "cat-file", "-e", f"{tagged}:./{path}") is None:
        raise InputError.of("tag-exists", f"the tag {tag} exists already", "Choose another version.")
    inputs = (PARAMS, "corpus", CORPUS_POINTER, "chunks", "chunks.dvc", *submodules(project.tree))
    edited = git.uncommitted(project.root, *inputs, f"testsets/{name}")
    if others := [file for file in edited if not file.startswith(f"testsets/{name}/releases/")]:
        cause = "is not committed, so the tag would not contain what is locked"
        raise InputError.of("uncommitted", cause, "Commit it first.", file=others[0])


def _commit_and_tag(project: Project, name: str, version: str) -> str:
    root, tag, folder = project.root, tag_name(name, version), f"testsets/{name}/releases"
    if git.commit_of(root, f"refs/tags/{tag}") is None:
        if git.uncommitted(root, folder):
            git.run(root, "add", "--", folder)
            git.run(root, "commit", "--quiet", "--message", f"Lock release {tag}", "--", folder)
        git.run(root, "tag", "--annotate", "--message", f"Release {tag}", "--", tag)
    return tag
