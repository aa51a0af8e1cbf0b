"""What the tests of readers share."""

from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from tests.core.anchoring.documents import anchor

FILLER = "Staff book through the portal and keep each invoice for the finance team. " * 12 + "That is all."


def read(suffix, text):
    return read_document(DocumentFile(f"a.{suffix}", text.encode()))


def shown(suffix, text):
    return [(block.kind, block.level, " ".join(block.words.split())) for block in read(suffix, text).blocks]


def cells(suffix, text):
    return [(*block.cell[1:5], block.words) for block in read(suffix, text).blocks if block.cell]


def holds(suffix, text, quote, old, new):
    """Whether a quote still passes after `old` is replaced with `new`."""
    assert old in text
    name = f"a.{suffix}"
    found = anchor({name: text}, {name: text.replace(old, new)}, quote, doc_id=name)
    return found.verdict in ("unchanged", "moved", "cosmetic")
