from goldspan.core.anchoring.memory import MemoryCorpus
from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.documents.readers import read_document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.format1.page import Format1Page
from goldspan.core.model.evidence import Span


class InMemory(MemoryCorpus):
    """From a text, or from texts or bytes by doc_id. The ending of a name says how it is read."""

    def __init__(self, files):
        files = {"policy.md": files} if isinstance(files, str) else files
        data = {
            name: content.encode() if isinstance(content, str) else content for name, content in files.items()
        }
        super().__init__({name: read_document(DocumentFile(name, data[name])) for name in data})


class InFormat1(InMemory):
    """The same documents under the rules of format 1."""

    reading = None

    def page(self, doc_id, reading):
        return Format1Page(doc_id, self.text(doc_id))


def anchor(old, new, quote, start=None, doc_id="policy.md"):
    """Pins the quote on `old` and judges it on `new`: each a text, or texts by doc_id."""
    return anchors(old, new, [(doc_id, quote, start)])[0]


def anchors(old, new, quotes, corpus=InMemory):
    """Does the same for many quotes at once, each given as (doc_id, quote, start)."""
    spans = [Span(doc_id=doc_id, quote=quote, start_char=start) for doc_id, quote, start in quotes]
    pinned = pin_spans(spans, corpus(old))
    assert [span for span in pinned if not isinstance(span, Span)] == []
    return anchor_spans(pinned, corpus(new))
