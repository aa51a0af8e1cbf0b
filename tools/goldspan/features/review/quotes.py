"""Finding and pinning the quotes that reviewers give."""

from collections.abc import Sequence
from typing import NamedTuple

from goldspan.core.anchoring.pinning import Unpinnable, not_found, pin_spans
from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.search import Wanted, find_quotes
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
    found = [TextMatch() if quote.doc_id else _nearby(quote, corpus) for quote in quotes]
    lost = [number for number, quote in enumerate(quotes) if not (found[number].places or quote.doc_id)]
    for number, match in zip(lost, find_quotes([quotes[n].text for n in lost], corpus), strict=True):
        found[number] = match
    located = [_span(quote, match, corpus) for quote, match in zip(quotes, found, strict=True)]
    spans = [span for span in located if isinstance(span, Span)]
    pinned = iter(pin_spans(spans, corpus) if spans else [])
    return [next(pinned) if isinstance(span, Span) else span for span in located]


def _nearby(quote: Quoted, corpus: Corpus) -> TextMatch:
    shown = [passage.excerpt.place for passage in quote.task.passages]
    wanted = [Wanted(quote.text, doc_id) for doc_id in sorted({place.doc_id for place in shown})]
    places = [place for match in find_quotes(wanted, corpus) for place in match.places]
    for regions in ([shown[number - 1] for number in quote.cited], shown):
        if inside := [one for one in places if any(one.overlap(region) == one.length for region in regions)]:
            return TextMatch.whole(quote.text, inside)
    return TextMatch.whole(quote.text, places)


def _span(quote: Quoted, match: TextMatch, corpus: Corpus) -> Span | Unpinnable:
    if quote.doc_id:
        return Span.model_construct(doc_id=quote.doc_id, quote=quote.text, start_char=quote.start_char)
    places = corpus.newest([one for one in match.places if quote.start_char in (None, one.start_char)])
    if len(places) == 1:
        return Span(quote=quote.text, **places[0]._asdict())
    if not places:
        return not_found(quote.text, match)
    listed = ", ".join(f"{place.doc_id} at {place.start_char}" for place in places[:10])
    return Unpinnable("quote-repeats", f'"{quote.text}" appears in {listed}', "Quote more of it.")
