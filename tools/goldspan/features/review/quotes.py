"""Finding and pinning the quotes that reviewers give."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from goldspan.core.anchoring.lookup import find_quotes, snippet_page
from goldspan.core.anchoring.matches import same_words
from goldspan.core.anchoring.pinning import Unpinnable, pin_spans
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.features.review.rules.task import Task
from goldspan.services.repository.corpus import Corpus


class Quoted(NamedTuple):
    """A reviewer's quote, with what tells where to look for it."""

    text: str
    task: Task
    cited: Sequence[int] = ()
    doc_id: str | None = None
    start_char: int | None = None


def pin_quotes(quotes: Sequence[Quoted], corpus: Corpus) -> list[Span | Unpinnable]:
    """Finds and pins each quote, or says why it cannot.

    Seeks each in the cited passages, then in all that are shown, their documents, and the corpus.
    """
    found = [[] if quote.doc_id else _nearby(quote, corpus) for quote in quotes]
    lost = [number for number, quote in enumerate(quotes) if not (found[number] or quote.doc_id)]
    for number, places in zip(
        lost, find_quotes([quotes[n].text for n in lost], corpus) if lost else [], strict=True
    ):
        found[number] = places
    located = [_span(quote, places) for quote, places in zip(quotes, found, strict=True)]
    spans = [span for span in located if isinstance(span, Span)]
    pinned = iter(pin_spans(spans, corpus) if spans else [])
    return [next(pinned) if isinstance(span, Span) else span for span in located]


def _nearby(quote: Quoted, corpus: Corpus) -> list[Place]:
    shown = [passage.excerpt.place for passage in quote.task.passages]
    doc_ids = dict.fromkeys(place.doc_id for place in shown)
    documents = [Place(doc_id, 0, len(corpus.text(doc_id))) for doc_id in doc_ids]
    for regions in ([shown[number - 1] for number in quote.cited], shown, documents):
        places = {
            Place(doc_id, first + start, first + end)
            for doc_id, first, last in regions
            for start, end in islice(
                same_words(snippet_page(doc_id, corpus.text(doc_id)[first:last]), quote.text), 10
            )
        }
        if places:
            return sorted(places)
    return []


def _span(quote: Quoted, places: list[Place]) -> Span | Unpinnable:
    if quote.doc_id:
        return Span.model_construct(doc_id=quote.doc_id, quote=quote.text, start_char=quote.start_char)
    places = [place for place in places if quote.start_char in (None, place.start_char)]
    if len(places) == 1:
        return Span(quote=quote.text, **places[0]._asdict())
    if not places:
        return Unpinnable("quote-not-found", f'no document holds "{quote.text}"', "Copy it word for word.")
    listed = ", ".join(f"{place.doc_id} at {place.start_char}" for place in places[:10])
    return Unpinnable("quote-repeats", f'"{quote.text}" stands in {listed}', "Quote more of it.")
