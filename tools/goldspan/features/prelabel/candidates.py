"""The passages that may answer a question, and the models that find and rate them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from goldspan.core.chunking.pooling import PooledPassage, fuse, passage_of, query_of, word_similarity
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.features.prelabel.rules.sorting import COLD_START
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.services.llm.opening import open_llm
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project
from goldspan.services.search.grading import LABEL, Pool, Rater, llm_judge
from goldspan.services.search.index import POOL_REACH, SearchIndex, chunk_texts
from goldspan.services.search.passages import place_run, read_run
from goldspan.services.testset.outlet_gate import OutletGate

if TYPE_CHECKING:
    from goldspan.services.search.encoders import Embedder

Rankings = Mapping[str, Sequence[Chunk]]
"""From item id to one retriever's chunks, best first."""

_CHUNKS_AT_ONCE = 512


def _may_cite(corpus: Corpus) -> Callable[[Item, Chunk], bool]:
    """Tests whether a chunk is in force, and open to the item's asker or, for `refuse`, closed to them."""
    may_read = cache(corpus.may_read)

    def test(item: Item, chunk: Chunk) -> bool:
        suits = may_read(item.asker, chunk.doc_id) != (item.expected_behavior == "refuse")
        return suits and chunk.doc_id not in corpus.successors

    return test


def by_meaning(
    project: Project,
    manifest: Manifest,
    embedder: "Embedder",
    items: Sequence[Item],
    size: int,
    progress: Progress,
) -> Rankings:
    """Ranks the chunks for each item by the similarity of their embeddings.

    One pass over the chunks that keeps each question's best so far, so memory does not grow with them.
    """
    import numpy as np

    may_cite, chunks = _may_cite(project.corpus), list[Chunk]()
    questions = embedder.questions([query_of(item) for item in items])
    # Items of one asker and behaviour share their rights, so these are worked out once for all of them.
    alike = {(item.asker, item.expected_behavior): item for item in items}
    position = {key: number for number, key in enumerate(alike)}
    rows = [position[item.asker, item.expected_behavior] for item in items]
    scores, numbers = np.empty((len(items), 0), np.float32), np.empty((len(items), 0), np.int64)
    stream = chunk_texts(project, manifest)
    while block := list(islice(stream, _CHUNKS_AT_ONCE)):
        vectors = embedder.passages(
            [PooledPassage(chunk.place, text, chunk.clause).titled for chunk, text in block]
        )
        allowed = np.array([[may_cite(item, chunk) for chunk, _ in block] for item in alike.values()])[rows]
        scores = np.hstack([scores, np.where(allowed, questions @ vectors.T, -np.inf)])
        numbers = np.hstack([numbers, np.tile(len(chunks) + np.arange(len(block)), (len(items), 1))])
        best = np.argsort(-scores, axis=1, kind="stable")[:, :size]
        scores, numbers = np.take_along_axis(scores, best, 1), np.take_along_axis(numbers, best, 1)
        chunks += [chunk for chunk, _ in block]
        progress("Embedding chunks", len(chunks), len(manifest))
    return {
        item.id: [chunks[number] for number in own[np.isfinite(cosines)]]
        for item, own, cosines in zip(items, numbers, scores, strict=True)
    }


def from_runs(project: Project, manifest: Manifest, paths: Sequence[Path]) -> dict[str, Rankings]:
    """Reads the rankings of the team's own runs.

    Each is named `run:` and its system. Passages that have no place in the corpus are passed over.
    """
    runs: dict[str, Rankings] = {}
    for path in dict.fromkeys(paths):
        run = read_run(path)
        name = f"run:{run.system}"
        runs[f"{name}#{len(runs) + 1}" if name in runs else name] = {
            item_id: [Chunk("", *place) for one in retrieved for place in one.places]
            for item_id, retrieved in place_run(run, project.corpus, manifest).items()
        }
    return runs


def pools(
    corpus: Corpus, index: SearchIndex, others: Mapping[str, Rankings], items: Sequence[Item], size: int
) -> list[list[PooledPassage]]:
    """Fuses BM25 and the other rankings into each item's passages, best first."""
    may_cite, queries = _may_cite(corpus), list(map(query_of, items))
    fused = []
    for item, query in zip(items, queries, strict=True):
        allowed = partial(may_cite, item)
        rankings = {name: list(filter(allowed, ranked.get(item.id, ()))) for name, ranked in others.items()}
        fused.append(fuse({"bm25": index.search_among(query, size, allowed, POOL_REACH)} | rankings, size))
    passages = dict(_read(corpus, queries, fused))
    return [
        [passage for rank in range(len(pool)) if (passage := passages.get((number, rank)))]
        for number, pool in enumerate(fused)
    ]


def _read(
    corpus: Corpus, queries: list[str], fused: list[list[tuple[Chunk, tuple[str, ...]]]]
) -> Iterator[tuple[tuple[int, int], PooledPassage]]:
    """Document by document, so that each is read once."""
    wanted = defaultdict(list)
    for number, pool in enumerate(fused):
        for rank, (chunk, _) in enumerate(pool):
            wanted[chunk.doc_id].append((number, rank))
    for doc_id, positions in wanted.items():
        text = corpus.text(doc_id)
        for number, rank in positions:
            chunk, proposed_by = fused[number][rank]
            if text[chunk.start_char : chunk.end_char].strip():
                yield (number, rank), passage_of(chunk, text, queries[number], proposed_by)


def open_embedder(project: Project, name: str) -> "Embedder":
    """Loads an embedding model, with its cache."""
    from goldspan.services.search.encoders import Embedder

    return Embedder(name, project.root, project.cache("models") / "embeddings.sqlite")


def open_judge(project: Project, settings: PrelabelSettings, embedder: "Embedder | None") -> Rater:
    """Sets up the judge that the settings name."""
    if settings.judge == "llm":
        return llm_judge(open_llm(project), OutletGate.open(project), settings.threshold)
    if settings.judge == "cross_encoder":
        from goldspan.services.search.encoders import CrossEncoder

        model = CrossEncoder(settings.cross_encoder, project.root, project.cache("models") / "scores.sqlite")
        return _pairwise(model.name, model.scores)
    if settings.judge == "none":
        return Rater(None, lambda queries, pools, progress: pools)
    if embedder is None:
        return _pairwise(f"{COLD_START}:words", word_similarity)

    def cosines(query: str, texts: Sequence[str]) -> list[float]:
        return [float(c) for c in (embedder.passages(texts) @ embedder.questions([query])[0]).clip(0, 1)]

    return _pairwise(f"{COLD_START}:{embedder.name}", cosines)


def _pairwise(name: str, scores: Callable[[str, Sequence[str]], list[float]]) -> Rater:
    def score(queries: Sequence[str], pools: Sequence[Pool], progress: Progress) -> list[Pool]:
        judged = []
        for query, pool in zip(queries, pools, strict=True):
            given = scores(query, [passage.titled for passage in pool]) if pool else []
            judged.append([replace(passage, score=s) for passage, s in zip(pool, given, strict=True)])
            progress(LABEL, len(judged), len(pools))
        return judged

    return Rater(name, score)
