"""`documents.parquet` and `chunks.parquet`: writing them, and reading only the parts that are needed."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from xxhash import xxh3_128

from goldspan.core.model.chunk import Chunk, DocumentChunks
from goldspan.core.model.errors import Finding, InputError
from goldspan.services.manifest.chunk_table import SCHEMA, integers, strings

DOCUMENTS = "documents.parquet"
CHUNKS = "chunks.parquet"
# In a folder, since DVC warns of an empty file on every run.
UNPLACED = "unplaced/chunks.jsonl"
_REPEATING = ["doc_id", "source_path", "clause"]
_MOST_REMEMBERED = 100_000
_CUT = ("start_char", "end_char", "clause")
_TEXT_COLUMNS = ("doc_id", "source_path", "digest", "extractor", "scopes", "source_id", "url")
_COUNT_COLUMNS = ("characters", "chunks", "row_group", "first_row")


def chunk_writer(path: Path) -> pq.ParquetWriter:
    """Opens a writer for `chunks.parquet`."""
    # Hashes neither repeat nor compress, and trying takes a third of the time.
    compression = {name: "none" if name.startswith("chunk_") else "snappy" for name in SCHEMA.names}
    return pq.ParquetWriter(
        path, SCHEMA, use_dictionary=_REPEATING, write_statistics=["doc_id"], compression=compression
    )


def write_documents(path: Path, rows: Sequence[dict[str, Any]], notes: dict[str, str]) -> None:
    """Writes `documents.parquet`, with the digests and warnings in its metadata."""
    columns = {name: strings([row[name].encode() for row in rows]) for name in _TEXT_COLUMNS}
    columns |= {name: integers([row[name] for row in rows]) for name in _COUNT_COLUMNS}
    pq.write_table(pa.Table.from_arrays(list(columns.values()), list(columns), metadata=notes), path)


class ChunkGroup(NamedTuple):
    """A row group of `chunks.parquet`, with the documents that have chunks in it."""

    number: int
    doc_ids: list[str]
    chunks: int
    characters: int


class GroupCuts(NamedTuple):
    """The chunks of a row group without their ids, as columns that are cheap to send to another process."""

    documents: list[tuple[str, str, int]]
    """The name of each, the digest of its text, and the number of its chunks."""
    starts: pa.Array
    ends: pa.Array
    clauses: pa.Array

    @property
    def digest(self) -> str:
        """A digest of all of it."""
        digest = xxh3_128(repr([self.documents, self.clauses.dictionary.to_pylist()]).encode())
        for numbers in (self.starts, self.ends, self.clauses.indices):
            digest.update(numbers.buffers()[1][: len(numbers) * numbers.type.byte_width])
        return digest.hexdigest()

    def by_document(self) -> Iterator[tuple[str, str, list[tuple[int, int, str]]]]:
        """Yields each document's name and digest, with the start, end and clause of each of its chunks."""
        names = map(self.clauses.dictionary.to_pylist().__getitem__, self.clauses.indices.to_pylist())
        rows = zip(self.starts.to_pylist(), self.ends.to_pylist(), names, strict=True)
        for doc_id, digest, count in self.documents:
            yield doc_id, digest, list(islice(rows, count))


class Manifest:
    """The chunks and documents that a build wrote to a folder, read as they are needed."""

    def __init__(self, folder: Path) -> None:
        if not all((folder / name).exists() for name in (DOCUMENTS, CHUNKS, UNPLACED)):
            raise InputError.of(
                "no-manifest", "the chunk manifest has not been built", "Run `goldspan repro`."
            )
        self._folder = folder
        self._documents = pq.ParquetFile(folder / DOCUMENTS)
        self._chunks = pq.ParquetFile(folder / CHUNKS)
        self._compact = pq.ParquetFile(
            folder / CHUNKS, metadata=self._chunks.metadata, read_dictionary=_REPEATING
        )
        notes = self._documents.schema_arrow.metadata
        self.digest: str = notes[b"manifest"].decode()
        """Of every document's text and every chunk's id and offsets."""
        self.corpus_digest: str = notes[b"corpus"].decode()
        self.warnings = [Finding(**fields) for fields in json.loads(notes.get(b"warnings", b"[]"))]
        """Of the documents that are empty, or were read only in part."""
        if self._chunks.metadata.metadata.get(b"manifest") != notes[b"manifest"]:
            raise InputError.of(
                "no-manifest", "the manifest's files are of two builds", "Run `goldspan repro`."
            )
        self._group = lru_cache(2)(self._read_group)
        self._columns = lru_cache(None)(self._read_columns)
        self._handed_out: dict[str, Chunk] = {}
        """What `chunk_at` gave, since a search's hits are looked up by id when they are scored."""

    def __len__(self) -> int:
        return int(self._chunks.metadata.num_rows)

    @cached_property
    def text_digests(self) -> dict[str, str]:
        """The digest of each text that was chunked, by doc_id."""
        return dict(_rows(self._documents.read(["doc_id", "digest"])))

    @cached_property
    def unplaced(self) -> list[dict[str, Any]]:
        """The team's own chunks that have no place in any document, or only for a `share` of their text."""
        return [json.loads(line) for line in (self._folder / UNPLACED).read_bytes().splitlines()]

    def chunks_of(self, doc_id: str) -> DocumentChunks:
        """Returns a document's chunks. This is quickest when documents are asked for in sorted order."""
        group, first, count = self._locations.get(doc_id, (0, 0, 0))
        rows = self._group(group).slice(first, count) if count else SCHEMA.empty_table()
        starts, ends = rows["start_char"].to_pylist(), rows["end_char"].to_pylist()
        ids, clauses = rows["chunk_id"], rows["clause"]
        return DocumentChunks(
            starts, ends, lambda n: Chunk(ids[n].as_py(), doc_id, starts[n], ends[n], clauses[n].as_py())
        )

    def lookup(self, names: Collection[str]) -> dict[str, Chunk]:
        """Finds the chunks that have these ids or UUIDs. Unknown names are absent from the result."""
        found = {name: self._handed_out[name] for name in names if name in self._handed_out}
        if others := [name.encode() for name in names if name not in found]:
            import pyarrow.compute as pc

            wanted = pc.SetLookupOptions(strings(others))
            for batch in self._compact.iter_batches(columns=[*Chunk._fields, "chunk_uuid"]):
                for column in ("chunk_id", "chunk_uuid"):
                    rows = batch.filter(pc.is_in(batch[column], options=wanted))
                    found |= dict(zip(rows[column].to_pylist(), _chunks(rows), strict=True))
        return found

    def __iter__(self) -> Iterator[Chunk]:
        """Every chunk, by document and start."""
        for group in range(self._chunks.num_row_groups):
            yield from _chunks(self._read_group(group))

    def chunk_at(self, row: int) -> Chunk:
        """Returns the chunk at a position among all chunks. Its row group stays in memory."""
        group = bisect_right(self._group_starts, row) - 1
        row -= self._group_starts[group]
        chunk = Chunk(*[column[row].as_py() for column in self._columns(group)])
        if len(self._handed_out) < _MOST_REMEMBERED:
            self._handed_out[chunk.chunk_id] = chunk
        return chunk

    @cached_property
    def groups(self) -> list[ChunkGroup]:
        """The row groups, in order."""
        rows = _rows(self._documents.read(["row_group", "doc_id", "chunks", "characters"]))
        groups = []
        for number, own in groupby((row for row in rows if row[2]), key=lambda row: row[0]):
            _, doc_ids, chunks, characters = zip(*own, strict=True)
            groups.append(ChunkGroup(number, list(doc_ids), sum(chunks), sum(characters)))
        return groups

    def cuts(self, group: ChunkGroup) -> GroupCuts:
        """Reads where a group's documents are cut."""
        documents = [(one, self.text_digests[one], self._locations[one][2]) for one in group.doc_ids]
        return GroupCuts(documents, *self._read_columns(group.number, _CUT))

    @cached_property
    def _group_starts(self) -> list[int]:
        return list(accumulate((group.chunks for group in self.groups), initial=0))

    def _read_columns(self, group: int, names: Sequence[str] = Chunk._fields) -> list[pa.Array]:
        table = self._compact.read_row_group(group, columns=list(names), use_threads=False)
        return [table[name].combine_chunks() for name in names]

    @cached_property
    def _locations(self) -> dict[str, tuple[int, ...]]:
        table = self._documents.read(["doc_id", "row_group", "first_row", "chunks"])
        return {row[0]: row[1:] for row in _rows(table)}

    def _read_group(self, group: int) -> pa.Table:
        return self._chunks.read_row_group(group, columns=list(Chunk._fields))


def _rows(table: pa.Table) -> Iterable[Any]:
    return zip(*(column.to_pylist() for column in table.columns), strict=True)


def _chunks(table: pa.Table) -> list[Chunk]:
    return list(map(Chunk._make, _rows(table.select(Chunk._fields))))
