"""HTML, Word and PDF, by way of Markdown."""

from goldspan.core.documents.model import Document
from goldspan.core.documents.readers import markdown, plain
from goldspan.core.documents.source import DocumentFile


def read(file: DocumentFile) -> Document:
    """Converts the file to text, and reads that."""
    from importlib import import_module

    text, warning = import_module("goldspan.core.format1.extractors").extract(file)
    document = plain.parse(text) if file.suffix == "pdf" else markdown.parse(text)
    return document._replace(warnings=(warning,) if warning else ())
