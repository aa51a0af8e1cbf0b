"""A corpus that is held in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from goldspan.core.anchoring.page import Documents, Job, Page, Result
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

    def texts(self, doc_ids: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        """Yields the name and text of these documents, or of all."""
        return ((doc_id, self.text(doc_id)) for doc_id in (self.doc_ids if doc_ids is None else doc_ids))

    def spread(
        self, work: Callable[[Documents, Job], Result], jobs: Iterable[Job], count: int
    ) -> Iterator[Result]:
        """Does the jobs in this process."""
        return (work(self, job) for job in jobs)

    def document(self, doc_id: str) -> Document:
        """Returns a document with its blocks."""
        return self.documents[doc_id]

    def page(self, doc_id: str, reading: Reading | None) -> Page:
        """Returns a document under one way of reading."""
        return SeenPage(doc_id, self.documents[doc_id], reading or "seen")

    def hint(self, doc_id: str) -> str:
        """Has nothing to suggest."""
        return ""
