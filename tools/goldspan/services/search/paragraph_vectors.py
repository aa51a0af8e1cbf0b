"""The embeddings of a shard's paragraphs. Each text is embedded once, whatever becomes of its shard."""

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from goldspan.core.indexing.arrays import Numbers
from goldspan.services.repository.files import replacing
from goldspan.services.search.corpus_words import CorpusWords, WordShard

if TYPE_CHECKING:
    from goldspan.services.search.encoders import Embedder


class ParagraphVectors(NamedTuple):
    """A row for each paragraph."""

    vectors: Numbers
    places: Numbers
    """Its document's number, its start and end, and the row of its stretch in the shard's index."""


def paragraph_vectors(words: CorpusWords, shard: WordShard, embedder: "Embedder") -> ParagraphVectors:
    """Loads a shard's vectors, or embeds each paragraph under its headings."""
    if (path := words.cached(shard, f"{embedder.identity[:16]}.npz")).exists():
        with np.load(path) as arrays:
            return ParagraphVectors(arrays["vectors"], arrays["places"])
    documents = enumerate(map(words.prose, shard.doc_ids))
    stretches = ((number, prose, stretch) for number, prose in documents for stretch in prose.stretches())
    texts, places = [], []
    for row, (number, prose, stretch) in enumerate(stretches):
        for _, group in groupby(stretch.sentences, key=lambda sentence: sentence.paragraph):
            sentences = list(group)
            edges = sentences[0].start, sentences[-1].end
            texts.append(f"{' > '.join(stretch.headings)}\n{prose.words(edges)}")
            places.append((number, *edges, row))
    vectors = _in_context(embedder.passages(texts), [row for *_, row in places]) if texts else np.zeros(0)
    found = ParagraphVectors(vectors, np.array(places, np.uint32))
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, vectors=found.vectors, places=found.places)
    return found


def _in_context(vectors: Numbers, stretches: list[int]) -> Numbers:
    """Moves each paragraph halfway to the mean of its stretch, which says what a short one is about."""
    means = np.zeros((stretches[-1] + 1, vectors.shape[1]), vectors.dtype)
    np.add.at(means, stretches, vectors)
    return _unit(vectors + _unit(means)[stretches])


def _unit(vectors: Numbers) -> Numbers:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
