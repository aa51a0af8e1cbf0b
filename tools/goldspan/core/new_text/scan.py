"""Searching one index for many items at once: the stretches that score well, and sentences like a probe."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz, process

from goldspan.core.indexing.arrays import Numbers, distinct, ranges
from goldspan.core.indexing.postings import Postings
from goldspan.core.indexing.terms import word_keys
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text.copies import ALIKE_HEADINGS, Probe, outline_of, without_digits
from goldspan.core.new_text.leads import word_score
from goldspan.core.new_text.word_index import WordIndex

HIT = np.dtype([("snapshot", "i4"), ("score", "f8"), ("document", "i4"), ("start", "i4"), ("digest", "u8")])
"""A stretch with its score for a snapshot, which is given by its number."""
Barred = Sequence[tuple[list[int], list[bool]]]
"""The numbers of some snapshots, with whether each document is closed to their askers."""
# So many scores fit the processor's cache.
_SCORES_AT_ONCE = 1 << 16
# A sentence is looked at more closely if it has so many of a probe's rarer words.
_RARE_WORDS = 3


class _Queries:
    """Lists of words, kept so that each distinct word is looked up once."""

    def __init__(self, words: Sequence[Sequence[str]]) -> None:
        self.sizes = np.array([len(own) for own in words], int)
        self.edges = np.append(0, self.sizes.cumsum())
        self.owners = np.arange(len(words)).repeat(self.sizes)
        self._keys, self._ranks = np.unique(
            word_keys(word for own in words for word in own), return_inverse=True
        )

    def find(self, postings: Postings) -> tuple[Numbers, Numbers]:
        """For each word of each list: where its rows start in the postings, and how many they are."""
        first, counts = postings.find(self._keys)
        return first.take(self._ranks), counts.take(self._ranks)


class StretchScorer:
    """Scores the stretches of an index for each of some snapshots, as if all their sentences were new."""

    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        self._order = sorted(range(len(snapshots)), key=lambda number: snapshots[number].length)
        ordered = [snapshots[number] for number in self._order]
        self._lengths = [one.length for one in ordered]
        self._words = _Queries([list(one.words) for one in ordered])
        self._weights = np.array([weight for one in ordered for weight in one.words.values()], float)

    def each(self, index: WordIndex) -> Iterator[tuple[int, Numbers]]:
        """Yields each snapshot's number, with the score of every stretch."""
        for numbers, scores in self._scores(index):
            yield from zip(numbers, scores, strict=True)

    def _scores(self, index: WordIndex) -> Iterator[tuple[list[int], Numbers]]:
        """Yields the numbers of a few snapshots at a time, with a row of scores for each."""
        stretches, count, words = index.stretches, len(index.places), self._words
        (first, sizes), step = words.find(stretches), _SCORES_AT_ONCE // (count + 1) + 1
        lengths, rows = index.places[:, 3].take(stretches.rows), stretches.rows.astype(int)
        for usual, group in groupby(range(len(self._order)), key=self._lengths.__getitem__):
            gains, alike = word_score(1.0, stretches.repeats, lengths, usual), list(group)
            for start in alike[::step]:
                end = min(start + step, alike[-1] + 1)
                own = slice(words.edges[start], words.edges[end])
                at, scores = ranges(first[own], sizes[own]), np.zeros((end - start) * count)
                cells, parts = rows.take(at), gains.take(at)
                cells += ((words.owners[own] - start) * count).repeat(sizes[own])
                parts *= self._weights[own].repeat(sizes[own])
                np.add.at(scores, cells, parts)
                yield self._order[start:end], scores.reshape(end - start, count)

    def reaching(
        self, index: WordIndex, least: Numbers, most: int | None = None, barred: Barred = ()
    ) -> Numbers:
        """Lists the `HIT`s with each snapshot's `least` score. It may leave out all but the `most` best."""
        found = [np.zeros(0, HIT)]
        hidden: dict[int, Numbers] = {}
        for numbers, documents in barred:
            hidden |= dict.fromkeys(numbers, np.flatnonzero(np.take(documents, index.places[:, 0])))
        for numbers, scores in self._scores(index):
            for number in hidden.keys() & numbers:
                scores[numbers.index(number), hidden[number]] = 0
            cells = np.flatnonzero(scores >= least[numbers, None])
            if most and len(cells) > most * len(numbers):
                last = np.partition(scores, -most)[:, -most]
                cells = np.flatnonzero(scores >= np.maximum(least[numbers], last)[:, None])
            hits, (owners, rows) = np.zeros(len(cells), HIT), np.divmod(cells, len(index.places))
            hits["snapshot"], hits["score"], hits["start"] = (
                np.take(numbers, owners),
                scores.take(cells),
                rows,
            )
            found.append(hits)
        hits = np.concatenate(found, dtype=HIT)
        rows = hits["start"].copy()
        hits["digest"], (hits["document"], hits["start"]) = index.digests[rows], index.places[rows, :2].T
        return hits


def best_hits(hits: Numbers, most: int | None = None) -> Numbers:
    """Sorts hits by snapshot, best first and equal ones as they stand, and keeps the `most` best of each."""
    hits = hits[np.lexsort((-hits["score"], hits["snapshot"]))]
    owners = hits["snapshot"]
    return hits if most is None else hits[np.arange(len(hits)) - owners.searchsorted(owners) < most]


class SentenceFinder:
    """Finds the sentences that have most of a probe's words, and fit its outline in other ways."""

    def __init__(self, probes: Sequence[Probe]) -> None:
        outlines = [outline_of(probe) for probe in probes]
        self._words = _Queries([sorted(one.words) for one in outlines])
        self._needed = np.array([one.needed for one in outlines], int)
        self._longest = np.array([one.longest for one in outlines], int)
        self._headings = list({one.heading: 0 for one in outlines if one.heading is not None})
        numbers = {heading: number for number, heading in enumerate([None, *self._headings])}
        self._heading_numbers = np.array([numbers[one.heading] for one in outlines], int)

    def pairs(self, index: WordIndex) -> tuple[Numbers, Numbers]:
        """Returns the number of a probe and the row of a sentence for each find, by row."""
        sentences, count, words = index.sentences, len(index.sentence_places), self._words
        first, sizes = words.find(sentences)
        order = (words.owners * (count + 1) + sizes).argsort()
        first, sizes = first[order], sizes[order]
        # A sentence may lack only so many words. So it has a few of the rarest, and those lists are short.
        later = np.maximum(self._needed - _RARE_WORDS, 0)
        rare = np.flatnonzero(np.arange(len(order)) < (words.edges[1:] - later)[words.owners])
        cells = sentences.rows.take(ranges(first[rare], sizes[rare])).astype(int) * len(later)
        cells, ranks = distinct(cells + words.owners[rare].repeat(sizes[rare]))
        shared, (rows, probes) = np.bincount(ranks), np.divmod(cells, len(later) or 1)
        kept = np.flatnonzero(shared >= (self._needed - later)[probes])
        kept = kept[index.sentence_places[rows[kept], 3] <= self._longest[probes[kept]]]
        shared, rows, probes = shared[kept], rows[kept], probes[kept]

        others = ranges((words.edges[1:] - later)[probes], later[probes])
        finds = np.arange(len(rows)).repeat(later[probes])
        shared += np.bincount(
            finds[sentences.has(first[others], sizes[others], rows[finds])], minlength=len(rows)
        )
        kept = np.flatnonzero(shared >= self._needed[probes])
        kept = kept[
            self._fitting(index)[self._heading_numbers[probes[kept]], index.sentence_places[rows[kept], 4]]
        ]
        kept = kept[np.lexsort((probes[kept], rows[kept]))]
        return probes[kept], rows[kept]

    def _fitting(self, index: WordIndex) -> Numbers:
        """Which of the index's headings fit each of the probes', after a row for probes that need none."""
        theirs = list(map(without_digits, index.headings))
        alike = process.cdist(self._headings, theirs, scorer=fuzz.ratio, dtype=np.uint8) >= ALIKE_HEADINGS
        return np.vstack([np.ones(len(theirs), bool), alike])
