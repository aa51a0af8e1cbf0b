"""Imported quotes as spans of the corpus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from goldspan.core.anchoring.lookup import find_quotes
from goldspan.core.anchoring.matches import same_words
from goldspan.core.anchoring.pinning import pages_for
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.text.messages import quoted
from goldspan.features.exchange.formats.incoming import Quote, clean
from goldspan.services.manifest.own_chunks import document_finder
from goldspan.services.repository.corpus import Corpus

# Another tool's context that is shorter than this is a topic, such as "Geography", and matches by chance.
_SHORTEST_CONTEXT_BYTES = 20
_MOST_PLACES = 10


class Anchored(NamedTuple):
    """One question's evidence, and the quotes that could not be placed."""

    evidence: list[Evidence]
    unanchored: list[str]
    reasons: list[str]
    """One for each of `unanchored`."""
    whole: bool
    """Whether every entry has a span."""


class QuotePlacer:
    """Looks for many quotes in one pass over the corpus."""

    def __init__(self, corpus: Corpus, quotes: Iterable[Quote], doc_ids: Mapping[str, str]) -> None:
        """`doc_ids` gives the documents that came with the quotes, by the source's names."""
        self._corpus, self._doc_ids = corpus, doc_ids
        sought = [quote for quote in dict.fromkeys(quotes) if not _fault(quote)]
        self._places = self._find(sought)
        lost = (quote for quote in sought if not self._places[quote])
        self._places |= self._find([line for quote in lost for line in _lines(quote)])

    def anchor(self, entries: Sequence[Sequence[Quote]]) -> Anchored:
        """Turns one question's quotes into evidence."""
        evidence, failed, whole = [], dict[str, str](), True
        for entry in entries:
            lines = _lines(entry[0]) if len(entry) == 1 and not self._places.get(entry[0]) else []
            # People put several quotes in one cell, each on its own line.
            if lines and all(len(self._places.get(line, ())) == 1 for line in lines):
                evidence += [Evidence.of(*self._spans(line)) for line in lines]
                continue
            failed |= {quote.text: reason for quote in entry if (reason := self._reason(quote))}
            if spans := [span for quote in entry if not self._reason(quote) for span in self._spans(quote)]:
                evidence.append(Evidence.of(*dict.fromkeys(spans)))
            whole = whole and bool(spans)
        reasons = [f"{quoted(text)}: {reason}" for text, reason in failed.items()]
        return Anchored(list(dict.fromkeys(evidence)), list(failed), reasons, whole)

    @cached_property
    def _named(self) -> Callable[[str], str | None]:
        return document_finder(self._corpus)

    def _document(self, quote: Quote) -> str | None:
        return (self._doc_ids.get(quote.document) or self._named(quote.document)) if quote.document else None

    def _find(self, quotes: list[Quote]) -> dict[Quote, list[Place]]:
        places: dict[Quote, list[Place]] = {quote: [] for quote in quotes}
        spans = [Span.model_construct(doc_id="", quote=quote.text) for quote in quotes]
        wanted = [[self._document(quote) or ""] for quote in quotes]
        for page, numbers in pages_for(spans, wanted, self._corpus):
            for quote in (quotes[number] for number in numbers):
                if quote.start is not None and page.source.startswith(quote.text, quote.start):
                    found = [(quote.start, quote.start + len(quote.text))]
                else:
                    found = list(islice(same_words(page, clean(quote.text).strip()), _MOST_PLACES))
                places[quote] = [Place(page.doc_id, *place) for place in found]
        # Other tools' names for documents are often paths on another machine.
        anywhere = [quote for quote in quotes if not quote.document or (quote.coarse and not places[quote])]
        texts = [clean(quote.text).strip() for quote in anywhere]
        return places | dict(zip(anywhere, find_quotes(texts, self._corpus) if texts else [], strict=True))

    def _spans(self, quote: Quote) -> list[Span]:
        """Any copy of a whole passage serves as well as another."""
        return [
            Span(
                doc_id=doc_id,
                quote=self._corpus.text(doc_id)[start:end],
                start_char=start,
                coarse=quote.coarse,
            )
            for doc_id, start, end in self._places[quote][:_MOST_PLACES]
        ]

    def _reason(self, quote: Quote) -> str:
        if fault := _fault(quote):
            return fault
        places, doc_id = self._places[quote], self._document(quote)
        if len(places) > 1 and not quote.coarse:
            listed = ", ".join(f"{place.doc_id} at {place.start_char}" for place in places[:_MOST_PLACES])
            return f"stands in several places ({listed}); name the document, or quote more"
        if places:
            return ""
        if quote.document and not quote.coarse:
            return (
                f"is not in {doc_id}" if doc_id else f"the corpus has no one document named {quote.document}"
            )
        return "no document holds it"


def _fault(quote: Quote) -> str:
    if quote.fault or not (text := clean(quote.text).strip()):
        return quote.fault or "is empty"
    is_topic = quote.coarse and quote.start is None and len(text.encode()) < _SHORTEST_CONTEXT_BYTES
    return "is too short to be a passage" if is_topic else ""


def _lines(quote: Quote) -> list[Quote]:
    lines = [Quote(line, quote.document) for line in quote.text.split("\n") if line.strip()]
    return lines if len(lines) > 1 and not quote.coarse and quote.start is None else []
