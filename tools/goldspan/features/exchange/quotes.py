"""Imported quotes as spans of the corpus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.search import Wanted, find_quotes
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.text.messages import quoted
from goldspan.features.exchange.formats.incoming import Quote, clean
from goldspan.features.exchange.titles import Titles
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
    """One for each of `unanchored`, and for each quote whose place a person must confirm."""
    whole: bool
    """Whether every entry has a span that is surely the one meant."""


class QuotePlacer:
    """Looks for many quotes in one pass over the corpus."""

    def __init__(
        self,
        corpus: Corpus,
        quotes: Iterable[Quote],
        doc_ids: Mapping[str, str],
        typed_names: Iterable[str] = (),
    ) -> None:
        """`doc_ids` gives the documents that came with the quotes, by the source's names.

        `typed_names` are what people called documents. Such a name may be a title, or fit nothing.
        """
        self._corpus, self._doc_ids = corpus, doc_ids
        self._unknown = {name for name in typed_names if name and not self._named(name)}
        self._titles = Titles(corpus, self._unknown)
        sought = [quote for quote in dict.fromkeys(quotes) if not _fault(quote)]
        self._matches = self._find(sought)
        lost = (quote for quote in sought if not self._places(quote))
        self._matches |= self._find([line for quote in lost for line in _lines(quote)])
        # In order of document, since few are kept in memory.
        places = sorted({place for quote in self._matches for place in self._places(quote)[:_MOST_PLACES]})
        self._texts = {place: corpus.text_at(place) for place in places}

    def labelled(self, name: str) -> str | None:
        """The one document that a name with no quote can mean."""
        fitting = {doc_id} if (doc_id := self._named(name)) else self._titles.fitting(name)
        return next(iter(fitting)) if len(fitting) == 1 else None

    def is_inexact(self, name: str) -> bool:
        """Whether a typed name is neither a document's path nor its whole title."""
        return name in self._unknown and not self._titles.exactly(name)

    def anchor(self, entries: Sequence[Sequence[Quote]]) -> Anchored:
        """Turns one question's quotes into evidence."""
        evidence, failed, doubts, whole = [], dict[str, str](), dict[str, str](), True
        for entry in entries:
            lines = _lines(entry[0]) if len(entry) == 1 and not self._places(entry[0]) else []
            # People put several quotes in one cell, each on its own line.
            if lines and all(len(self._places(line)) == 1 for line in lines):
                evidence += [Evidence.of(*self._spans(line)) for line in lines]
                continue
            if len(entry) == 1 and self._is_repeated_sentence(entry[0]):
                evidence.append(Evidence.of(self._spans(entry[0])[0]))
                doubts[entry[0].text] = f"{self._several(entry[0])}; the draft has the first, to be confirmed"
                continue
            failed |= {quote.text: reason for quote in entry if (reason := self._reason(quote))}
            if spans := [span for quote in entry if not self._reason(quote) for span in self._spans(quote)]:
                evidence.append(Evidence.of(*dict.fromkeys(spans)))
            whole = whole and bool(spans)
        reasons = [f"{quoted(text)}: {reason}" for text, reason in (failed | doubts).items()]
        return Anchored(list(dict.fromkeys(evidence)), list(failed), reasons, whole and not doubts)

    @cached_property
    def _named(self) -> Callable[[str], str | None]:
        return document_finder(self._corpus)

    def _document(self, quote: Quote) -> str | None:
        name = quote.document
        return (self._doc_ids.get(name) or self._named(name) or self._titles.exactly(name)) if name else None

    def _places(self, quote: Quote) -> Sequence[Place]:
        places = self._matches.get(quote, TextMatch()).places
        fitting = self._titles.fitting(quote.document)
        return self._corpus.newest([place for place in places if place.doc_id in fitting] or places)

    def _find(self, quotes: list[Quote]) -> dict[Quote, TextMatch]:
        named = {
            quote: doc_id for quote in quotes if (doc_id := self._document(quote)) and doc_id in self._corpus
        }
        found = {
            quote: self._at_offset(quote, named[quote]) for quote in sorted(named, key=named.__getitem__)
        }
        found |= self._sought({quote: doc_id for quote, doc_id in named.items() if not found[quote].places})
        # Other tools' names for documents are often paths on another machine.
        lost = (quote for quote in quotes if not found.get(quote, TextMatch()).places)
        anywhere = (
            quote for quote in lost if not quote.document or quote.coarse or self.is_inexact(quote.document)
        )
        return found | self._sought(dict.fromkeys(anywhere))

    def _at_offset(self, quote: Quote, doc_id: str) -> TextMatch:
        if quote.start is None or not self._corpus.text(doc_id).startswith(quote.text, quote.start):
            return TextMatch()
        return TextMatch.whole(quote.text, [Place(doc_id, quote.start, quote.start + len(quote.text))])

    def _sought(self, quotes: Mapping[Quote, str | None]) -> dict[Quote, TextMatch]:
        wanted = [Wanted(clean(quote.text).strip(), doc_id) for quote, doc_id in quotes.items()]
        matches = find_quotes(wanted, self._corpus)
        if self._corpus.reading is None:
            matches = [
                self._as_in_format_1(one.text, match) for one, match in zip(wanted, matches, strict=True)
            ]
        return dict(zip(quotes, matches, strict=True))

    def _as_in_format_1(self, text: str, match: TextMatch) -> TextMatch:
        """A quote that format 1 finds by its own rule keeps the offsets that this gives."""
        pages = (
            self._corpus.page(doc_id, None) for doc_id in dict.fromkeys(one.doc_id for one in match.places)
        )
        places = [Place(page.doc_id, *found) for page in pages for found in page.places_of(text)]
        return TextMatch.whole(text, places) if places else match

    def _spans(self, quote: Quote) -> list[Span]:
        """Any copy of a whole passage serves as well as another."""
        return [
            Span(
                doc_id=place.doc_id,
                quote=self._texts[place],
                start_char=place.start_char,
                coarse=quote.coarse,
            )
            for place in self._places(quote)[:_MOST_PLACES]
        ]

    def _is_repeated_sentence(self, quote: Quote) -> bool:
        """Whether the named document says a whole sentence twice. A mere phrase may recur by chance."""
        is_sentence = quote.text.rstrip().endswith(tuple(".!?。！？")) and not quote.coarse
        is_named = bool(quote.document) and not self.is_inexact(quote.document)
        return is_sentence and is_named and len(self._places(quote)) > 1

    def _several(self, quote: Quote) -> str:
        places = self._places(quote)[:_MOST_PLACES]
        return (
            f"appears in several places ({', '.join(f'{one.doc_id} at {one.start_char}' for one in places)})"
        )

    def _reason(self, quote: Quote) -> str:
        if fault := _fault(quote):
            return fault
        places, doc_id = self._places(quote), self._document(quote)
        if len(places) > 1 and not quote.coarse:
            return f"{self._several(quote)}; name the document, or quote more"
        if places:
            return ""
        if quote.document and not quote.coarse and not doc_id and not self.is_inexact(quote.document):
            return f"the corpus has no one document named {quote.document}"
        reason = f"is not in {doc_id}" if doc_id and not quote.coarse else "no document contains it"
        return self._matches.get(quote, TextMatch()).explained(reason)


def _fault(quote: Quote) -> str:
    if quote.fault or not (text := clean(quote.text).strip()):
        return quote.fault or "is empty"
    is_topic = quote.coarse and quote.start is None and len(text.encode()) < _SHORTEST_CONTEXT_BYTES
    return "is too short to be a passage" if is_topic else ""


def _lines(quote: Quote) -> list[Quote]:
    lines = [Quote(line, quote.document) for line in quote.text.split("\n") if line.strip()]
    return lines if len(lines) > 1 and not quote.coarse and quote.start is None else []
