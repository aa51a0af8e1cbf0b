"""reStructuredText, with the roles and directives of Sphinx."""

from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.rst.blocks import RstBlocks
from goldspan.core.documents.source import DocumentFile


def read(file: DocumentFile) -> Document:
    """Reads a reST file."""
    return RstBlocks(file.text()).document()
