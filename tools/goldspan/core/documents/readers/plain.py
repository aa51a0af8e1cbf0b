"""Plain text: paragraphs between blank lines. `numbering` finds the headings and lists in them."""

import re

from goldspan.core.documents.model import Block, Document, TextRun
from goldspan.core.documents.source import DocumentFile

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")


def read(file: DocumentFile) -> Document:
    """Reads a text file."""
    return parse(file.text())


def parse(text: str) -> Document:
    """Makes a paragraph of each stretch between blank lines, with every character visible."""
    runs = (TextRun(*found.span(), found[0]) for found in _PARAGRAPH.finditer(text))
    return Document(text, tuple(Block("paragraph", (run,)) for run in runs))
