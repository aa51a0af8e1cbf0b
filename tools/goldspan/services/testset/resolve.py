"""Items against today's corpus: first their verdicts, then their chunks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from goldspan.core.anchoring.renumbering import as_cited_by
from goldspan.core.chunking.cover import SpanCoverage, smallest_cover, span_coverage
from goldspan.core.model.chunk import Chunk, Place
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import GOOD_PART
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.services.manifest.chunker import ChunksOf
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project
from goldspan.services.testset.by_embedding import with_embedding_leads
from goldspan.services.testset.held_spans import current_anchors
from goldspan.services.testset.new_text import with_new_text
from goldspan.services.testset.snapshots import SnapshotOf, stored_snapshots


@dataclass(frozen=True)
class Resolved:
    """An item with its verdicts, and the chunks that hold its evidence."""

    judged: Judged
    chunks: dict[Place, list[Chunk]]
    """The chunks that overlap each span's place or proposal."""
    cover: list[Chunk]
    """A smallest set that holds every entry; empty while the item is under review."""

    def row(self) -> dict[str, Any]:
        """Returns the item's line of `resolved/<name>.jsonl`."""
        judged = self.judged
        gold = [anchor for entry in judged.gold for anchor in entry]
        row = judged.entry.item.model_dump(mode="json", exclude={"evidence"})
        return row | {
            "split": judged.entry.split,
            "state": judged.state,
            "reasons": judged.reasons if judged.state == "review" else [],
            "new_text": [one.row() for one in judged.new_text],
            "evidence": [self._entry_row(anchors, gold) for anchors in judged.anchors],
            "ground_truth_chunk_ids": [chunk.chunk_id for chunk in self.cover],
            "required_chunks_count": len(self.cover),
        }

    def _entry_row(self, anchors: Sequence[Anchor], gold: Sequence[Anchor]) -> dict[str, Any]:
        first, *alternatives = (self._span_row(anchor, anchor in gold or not gold) for anchor in anchors)
        return first | {"alternatives": alternatives}

    def _span_row(self, anchor: Anchor, counts: bool) -> dict[str, Any]:
        place = anchor.place
        return (place._asdict() if place else dict.fromkeys(Place._fields)) | {
            "quote": anchor.span.quote,
            "text": anchor.text if place else None,
            "coarse": anchor.span.coarse,
            "verdict": anchor.verdict,
            "reason": anchor.reason,
            "chunk_ids": [chunk.chunk_id for chunk in self.chunks[place]] if place and counts else [],
        }


def judge_items(
    project: Project,
    entries: Iterable[Entry],
    progress: Progress = no_progress,
    snapshot_of: SnapshotOf | None = None,
    *,
    embeddings: bool = False,
) -> list[Judged]:
    """Gives every item its verdicts and its new text, in order.

    It needs no manifest, and works on any revision's files. The snapshots are that revision's, unless others
    are given. With `embeddings`, a model that params.yaml names adds its leads, which change no state.
    """
    judged = anchor_items(project, entries, progress)
    if project.format_version == 1:
        return judged
    snapshot_of = snapshot_of or stored_snapshots(project)
    judged = with_new_text(project, judged, snapshot_of, progress)
    return with_embedding_leads(project, judged, snapshot_of, progress) if embeddings else judged


def anchor_items(project: Project, entries: Iterable[Entry], progress: Progress) -> list[Judged]:
    """Finds where each item's evidence stands, without regard to new text or editions."""
    entries, corpus = list(entries), project.corpus
    spans = [span for entry in entries for span in entry.item.spans()]
    if not corpus.doc_ids and any(span.context for span in spans):
        remedy = "Run `goldspan corpus pull`, or put the documents back."
        raise InputError.of(
            "corpus-incomplete", "contains no document, but items cite some", remedy, file="corpus"
        )
    found = iter(current_anchors(project, spans, progress))
    judged = []
    for entry in entries:
        item = entry.item
        anchors = tuple(tuple(as_cited_by(item, next(found)) for _ in e.spans) for e in item.evidence)
        lost = tuple(doc_id for doc_id in item.gold_documents if doc_id not in corpus)
        judged.append(Judged(entry, anchors, *_access(item, anchors, corpus), lost_documents=lost))
    return judged


def attach_chunks(judged: Sequence[Judged], chunks_of: ChunksOf) -> list[Resolved]:
    """Finds the chunks of each item's evidence, and marks as `uncovered` what the chunks leave out.

    `chunks_of` is `Manifest.chunks_of`, or `live_chunks(project)` where there is no manifest.
    """
    texts: defaultdict[str, dict[Place, str]] = defaultdict(dict)
    for anchor in (anchor for one in judged for anchors in one.anchors for anchor in anchors):
        if anchor.place:
            texts[anchor.place.doc_id][anchor.place] = anchor.text
    spans: dict[Place, SpanCoverage] = {}
    for doc_id in sorted(texts):
        chunks = chunks_of(doc_id)
        for place, text in texts[doc_id].items():
            spans[place] = span_coverage(place, text, chunks.overlapping(place.start_char, place.end_char))
    return [_resolved(one, spans) for one in judged]


def _resolved(judged: Judged, spans: dict[Place, SpanCoverage]) -> Resolved:
    def checked(anchor: Anchor) -> Anchor:
        if (
            anchor.holds
            and anchor.place
            and spans[anchor.place].share < (GOOD_PART if anchor.span.coarse else 1)
        ):
            return replace(
                anchor, verdict="uncovered", reason="the evidence is valid, but the chunks leave it out"
            )
        return anchor

    judged = replace(judged, anchors=tuple(tuple(map(checked, anchors)) for anchors in judged.anchors))
    options = (
        [anchor for anchor in entry if anchor.verdict != "uncovered"] or entry for entry in judged.gold
    )
    cover = smallest_cover([[spans[anchor.place] for anchor in entry if anchor.place] for entry in options])
    places = (anchor.place for anchors in judged.anchors for anchor in anchors if anchor.place)
    return Resolved(judged, {place: spans[place].chunks for place in places}, cover)


def _access(item: Item, anchors: Sequence[Sequence[Anchor]], corpus: Corpus) -> tuple[str, frozenset[str]]:
    """Why the asker's rights do not fit the expected behaviour, if so, and the documents barred to them."""
    entries = [
        {anchor.place.doc_id for anchor in entry if anchor.holds and anchor.place} for entry in anchors
    ]
    entries += [{doc_id} if doc_id in corpus else set() for doc_id in item.gold_documents]
    barred = frozenset(
        doc_id for entry in entries for doc_id in entry if not corpus.may_read(item.asker, doc_id)
    )
    closed = sorted({doc_id for entry in entries if entry <= barred for doc_id in entry})
    if item.expected_behavior != "refuse":
        return (f"the asker may not read {', '.join(closed)}" if closed else ""), barred
    if entries and all(entries) and not closed:
        readable = sorted({doc_id for entry in entries for doc_id in entry} - barred)
        return f"a refusal is expected, but the asker may read {', '.join(readable)}", barred
    return "", barred


class Verdicts:
    """Judges items against one revision. Each version of an item is judged once."""

    def __init__(
        self,
        project: Project,
        progress: Progress,
        snapshot_of: SnapshotOf | None = None,
        *,
        embeddings: bool = False,
    ) -> None:
        self.project, self._progress, self._embeddings = project, progress, embeddings
        self.snapshot_of = snapshot_of or stored_snapshots(project)
        self._versions: dict[str, list[Judged]] = {}

    def of(self, entries: Iterable[Entry]) -> list[Judged]:
        """Returns the entries' verdicts, in order."""
        entries = list(entries)
        if unknown := [entry for entry in entries if not self._known(entry)]:
            for one in judge_items(
                self.project, unknown, self._progress, self.snapshot_of, embeddings=self._embeddings
            ):
                self._versions.setdefault(one.entry.item.id, []).append(one)
        return [replace(self._known(entry)[0], entry=entry) for entry in entries]

    def _known(self, entry: Entry) -> list[Judged]:
        versions = self._versions.get(entry.item.id, ())
        return [one for one in versions if (one.entry.testset, one.entry.item) == (entry.testset, entry.item)]
