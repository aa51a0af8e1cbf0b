"""`status`: the working tree as it is now."""

from collections import Counter
from dataclasses import dataclass

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import SPLITS, Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.pipeline.remap import NamedPassage, Tally, named_passages, resolved_lines, tally
from goldspan.features.review import TestsetReview
from goldspan.features.sections import require_sound_settings
from goldspan.features.upgrade import upgrade_gains
from goldspan.services.manifest.build import current_manifest
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testsets
from goldspan.services.testset.remarks import remark_warnings
from goldspan.services.testset.resolve import attach_chunks


@dataclass(frozen=True)
class TestsetStatus:
    """One testset's counts by split, status and verdict."""

    splits: dict[Split, int]
    drafts: int
    retired: int
    evidence: Tally
    new_text: list[NamedPassage]
    unrecorded: int
    """The ready items that have no snapshot, and so get no leads."""
    waiting: int
    """The items that `review list` shows, drafts and audits included."""
    clear: int
    """The items that neither wait nor are retired."""


@dataclass(frozen=True)
class Status:
    """The state of the corpus, the testsets and the manifests."""

    documents: int
    chunks: int
    chunking: ChunkingSettings
    testsets: dict[str, TestsetStatus]
    up_to_date: bool
    """Whether the files under `manifests/` are what the pipeline would write now."""
    format_version: int
    upgrade_gains: list[str]
    """What `goldspan upgrade` would bring."""
    warnings: list[Finding]
    """Documents that are empty, were read only in part, or have a new date line."""
    unplaced_chunks: int
    """The team's own chunks that have no place, and so are not among `chunks`."""
    partly_placed_chunks: int


def status(project: Project, progress: Progress = no_progress) -> Status:
    """Works out the state of the working tree, and changes no tracked file."""
    require_sound_settings(project)
    manifest = current_manifest(project, progress)
    try:
        up_to_date = Manifest(project.root / "manifests").digest == manifest.digest
    except InputError:
        up_to_date = False
    testsets, judged = {}, []
    for testset in load_testsets(project):
        review = TestsetReview(project, testset.name, progress, loaded=testset)
        resolved = attach_chunks(review.all_judged(), manifest.chunks_of)
        waiting = {case.item_id for case in review.cases()}
        clear = sum(e.item.status != "retired" and e.item.id not in waiting for e in testset)
        judged += [one.judged for one in resolved]
        written = project.files.read(f"manifests/resolved/{testset.name}.jsonl")
        up_to_date = up_to_date and written == resolved_lines(resolved).encode()
        splits, states = Counter(e.split for e in testset), Counter(e.item.status for e in testset)
        counts = {split: splits[split] for split in SPLITS}
        evidence = tally([one.judged for one in resolved])
        named, snapshots = named_passages(one.judged for one in resolved), review.snapshots
        unrecorded = sum(e.item.status == "ready" and not snapshots.of(e.item) for e in testset)
        testsets[testset.name] = TestsetStatus(
            counts, states["draft"], states["retired"], evidence, named, unrecorded, len(waiting), clear
        )
    chunking = project.settings(ChunkingSettings)
    warnings = [*manifest.warnings, *project.corpus.supersedes_warnings(), *remark_warnings(judged)]
    in_part = sum("share" in row for row in manifest.unplaced)
    return Status(
        len(project.corpus.doc_ids),
        len(manifest),
        chunking,
        testsets,
        up_to_date,
        project.format_version,
        upgrade_gains(project),
        warnings,
        len(manifest.unplaced) - in_part,
        in_part,
    )
