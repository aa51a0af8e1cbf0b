"""AsciiDoc, as Asciidoctor reads it. No parser for Python is both kept up and able to give offsets."""

from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.asciidoc.blocks import AsciiDocBlocks
from goldspan.core.documents.source import DocumentFile


def read(file: DocumentFile) -> Document:
    """Reads an AsciiDoc file."""
    return AsciiDocBlocks(file.text()).document()
