"""Items against the text that has arrived since their snapshots: conflicts, leads and new editions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from goldspan.core.anchoring.changes import compare
from goldspan.core.model.chunk import Place
from goldspan.core.model.progress import Progress
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import Anchor, Judged, NewText
from goldspan.core.new_text import editions
from goldspan.core.new_text.copies import NearCopy, copy_reason, counterparts
from goldspan.core.new_text.editions import Source
from goldspan.core.new_text.leads import lead_reason
from goldspan.services.repository.project import Project
from goldspan.services.search.corpus_words import CorpusWords, corpus_words
from goldspan.services.search.sightings import Sightings, sightings
from goldspan.services.testset.quiet_items import QuietItems
from goldspan.services.testset.snapshots import SnapshotOf
from goldspan.services.testset.watching import WatchedItem, WatchedSpan

MOST_SHOWN = 5


def with_new_text(
    project: Project, judged: Sequence[Judged], snapshot_of: SnapshotOf, progress: Progress
) -> list[Judged]:
    """Adds the new text to ready items, and puts in question the evidence whose document was replaced."""
    words, result = corpus_words(project), list(judged)
    searched: dict[int, tuple[WatchedItem, Snapshot | None]] = {}
    for number, one in enumerate(judged):
        item = one.entry.item
        if item.status == "ready":
            snapshot = snapshot_of(one.entry)
            if (snapshot and snapshot.corpus != words.digest(item.asker)) or _may_be_replaced(words, one):
                searched[number] = WatchedItem(words, one), snapshot
    if not searched:
        return result
    watches = [item.watch(snapshot) for item, snapshot in searched.values()]
    found, quiet = sightings(words, watches, progress), QuietItems(project)
    for done, (number, watch, stored) in enumerate(zip(searched, watches, found, strict=True), 1):
        watched = searched[number][0]
        key = quiet.key(watched, watch, stored)
        if key not in quiet or _may_be_replaced(words, watched.judged):
            result[number] = _judged(watched, watch.snapshot, stored.decoded())
        if not result[number].new_text:
            quiet.add(key)
        progress("Judging new text", done, len(searched))
    quiet.save()
    return result


def _judged(item: WatchedItem, snapshot: Snapshot | None, seen: Sightings) -> Judged:
    new = best_first([*_copies(item, snapshot, seen), *_leads(item, seen)] if snapshot else [])
    replaced = {span.anchor: _unless_replaced(item, span, snapshot, seen, new) for span in item.spans}
    anchors = tuple(tuple(replaced.get(anchor, anchor) for anchor in own) for own in item.judged.anchors)
    return replace(item.judged, anchors=anchors, new_text=new)


def best_first(found: Iterable[NewText]) -> tuple[NewText, ...]:
    """Puts conflicts first, folds a passage into a better one that it overlaps, and keeps the first few."""
    kept: list[NewText] = []
    for one in sorted(found, key=lambda one: one.kind != "conflict"):
        at = next((n for n, better in enumerate(kept) if one.place.overlap(better.place)), None)
        if at is not None:
            fingerprints, marks = (
                kept[at].fingerprints + one.fingerprints,
                kept[at].copy_marks + one.copy_marks,
            )
            kept[at] = replace(kept[at], fingerprints=fingerprints, copy_marks=marks)
        elif len(kept) < MOST_SHOWN:
            kept.append(one)
    return tuple(kept)


def is_news(item: WatchedItem, place: Place) -> bool:
    """Whether a passage may be a lead: the asker may read it, it is in force, and it is not evidence."""
    replaced = item.words.corpus.successors
    return place.doc_id not in item.barred and place.doc_id not in replaced and not item.cites(place)


def _leads(item: WatchedItem, seen: Sightings) -> Iterator[NewText]:
    reason, count = lead_reason(item.judged.entry.item), 0
    for doc_id, found in sorted(seen.unknown, key=lambda pair: (-pair[1].score, pair[0], pair[1].start)):
        if (
            is_news(item, place := Place(doc_id, found.start, found.end))
            and (count := count + 1) <= MOST_SHOWN
        ):
            yield NewText(place, "lead", reason, item.words.corpus.text_at(place), found.fingerprints)


def _copies(item: WatchedItem, snapshot: Snapshot, seen: Sightings) -> Iterator[NewText]:
    for span in (span for span in item.spans if span.key in snapshot.copies):
        successors = item.words.corpus.successors.get(span.source.doc_id, ())
        for number, (probe, copies) in enumerate(
            zip(span.probes.values(), item.copies(span, seen), strict=True)
        ):
            new = editions.new_copies(
                number, probe, copies, span.source, snapshot.copies[span.key], successors
            )
            kinds = dict(new)
            for copy in counterparts(probe, copies, span.source.doc_id) if kinds else ():
                if (kind := kinds.get(copy)) and is_news(item, copy.place):
                    new_words = item.words.prose(copy.place.doc_id).words(copy.place[1:])
                    yield NewText(
                        copy.place,
                        # Any good part of a coarse span serves, so its other sentences may not matter.
                        "lead" if span.anchor.span.coarse else kind,
                        copy_reason(copy),
                        item.words.corpus.text_at(copy.place),
                        (),
                        ((span.key, editions.mark(number, copy, span.source)),),
                        compare(probe.words, new_words),
                    )


def _may_be_replaced(words: CorpusWords, judged: Judged) -> bool:
    held = ((a.span.doc_id, a.place.doc_id) for own in judged.anchors for a in own if a.holds and a.place)
    return any(today in words.corpus.successors or editions.was_archived(old, today) for old, today in held)


def _unless_replaced(
    item: WatchedItem, span: WatchedSpan, snapshot: Snapshot | None, seen: Sightings, new: Sequence[NewText]
) -> Anchor:
    """The span's anchor or, where a successor has taken its document's place, one that needs review."""
    anchor, doc_id, corpus = span.anchor, span.source.doc_id, item.words.corpus
    if doc_id in corpus.successors and not (snapshot and span.key in snapshot.superseded):
        successors = list(corpus.successors[doc_id])
        reason = f"{doc_id} is superseded by {', '.join(successors)}"
    elif editions.was_archived(anchor.span.doc_id, doc_id):
        likely = [*_named_like(item.words, span.source), *(one.place.doc_id for one in new)]
        successors = [one for one in dict.fromkeys(likely) if one != doc_id and not editions.is_archive(one)]
        if not successors and not (snapshot and len(corpus.doc_ids) > snapshot.documents):
            return anchor
        reason = f"{anchor.span.doc_id} was moved to {doc_id}, and a newer document may have taken its place"
    else:
        return anchor
    copies = item.copies(span, seen)
    place = next(filter(None, (_same_passage(span, copies, successor) for successor in successors)), None)
    text = item.words.corpus.text_at(place) if place else anchor.text
    change = compare(" ".join(probe.words for probe in span.probes.values()), text) if place else None
    others = (anchor.place,) if place and anchor.place else ()
    place = place or anchor.place
    return Anchor(anchor.span, "context_changed", place, text, reason, change, others, replaced=True)


@lru_cache(64)
def _named_like(words: CorpusWords, source: Source) -> list[str]:
    return [doc_id for doc_id in words.corpus.doc_ids if words.source(doc_id).is_named_like(source)]


def _same_passage(span: WatchedSpan, copies: Sequence[Sequence[NearCopy]], doc_id: str) -> Place | None:
    """Where a document has a near-copy of each of the span's sentences, close together."""
    places = []
    for probe, own in zip(span.probes.values(), copies, strict=True):
        found = [one for one in counterparts(probe, own, span.source.doc_id) if one.place.doc_id == doc_id]
        if not found:
            return None
        places.append(found[0].place)
    if not places:
        return None
    whole = Place(doc_id, min(one.start_char for one in places), max(one.end_char for one in places))
    return whole if whole.length <= 2 * sum(one.length for one in places) else None
