"""The table of readers. A new kind of file is one module with `read(file) -> Document`, and one row."""

from importlib import import_module
from typing import NamedTuple

from goldspan.core.documents.model import Document
from goldspan.core.documents.numbering import with_typed_structure
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.errors import InputError


class FileKind(NamedTuple):
    """How one kind of file is read."""

    kind: str
    module: str
    suffixes: tuple[str, ...]
    own_text: bool = False
    """Offsets are into the file's own text, so the text alone needs no parser."""
    libraries: tuple[str, ...] = ()
    """The distributions whose version can change the text."""
    quick_text: bool = False
    """The module also has `read_text(file) -> str`, which gives the text without the blocks."""


READERS = (
    FileKind("Markdown", "markdown", ("md", "markdown", "mdx"), own_text=True),
    FileKind("plain text", "plain", ("txt", "text"), own_text=True),
    FileKind("reST", "rst", ("rst",), own_text=True),
    FileKind("AsciiDoc", "asciidoc", ("adoc", "asciidoc"), own_text=True),
    FileKind("CSV", "delimited", ("csv", "tsv"), own_text=True),
    FileKind("JSON", "records", ("json", "jsonl", "ndjson"), quick_text=True),
    FileKind("HTML", "web.page", ("html", "htm", "xhtml"), libraries=("selectolax",)),
    FileKind("Word", "office.word", ("docx",)),
    FileKind("PowerPoint", "office.slides", ("pptx",)),
    FileKind("Excel", "office.sheets", ("xlsx", "xlsm")),
    FileKind("PDF", "pdf", ("pdf",), libraries=("pypdfium2",)),
)
BY_SUFFIX = {suffix: reader for reader in READERS for suffix in reader.suffixes}


def quick_text(file: DocumentFile) -> str | None:
    """Returns a document's text, if its reader can make that without the blocks."""
    reader = BY_SUFFIX[file.suffix]
    return import_module(f"{__name__}.{reader.module}").read_text(file) if reader.quick_text else None


def read_document(file: DocumentFile) -> Document:
    """Reads a file of a kind that has a reader."""
    reader = BY_SUFFIX[file.suffix]
    file.check()
    module = import_module(f"{__name__}.{reader.module}")
    try:
        document: Document = module.read(file)
    except InputError:
        raise
    except Exception as error:  # The parsers raise a wide and undocumented range on broken files.
        raise file.unreadable(reader.kind, error) from None
    return with_typed_structure(document)
