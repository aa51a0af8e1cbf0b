"""The verdict for each span: a pure function of the span and today's documents.

A span holds only where its words stand in its context: first at its own offsets, then anywhere in its
document. Failing that, the most similar place is proposed, and `elsewhere` looks in other documents.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from goldspan.core.anchoring.elsewhere import follow
from goldspan.core.anchoring.explain import changed, doubtful, holding, with_new_numbers
from goldspan.core.anchoring.matches import holders, lookalikes, was_cut_out, which_twin
from goldspan.core.anchoring.page import Documents, Page
from goldspan.core.anchoring.pinning import Unpinnable, locate, no_document
from goldspan.core.anchoring.proposals import proposals
from goldspan.core.anchoring.visits import on_pages
from goldspan.core.documents.model import Range
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Span
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.verdict import Anchor

EDITED_BY_HAND = "the quote was edited after it was pinned"
PIN_AGAIN = "Run `goldspan fmt --repin ID`, or delete the span's `context` and run `goldspan fmt`."
# Scores closer than this do not choose between two places.
_TIE = 0.01


def anchor_spans(
    spans: Sequence[Span], documents: Documents, progress: Progress = no_progress
) -> list[Anchor]:
    """Reads each named document once, and the whole corpus only if some passage has left its document."""
    own = [[span.doc_id] for span in spans]
    found = dict(on_pages(_on_own_page, spans, own, documents, partial(progress, "Checking evidence")))
    anchors = {number: anchor for number, (anchor, _) in found.items()}
    unsure = {number for number, (_, sure) in found.items() if not sure}
    pinned = (number for number, span in enumerate(spans) if span.context and not span.edited_by_hand)
    lost = [number for number in pinned if number in unsure or number not in anchors]
    followed = follow([(spans[n], anchors.get(n)) for n in lost], documents, progress) if lost else []
    anchors.update(zip(lost, followed, strict=True))
    return [
        anchors.get(number) or doubtful(span, "deleted", no_document(span, documents).message)
        for number, span in enumerate(spans)
    ]


def _on_own_page(_: Documents, page: Page, spans: list[Span]) -> list[tuple[Anchor, bool]]:
    return [_in_own_document(span, page) for span in spans]


def _in_own_document(span: Span, page: Page) -> tuple[Anchor, bool]:
    """The anchor, and whether it is sure enough that other documents need no look."""
    if span.context is None or span.edited_by_hand:
        return _unpinned(span, page), True
    if anchor := _intact(span, span.context, page):
        return anchor, True
    today, restore = with_new_numbers(span, page)
    context = today.context or span.context
    if today is not span and (anchor := _intact(today, context, page)):
        return restore(anchor), True
    anchor, sure = _altered(today, context, page)
    return restore(anchor), sure


def _altered(span: Span, context: Context, page: Page) -> tuple[Anchor, bool]:
    """Like `_in_own_document`, where no place has the same words in the same context."""
    if struck := page.struck_out(span.words):
        return doubtful(span, "context_changed", "it is struck out", [struck], page.text_at(struck)), True
    found = proposals(page, span, context)
    if not found:
        return doubtful(span, "deleted", f"nothing like it is left in {span.doc_id}"), False
    best, text = found[0], page.text_at(found[0].place)
    if not best.same_words and was_cut_out(page, span.words, context):
        alike = [best.place] if best.words >= 0.8 else []
        return doubtful(span, "deleted", f"it was cut out of {span.doc_id}", alike, text), False
    if len(tied := [one.place for one in found if best.score - one.score < _TIE]) > 1:
        return doubtful(span, "ambiguous", f"{len(tied)} places fit equally", tied, text), True
    # Ligatures and the like hide a match from the skeleton, though nothing has changed.
    if best.same_words and context.twins == 1 and not page.differences(context, *best.found):
        anchor = holding(span, context, page, best.found)
        return (replace(anchor, verdict="cosmetic") if anchor.holds else anchor), True
    return changed(span, context, page, best.found), best.words >= 0.8 or max(best.sides) >= 0.6


def _intact(span: Span, context: Context, page: Page) -> Anchor | None:
    """The anchor, where the same words stand in the same context somewhere in the document."""
    start, end = span.start_char or 0, span.end_char or 0
    if page.source[start:end] == span.quote and _holds_at(span, context, page, page.inward(start, end)):
        return holding(span, context, page, page.inward(start, end), Place(page.doc_id, start, end))
    found = holders(page, span.words, context)
    if not found:
        return None
    others = lookalikes(page, span.words, context)
    own = which_twin(found, context)
    if own and len(others) <= context.lookalikes:
        return holding(span, context, page, own)
    if len(others) > context.lookalikes:
        edited = [one.found for one in proposals(page, span, context) if not one.same_words]
        found = [*(edited[:1] or others), *found]
        reason = "the old words and an edited version appear in the same context"
    else:
        reason = f"it appeared {context.twins} time(s) in this context, and now {len(found)} time(s)"
    places = [page.place(one, span.quote) for one in found]
    return doubtful(span, "ambiguous", reason, places, page.text_at(places[0]))


def _holds_at(span: Span, context: Context, page: Page, found: Range) -> bool:
    return page.text[found[0] : found[1]] == span.words and not page.differences(context, *found)


def _unpinned(span: Span, page: Page) -> Anchor:
    found = locate(page, span)
    if isinstance(found, Unpinnable):
        reason = f"{EDITED_BY_HAND}, and {found.message}" if span.context else found.message
        return doubtful(span, "ambiguous" if found.places else "deleted", reason, found.places, span.quote)
    place, text = Place(page.doc_id, *found), page.source[found[0] : found[1]]
    if span.context:
        return doubtful(span, "edited", f"{EDITED_BY_HAND}. {PIN_AGAIN}", [place], text)
    return Anchor(span, "unchanged" if text == span.quote else "cosmetic", place, text)
