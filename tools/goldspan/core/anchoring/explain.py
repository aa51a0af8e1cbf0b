"""Anchors for spans that go to review: the reason, the marked change and the shared cause."""

from collections.abc import Sequence

from goldspan.core.anchoring.changes import compare
from goldspan.core.anchoring.context import CUT, Part, Surroundings, differences, surroundings
from goldspan.core.anchoring.page import ParsedDocument
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Span
from goldspan.core.model.record import digest_of
from goldspan.core.model.verdict import Anchor, Change, Verdict
from goldspan.core.text.normalize import same_wording

_PARTS: dict[Part, str] = {
    "headings": "a heading above it",
    "labels": "its lead-in, row or column",
    "before": "the text before it",
    "after": "the text after it",
}


def changed(span: Span, context: Context, page: ParsedDocument, place: Place) -> Anchor:
    """The verdict for a span whose best place has other words or another context."""
    text = page.text[place.start_char : place.end_char]
    moved = f"; it now stands in {place.doc_id}" if place.doc_id != span.doc_id else ""
    if not same_wording(span.quote, text):
        change = compare(span.quote, text)
        reason = f"its words differ{_among(change) or '; no number, date or negation is among them'}{moved}"
        return Anchor(span, "edited", place, text, reason, change, cause=_cause("edited", change))
    parts = differences(context, page, place.start_char, place.end_char)
    today = surroundings(page, place.start_char, place.end_char)
    change = compare(
        _shown(context, parts, span.quote), _shown(_as_far_as(today, context), parts, span.quote)
    )
    reason = f"same words, but {' and '.join(_PARTS[part] for part in parts) or 'its place'} changed"
    cause = _cause(parts, change, place.doc_id)
    return Anchor(span, "context_changed", place, text, reason + _among(change) + moved, change, cause=cause)


def doubtful(
    span: Span, verdict: Verdict, reason: str, places: Sequence[Place] = (), text: str = ""
) -> Anchor:
    """`places` are the proposals, best first; `text` is the first one's."""
    change = compare(span.quote, text) if places else Change(f"[-{span.quote}-]", "", (span.quote,))
    text = text if places else ""
    cause = digest_of([verdict, reason, span.doc_id])[:8]
    return Anchor(
        span, verdict, places[0] if places else None, text, reason, change, tuple(places[1:]), cause
    )


def _among(change: Change) -> str:
    return f", including a {' and a '.join(change.facts)}" if change.facts else ""


def _cause(kind: object, change: Change, doc_id: str = "") -> str:
    return digest_of([kind, change.removed, change.added, doc_id])[:8]


def _shown(context: Context | Surroundings, parts: list[Part], quote: str) -> str:
    lines = [" > ".join(getattr(context, part)) for part in ("headings", "labels") if part in parts]
    body = (context.before if "before" in parts else "") + quote + (context.after if "after" in parts else "")
    return "\n".join([*lines, body])


def _as_far_as(today: Surroundings, pinned: Context) -> Surroundings:
    """Ends today's sides where the pinned ones end, so that a shifted cut is not shown as a change."""
    before, after = today.before, today.after
    if pinned.before.startswith(CUT) and (at := before.find(pinned.before[1:13])) > 0:
        before = CUT + before[at:]
    if pinned.after.endswith(CUT) and (at := after.rfind(last := pinned.after[-13:-1])) >= 0:
        after = after[: at + len(last)] + CUT
    return today._replace(before=before, after=after)
