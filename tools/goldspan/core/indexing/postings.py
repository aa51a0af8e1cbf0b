"""An index from words to the rows of text that have them.

It holds no statistics of a whole corpus, so it stays true whatever becomes of other documents.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from goldspan.core.indexing.arrays import Numbers, narrow, ranges, ranked, stable_order
from goldspan.core.indexing.terms import Occurrences


class Postings(NamedTuple):
    """For each word, the rows that have it, in order."""

    keys: Numbers
    """The words' keys, sorted."""
    edges: Numbers
    """Where each word's part of `rows` starts, and then the end of the last."""
    rows: Numbers
    repeats: Numbers
    """Beside each of `rows`, how often the row says the word."""

    @classmethod
    def of(cls, found: Occurrences, repeats: Numbers | None = None) -> Self:
        """Indexes occurrences. Each counts once, or as often as `repeats` says."""
        order = stable_order(found.words, len(found.keys))
        edges = np.append(0, np.bincount(found.words, minlength=len(found.keys)).cumsum())
        counts = np.ones(len(order), np.uint8) if repeats is None else repeats.take(order)
        return cls(found.keys, edges, found.rows.take(order), counts).summed()

    @classmethod
    def joined(cls, parts: Sequence["Postings"]) -> Self:
        """Makes one index of several. For each word, a later part must have later rows."""
        keys, ranks = ranked(np.concatenate([part.keys for part in parts]))
        own_ranks = np.split(ranks, np.cumsum([len(part.keys) for part in parts[:-1]], dtype=int))
        sizes = np.zeros(len(keys), int)
        for part, own in zip(parts, own_ranks, strict=True):
            sizes[own] += part.sizes
        edges = np.append(0, sizes.cumsum())
        rows = np.empty(edges[-1], np.result_type(*(part.rows for part in parts)))
        repeats, free = np.empty(edges[-1], np.result_type(*(part.repeats for part in parts))), edges.copy()
        for part, own in zip(parts, own_ranks, strict=True):
            at = ranges(free[own], part.sizes)
            rows[at], repeats[at] = part.rows, part.repeats
            free[own] += part.sizes
        return cls(keys, narrow(edges), rows, repeats)

    @property
    def sizes(self) -> Numbers:
        """How many rows each word has."""
        return np.diff(self.edges.astype(int))

    def summed(self) -> Self:
        """Folds a row that a word lists several times into one."""
        opens = np.zeros(len(self.rows) + 1, bool)
        opens[self.edges] = True
        opens[1:-1] |= self.rows[1:] != self.rows[:-1]
        starts = np.flatnonzero(opens)
        totals = np.zeros(len(opens), np.int32)
        self.repeats.cumsum(out=totals[1:])
        parts = starts.searchsorted(self.edges), self.rows.take(starts[:-1]), np.diff(totals.take(starts))
        return type(self)(self.keys, *map(narrow, parts))

    def where(self, kept: Numbers) -> Self:
        """Keeps the entries of `rows` for which `kept` is true."""
        at = np.flatnonzero(kept)
        return type(self)(
            self.keys, narrow(at.searchsorted(self.edges)), self.rows.take(at), self.repeats.take(at)
        )

    def renumbered(self, numbers: Numbers) -> Self:
        """Gives each row a new number. The numbers must not fall."""
        return self._replace(rows=narrow(numbers).take(self.rows))

    def find(self, keys: Numbers) -> tuple[Numbers, Numbers]:
        """For each of these words: where its part of `rows` starts, and how long that is."""
        first = self.edges[self.keys.searchsorted(keys)].astype(int)
        return first, self.edges[self.keys.searchsorted(keys, "right")] - first

    def counts(self, keys: Numbers) -> Numbers:
        """Counts the rows that have each word."""
        return self.find(keys)[1]

    def uses(self, keys: Numbers) -> Numbers:
        """Counts how often each word is said in all."""
        (first, counts), totals = self.find(keys), np.append(0, self.repeats.cumsum(dtype=int))
        return np.asarray(totals[first + counts] - totals[first])

    def of_word(self, key: int) -> tuple[Numbers, Numbers]:
        """Returns the rows that have one word, and their repeats."""
        part = slice(*self.edges.take(self.keys.searchsorted(np.array([key, key + 1], np.uint64))).tolist())
        return self.rows[part], self.repeats[part]

    def repeats_in(self, first: Numbers, counts: Numbers, rows: Numbers) -> Numbers:
        """Tells how often each of a few rows says each word. The words are given as `find` gives them."""
        ends, sought = first + counts, rows.astype(self.rows.dtype)
        parts = zip(first.tolist(), ends.tolist(), strict=True)
        at = np.array([self.rows[start:end].searchsorted(sought) for start, end in parts]) + first[:, None]
        held = (at < ends[:, None]) & (self.rows.take(at, mode="clip") == rows)
        return np.asarray(self.repeats.take(at, mode="clip") * held)

    def has(self, first: Numbers, counts: Numbers, rows: Numbers) -> Numbers:
        """Tells for each word, given as `find` gives it, whether the row beside it has the word."""
        low, high = first.copy(), first + counts
        for _ in range(int(counts.max(initial=0)).bit_length()):
            middle = (low + high) >> 1
            below = (self.rows.take(middle, mode="clip") < rows) & (low < high)
            low, high = np.where(below, middle + 1, low), np.where(below, high, middle)
        return np.asarray((low < first + counts) & (self.rows.take(low, mode="clip") == rows))

    def matches(self, keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """For each word in each row that has it: the word's place in `keys`, the row, and the repeats."""
        first, counts = self.find(keys)
        at = ranges(first, counts)
        return np.arange(len(keys)).repeat(counts), self.rows.take(at), self.repeats.take(at)
