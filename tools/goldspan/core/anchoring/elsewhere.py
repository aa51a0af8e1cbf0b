"""Following a passage into other documents: renames, moves and splits, but never copies.

While its own document exists, the same words elsewhere are only proposed. Once that document is gone, the
passage passes in the one document that has it intact, unless that was a copy already when the span was
pinned, or another document looks like a later version in which the passage was edited.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from goldspan.core.anchoring.explain import changed, doubtful, holding, with_new_numbers
from goldspan.core.anchoring.matches import holders, lookalikes, which_twin
from goldspan.core.anchoring.page import Documents, Page
from goldspan.core.anchoring.proposals import Proposal, proposals
from goldspan.core.anchoring.shortlist import NAMESAKES, file_name, shortlists
from goldspan.core.anchoring.visits import on_pages
from goldspan.core.model.evidence import Context, Span
from goldspan.core.model.progress import Progress
from goldspan.core.model.verdict import Anchor


@dataclass
class _Sightings:
    intact: list[Anchor] = field(default_factory=list)
    """One for each document with the same words in the same context."""
    altered: list[tuple[Proposal, Anchor]] = field(default_factory=list)


def follow(
    lost: Sequence[tuple[Span, Anchor | None]], documents: Documents, progress: Progress
) -> list[Anchor]:
    """Each span comes with what its own document gave, or with None where that document is gone."""
    spans = [span for span, _ in lost]
    namesakes: defaultdict[str, list[str]] = defaultdict(list)
    for doc_id in documents.doc_ids:
        namesakes[file_name(doc_id)].append(doc_id)
    wanted = []
    for span, doc_ids in zip(spans, shortlists(spans, documents, progress), strict=True):
        named = namesakes[file_name(span.doc_id)]
        wanted.append(sorted({*doc_ids, *(named if len(named) <= NAMESAKES else [])} - {span.doc_id}))
    seen = [_Sightings() for _ in spans]
    report = partial(progress, "Comparing with other documents")
    for number, own_sightings in on_pages(_look_on_page, spans, wanted, documents, report):
        seen[number].intact += own_sightings.intact
        seen[number].altered += own_sightings.altered
    return [
        _proposed_only(own, sightings) if own else _successor(span, sightings)
        for (span, own), sightings in zip(lost, seen, strict=True)
    ]


def _look_on_page(_: Documents, page: Page, spans: list[Span]) -> list[_Sightings]:
    seen = [_Sightings() for _ in spans]
    for span, own in zip(spans, seen, strict=True):
        if span.context:
            _look(span, span.context, page, own)
    return seen


def _look(span: Span, context: Context, page: Page, seen: _Sightings) -> None:
    today, restore = with_new_numbers(span, page)
    if today is not span and holders(page, span.words, context, split_off=True):
        today, restore = span, lambda anchor: anchor
    span, context = today, today.context or context
    if found := holders(page, span.words, context, split_off=True):
        own = which_twin(found, context)
        if own and len(lookalikes(page, span.words, context)) <= context.lookalikes:
            seen.intact.append(restore(holding(span, context, page, own)))
        else:
            places = [page.place(one, span.quote) for one in ([own] if own else found)]
            reason = f"several places in {page.doc_id} fit"
            seen.intact.append(restore(doubtful(span, "ambiguous", reason, places, page.text_at(places[0]))))
    elif ranked := proposals(page, span, context):
        seen.altered.append((ranked[0], restore(changed(span, context, page, ranked[0].found))))


def _proposed_only(own: Anchor, seen: _Sightings) -> Anchor:
    """While the original document exists, the same words elsewhere may be a mere copy."""
    same = [*seen.intact, *(anchor for proposal, anchor in seen.altered if proposal.same_words)]
    if not (places := [anchor.place for anchor in same if anchor.place]):
        return own
    reason = f"it is gone from {own.span.doc_id}; the same words appear in {places[0].doc_id}"
    return doubtful(own.span, "deleted", reason, [*places, *filter(None, [own.place])], same[0].text)


def _successor(span: Span, seen: _Sightings) -> Anchor:
    name = file_name(span.doc_id)
    altered = sorted(seen.altered, key=lambda pair: -pair[0].score - 0.1 * (_file_of(pair[1]) == name))
    successors = _successors(span, seen.intact)
    rivals = [anchor for proposal, anchor in altered if _is_later_version(proposal, span)]
    if len(successors) == 1 and not rivals:
        return successors[0]
    if successors:
        options = [*rivals, *successors]
        kind = "the old words, and an edited version in the same context," if rivals else "its words"
        places = [anchor.place for anchor in options if anchor.place]
        reason = f"{span.doc_id} is gone; {kind} appear in {', '.join(place.doc_id for place in places)}"
        return doubtful(span, "ambiguous", reason, places, options[0].text)
    if altered and (rivals or not seen.intact):
        return altered[0][1]
    copies = [anchor.place for anchor in seen.intact if anchor.place]
    left = f"only the copy in {copies[0].doc_id} is left" if copies else "no other document has the passage"
    text = seen.intact[0].text if copies else ""
    return doubtful(span, "deleted", f"{span.doc_id} is gone, and {left}", copies, text)


def _successors(span: Span, intact: list[Anchor]) -> list[Anchor]:
    """The intact places, without the copies that were there when the span was pinned."""
    copies = span.context.copies if span.context else ()
    new = [anchor for anchor in intact if anchor.place and anchor.place.doc_id not in copies]
    if len(intact) - len(new) == len(copies):
        return new
    # The copies have moved or changed too, so only the file's name tells the original from them.
    copy_names = {file_name(doc_id) for doc_id in copies}
    if file_name(span.doc_id) in copy_names and len(new) == 1:
        reason = f"{span.doc_id} is gone, and this may be one of its copies"
        return [doubtful(span, "ambiguous", reason, [*filter(None, [new[0].place])], new[0].text)]
    named = [anchor for anchor in new if _file_of(anchor) == file_name(span.doc_id)]
    return named or (new if len(intact) > len(copies) else [])


def _is_later_version(proposal: Proposal, span: Span) -> bool:
    name = file_name(proposal.place.doc_id)
    if name == file_name(span.doc_id):
        return proposal.framed or proposal.is_variant
    siblings = span.context.siblings if span.context else ()
    return proposal.is_variant and (proposal.same_title or name not in map(file_name, siblings))


def _file_of(anchor: Anchor) -> str:
    return file_name(anchor.place.doc_id) if anchor.place else ""
