"""The manifest stage: read the corpus, cut it, and write the two Parquet files."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of, json_line
from goldspan.core.text.messages import counted, first_few
from goldspan.services.engine import engine_version
from goldspan.services.manifest import parquet as manifest
from goldspan.services.manifest import shards
from goldspan.services.manifest.chunker import prepare_chunking
from goldspan.services.manifest.own_chunks import OwnChunks, own_chunks
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.manifest.workers import ensure_shards
from goldspan.services.repository.corpus import Corpus, corpus_digest
from goldspan.services.repository.document_facts import of_each_document
from goldspan.services.repository.files import replacing, write_atomically
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus


@dataclass(frozen=True)
class ManifestResult:
    """What a build of the manifest counted, with its digest and warnings."""

    documents: int
    chunks: int
    characters: int
    unplaced_chunks: int
    digest: str
    warnings: tuple[Finding, ...]

    def __str__(self) -> str:
        counts = f"{counted(self.documents, 'document')}, {counted(self.chunks, 'chunk')}"
        return "\n".join([*map(str, self.warnings), f"manifest: {counts}"])


def build_manifest(root: Path | str = ".", progress: Progress = no_progress) -> ManifestResult:
    """Writes `documents.parquet` and `chunks.parquet` under `manifests/`."""
    project = Project.open(root)
    folder = project.tree.locate("manifests")
    with exclusive(project.cache("locks") / "manifest"):
        own = own_chunks(project)
        result = _write(project, _shards(project, own, progress), own, folder)
    metrics = {
        name: getattr(result, name) for name in ("documents", "chunks", "characters", "unplaced_chunks")
    }
    write_atomically(folder / "metrics/manifest.json", json.dumps({"corpus": metrics}, indent=2) + "\n")
    return result


def current_manifest(project: Project, progress: Progress = no_progress) -> Manifest:
    """Returns the manifest of the working tree as it is now, whether or not the pipeline has run."""
    folder = project.cache("current")
    with exclusive(project.cache("locks") / "manifest"):
        own = own_chunks(project)
        stamp, built_from = folder / "built-from", _inputs(project, own, progress)
        if not stamp.exists() or stamp.read_bytes() != built_from:
            stamp.unlink(missing_ok=True)
            _write(project, _shards(project, own, progress), own, folder)
            if _inputs(project, own, no_progress) == built_from:  # Else a document was saved meanwhile.
                write_atomically(stamp, built_from)
        return Manifest(folder)


def _inputs(project: Project, own: OwnChunks, progress: Progress) -> bytes:
    """Digests all that the chunks are made from."""
    require_whole_corpus(project)
    chunker, sources = prepare_chunking(project, own)
    documents = of_each_document(project, "fingerprints", Corpus.fingerprint, progress)
    inputs = engine_version(), chunker.fingerprint, sources, documents, own.strays
    return xxh3_128_hexdigest(ascii(inputs).encode()).encode()


def _shards(project: Project, own: OwnChunks, progress: Progress) -> Iterator[Path]:
    require_whole_corpus(project)
    chunker, sources = prepare_chunking(project, own)
    cache, readers = project.cache("shards"), replace(project.corpus.readers, folder=project.cache("text"))
    jobs = [
        shards.ShardJob(chunker, shard, readers) for shard in shards.plan(list(sources.values()), readers)
    ]
    unused, done = set(cache.iterdir()), 0
    for job, path in zip(jobs, ensure_shards(jobs, project.tree, cache), strict=True):
        unused.discard(path)
        progress("Chunking documents", done := done + len(job.sources), len(sources))
        yield path
    for path in unused:
        with suppress(OSError):
            path.unlink()


def _write(project: Project, paths: Iterator[Path], own: OwnChunks, folder: Path) -> ManifestResult:
    facts: list[shards.DocumentFacts] = []
    rows: list[dict[str, Any]] = []
    faults: list[Finding] = []
    with replacing(folder / manifest.CHUNKS) as chunks, replacing(folder / manifest.DOCUMENTS) as documents:
        with manifest.chunk_writer(chunks) as writer:
            group = 0
            for table, described, problems in map(shards.load, paths):
                facts += described
                faults += problems
                rows += _document_rows(project, described, group)
                if table.num_rows:
                    writer.write_table(table, row_group_size=table.num_rows)
                    group += 1
            if faults:
                raise InputError(faults)
            digest = digest_of([(fact.doc_id, fact.digest, fact.chunks_digest) for fact in facts])
            writer.add_key_value_metadata({"manifest": digest})
        texts = corpus_digest({fact.doc_id: fact.digest for fact in facts})
        warnings = json.dumps([warning for fact in facts for warning in fact.warnings])
        notes = {"manifest": digest, "corpus": texts, "warnings": warnings}
        # The remap stage depends on this file, and so runs again when a sidecar supersedes a document.
        notes["successors"] = json.dumps(project.corpus.successors)
        manifest.write_documents(documents, rows, notes)
    unplaced = own.unplaced_rows(
        (name, fact.doc_id, share) for fact in facts for name, share in fact.unplaced.items()
    )
    write_atomically(folder / manifest.UNPLACED, "".join(map(json_line, unplaced)))
    totals = sum(fact.chunks for fact in facts), sum(fact.characters for fact in facts)
    return ManifestResult(
        len(facts),
        *totals,
        sum("share" not in row for row in unplaced),
        digest,
        tuple(_warnings(project, facts, unplaced)),
    )


def _document_rows(
    project: Project, facts: list[shards.DocumentFacts], group: int
) -> Iterator[dict[str, Any]]:
    corpus, first_row = project.corpus, 0
    for fact in facts:
        sidecar = corpus.sidecar(fact.doc_id)
        yield fact._asdict() | {
            "source_path": corpus.path(fact.doc_id),
            "scopes": json.dumps(corpus.scopes(fact.doc_id), ensure_ascii=False),
            "source_id": sidecar.source_id or "",
            "url": sidecar.url or "",
            "row_group": group,
            "first_row": first_row,
        }
        first_row += fact.chunks


def _warnings(
    project: Project, facts: list[shards.DocumentFacts], unplaced: list[dict[str, Any]]
) -> Iterator[Finding]:
    yield from (Finding(**warning) for fact in facts for warning in fact.warnings)
    yield from project.corpus.supersedes_warnings()
    if skipped := project.corpus.unsupported:
        message = f"no reader for {counted(len(skipped), 'file')}: {first_few(skipped)}"
        remedy = "Convert them to text, or list them under `corpus.exclude` in params.yaml."
        yield Finding("unsupported-files", message, remedy, "corpus", severity="warning")
    remedy = "If your parser's text differs from goldspan's, use it as the corpus: `goldspan import chunks`."
    for code, fault, in_part in (
        ("unplaced-chunks", "could not be placed", False),
        ("partly-placed-chunks", "could be placed only in part", True),
    ):
        if names := [row["chunk_id"] for row in unplaced if ("share" in row) == in_part]:
            message = f"{counted(len(names), 'chunk')} {fault} in the documents: {first_few(names)}"
            yield Finding(code, message, remedy, f"manifests/{manifest.UNPLACED}", severity="warning")
