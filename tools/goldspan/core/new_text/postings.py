"""An index from words to the stretches and sentences of some documents.

It holds no statistics of the whole corpus, so a document's scores are the same whatever else is indexed.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from goldspan.core.new_text.prose import Prose, topic_terms, word_counts

Numbers = NDArray[Any]


def word_keys(words: Iterable[str]) -> Numbers:
    """Returns the numbers under which words are indexed."""
    return np.fromiter((xxh3_64_intdigest(word.encode()) for word in words), np.uint64)


class Postings(NamedTuple):
    """Rows of text, and for each word the rows that have it."""

    keys: Numbers
    """The words' keys, sorted."""
    edges: Numbers
    """Where each word's part of `rows` starts, and then the end of the last."""
    rows: Numbers
    repeats: Numbers
    """Beside each of `rows`, how often the row says the word."""
    places: Numbers
    """For each row: its document's number, its start, its end, and how many words it has."""

    def counts(self, keys: Numbers) -> Numbers:
        """Counts the rows that have each word."""
        first, end = self._ranges(keys)
        return np.asarray(end - first)

    def sums(self, keys: Numbers) -> Numbers:
        """For each row, counts those of these words that it has."""
        return np.bincount(self.matches(keys)[1], minlength=len(self.places))

    def matches(self, keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """For each word in each row that has it: the word's place in `keys`, the row, and the repeats."""
        first, end = self._ranges(keys)
        counts = end - first
        at = np.repeat(end - counts.cumsum(), counts) + np.arange(counts.sum())
        return np.repeat(np.arange(len(keys)), counts), self.rows[at], self.repeats[at]

    def _ranges(self, keys: Numbers) -> tuple[Numbers, Numbers]:
        return self.edges[self.keys.searchsorted(keys)], self.edges[self.keys.searchsorted(keys, "right")]


class _Numbering(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]


class _PostingsWriter:
    def __init__(self) -> None:
        self._numbers = _Numbering()
        self._words, self._rows, self._repeats, self._places = (array("I") for _ in range(4))

    def add(self, words: Mapping[str, int], *place: int) -> None:
        self._words.extend(map(self._numbers.__getitem__, words))
        self._rows.extend(repeat(len(self._places) // 4, len(words)))
        self._repeats.extend(words.values())
        self._places.extend(place)

    def finish(self) -> Postings:
        keys, ranks = np.unique(word_keys(self._numbers), return_inverse=True)
        words = ranks[np.asarray(self._words)]
        edges = np.concatenate([[0], np.bincount(words, minlength=len(keys)).cumsum()])
        order = words.argsort()
        rows = np.asarray(self._rows, np.min_scalar_type(len(self._places) // 4))[order]
        repeats = np.minimum(self._repeats, 255).astype(np.uint8)[order]
        return Postings(keys, edges, rows, repeats, np.asarray(self._places).reshape(-1, 4))


class WordIndex(NamedTuple):
    """The stretches of some documents, by their words and headings, and their sentences, by their words."""

    stretches: Postings
    sentences: Postings

    @classmethod
    def of(cls, documents: Iterable[Prose]) -> Self:
        """Indexes documents. They are numbered from 0."""
        stretches, sentences = _PostingsWriter(), _PostingsWriter()
        for number, prose in enumerate(documents):
            for stretch in prose.stretches():
                body: list[str] = []
                for sentence in stretch.sentences:
                    said = topic_terms(prose.words(sentence))
                    words = Counter(said)
                    sentences.add(words, number, sentence.start, sentence.end, len(words))
                    body += said
                edges = stretch.sentences[0].start, stretch.sentences[-1].end
                stretches.add(word_counts(stretch.headings, body), number, *edges, len(set(body)))
        return cls(stretches.finish(), sentences.finish())

    def arrays(self) -> dict[str, Numbers]:
        """The index as named arrays, to be stored."""
        return {f"{n}.{name}": part for n, table in enumerate(self) for name, part in table._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Numbers]) -> Self:
        """Reads what `arrays` gave."""
        return cls(*(Postings(*(arrays[f"{n}.{name}"] for name in Postings._fields)) for n in range(2)))
