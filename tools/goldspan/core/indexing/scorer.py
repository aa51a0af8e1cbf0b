"""Finding the rows whose BM25 scores pass a floor, without scoring every row for every word."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from goldspan.core.indexing.arrays import Numbers
from goldspan.core.indexing.postings import Postings

ROUNDING = 1e-4
"""More than the share by which rounding can move a score."""
# Common words are looked up, only in rows that can still pass, once they can give no more than this share.
_LOOKED_UP = 0.7
_COLUMN_BYTES = 100_000_000
_FEW_ROWS = 256


class QueryWords(NamedTuple):
    """The words of a query that some row has, rarest first. Every score sums its gains in this order."""

    keys: list[int]
    weights: Numbers
    rare: int
    """How many of them are rare."""
    firsts: Numbers
    counts: Numbers
    """For each segment and word, these two give its part of the postings."""


class RowScorer:
    """Scores the rows of some segments, which are numbered through them all."""

    def __init__(self, postings: Sequence[Postings], dampings: Sequence[Numbers]) -> None:
        """`dampings` has, for each row of each segment, the repeats that earn half of a word's weight."""
        self._damping = np.concatenate([np.zeros(0, np.float32), *dampings])
        edges = pairwise(accumulate(map(len, dampings), initial=0))
        self._parts = [(own, slice(*rows)) for own, rows in zip(postings, edges, strict=True)]
        self._column = lru_cache(_COLUMN_BYTES // max(len(self._damping), 100_000))(self._repeats_by_row)

    def rare_scores(self, query: QueryWords) -> Numbers:
        """Scores every row by the rare words alone."""
        scores = np.zeros(len(self._damping) + -len(self._damping) % _FEW_ROWS, np.float32)
        self._add(scores, query, slice(query.rare))
        return scores

    def floor(self, query: QueryWords, scores: Numbers, count: int) -> float:
        """Given `rare_scores`, returns a score that so many rows reach, or 0."""
        least = last_of_best(scores.reshape(-1, _FEW_ROWS).max(axis=0), 2 * count)
        rows = np.flatnonzero(scores >= np.float32(least) if least else scores)
        return last_of_best(self._completed(scores.take(rows), rows, query, query.rare), count)

    def passing(self, query: QueryWords, scores: Numbers, floor: float) -> tuple[Numbers, Numbers]:
        """Given `rare_scores`, returns the rows that score more than the floor, and their scores."""
        # A word adds less than its weight, so `spare` bounds what the words from there on can give a row.
        spare = np.append(query.weights[::-1].cumsum(dtype=float)[::-1], 0)
        done = max(query.rare, int(np.count_nonzero(spare > _LOOKED_UP * floor)))
        needed = np.maximum(floor * (1 - ROUNDING) - spare, 0).astype(np.float32)
        if done > query.rare:
            self._add(scores, query, slice(query.rare, done))
        rows = np.flatnonzero(scores > needed[done])
        scores = scores.take(rows)
        while len(rows) > 4 * _FEW_ROWS and done < len(query.keys):
            repeats = self._column(query.keys[done]).take(rows)
            scores += gains(query.weights[done], repeats, self._damping.take(rows))
            kept = np.flatnonzero(scores > needed[done := done + 1])
            rows, scores = rows.take(kept), scores.take(kept)
        scores = self._completed(scores, rows, query, done)
        kept = np.flatnonzero(scores > np.float64(floor))
        return rows.take(kept), scores.take(kept)

    def _add(self, scores: Numbers, query: QueryWords, words: slice) -> None:
        each = zip(self._parts, query.firsts[:, words], query.counts[:, words], strict=True)
        for (postings, own), firsts, counts in each:
            parts = list(map(slice, firsts.tolist(), (firsts + counts).tolist()))
            rows = np.concatenate([postings.rows[part] for part in parts], dtype=int)
            repeats = np.concatenate([postings.repeats[part] for part in parts])
            weights = query.weights[words].repeat(counts)
            np.add.at(scores[own], rows, gains(weights, repeats, self._damping[own].take(rows)))

    def _completed(self, scores: Numbers, rows: Numbers, query: QueryWords, done: int) -> Numbers:
        """Returns a few rows' scores with the gains of the words that are not done."""
        if not (keys := query.keys[done:]):
            return scores
        repeats = np.array([self._column(key).take(rows) for key in keys])
        more = gains(query.weights[done:, None], repeats, self._damping.take(rows))
        more[0] += scores
        return np.asarray(more.cumsum(axis=0)[-1])

    def _repeats_by_row(self, key: int) -> Numbers:
        found = [(own, *postings.of_word(key)) for postings, own in self._parts]
        most = max((repeats.max(initial=0) for _, _, repeats in found), default=0)
        column = np.zeros(len(self._damping), np.min_scalar_type(most))
        for own, rows, repeats in found:
            column[own][rows] = repeats
        return column


def gains(weights: Numbers, repeats: Numbers, damping: Numbers) -> Numbers:
    """What words add to the scores of rows that repeat them so often."""
    found = repeats.astype(np.float32)
    found /= found + damping
    found *= weights
    return found


def last_of_best(scores: Numbers, count: int) -> float:
    """The lowest of the best few scores, or 0 if there are not so many."""
    return float(np.partition(scores, -count)[-count]) if len(scores) >= count else 0.0
