"""Reading a document by the rules of the repository's format, with a cache for the slow kinds."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from goldspan.core.documents import readers
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers import FileKind, read_document
from goldspan.core.documents.source import OR_EXCLUDE, DocumentFile, Extracted
from goldspan.core.format1 import extractors as format1
from goldspan.core.model.errors import Finding
from goldspan.core.model.record import digest_of
from goldspan.services.engine import engine_version
from goldspan.services.repository.files import write_atomically


@dataclass(frozen=True)
class DocumentReaders:
    """The readers of one format. Without a `folder`, nothing is cached."""

    format_version: int
    folder: Path | None = None

    def reader(self, doc_id: str) -> FileKind | None:
        """Returns the reader for a file's name, if this format has one."""
        table = format1.BY_SUFFIX if self.format_version == 1 else readers.BY_SUFFIX
        return table.get(doc_id.rpartition(".")[2].lower())

    def is_own_text(self, doc_id: str) -> bool:
        """Whether the document's text is the file's own."""
        reader = self.reader(doc_id)
        return reader is not None and reader.own_text

    def version(self, doc_id: str) -> str:
        """Names the libraries that make a document's text, with their versions."""
        reader = self.reader(doc_id)
        return _versions(reader.libraries) or reader.module if reader and not reader.own_text else "text"

    def text(self, file: DocumentFile) -> Extracted:
        """Returns a document's text, which for most kinds needs no parser."""
        file.check()
        if self.is_own_text(file.doc_id):
            return Extracted(file.text())
        path = self._cached(file, "text")
        if path and path.exists():
            return Extracted(*json.loads(path.read_bytes()))
        if self.format_version == 1:
            found = format1.extract(file)
        elif (text := readers.quick_text(file)) is not None:
            found = Extracted(text)
        else:
            document = self.document(file)
            found = Extracted(document.text, "; ".join(document.warnings))
        if path:
            write_atomically(path, json.dumps(found))
        return found

    def document(self, file: DocumentFile) -> Document:
        """Returns a document with its blocks, as format 2 reads it."""
        path = None if self.is_own_text(file.doc_id) else self._cached(file, "blocks")
        if path and path.exists():
            return _stored_document().validate_json(path.read_bytes())
        document = read_document(file)
        if path:
            write_atomically(path, _stored_document().dump_json(document))
        return document

    def warnings(self, doc_id: str, extracted: Extracted) -> list[Finding]:
        """Words what the reader said of a document, or that it found no text, as a warning."""
        if not extracted.text or extracted.text.isspace():
            code, remedy = "document-empty", f"Run OCR on it if it is a scan, {OR_EXCLUDE}"
            cause = "has no text, and is skipped" + (f" ({extracted.warning})" if extracted.warning else "")
        elif cause := extracted.warning:
            code = "scanned-pages" if self.format_version == 1 else "document-partly-read"
            remedy = "If that part matters, put it in the file as ordinary text. A scan needs OCR."
        else:
            return []
        return [Finding(code, cause, remedy, f"corpus/{doc_id}", severity="warning")]

    def _cached(self, file: DocumentFile, part: str) -> Path | None:
        made_by = [self.format_version, self.version(file.doc_id), engine_version()]
        key = digest_of([hashlib.sha256(file.data).hexdigest(), file.doc_id, file.encoding, *made_by])
        return self.folder / f"{key}.{part}" if self.folder else None


@cache
def _versions(libraries: tuple[str, ...]) -> str:
    from importlib.metadata import version

    return ", ".join(f"{library} {version(library)}" for library in libraries)


@cache
def _stored_document() -> TypeAdapter[Document]:
    return TypeAdapter(Document)
