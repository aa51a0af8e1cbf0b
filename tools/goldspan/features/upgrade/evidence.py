"""Pinning again, by today's rules, the evidence that holds by the old ones."""

from collections.abc import Sequence

from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.services.repository.corpus import Corpus


def pinned_again(judged: Sequence[Judged], corpus: Corpus, progress: Progress) -> list[Item]:
    """Returns the items in order. `judged` are the old format's verdicts, and `corpus` has today's format.

    A span that does not hold keeps its old pin, and so does every span of an item that is under review.
    """
    sound = (anchor for one in judged if one.state == "ok" for entry in one.anchors for anchor in entry)
    holding = {anchor.span: anchor for anchor in sound if anchor.holds}
    by_document = sorted(holding.values(), key=lambda anchor: anchor.place or ())
    wanted = {anchor.span: span for anchor in by_document if (span := _in_new_text(anchor, corpus))}
    results = zip(wanted, pin_spans(list(wanted.values()), corpus, progress) if wanted else (), strict=True)
    pinned = {old: new for old, new in results if isinstance(new, Span)}
    return [
        one.entry.item.with_spans(lambda span: pinned.get(span, span))
        if one.state == "ok"
        else one.entry.item
        for one in judged
    ]


def as_confirmed(judged: Judged, corpus: Corpus) -> Item:
    """Returns the item with today's spelling of each quote whose words stand, as accepting it would."""
    standing = (a for entry in judged.anchors for a in entry if a.text.split() == a.span.quote.split())
    spans = {anchor.span: _in_new_text(anchor, corpus) for anchor in standing}
    return judged.entry.item.with_spans(lambda span: spans.get(span) or span)


def carried_place(place: Place, corpus: Corpus) -> Place | None:
    """Maps a place in the old text to today's. None if today's reader does not show all of its words."""
    page, found = corpus.page(place.doc_id, None), (place.start_char, place.end_char)
    return page.place(found) if page.shows(*found) else None


def _in_new_text(anchor: Anchor, corpus: Corpus) -> Span | None:
    if not (place := anchor.place and carried_place(anchor.place, corpus)):
        return None
    quote = corpus.text_at(place)
    return anchor.span.model_copy(update={**place._asdict(), "quote": quote, "context": None})
