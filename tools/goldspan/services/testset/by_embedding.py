"""Leads that an embedding model finds, where params.yaml names one.

A paragraph's score is its cosine with the item, plus a little for the words that it shares. As with words
alone, the snapshot fixes a bar and knows the sentences that came near it.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from goldspan.core.indexing.arrays import Numbers
from goldspan.core.model.chunk import Place
from goldspan.core.model.progress import Progress
from goldspan.core.model.snapshot import EmbeddingBar, NewTextSettings, Snapshot
from goldspan.core.model.verdict import Judged, NewText
from goldspan.core.new_text import leads
from goldspan.core.new_text.leads import Matcher
from goldspan.core.new_text.prose import Stretch, plain_words
from goldspan.core.new_text.scan import StretchScorer
from goldspan.services.repository.project import Project
from goldspan.services.search.corpus_words import corpus_words
from goldspan.services.search.paragraph_vectors import paragraph_vectors
from goldspan.services.testset.new_text import best_first, is_news
from goldspan.services.testset.snapshots import SnapshotOf
from goldspan.services.testset.watching import WatchedItem

if TYPE_CHECKING:
    from goldspan.services.search.encoders import Embedder

MARGIN_WITH_EVIDENCE = 0.0
MARGIN_WITHOUT_EVIDENCE = 0.03
"""What the bar adds to the level of the best old paragraphs."""
_BEST = 4
# The level lies this far from their mean towards the very best, which is mostly the evidence. So where the
# evidence answers much better than anything else, new text must do well too.
_TOWARDS_THE_BEST = 0.3
_RECORDED = 10
_READ = 40
_WORDS_COUNT = 0.2
_EVIDENCE_COUNTS = 0.3
# In a small corpus anything is the best match. Unrelated texts have a cosine below this with common models.
_FLOOR = 0.45
_LEAST_MARGIN = 0.97


class _Hit(NamedTuple):
    score: float
    place: Place


def with_embedding_bars(
    project: Project, items: Sequence[WatchedItem], snapshots: Sequence[Snapshot], progress: Progress
) -> list[Snapshot]:
    """Gives each snapshot a bar for the repository's model, unless it has one."""
    model, made = project.settings(NewTextSettings).embeddings, list(snapshots)
    wanting = [n for n, one in enumerate(made) if not one.embedding or one.embedding.model != model]
    if not model or not wanting:
        return made
    searched = [(items[number], _matcher(items[number], made[number], ())) for number in wanting]
    for number, (item, matcher), hits in zip(
        wanting, searched, _hits(project, model, searched, progress), strict=True
    ):
        known, scores = set[str](), dict[Place, float]()
        for score, place in hits:
            if len(scores) == _RECORDED:
                break
            prose, paragraph = item.words.prose(place.doc_id), _paragraph(item, place)
            known.update(matcher.fingerprints(prose, paragraph))
            # The paragraphs of a stretch score alike, so only its best counts, and none beside the evidence.
            if not item.cites(stretch := _stretch_of(item, place)) and matcher.unknown(prose, paragraph):
                scores.setdefault(stretch, score)
        others = list(scores.values())
        margin = MARGIN_WITH_EVIDENCE if item.spans else MARGIN_WITHOUT_EVIDENCE
        mean, best = sum(others[:_BEST]) / _BEST, hits[0].score if hits else 0
        last = others[-1] if len(others) == _RECORDED else hits[-1].score if len(hits) == _READ else 0
        bar = max(_FLOOR, mean + _TOWARDS_THE_BEST * (best - mean) + margin, last / _LEAST_MARGIN)
        embedding = EmbeddingBar(model=model, bar=round(bar, 3), known=tuple(sorted(known)))
        made[number] = made[number].but(embedding=embedding)
    return made


def with_embedding_leads(
    project: Project, judged: Sequence[Judged], snapshot_of: SnapshotOf, progress: Progress
) -> list[Judged]:
    """Adds the leads that the repository's model finds, after those that words found."""
    if not (model := project.settings(NewTextSettings).embeddings):
        return list(judged)
    words, result = corpus_words(project), list(judged)
    searched: dict[int, tuple[WatchedItem, Matcher]] = {}
    bars: dict[int, float] = {}
    for number, one in enumerate(judged):
        snapshot = snapshot_of(one.entry) if one.entry.item.status == "ready" else None
        recorded = snapshot.embedding if snapshot else None
        if (
            snapshot
            and recorded
            and recorded.model == model
            and snapshot.corpus != words.digest(one.entry.item.asker)
        ):
            item = WatchedItem(words, one)
            searched[number], bars[number] = (item, _matcher(item, snapshot, recorded.known)), recorded.bar
    found = _hits(project, model, list(searched.values()), progress) if searched else []
    for (number, (item, matcher)), hits in zip(searched.items(), found, strict=True):
        new = _leads(item, matcher, [hit for hit in hits if hit.score >= bars[number]])
        result[number] = replace(judged[number], new_text=best_first([*judged[number].new_text, *new]))
    return result


def _leads(item: WatchedItem, matcher: Matcher, hits: Sequence[_Hit]) -> Iterator[NewText]:
    reason = leads.lead_reason(item.judged.entry.item)
    named = set[Place]()
    for _, whole in hits:
        found = matcher.unknown(item.words.prose(whole.doc_id), _paragraph(item, whole))
        # The paragraph's score may be due to its old sentences, so the new ones must be a good part of it.
        if (
            found
            and 3 * (found.end - found.start) >= whole.length
            and is_news(item, place := Place(whole.doc_id, found.start, found.end))
            and (stretch := _stretch_of(item, whole)) not in named
        ):
            named.add(stretch)
            yield NewText(
                place, "lead", reason, item.words.corpus.text_at(place), found.fingerprints, by_embedding=True
            )


def _matcher(item: WatchedItem, snapshot: Snapshot, known: Sequence[str]) -> Matcher:
    """`known` are the model's own sentences. When it is being recorded, those of the words do not count."""
    own = snapshot.model_copy(update={"known": (*snapshot.known, *known) if known else ()})
    return Matcher(own, (probe.words for probe in item.watch(None).probes))


def _stretch_of(item: WatchedItem, place: Place) -> Place:
    sentences = item.words.prose(place.doc_id).stretch_from(place.start_char).sentences
    return Place(place.doc_id, sentences[0].start, sentences[-1].end)


def _paragraph(item: WatchedItem, place: Place) -> Stretch:
    whole = item.words.prose(place.doc_id).stretch_from(place.start_char)
    return whole._replace(
        sentences=[one for one in whole.sentences if place.start_char <= one.start < place.end_char]
    )


def _hits(
    project: Project, model: str, searched: Sequence[tuple[WatchedItem, Matcher]], progress: Progress
) -> list[list[_Hit]]:
    """For each item, the best paragraphs that its asker may read."""
    from goldspan.services.search.encoders import Embedder

    words = corpus_words(project)
    embedder = Embedder(model, project.root, project.cache("models") / "embeddings.sqlite")
    queries = _queries(embedder, [item for item, _ in searched])
    best: list[list[_Hit]] = [[] for _ in searched]
    scorer = StretchScorer([matcher.snapshot for _, matcher in searched])
    words.build_indexes(words.shards, progress)
    for done, shard in enumerate(words.shards, 1):
        vectors, places = paragraph_vectors(words, shard, embedder)
        for number, of_stretches in scorer.each(words.index(shard)) if len(places) else ():
            (item, matcher), query, kept = searched[number], queries[number], best[number]
            by_words = of_stretches[places[:, 3]] / matcher.snapshot.bar
            scores = vectors @ query + _WORDS_COUNT * by_words
            barred = [number for number, doc_id in enumerate(shard.doc_ids) if doc_id in item.barred]
            rows = np.flatnonzero(~np.isin(places[:, 0], barred))
            rows = rows[np.argsort(-scores[rows], kind="stable")[:_READ]]
            found = zip(scores[rows].tolist(), places[rows].tolist(), strict=True)
            more = [_Hit(score, Place(shard.doc_ids[n], start, end)) for score, (n, start, end, _) in found]
            kept[:] = heapq.nlargest(_READ, kept + more)
        progress("Searching by meaning", done, len(words.shards))
    return best


def _queries(embedder: "Embedder", watched: Sequence[WatchedItem]) -> Numbers:
    """Each item's vector: its question's, turned a little towards its evidence."""
    items = [one.judged.entry.item for one in watched]
    vectors = embedder.questions([leads.question_of(item) for item in items])
    if citing := [number for number, item in enumerate(items) if item.evidence]:
        quotes = [" ".join(plain_words(entry.words) for entry in items[n].evidence) for n in citing]
        vectors[citing] += _EVIDENCE_COUNTS * embedder.passages(quotes)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
