"""Recording what the corpus says on items today, so that later text can be told to be new."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from goldspan.core.indexing.arrays import Numbers
from goldspan.core.indexing.terms import word_key, word_keys
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.snapshot import NewTextSettings, Snapshot
from goldspan.core.new_text import leads
from goldspan.core.new_text.editions import marks, span_key
from goldspan.core.new_text.leads import BAR_BESIDE_A_MODEL, MOST_STRETCHES, Matcher
from goldspan.core.new_text.scan import HIT, Barred, StretchScorer, best_hits
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.search.corpus_words import CorpusWords, WordShard, corpus_words
from goldspan.services.search.sightings import sightings
from goldspan.services.testset.by_embedding import with_embedding_bars
from goldspan.services.testset.edit import Edit
from goldspan.services.testset.files import Testset
from goldspan.services.testset.resolve import anchor_items
from goldspan.services.testset.snapshots import Snapshots
from goldspan.services.testset.watching import WatchedItem

_STRETCHES_IN_MEMORY = 2000
_ABOVE_NOTHING = 1e-9


def record_testset(
    project: Project, name: str, entries: Collection[Entry], progress: Progress = no_progress
) -> dict[str, str]:
    """Records the ready items that have no snapshot, and returns the new text of the files that differ.

    `entries` are all that the testset has. Nothing is written, and no snapshot is refreshed.
    """
    snapshots = Snapshots(project, name)
    record(project, snapshots, entries, progress)
    return snapshots.changed_files(entries)


def save_recorded(project: Project, edit: Edit, testset: Testset, ids: Iterable[str]) -> None:
    """Adds a testset's files to an edit, with the snapshots that the items of these ids lack."""
    edit.save(testset)
    snapshots = Snapshots(project, testset.name)
    record(project, snapshots, map(testset.entry, ids))
    snapshots.save(edit, testset)


def record(
    project: Project,
    snapshots: Snapshots,
    entries: Iterable[Entry],
    progress: Progress = no_progress,
    *,
    confirmed: bool = False,
) -> None:
    """Gives ready items what their snapshots lack: all of it, a new quote's copies, or a new model's bar.

    What a snapshot has is never refreshed, since that would hide a change. Only a person who has
    `confirmed` an item can keep its evidence in a superseded document.
    """
    model = project.settings(NewTextSettings).embeddings
    ready = (entry for entry in entries if entry.item.status == "ready" and project.format_version > 1)
    wanting = [entry for entry in ready if _lacks(snapshots.of(entry.item), entry, model)]
    if not wanting or not _is_whole(project):
        return
    # In order of document, since few are kept in memory.
    wanting.sort(key=lambda entry: [span.doc_id for span in entry.item.spans()])
    items = [WatchedItem(corpus_words(project), one) for one in anchor_items(project, wanting, progress)]
    new = first_snapshots(
        [one for one in items if not snapshots.of(one.judged.entry.item)],
        progress,
        BAR_BESIDE_A_MODEL if model else 1,
    )
    snapshots.rows |= {snapshot.id: snapshot for snapshot in new}
    rows = [snapshots.rows[entry.item.id] for entry in wanting]
    rows = _with_copies(items, rows, {snapshot.id for snapshot in new}, progress, confirmed)
    snapshots.rows |= {row.id: row for row in with_embedding_bars(project, items, rows, progress)}


def _lacks(snapshot: Snapshot | None, entry: Entry, model: str | None) -> bool:
    if snapshot is None or (model and model != (snapshot.embedding and snapshot.embedding.model)):
        return True
    spans = entry.item.spans() if entry.item.expected_behavior != "refuse" else ()
    return any(span_key(span) not in snapshot.copies for span in spans)


def _is_whole(project: Project) -> bool:
    """What is recorded of half a corpus would make the other half look new."""
    try:
        require_whole_corpus(project)
    except InputError:
        return False
    return True


def first_snapshots(items: Sequence[WatchedItem], progress: Progress, scale: float = 1) -> list[Snapshot]:
    """Weighs each item's words, sets its bar, and records the sentences that come near that."""
    if not items:
        return []
    words, snapshots = items[0].words, _weighed(items, progress)
    matchers = [
        Matcher(snapshot, (probe.words for probe in one.watch(None).probes))
        for one, snapshot in zip(items, snapshots, strict=True)
    ]
    hits, made = _best_stretches(items, snapshots, progress), list[Snapshot]()
    edges, places = hits["snapshot"].searchsorted(np.arange(len(items) + 1)), dict[int, tuple[int, int]]()

    @lru_cache(_STRETCHES_IN_MEMORY)
    def read(digest: int) -> dict[str, set[str]]:
        document, start = places[digest]
        prose = words.prose(words.corpus.doc_ids[document])
        found = leads.sentence_words(prose, prose.stretch_from(start))
        return {prose.text[one.start : one.end]: own for one, own in found.items()}

    for matcher, (first, end) in zip(matchers, pairwise(edges), strict=True):
        own = hits[first:end].tolist()
        places = {digest: (document, start) for _, _, document, start, digest in own}
        made.append(leads.with_bar(matcher, [(score, digest) for _, score, _, _, digest in own], read, scale))
        progress("Recording snapshots", len(made), len(items))
    return made


def _weighed(items: Sequence[WatchedItem], progress: Progress) -> list[Snapshot]:
    words, stored = items[0].words, [(one.judged.entry.item, one.heading_words) for one in items]
    own = (leads.question_words(item) | leads.evidence_words(item) | headings for item, headings in stored)
    wanted = sorted(set[str]().union(*own), key=word_key)
    keys, found, totals = word_keys(wanted), np.zeros((2, len(wanted)), int), Counter[str]()
    words.build_indexes(words.shards, progress)
    for index in map(words.index, words.shards):
        found += [index.stretches.counts(keys), index.stretches.uses(keys)]
        totals.update(stretches=len(index.places), words=int(index.places[:, 3].sum()))
    counts, uses = (dict(zip(wanted, row, strict=True)) for row in found.tolist())
    return [
        Snapshot(
            id=item.id,
            corpus=words.digest(item.asker),
            documents=len(words.corpus.doc_ids),
            words=leads.word_weights(item, headings, counts, uses, totals["stretches"]),
            length=leads.usual_length(totals["words"], totals["stretches"]),
        )
        for item, headings in stored
    ]


def _best_stretches(
    items: Sequence[WatchedItem], snapshots: Sequence[Snapshot], progress: Progress
) -> Numbers:
    """The best `HIT`s that each item's asker may read. Documents are numbered through the whole corpus."""
    words, askers = items[0].words, defaultdict[frozenset[str], list[int]](list)
    for number, item in enumerate(items):
        askers[item.barred].append(number)
    # What the shards so far gave is a floor for the next. It only saves work, however late a shard learns it.
    least, found, first = np.full(len(items), _ABOVE_NOTHING), [np.zeros(0, HIT)], 0
    jobs = (
        (
            least.copy(),
            [
                (own, [doc_id in barred for doc_id in shard.doc_ids])
                for barred, own in askers.items()
                if barred
            ],
        )
        for shard in words.shards
    )
    scans = words.scan(partial(_best_in_shard, StretchScorer(snapshots)), words.shards, jobs)
    for done, (shard, hits) in enumerate(zip(words.shards, scans, strict=True), 1):
        hits["document"] += first
        first += len(shard.doc_ids)
        found.append(hits)
        if sum(map(len, found[1:])) > len(found[0]):
            found = [best_hits(np.concatenate(found), MOST_STRETCHES)]
            counts = np.bincount(found[0]["snapshot"], minlength=len(items))
            full = counts == MOST_STRETCHES
            least[full] = np.nextafter(found[0]["score"][counts.cumsum()[full] - 1], np.inf)
        progress("Recording what the corpus says", done, len(words.shards))
    return best_hits(np.concatenate(found), MOST_STRETCHES)


def _best_in_shard(
    scorer: StretchScorer, words: CorpusWords, shard: WordShard, job: tuple[Numbers, Barred]
) -> Numbers:
    least, barred = job
    return scorer.reaching(words.index(shard), least, MOST_STRETCHES, barred)


def _with_copies(
    items: Sequence[WatchedItem],
    snapshots: Sequence[Snapshot],
    fresh: Collection[str],
    progress: Progress,
    confirmed: bool,
) -> list[Snapshot]:
    words, made = items[0].words, []
    # With the snapshots, the search fills the cache that the first edit would otherwise have to fill.
    watches = [one.watch(own) for one, own in zip(items, snapshots, strict=True)]
    each = zip(items, snapshots, watches, strict=True)
    know_all = {watch.key for item, snapshot, watch in each if snapshot.id in fresh and not item.barred}
    found = sightings(words, watches, progress, know_all)
    for item, snapshot, stored in zip(items, snapshots, found, strict=True):
        seen = stored.decoded()
        new = [span for span in item.spans if span.key not in snapshot.copies]
        copies, replaced = dict(snapshot.copies), set(snapshot.superseded)
        for span in new:
            copies[span.key] = tuple(
                sorted({*copies.get(span.key, ()), *marks(item.copies(span, seen), span.source)})
            )
            replaced |= {span.key} if confirmed and span.source.doc_id in words.corpus.successors else set()
        made.append(snapshot.but(copies=dict(sorted(copies.items())), superseded=sorted(replaced)))
        progress("Recording near-copies", len(made), len(items))
    return made
