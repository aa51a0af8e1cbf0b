"""The files under `testsets/<name>/releases/`, and the digests that they are compared with."""

import json
from collections.abc import Iterable
from dataclasses import replace

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.carried import DigestMap
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding, InputError, raise_if_any
from goldspan.core.model.jsonl import decode, parse_json
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of, validate
from goldspan.core.model.release import Release, enforced, release_path
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.project import Project
from goldspan.services.testset.carried import carried_digests
from goldspan.services.testset.files import testset_file

# Stored releases digest these with their defaults, so the set can never change.
_FIRST_CHUNKING_SETTINGS = {"strategy", "size", "overlap", "tokenizer", "ids"}
_RESTORE = "Restore it from git. `goldspan lock` writes releases, and `goldspan releases` changes a status."


def read_releases(project: Project, testset: str) -> tuple[list[Release], list[Finding]]:
    """Reads the sound releases, oldest first, and gives a finding for every other."""
    releases: list[Release] = []
    findings: list[Finding] = []
    carried = DigestMap(carried_digests(project, testset))
    for name in project.files.under(testset_file(testset, "releases")):
        if name.endswith(".json") and not name.startswith("."):
            try:
                releases.append(_read(project, testset, name.removesuffix(".json")).carried_by(carried))
            except InputError as error:
                findings += (
                    replace(
                        fault, code="release-invalid", remedy=_RESTORE, line=fault.line or 1, item_id=None
                    )
                    for fault in error.findings
                )
    return sorted(releases, key=lambda one: (one.created_at, len(one.id), one.id)), findings


def _read(project: Project, testset: str, version: str) -> Release:
    path = release_path(testset, version)
    release = validate(Release, parse_json(decode(project.files.read(path) or b"", path), path), file=path)
    if release.id != version:
        raise InputError.of("release-invalid", f"contains the release `{release.id}`", _RESTORE, file=path)
    return release


def load_releases(project: Project, testset: str) -> list[Release]:
    """Loads a testset's releases, oldest first, and raises if any is faulty."""
    releases, findings = read_releases(project, testset)
    raise_if_any(findings)
    return releases


def find_release(project: Project, testset: str, version: str | None = None) -> Release:
    """Finds a release by version. Without one, it takes the newest that is enforced, or else the newest."""
    releases = load_releases(project, testset)
    named = [one for one in releases if one.id == version] if version else enforced(releases) or releases
    if not named:
        known = ", ".join(release.id for release in releases)
        remedy = f"Known: {known}." if known else "Make one with `goldspan lock VERSION`."
        cause = f"testsets/{testset} has no release" + (f" `{version}`" if version else "")
        raise InputError.of("unknown-release", cause, remedy)
    return named[-1]


def matching_release(project: Project, testset: str, entries: Iterable[Entry]) -> Release | None:
    """Finds the release whose items are the holdout among `entries`: active before dev before deprecated."""
    entries, releases = list(entries), reversed(load_releases(project, testset))
    newest_first = [one for one in releases if not one.item_differences(entries, project.corpus)]
    return min(newest_first, key=lambda one: ("active", "dev", "deprecated").index(one.status), default=None)


def release_text(release: Release) -> str:
    """Returns the text of a release's file."""
    # The goldspan of format 1 refuses a field that it does not know.
    fields = release.model_dump(
        mode="json", exclude={name for name in ("cited", "sources") if not getattr(release, name)}
    )
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def document_digests(project: Project, progress: Progress = no_progress) -> dict[str, str]:
    """Digests each document as a release would. `corpus_digest` of the result equals the manifest's."""
    corpus, digests = project.corpus, dict[str, str]()
    for doc_id in corpus.doc_ids:
        digests[doc_id] = text_digest(corpus.text(doc_id))
        progress("Reading documents", len(digests), len(corpus.doc_ids))
    return digests


def chunking_settings(project: Project) -> dict[str, object]:
    """Returns the settings that a release records. One added later counts only once it is changed."""
    settings = project.settings(ChunkingSettings)
    first = settings.model_dump(mode="json", exclude_none=True, include=_FIRST_CHUNKING_SETTINGS)
    return first | settings.model_dump(mode="json", exclude_none=True, exclude_defaults=True)


def chunking_digest(project: Project) -> str:
    """Digests the chunking as a release would. Editing a document leaves the digest as it is."""
    external = project.settings(ChunkingSettings).strategy == "external"
    names = [name for name in project.files.under("chunks") if not name.startswith(".")] if external else []
    own = {name: (project.files.read(f"chunks/{name}") or b"").replace(b"\r\n", b"\n") for name in names}
    digests = {name: text_digest(data.decode("latin-1")) for name, data in own.items()}
    return digest_of([chunking_settings(project), digests])
