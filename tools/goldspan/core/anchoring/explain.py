"""Anchors for spans that go to review: the reason, the marked change and the parts that differ."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from goldspan.core.anchoring.changes import compare
from goldspan.core.anchoring.page import CUT, DistantChange, Page, Part, Surroundings, telling
from goldspan.core.anchoring.renumbering import renumbered
from goldspan.core.anchoring.sides import first_part
from goldspan.core.documents.model import Range
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Span
from goldspan.core.model.verdict import Anchor, Change, ChangedPart, Verdict
from goldspan.core.text.clause_numbers import find_clause_numbers
from goldspan.core.text.normalize import same_wording

_SHOWN_BYTES = 400
_CHANGES_NAMED = 3
_PARTS: dict[Part, str] = {
    "reading": "the part of them that a reader sees",
    "headings": "a heading above it",
    "labels": "its lead-in, row or column, or a notice",
    "before": "the text before it",
    "after": "the text after it",
    "nearby_code": "the code around it",
}


def holding(span: Span, context: Context, page: Page, found: Range, place: Place | None = None) -> Anchor:
    """Builds the anchor for a range that has the span's words in its context. `place` is an unmoved one's.

    It goes to review all the same if something that it leans on has changed.
    """
    own = place or page.place(found, span.quote)
    text = page.text_at(own)
    if distant := page.distant_changes(context, *found):
        change = _compare_with("", "", distant)
        reason = f"same words, but {_told(distant)}"
        return Anchor(span, "context_changed", own, text, reason, change, parts=_as_parts(distant))
    verdict: Verdict = "unchanged" if place else "moved" if text == span.quote else "cosmetic"
    numbers = page.numbers(found[0]) if context.numbers else ()
    own_numbers = ((context.numbers, numbers),) if numbers != context.numbers else ()
    return Anchor(span, verdict, own, text, remark=page.remark(context), renumbered=own_numbers)


def with_new_numbers(span: Span, page: Page) -> tuple[Span, Callable[[Anchor], Anchor]]:
    """Gives a pin today's numbers for its citations, and a function that restores it in an anchor."""
    if not (span.context and (numbers := page.new_numbers(span.context))):
        return span, lambda anchor: anchor
    pairs = tuple(((old,), (new.name,)) for old, new in numbers.items())
    return (
        renumbered(span, span.context, numbers),
        lambda anchor: replace(anchor, span=span, renumbered=anchor.renumbered + pairs),
    )


def changed(span: Span, context: Context, page: Page, found: Range) -> Anchor:
    """Builds the anchor for a span whose best place has other words or another context."""
    place, words = page.place(found, span.quote), page.text[found[0] : found[1]]
    text, today = page.text_at(place), page.surroundings(*found)
    moved = f"; it is now in {place.doc_id}" if place.doc_id != span.doc_id else ""
    # Whoever accepts the near change must see a distant one too.
    distant = page.distant_changes(context, *found)
    moved += f"; and {_told(distant)}" if distant else ""
    same = same_wording(span.words, words)
    differing = page.differences(context, *found)
    parts = differing if same else []
    texts = _texts(span.words, words, context, today, differing) + _as_parts(distant)
    if not same or "code" in parts or "links" in parts:
        old, new = span.words, words
        if "links" in parts:
            old, new = "\n".join([old, *context.links]), "\n".join([new, *today.links])
        change = _compare_with(old, new, distant)
        reason = f"its words differ{_among(change) or _without_facts(old, new)}"
        reason = (
            "a link in it has another target" if "links" in parts else "its code differs" if same else reason
        )
        return Anchor(span, "edited", place, text, reason + moved, change, parts=texts)
    change = _compare_with(
        _shown(context, parts, span.words), _shown(_as_far_as(today, context), parts, span.words), distant
    )
    reason = f"same words, but {' and '.join(_PARTS[part] for part in parts) or 'its place'} changed"
    return Anchor(span, "context_changed", place, text, reason + _among(change) + moved, change, parts=texts)


def doubtful(
    span: Span, verdict: Verdict, reason: str, places: Sequence[Place] = (), text: str = ""
) -> Anchor:
    """Builds an anchor with no sure place. `places` are proposals, best first; `text` is the first one's."""
    change = compare(span.quote, text) if places else Change(f"[-{span.quote}-]", "", (span.quote,))
    text = text if places else ""
    return Anchor(span, verdict, places[0] if places else None, text, reason, change, tuple(places[1:]))


def _compare_with(old: str, new: str, distant: Sequence[DistantChange]) -> Change:
    olds, news = [old, *(one.old for one in distant)], [new, *(one.new for one in distant)]
    return compare("\n".join(filter(None, olds)), "\n".join(filter(None, news)))


def _as_parts(distant: Sequence[DistantChange]) -> tuple[ChangedPart, ...]:
    return tuple(ChangedPart("leans_on", one.old, one.new, one.marks, one.today) for one in distant)


def _told(distant: Sequence[DistantChange]) -> str:
    """Names the distant changes, each with today's text, or with the old one where that is gone."""
    told = [
        f"{one.what}{_among(compare(one.old, one.new)) if one.old and one.new else ''}: "
        f"“{first_part(one.new or one.old, _SHOWN_BYTES)}”"
        for one in distant[:_CHANGES_NAMED]
    ]
    more = len(distant) - len(told)
    return "; and ".join(told + [f"{more} more that it refers to changed"] * bool(more))


def _without_facts(old: str, new: str) -> str:
    before, after = ([one.path for one in find_clause_numbers(text)] for text in (old, new))
    return "; no number, date or negation is among them" if before == after else "; it cites another clause"


def _among(change: Change) -> str:
    return f", including a {' and a '.join(change.facts)}" if change.facts else ""


def _texts(
    pinned: str, words: str, context: Context, today: Surroundings, parts: list[Part]
) -> tuple[ChangedPart, ...]:
    found = [] if same_wording(pinned, words) else [ChangedPart("words", pinned, words)]
    for part in parts:
        if part in ("headings", "labels", "links", "before", "after"):
            old, new = (
                value if isinstance(value := getattr(side, part), str) else " | ".join(value)
                for side in (context, today)
            )
            found += [ChangedPart(part, old, new)] if old != new else []
        elif part != "code" or same_wording(pinned, words):
            found.append(ChangedPart(part, "", ""))
    return tuple(found)


def _shown(context: Context | Surroundings, parts: list[Part], quote: str) -> str:
    lines = [" > ".join(telling(getattr(context, part))) for part in ("headings", "labels") if part in parts]
    before = context.before if "before" in parts or "nearby_code" in parts else ""
    after = context.after if "after" in parts or "nearby_code" in parts else ""
    return "\n".join([*lines, before + quote + after])


def _as_far_as(today: Surroundings, pinned: Context) -> Surroundings:
    """Ends today's sides where the pinned ones end, so that a shifted cut is not shown as a change."""
    before, after = today.before, today.after
    if pinned.before.startswith(CUT) and (at := before.find(pinned.before[1:13])) > 0:
        before = CUT + before[at:]
    if pinned.after.endswith(CUT) and (at := after.rfind(last := pinned.after[-13:-1])) >= 0:
        after = after[: at + len(last)] + CUT
    return today._replace(before=before, after=after)
