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
    [span] = pin_spans([Span(doc_id=doc_id, quote=quote, start_char=start)], InMemory(old))
    assert isinstance(span, Span), span
    return anchor_spans([span], InMemory(new))[0]
