"""Which sections of a document hold evidence."""

from collections.abc import Iterable

from goldspan.core.documents.model import Document
from goldspan.core.documents.outline import Outline
from goldspan.core.documents.view import View
from goldspan.core.model.chunk import Place


def asked_sections(document: Document, evidence: Iterable[Place]) -> list[tuple[tuple[str, ...], bool]]:
    """Lists the headings of each section that has text of its own, and whether some evidence is in it."""
    view = View(document)
    blocks: set[int] = set()
    for place in evidence:
        start, end = view.from_document(place.start_char, place.end_char)
        blocks.update(range(view.block_at(start), view.block_at(max(start, end - 1)) + 1))
    return [
        (section.headings, not blocks.isdisjoint(range(section.first, section.end)))
        for section in Outline(view, document.title).sections
        if any(view.blocks[number].kind != "front" for number in section.body)
    ]
