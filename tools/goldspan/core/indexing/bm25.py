"""Ranking rows by BM25, over an index that is kept in segments.

The statistics are summed over the segments when a question is asked. So a segment never goes stale, and the
result is the same however the rows are divided.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from goldspan.core.indexing.arrays import Numbers, narrow
from goldspan.core.indexing.postings import Postings
from goldspan.core.indexing.terms import TermReader, word_keys
from goldspan.core.text.keywords import stem
from goldspan.core.text.normalize import terms

# The two constants of BM25.
_REPEATS_MATTER = 1.2
_LENGTH_MATTERS = 0.75
_MOST_QUERY_TERMS = 512
_CHARACTERS_AT_ONCE = 2_000_000
# A word is common if one row in so many has it. Such words are looked up only in rows that can still win.
_COMMON = 24
_COLUMN_BYTES = 100_000_000
_ROUNDING = 1e-4
_READER = TermReader(stem)


class Segment(NamedTuple):
    """The index of some consecutive rows."""

    postings: Postings
    lengths: Numbers
    """How many terms each row has."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        """Indexes texts, each as one row."""
        parts, lengths, done = [], [], 0
        for batch in _batches(texts):
            found = _READER.read(batch)
            parts.append(Postings.of(found._replace(rows=found.rows + done)))
            lengths.append(np.bincount(found.rows, minlength=len(batch)))
            done += len(batch)
        return cls(Postings.joined(parts), narrow(np.concatenate(lengths)))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = list[str](), 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text)) >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


class _Word(NamedTuple):
    rows: int
    key: int
    parts: tuple[tuple[int, int], ...]
    """Its range of the postings in each segment."""


class Ranking:
    """Finds the rows that best match a query. Rows are numbered through all the segments."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._postings = [segment.postings for segment in segments]
        *self._firsts, self._size = accumulate((len(segment.lengths) for segment in segments), initial=0)
        lengths = np.concatenate([np.zeros(0, int), *(segment.lengths for segment in segments)])
        mean = max(lengths.sum(), 1) / max(self._size, 1)
        longer = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * _rounded(lengths) / mean
        self._damping = (_REPEATS_MATTER * longer).astype(np.float32)
        self._column = lru_cache(_COLUMN_BYTES // max(self._size, 100_000))(self._repeats_by_row)

    def best(self, query: str, limit: int) -> list[int]:
        """The best rows first, and of equal ones the earlier. The query is only words: it has no syntax."""
        asked = Counter(word_keys(map(stem, terms(query)[:_MOST_QUERY_TERMS])).tolist())
        if limit < 1 or not (words := self._words(list(asked))):
            return []
        weights = [asked[word.key] * self._rarity(word) for word in words]
        rare = sum(word.rows * _COMMON <= self._size for word in words) or 1
        scores, least = np.zeros(self._size, np.float32), 0.0
        # Rarest first. A word adds less than its weight, so `spare` bounds what the rest can give a row.
        for done, (word, weight) in enumerate(zip(words, weights, strict=True), 1):
            rows, repeats = self._matches(word)
            np.add.at(scores, rows, self._gain(weight, repeats, rows))
            least = max(least, _last_of_best(scores.take(rows), limit))
            spare = sum(weights[done:]) * (1 + _ROUNDING) + least * _ROUNDING
            if done >= rare and spare < least:
                break
        rows = np.flatnonzero(scores > max(least - spare, 0))
        scores = scores.take(rows)
        for word, weight in zip(words[done:], weights[done:], strict=True):
            scores += self._gain(weight, self._column(word).take(rows), rows)
            spare -= weight
            kept = np.flatnonzero(scores >= _last_of_best(scores, limit) - spare)
            rows, scores = rows.take(kept), scores.take(kept)
        kept = np.flatnonzero(scores >= _last_of_best(scores, limit))
        return list(rows[kept[np.argsort(-scores[kept], kind="stable")[:limit]]].tolist())

    def _words(self, keys: list[int]) -> list[_Word]:
        """Those that some row has, rarest first."""
        # A word's part ends where that of the next possible key starts.
        wanted = np.array([(key, key + 1) for key in keys], np.uint64).reshape(-1, 2)
        edges = [part.edges.take(part.keys.searchsorted(wanted)) for part in self._postings]
        found = np.array(edges, int).reshape(len(edges), len(keys), 2).transpose(1, 0, 2)
        counts = (found[..., 1] - found[..., 0]).sum(axis=1).tolist()
        words = zip(counts, keys, found.tolist(), strict=True)
        return sorted(_Word(count, key, tuple(map(tuple, parts))) for count, key, parts in words if count)

    def _rarity(self, word: _Word) -> float:
        return math.log(1 + (self._size - word.rows + 0.5) / (word.rows + 0.5))

    def _matches(self, word: _Word) -> tuple[Numbers, Numbers]:
        held = [
            one for one in zip(self._postings, word.parts, self._firsts, strict=True) if one[1][0] < one[1][1]
        ]
        rows = np.array([first for *_, first in held]).repeat([end - start for _, (start, end), _ in held])
        rows += np.concatenate([part.rows[start:end] for part, (start, end), _ in held])
        return rows, np.concatenate([part.repeats[start:end] for part, (start, end), _ in held])

    def _repeats_by_row(self, word: _Word) -> Numbers:
        rows, repeats = self._matches(word)
        column = np.zeros(self._size, repeats.dtype)
        column[rows] = repeats
        return column

    def _gain(self, weight: float, repeats: Numbers, rows: Numbers) -> Numbers:
        said = repeats.astype(np.float32)
        return np.asarray(said / (said + self._damping.take(rows)) * np.float32(weight))


def _last_of_best(scores: Numbers, count: int) -> float:
    """The lowest of the best few scores, or 0 if there are not so many."""
    return float(np.partition(scores, -count)[-count]) if len(scores) >= count else 0.0


def _rounded(lengths: Numbers) -> Numbers:
    """Rounds lengths down as Lucene and tantivy do, so that the ranks are theirs."""
    excess = np.maximum(lengths - 24, 0)
    dropped = np.maximum(np.frexp(excess)[1] - 4, 0)
    return np.asarray(lengths - excess + (excess >> dropped << dropped))
