"""Ranking rows by BM25, over an index that is kept in segments.

The statistics are summed over the segments when a question is asked. So a segment never goes stale, and the
result is the same however the rows are divided.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from goldspan.core.indexing.arrays import Numbers, narrow
from goldspan.core.indexing.postings import Postings
from goldspan.core.indexing.scorer import ROUNDING, QueryWords, RowScorer, gains, last_of_best
from goldspan.core.indexing.terms import TermReader
from goldspan.core.text.keywords import stem
from goldspan.core.text.normalize import terms

# The two constants of BM25.
_REPEATS_MATTER = 1.2
_LENGTH_MATTERS = 0.75
_MOST_QUERY_TERMS = 512
_CHARACTERS_AT_ONCE = 1_000_000
# A word is common if one row in so many has it.
_COMMON = 24
# A row is a contender if it has this share of the last winning score.
_NEAR = 0.97
_MOST_CONTENDERS = 2000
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


class Contenders(NamedTuple):
    """The rows that came near the best for a query. After a small change, no other old row can win."""

    segments: Numbers
    """The names of all segments that were searched."""
    keys: Numbers
    weights: Numbers
    figures: Numbers
    """The score that no other row passed, and the mean length of a row."""
    places: Numbers
    """The name of each row's segment, and its number there."""
    repeats: Numbers
    """For each word, how often each row says it."""


class Ranking:
    """Finds the rows that best match a query. Rows are numbered through all the segments."""

    def __init__(self, segments: Mapping[int, Segment], ignored: Container[str] = ()) -> None:
        """Each segment has a name of 63 bits, which changes with its content.

        The `ignored` terms of a query count only where it has no others.
        """
        self._ignored = ignored
        self._names = np.array(list(segments), int)
        self._postings = [segment.postings for segment in segments.values()]
        self._edges = np.cumsum([0, *(len(segment.lengths) for segment in segments.values())])
        lengths = np.concatenate([np.zeros(0, int), *(segment.lengths for segment in segments.values())])
        self._mean = max(lengths.sum(), 1) / max(len(lengths), 1)
        longer = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * _rounded(lengths) / self._mean
        self._damping = (_REPEATS_MATTER * longer).astype(np.float32)
        self._scorer = lru_cache(3)(self._scorer_of)

    def best(self, text: str, limit: int) -> list[int]:
        """The best rows first, and of equal ones the earlier. The text is only words: it has no syntax."""
        query = self._query(text)
        return (
            _ranked(*self._search(query, limit, 1 - ROUNDING)[:2], limit) if query.keys and limit > 0 else []
        )

    def best_again(
        self, text: str, limit: int, earlier: Contenders | None
    ) -> tuple[list[int], Contenders | None]:
        """Like `best`, with the contenders. Given earlier ones, it mostly searches only new segments."""
        if not (query := self._query(text)).keys or limit < 1:
            return [], None
        if updated := earlier and self._updated(query, limit, earlier):
            rows, scores, floor, repeats = updated
        else:
            rows, scores, floor = self._search(query, limit, _NEAR)
            if len(rows) > limit + _MOST_CONTENDERS:
                return _ranked(rows, scores, limit), None
            repeats = self._repeats(query, rows)
        numbers = self._edges.searchsorted(rows, "right") - 1
        places = np.stack([self._names[numbers], rows - self._edges[numbers]])
        words, figures = (np.array(query.keys, np.uint64), query.weights), np.array([floor, self._mean])
        return _ranked(rows, scores, limit), Contenders(self._names, *words, figures, places, narrow(repeats))

    def _search(self, query: QueryWords, limit: int, share: float) -> tuple[Numbers, Numbers, float]:
        """The rows that pass a share of the last winning score: they, their scores, and that floor."""
        scorer, _ = self._scorer(tuple(range(len(self._names))))
        partly = scorer.rare_scores(query)
        rows, scores = scorer.passing(query, partly, share * scorer.floor(query, partly, limit))
        kept = scores > np.float64(floor := share * last_of_best(scores, limit))
        return rows[kept], scores[kept], floor

    def _updated(
        self, query: QueryWords, limit: int, earlier: Contenders
    ) -> tuple[Numbers, Numbers, float, Numbers] | None:
        """The same from the contenders and the new segments, with the repeats. None if others might win."""
        known = set(earlier.segments.tolist())
        new = [number for number, name in enumerate(self._names.tolist()) if name not in known]
        if len(new) == len(self._names):
            return None
        positions = {key: at for at, key in enumerate(earlier.keys.tolist())}
        was = np.array([positions.get(key, -1) for key in query.keys])
        # A word that no row had before is in no old row. So only the weights and the mean length can have
        # raised an old score.
        floor, mean = earlier.figures.tolist()
        growth = (query.weights / earlier.weights[was])[was >= 0].max(initial=0) * max(1, self._mean / mean)
        floor *= float(growth) * (1 if np.array_equal(earlier.segments, self._names) else 1 + ROUNDING)
        kept, numbers = np.nonzero(earlier.places[0][:, None] == self._names)
        rows = self._edges[numbers] + earlier.places[1][kept]
        repeats = earlier.repeats[:, kept][was] * (was >= 0)[:, None]
        if new:
            (scorer, own_rows), own = (
                self._scorer(tuple(new)),
                query._replace(firsts=query.firsts[new], counts=query.counts[new]),
            )
            more = own_rows[scorer.passing(own, scorer.rare_scores(own), floor)[0]]
            rows, repeats = np.append(rows, more), np.hstack([repeats, self._repeats(query, more)])
        scores = gains(query.weights[:, None], repeats, self._damping[rows]).cumsum(axis=0)[-1]
        if (floor and last_of_best(scores, limit) <= floor) or len(rows) > limit + _MOST_CONTENDERS:
            return None
        return rows, scores, floor, repeats

    def _query(self, text: str) -> QueryWords:
        every = terms(text)
        telling = [term for term in every if term not in self._ignored] or every
        asked = Counter(map(_READER.__getitem__, telling[:_MOST_QUERY_TERMS]))
        keys, size = np.fromiter(asked, np.uint64), len(self._damping)
        # A word's part ends where that of the next possible key starts.
        wanted = np.stack([keys, keys + np.uint64(1)], axis=1)
        edges = [postings.edges.take(postings.keys.searchsorted(wanted)) for postings in self._postings]
        firsts, ends = np.array(edges, int).reshape(len(edges), len(keys), 2).transpose(2, 0, 1)
        holders = (counts := ends - firsts).sum(axis=0)
        weights = np.log(1 + (size - holders + 0.5) / (holders + 0.5)) * list(asked.values())
        order = np.lexsort((keys, holders))[np.count_nonzero(holders == 0) :]
        rare = max(int(np.count_nonzero(holders[order] * _COMMON <= size)), 1)
        return QueryWords(
            keys[order].tolist(), weights[order].astype(np.float32), rare, firsts[:, order], counts[:, order]
        )

    def _scorer_of(self, numbers: tuple[int, ...]) -> tuple[RowScorer, Numbers]:
        """A scorer of some segments, and the number that each of its rows has among all."""
        rows = [np.arange(self._edges[number], self._edges[number + 1]) for number in numbers]
        scorer = RowScorer(
            [self._postings[number] for number in numbers], [self._damping[own] for own in rows]
        )
        return scorer, np.concatenate(rows)

    def _repeats(self, query: QueryWords, rows: Numbers) -> Numbers:
        """How often each of a few rows, which are in order, says each word."""
        found = np.zeros((len(query.keys), len(rows)), int)
        for number, (start, end) in enumerate(pairwise(rows.searchsorted(self._edges).tolist())):
            if start < end:
                own = rows[start:end] - self._edges[number]
                found[:, start:end] = self._postings[number].repeats_in(
                    query.firsts[number], query.counts[number], own
                )
        return found


def _ranked(rows: Numbers, scores: Numbers, limit: int) -> list[int]:
    kept = scores >= last_of_best(scores, limit)
    return list(rows[kept][np.lexsort((rows[kept], -scores[kept]))[:limit]].tolist())


def _rounded(lengths: Numbers) -> Numbers:
    """Rounds lengths down as Lucene and tantivy do, so that the ranks are theirs."""
    excess = np.maximum(lengths - 24, 0)
    dropped = np.maximum(np.frexp(excess)[1] - 4, 0)
    return np.asarray(lengths - excess + (excess >> dropped << dropped))
