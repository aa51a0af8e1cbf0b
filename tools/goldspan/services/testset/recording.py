"""Recording what the corpus says on items today, so that later text can be told to be new."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial

import numpy as np

from goldspan.core.model.baseline import Baseline, NewTextSettings
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.new_text import leads
from goldspan.core.new_text.editions import marks, span_key
from goldspan.core.new_text.leads import BAR_BESIDE_A_MODEL, MOST_STRETCHES, Matcher
from goldspan.core.new_text.postings import word_keys
from goldspan.core.new_text.prose import Prose, Stretch
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.search.corpus_words import CorpusWords, corpus_words
from goldspan.services.search.sightings import sightings
from goldspan.services.testset.baselines import Baselines
from goldspan.services.testset.by_embedding import with_embedding_bars
from goldspan.services.testset.resolve import anchor_items
from goldspan.services.testset.watching import WatchedItem

_Ranked = list[tuple[float, str, int]]
"""Stretches as their score, document and start, best first."""


def record_testset(
    project: Project, name: str, entries: Collection[Entry], progress: Progress = no_progress
) -> dict[str, str]:
    """Records the ready items that have no baseline, and returns the new text of the files that differ.

    `entries` are all that the testset has. Nothing is written, and no baseline is refreshed.
    """
    baselines = Baselines(project, name)
    record(project, baselines, entries, progress)
    return baselines.changed_files(entries)


def record(
    project: Project,
    baselines: Baselines,
    entries: Iterable[Entry],
    progress: Progress = no_progress,
    *,
    confirmed: bool = False,
) -> None:
    """Gives ready items what their baselines lack: all of it, a new quote's copies, or a new model's bar.

    What a baseline has is never refreshed, since that would hide a change. Only a person who has
    `confirmed` an item can keep its evidence in a superseded document.
    """
    model = project.settings(NewTextSettings).embeddings
    ready = (entry for entry in entries if entry.item.status == "ready" and project.format_version > 1)
    wanting = [entry for entry in ready if _lacks(baselines.of(entry.item), entry, model)]
    if not wanting or not _is_whole(project):
        return
    items = [WatchedItem(corpus_words(project), one) for one in anchor_items(project, wanting, progress)]
    new = first_baselines(
        [one for one in items if not baselines.of(one.judged.entry.item)],
        progress,
        BAR_BESIDE_A_MODEL if model else 1,
    )
    baselines.rows |= {baseline.id: baseline for baseline in new}
    rows = _with_copies(items, [baselines.rows[entry.item.id] for entry in wanting], progress, confirmed)
    baselines.rows |= {row.id: row for row in with_embedding_bars(project, items, rows, progress)}


def _lacks(baseline: Baseline | None, entry: Entry, model: str | None) -> bool:
    if baseline is None or (model and model != (baseline.embedding and baseline.embedding.model)):
        return True
    spans = entry.item.spans() if entry.item.expected_behavior != "refuse" else ()
    return any(span_key(span) not in baseline.copies for span in spans)


def _is_whole(project: Project) -> bool:
    """What is recorded of half a corpus would make the other half look new."""
    try:
        require_whole_corpus(project)
    except InputError:
        return False
    return True


def first_baselines(items: Sequence[WatchedItem], progress: Progress, scale: float = 1) -> list[Baseline]:
    """Weighs each item's words, sets its bar, and records the sentences that come near that."""
    if not items:
        return []
    words, baselines = items[0].words, _weighed(items, progress)
    matchers = [
        Matcher(baseline, (probe.words for probe in one.watch(None).probes))
        for one, baseline in zip(items, baselines, strict=True)
    ]
    ranked = _ranked(words, list(zip(items, matchers, strict=True)), progress)
    return [
        leads.with_bar(
            matcher, [(score, partial(_read, words, doc_id, start)) for score, doc_id, start in best], scale
        )
        for matcher, best in zip(matchers, ranked, strict=True)
    ]


def _weighed(items: Sequence[WatchedItem], progress: Progress) -> list[Baseline]:
    words, stored = items[0].words, [(one.judged.entry.item, one.heading_words) for one in items]
    own = (leads.question_words(item) | leads.evidence_words(item) | headings for item, headings in stored)
    wanted = list(set[str]().union(*own))
    keys, found, totals = word_keys(wanted), np.zeros((2, len(wanted)), int), Counter[str]()
    for done, shard in enumerate(words.shards, 1):
        stretches = words.index(shard).stretches
        numbers, _, repeats = stretches.matches(keys)
        found += [stretches.counts(keys), np.bincount(numbers, repeats, len(keys)).astype(int)]
        totals.update(stretches=len(stretches.places), words=int(stretches.places[:, 3].sum()))
        progress("Indexing words", done, len(words.shards))
    counts, uses = (dict(zip(wanted, row, strict=True)) for row in found.tolist())
    return [
        Baseline(
            id=item.id,
            corpus=words.digest(item.asker),
            documents=len(words.corpus.doc_ids),
            words=leads.word_weights(item, headings, counts, uses, totals["stretches"]),
            length=leads.usual_length(totals["words"], totals["stretches"]),
        )
        for item, headings in stored
    ]


def _ranked(
    words: CorpusWords, items: Sequence[tuple[WatchedItem, Matcher]], progress: Progress
) -> list[_Ranked]:
    best: list[_Ranked] = [[] for _ in items]
    for done, shard in enumerate(words.shards if items else (), 1):
        stretches = words.index(shard).stretches
        for (item, matcher), kept in zip(items, best, strict=True):
            scores = matcher.scores(stretches)
            if barred := [n for n, doc_id in enumerate(shard.doc_ids) if doc_id in item.barred]:
                scores[np.isin(stretches.places[:, 0], barred)] = 0
            rows = np.flatnonzero(scores > (kept[-1][0] if len(kept) == MOST_STRETCHES else 0))
            rows = rows[np.argsort(-scores[rows], stable=True)[:MOST_STRETCHES]]
            places = zip(scores[rows].tolist(), stretches.places[rows].tolist(), strict=True)
            more = [(score, shard.doc_ids[number], start) for score, (number, start, _, _) in places]
            kept[:] = heapq.nlargest(MOST_STRETCHES, kept + more, key=lambda one: one[0]) if more else kept
        progress("Recording what the corpus says", done, len(words.shards))
    return best


def _read(words: CorpusWords, doc_id: str, start: int) -> tuple[Prose, Stretch]:
    prose = words.prose(doc_id)
    return prose, prose.stretch_from(start)


def _with_copies(
    items: Sequence[WatchedItem], baselines: Sequence[Baseline], progress: Progress, confirmed: bool
) -> list[Baseline]:
    words, made = items[0].words, []
    # With the baselines, the search fills the cache that the first edit would otherwise have to fill.
    found = sightings(words, [one.watch(own) for one, own in zip(items, baselines, strict=True)], progress)
    for item, baseline, seen in zip(items, baselines, found, strict=True):
        new = [span for span in item.spans if span.key not in baseline.copies]
        copies, replaced = dict(baseline.copies), set(baseline.superseded)
        for span in new:
            copies[span.key] = tuple(
                sorted({*copies.get(span.key, ()), *marks(item.copies(span, seen), span.source)})
            )
            replaced |= {span.key} if confirmed and span.source.doc_id in words.corpus.successors else set()
        made.append(baseline.but(copies=dict(sorted(copies.items())), superseded=sorted(replaced)))
    return made
