"""Chunks as splitters and vector stores write them, with the names that their fields go by."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from goldspan.core.chunking.external import OwnChunk
from goldspan.core.chunking.ids import content_ids
from goldspan.core.model.errors import Finding, InputError, first_findings, raise_if_any
from goldspan.core.model.framework_objects import RANDOM_ID
from goldspan.services.manifest.store_records import chunk_records
from goldspan.services.tables.reader import Columns, Row, read_rows

_WRAPPERS = ("", "payload.", "kwargs.", "properties.", "source.", "data.")
_HOLDERS = [wrapper + inner for wrapper in _WRAPPERS for inner in ("", "metadata.", "meta.", "cmetadata.")]
_NUMBERED = re.compile(r"(.*?)(\d{1,18})")


def _anywhere(*names: str) -> list[str]:
    return [holder + name for name in names for holder in _HOLDERS]


# A chunk may name its document in several ways, of which some are a store's own random ids.
_NAMES = {
    "doc_id": _anywhere("doc_id", "document_id", "doc", "文档"),
    "document": _anywhere("document"),
    "source_path": _anywhere("source_path", "file_path", "path", "source", "source_file"),
    "file_name": _anywhere("file_name", "file", "document_name", "doc_name"),
    "url": _anywhere("url"),
    "ref_doc_id": [*_anywhere("ref_doc_id", "source_id"), "relationships.1.node_id"],
}
_FORMAT_1_COLUMNS = Columns(
    {
        "chunk_id": ["id", "node_id", "uuid", *_anywhere("chunk_id", "id")],
        "text": _anywhere("text", "page_content", "content", "chunk_text", "chunk", "文本", "内容"),
        **_NAMES,
        "start": _anywhere(
            "start_char", "start_index", "start_char_idx", "split_idx_start", "start_offset", "start"
        ),
        "end": _anywhere("end_char", "end_index", "end_char_idx", "end_offset", "end"),
        "position": _anywhere("chunk_index", "split_id", "chunk_number", "position", "seq", "order", "index"),
        "chunk_uuid": [],
        "text_preview": ["preview"],
    }
)
# Milvus, Weaviate's GraphQL, Unstructured, and LangChain's table in Postgres.
_STORE_IDS = ["pk", "additional.id", "element_id", "langchain_id"]
COLUMNS = Columns(
    {
        **_FORMAT_1_COLUMNS.aliases,
        "chunk_id": ["id", "node_id", "uuid", *_STORE_IDS, *_anywhere("chunk_id", "id")],
    }
)


class DumpedChunk(NamedTuple):
    """One row of another tool's file of chunks."""

    file: str
    line: int
    chunk_id: str
    names: tuple[str, ...]
    """What it calls its document, with a store's random ids last."""
    text: str | None
    """None in a manifest that holds only offsets."""
    start: int | None
    end: int | None
    position: int | None
    chunk_uuid: str
    preview: str

    @property
    def may_be_shuffled(self) -> bool:
        """Whether nothing tells this chunk's place. Stores return rows in the order of their random ids."""
        return self.start is None and self.position is None and bool(RANDOM_ID.fullmatch(self.chunk_id))


def read_dump(path: Path, encoding: str = "utf-8", columns: Columns = COLUMNS) -> Iterator[DumpedChunk]:
    """Reads the chunks in a file that a splitter or a vector store wrote."""
    return _chunks(read_rows(path, columns, encoding, chunk_records))


def read_format_1_dump(path: Path) -> Iterator[DumpedChunk]:
    """Reads a dump with the ids that format 1 gave its chunks, if format 1 could read it."""
    with suppress(InputError):
        chunks = list(_chunks(read_rows(path, _FORMAT_1_COLUMNS)))
        if all(chunk.text is not None and chunk.names for chunk in chunks):
            return iter(chunks)
    return read_dump(path)


def _chunks(rows: Iterable[Row]) -> Iterator[DumpedChunk]:
    for row in rows:
        names = {field: name for field in _NAMES if field in row.fields and (name := row.text(field))}
        text = row.fields.get("text", "" if "text" in row.columns else None)
        # Chroma and pgvector call the text `document`.
        if text is None and "document" in names and len(names) > 1 and "end" not in row.columns:
            text = row.fields["document"]
            del names["document"]
        if isinstance(text, dict | list):
            raise row.error("`text` must be text, not a list or an object", "Correct the value.")
        yield DumpedChunk(
            row.file,
            row.line,
            row.text("chunk_id"),
            tuple(sorted(names.values(), key=lambda name: bool(RANDOM_ID.fullmatch(name)))),
            None if text is None else str(text).replace("\r\n", "\n").replace("\r", "\n"),
            _offset(row, "start"),
            _offset(row, "end"),
            _offset(row, "position"),
            row.text("chunk_uuid"),
            str(row.fields.get("text_preview", "")),
        )


def by_document(
    chunks: Iterable[DumpedChunk], document_of: Callable[[tuple[str, ...]], str]
) -> dict[str, tuple[OwnChunk, ...]]:
    """Groups chunks by document, in order and with unique ids. A row that appears twice counts once."""
    grouped: dict[str, list[DumpedChunk]] = {}
    seen: dict[str, DumpedChunk] = {}
    findings: list[Finding] = []
    for chunk in chunks:
        if chunk.text is None or not chunk.names:
            lack = "text" if chunk.text is None else "document"
            remedy = "Give each chunk an `id`, a `document` and its `text`."
            raise InputError.of(
                "no-column", f"the chunk has no {lack}", remedy, file=chunk.file, line=chunk.line
            )
        first = seen.setdefault(chunk.chunk_id, chunk) if chunk.chunk_id else chunk
        if first is chunk:
            grouped.setdefault(document_of(chunk.names), []).append(chunk)
        elif (first.text, document_of(first.names)) != (chunk.text, document_of(chunk.names)):
            cause = f"the id `{chunk.chunk_id}` is also that of another chunk, at {first.file}:{first.line}"
            remedy = "Make ids unique across all documents, or remove the older dump."
            findings.append(Finding("duplicate-chunk-id", cause, remedy, chunk.file, chunk.line))
    raise_if_any(first_findings(findings))
    return {document: _own(document, _in_order(own)) for document, own in grouped.items()}


def _in_order(chunks: list[DumpedChunk]) -> list[DumpedChunk]:
    """A store returns chunks in any order, but their positions or numbered ids tell the document's."""
    if len({chunk.position for chunk in chunks} - {None}) == len(chunks):
        return sorted(chunks, key=lambda chunk: chunk.position or 0)
    numbered = {c.chunk_id: found for c in chunks if (found := _NUMBERED.fullmatch(c.chunk_id[-200:]))}
    if len(numbered) == len(chunks) and len({found[1] for found in numbered.values()}) == 1:
        numbers = {name: int(found[2]) for name, found in numbered.items()}
        if max(numbers.values()) - min(numbers.values()) < 2 * len(chunks):  # Not random numbers.
            return sorted(chunks, key=lambda chunk: numbers[chunk.chunk_id])
    return chunks


def _own(document: str, chunks: list[DumpedChunk]) -> tuple[OwnChunk, ...]:
    """LangChain gives no ids, so those chunks get goldspan's."""
    made = iter(content_ids(document, [chunk.text or "" for chunk in chunks if not chunk.chunk_id]))
    return tuple(OwnChunk(chunk.chunk_id or next(made), chunk.text or "", chunk.start) for chunk in chunks)


def _offset(row: Row, field: str) -> int | None:
    """Only a hint, so anything but a whole number from 0 is none."""
    if type(value := row.fields.get(field)) is not int:
        digits = str(value).strip().removesuffix(".0")
        return int(digits) if digits.isdecimal() and len(digits) < 19 else None
    return value if value >= 0 else None
