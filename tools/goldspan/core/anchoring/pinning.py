"""Pinning: giving a quote its offsets and the context by which it is found again."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from goldspan.core.anchoring.matches import MANY_TWINS, holders, lookalikes
from goldspan.core.anchoring.page import Documents, Page
from goldspan.core.anchoring.proposals import has_variant
from goldspan.core.anchoring.shortlist import shortlists
from goldspan.core.anchoring.visits import on_pages
from goldspan.core.documents.model import Range
from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.searchable import Searchable
from goldspan.core.matching.sieve import Claimants
from goldspan.core.matching.sought import Sought
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Span, quote_digest
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.messages import quoted

_PLACES_LISTED = 10


class Unpinnable(NamedTuple):
    """Why a quote has no one place."""

    code: str
    message: str
    remedy: str
    places: tuple[Place, ...] = ()


def pin_spans(
    spans: Sequence[Span],
    documents: Documents,
    progress: Progress = no_progress,
    claimants: Claimants | None = None,
) -> list[Span | Unpinnable]:
    """Pins each span afresh, in order. Without `claimants`, a call reads the whole corpus once."""
    fresh = [span.model_copy(update={"context": None}) if span.context else span for span in spans]
    own = [[span.doc_id] for span in spans]
    results = dict(on_pages(_pin_on_page, fresh, own, documents, partial(progress, "Pinning evidence")))
    pinned = {number: span for number, span in results.items() if isinstance(span, Span)}
    results.update(
        zip(pinned, _with_relatives(list(pinned.values()), documents, progress, claimants), strict=True)
    )
    return [results.get(n) or no_document(span, documents) for n, span in enumerate(spans)]


def _pin_on_page(documents: Documents, page: Page, spans: list[Span]) -> list[Span | Unpinnable]:
    document = Searchable(page.doc_id, page.source, partial(documents.document, page.doc_id))

    def pinned(span: Span) -> Span | Unpinnable:
        if isinstance(found := locate(page, span, document), Unpinnable):
            return found
        is_seen = page.text[slice(*page.inward(*found))].strip()
        return pin(page if is_seen else documents.page(page.doc_id, "source"), span, *found)

    return list(map(pinned, spans))


def no_document(span: Span, documents: Documents) -> Unpinnable:
    """Says that the span names a document that is not there."""
    return Unpinnable(
        "unknown-document", f"corpus/{span.doc_id} is not a document", documents.hint(span.doc_id)
    )


def not_found(quote: str, match: TextMatch, doc_id: str | None = None) -> Unpinnable:
    """Says that a quote is not in a document, or not in any, and what comes nearest to it."""
    message = f"{quoted(quote)} is not in {doc_id}" if doc_id else f"no document contains {quoted(quote)}"
    remedy = "Copy it word for word; `goldspan find` shows the passages."
    return Unpinnable("quote-not-found", match.explained(message), remedy)


def locate(page: Page, span: Span, document: Searchable | None = None) -> Range | Unpinnable:
    """Finds the one place that an unpinned span means.

    With `document`, the matcher looks for what a format 1 page misses, and names the nearest passage.
    """
    start = span.start_char
    if start is None and span.end_char is not None:
        start = span.end_char - len(span.quote)
    if start is not None and start >= 0 and page.source.startswith(span.quote, start):
        return start, start + len(span.quote)
    places = page.places_of(span.quote)
    if document and not places:
        places = [place[1:] for place in document.quote(Sought(span.quote)).places]
    if len(places) > 1:
        places = [place for place in places if place[0] == span.start_char] or places[: _PLACES_LISTED + 1]
    if len(places) == 1:
        return places[0]
    if not places:
        return not_found(
            span.quote,
            TextMatch(miss=document.nearest(Sought(span.quote)) if document else None),
            page.doc_id,
        )
    lines = [page.source.count("\n", 0, start) + 1 for start, _ in places]
    listed = [f"{start}-{end} (line {line})" for (start, end), line in zip(places, lines, strict=True)]
    more = " and more" if len(places) > _PLACES_LISTED else ""
    return Unpinnable(
        "quote-repeats",
        f"{quoted(span.quote)} appears in {page.doc_id} at {', '.join(listed[:_PLACES_LISTED])}{more}",
        "Choose one with `start_char` and `end_char` (`--start` for `add`), or quote more.",
        tuple(Place(page.doc_id, *place) for place in places),
    )


def pin(page: Page, span: Span, start: int, end: int) -> Span:
    """Gives the span these offsets of the document, with the text and context that stand there."""
    quote, found = page.source[start:end], page.inward(start, end)
    words = page.text[found[0] : found[1]]
    context = Context(
        quote_digest=quote_digest(quote),
        reading=page.reading,
        words="" if words == quote else words,
        **page.surroundings(*found)._asdict(),
    )
    context = page.with_leanings(context, *found)
    twins = holders(page, words, context)
    if found in twins:
        counts = {"twins": len(twins), "twin_index": twins.index(found)}
    else:
        counts = {"twins": MANY_TWINS if twins else 1}
    context = context.model_copy(update={**counts, "lookalikes": len(lookalikes(page, words, context))})
    return span.model_copy(update={"quote": quote, "start_char": start, "end_char": end, "context": context})


def _with_relatives(
    spans: list[Span], documents: Documents, progress: Progress, claimants: Claimants | None
) -> list[Span]:
    """Notes which documents have the passage or a variant already, so that none passes for a successor."""
    wanted, related = shortlists(spans, documents, progress, claimants), list(spans)
    report = partial(progress, "Comparing with other documents")
    for number, (doc_id, kind) in on_pages(_relations, spans, wanted, documents, report):
        span = related[number]
        if span.context and kind:
            context = span.context.model_copy(update={kind: (*getattr(span.context, kind), doc_id)})
            related[number] = span.model_copy(update={"context": context})
    return related


def _relations(_: Documents, page: Page, spans: list[Span]) -> list[tuple[str, str | None]]:
    return [(page.doc_id, _relation(page, span, span.context) if span.context else None) for span in spans]


def _relation(page: Page, span: Span, context: Context) -> str | None:
    if holders(page, span.words, context, split_off=True):
        return "copies"
    return "siblings" if has_variant(page, span, context) else None
