"""Pooling what several retrievers found, and measuring likeness without a model."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldspan.core.chunking.packing import pack
from goldspan.core.chunking.rulers import character_ruler
from goldspan.core.model.chunk import Chunk, Place
from goldspan.core.model.item import Item
from goldspan.core.text.normalize import terms

# The usual constant of reciprocal rank fusion.
_RANK_OFFSET = 60
# About what a cross-encoder reads of a passage, and what a person will.
_LONGEST_PASSAGE = 2000
_EARLIER_QUESTIONS = 2


@dataclass(frozen=True)
class PooledPassage:
    """A passage that may answer a question, with the retrievers that found it."""

    place: Place
    text: str
    clause: str = ""
    proposed_by: tuple[str, ...] = ()
    score: float | None = None
    coarse: bool = True
    """False once a judge has picked out the very words."""

    @property
    def titled(self) -> str:
        """The text under its heading, since a clause often leaves its subject to the heading."""
        return f"{self.clause}\n{self.text}" if self.clause and self.text[0] != "#" else self.text

    def part(self, place: Place) -> str:
        """Returns the text at a place inside this passage."""
        return self.text[place.start_char - self.place.start_char : place.end_char - self.place.start_char]


def query_of(item: Item) -> str:
    """Builds the search query for an item: its question, after the user's last turns.

    A follow-up such as "And in Paris?" finds nothing without the turns before it.
    """
    earlier = [turn.content for turn in item.history if turn.role == "user"]
    return "\n".join([*earlier[-_EARLIER_QUESTIONS:], item.question])


def fuse(rankings: Mapping[str, Sequence[Chunk]], size: int) -> list[tuple[Chunk, tuple[str, ...]]]:
    """Merges rankings by reciprocal rank. Each of the best chunks comes with the retrievers that found it."""
    chunks: dict[Place, Chunk] = {}
    ranks: defaultdict[Place, dict[str, int]] = defaultdict(dict)
    for name, ranking in rankings.items():
        for rank, chunk in enumerate(ranking[:size], 1):
            chunks.setdefault(chunk.place, chunk)
            ranks[chunk.place].setdefault(name, rank)
    best = sorted(ranks, key=lambda place: -sum(1 / (_RANK_OFFSET + r) for r in ranks[place].values()))
    return [(chunks[place], tuple(ranks[place])) for place in best[:size]]


def passage_of(chunk: Chunk, document: str, query: str, proposed_by: tuple[str, ...]) -> PooledPassage:
    """Makes a passage of the chunk or, if it is very long, of the part that is most like the query."""
    doc_id, start, end = chunk.place
    if end - start > _LONGEST_PASSAGE:
        starts: list[int] = []
        ends: list[int] = []
        pack(document, start, start, end, character_ruler(_LONGEST_PASSAGE, 0), starts, ends)
        parts = list(zip(starts, ends, strict=True))
        shares = word_similarity(query, [document[left:right] for left, right in parts])
        start, end = parts[shares.index(max(shares))]
    return PooledPassage(Place(doc_id, start, end), document[start:end], chunk.clause, proposed_by)


def word_similarity(query: str, texts: Sequence[str]) -> list[float]:
    """Scores each text by its share of the query's words. A word counts for less the more texts have it."""
    wanted = set(terms(query))
    shared = [wanted.intersection(terms(text)) for text in texts]
    text_counts = Counter(term for found in shared for term in found)
    weights = {term: math.log(1 + len(texts) / max(text_counts[term], 1)) for term in wanted}
    total = math.fsum(weights.values()) or 1
    return [math.fsum(weights[term] for term in found) / total for found in shared]
