"""Shards: runs of documents that are chunked together, cached by content, and written as one row group."""

import json
import marshal
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from xxhash import xxh3_64_intdigest, xxh3_128, xxh3_128_hexdigest

from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.errors import Finding, InputError
from goldspan.services.engine import engine_version
from goldspan.services.manifest.chunk_table import chunk_table
from goldspan.services.manifest.chunker import Chunker, ChunkSource
from goldspan.services.repository.corpus import read_bytes, text_digest
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.reading import DocumentReaders

# A shard ends after a document whose name hashes to a multiple of this, so that adding or removing a
# document leaves the other shards as they are. Slow formats get smaller shards, to spread over the workers.
_TEXT_DOCUMENTS = 64
_EXTRACTED_DOCUMENTS = 8
_MOST_DOCUMENTS = 256


class DocumentFacts(NamedTuple):
    """What a shard records about one of its documents."""

    doc_id: str
    digest: str
    characters: int
    chunks: int
    chunks_digest: str
    extractor: str
    warnings: list[dict[str, Any]]
    """The fields of each `Finding`."""
    unplaced: dict[str, float]
    """The share placed of each of the team's chunks that is not placed whole."""


@dataclass(frozen=True)
class ShardJob:
    """All that a worker needs, so that it may run on a machine without the repository."""

    chunker: Chunker
    sources: Sequence[ChunkSource]
    readers: DocumentReaders
    contents: Sequence[bytes] = ()


def plan(sources: Sequence[ChunkSource], readers: DocumentReaders) -> list[list[ChunkSource]]:
    """Groups documents into shards, keeping their order."""
    shards: list[list[ChunkSource]] = [[]]
    for source in sources:
        shards[-1].append(source)
        spacing = _TEXT_DOCUMENTS if readers.is_own_text(source.doc_id) else _EXTRACTED_DOCUMENTS
        if xxh3_64_intdigest(source.doc_id.encode()) % spacing == 0 or len(shards[-1]) == _MOST_DOCUMENTS:
            shards.append([])
    return [shard for shard in shards if shard]


def build(job: ShardJob) -> bytes:
    """Chunks a job's documents into an Arrow stream, with the documents' facts in its metadata."""
    chunked, facts = [], []
    faults: list[Finding] = []
    for source, data in zip(job.sources, job.contents, strict=True):
        file = DocumentFile(source.doc_id, data, source.encoding)
        try:
            extracted = job.readers.text(file)
        except InputError as error:
            faults += error.findings
            continue
        text, warnings = extracted.text, list(map(asdict, job.readers.warnings(source.doc_id, extracted)))
        read = partial(job.readers.document, file) if job.readers.format_version > 1 else None
        cuts, unplaced = job.chunker.cut(source, text, read)
        chunked.append((source.doc_id, source.path, cuts))
        # Version 2 of marshal is fixed, and much quicker on long lists than JSON.
        chunks_digest = xxh3_128_hexdigest(marshal.dumps([cuts.ids, cuts.starts, cuts.ends], 2))
        described = (
            text_digest(text),
            len(text),
            len(cuts.ids),
            chunks_digest,
            job.readers.version(source.doc_id),
        )
        facts.append(DocumentFacts(source.doc_id, *described, warnings, unplaced))
    notes = {"documents": json.dumps(facts), "faults": json.dumps([asdict(fault) for fault in faults])}
    table, sink = chunk_table(chunked).replace_schema_metadata(notes), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue().to_pybytes())


def ensure(
    job: ShardJob, tree: WorkingFiles, cache: Path, builder: Callable[[ShardJob], bytes] = build
) -> Path:
    """Returns the path of the cached shard for these documents as they are, and builds it if need be."""
    contents = [read_bytes(tree, source.path) for source in job.sources]
    key = xxh3_128(repr((engine_version(), job.readers.format_version, job.chunker.fingerprint)).encode())
    for source, data in zip(job.sources, contents, strict=True):
        key.update(repr((source, job.readers.version(source.doc_id), len(data))).encode())
        key.update(data)
    path = cache / f"{key.hexdigest()}.arrow"
    if not path.exists():
        write_atomically(path, builder(replace(job, contents=contents)))
    return path


def load(path: Path) -> tuple[pa.Table, list[DocumentFacts], list[Finding]]:
    """Reads a shard: its chunks, its documents' facts, and the faults of documents that could not be read."""
    table = pa.ipc.open_stream(pa.memory_map(str(path))).read_all()
    notes = table.schema.metadata
    facts = [DocumentFacts(*row) for row in json.loads(notes[b"documents"])]
    return table.replace_schema_metadata(), facts, [Finding(**row) for row in json.loads(notes[b"faults"])]
