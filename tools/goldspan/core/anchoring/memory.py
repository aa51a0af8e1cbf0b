"""A corpus that is held in memory."""

from collections.abc import Iterator, Mapping

from goldspan.core.anchoring.page import Page
from goldspan.core.anchoring.seen_page import SeenPage
from goldspan.core.documents.model import Document
from goldspan.core.model.evidence import Reading


class MemoryCorpus:
    """`Documents` that have been read already."""

    reading: Reading | None = "seen"

    def __init__(self, documents: Mapping[str, Document]) -> None:
        self.doc_ids, self.documents = sorted(documents), documents

    def __contains__(self, doc_id: str) -> bool:
        return doc_id in self.documents

    def text(self, doc_id: str) -> str:
        """Returns a document's text."""
        return self.documents[doc_id].text

    def texts(self) -> Iterator[tuple[str, str]]:
        """Yields every document's name and text."""
        return ((doc_id, self.text(doc_id)) for doc_id in self.doc_ids)

    def document(self, doc_id: str) -> Document:
        """Returns a document with its blocks."""
        return self.documents[doc_id]

    def page(self, doc_id: str, reading: Reading | None) -> Page:
        """Returns a document under one way of reading."""
        return SeenPage(doc_id, self.documents[doc_id], reading or "seen")

    def hint(self, doc_id: str) -> str:
        """Has nothing to suggest."""
        return ""
