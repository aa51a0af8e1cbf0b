from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.model.evidence import Span


class InMemory:
    def __init__(self, documents):
        self.documents = {"policy.md": documents} if isinstance(documents, str) else documents
        self.doc_ids = sorted(self.documents)

    def __contains__(self, doc_id):
        return doc_id in self.documents

    def text(self, doc_id):
        return self.documents[doc_id]

    def texts(self):
        return iter(sorted(self.documents.items()))

    def hint(self, doc_id):
        return ""


def anchor(old, new, quote, start=None, doc_id="policy.md"):
    """Pins the quote on `old` and judges it on `new`: each a text, or texts by doc_id."""
    return anchors(old, new, [(doc_id, quote, start)])[0]


def anchors(old, new, quotes):
    """Does the same for many quotes at once, each given as (doc_id, quote, start)."""
    spans = [Span(doc_id=doc_id, quote=quote, start_char=start) for doc_id, quote, start in quotes]
    pinned = pin_spans(spans, InMemory(old))
    assert [span for span in pinned if not isinstance(span, Span)] == []
    return anchor_spans(pinned, InMemory(new))
