"""Searching one index for many items at once: the stretches that score well, and sentences like a probe."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from goldspan.core.indexing.arrays import Numbers, narrow, ranges
from goldspan.core.indexing.postings import Postings
from goldspan.core.indexing.terms import word_keys
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text.copies import ALIKE_HEADINGS, Probe, outline_of, without_digits
from goldspan.core.new_text.leads import word_score
from goldspan.core.new_text.word_index import WordIndex
from goldspan.core.text.normalize import has_han

HIT = np.dtype([("snapshot", "i4"), ("score", "f8"), ("document", "i4"), ("start", "i4"), ("digest", "u8")])
"""A stretch with its score for a snapshot, which is given by its number."""
Barred = Sequence[tuple[list[int], list[bool]]]
"""The numbers of some snapshots, with whether each document is closed to their askers."""
_SCORES_AT_ONCE = 1 << 18
# Gains are rounded up to such steps. Then every sum is exact, in whatever order a processor adds.
_STEPS = 1 << 24
# Adding one gain to one score takes as long as so many cells of a product of matrices.
_CELLS_PER_GAIN = 250
# A sentence is looked at more closely if it has so many of a probe's rarer words.
_RARE_WORDS = 3


class _Queries:
    """Lists of words, kept so that each distinct word is looked up once."""

    def __init__(self, words: Sequence[Sequence[str]]) -> None:
        self.sizes = np.array([len(own) for own in words], int)
        self.edges = np.append(0, self.sizes.cumsum())
        self.owners = np.arange(len(words)).repeat(self.sizes)
        self.keys, self.ranks = np.unique(
            word_keys(word for own in words for word in own), return_inverse=True
        )

    def find(self, postings: Postings) -> tuple[Numbers, Numbers]:
        """For each word of each list: where its rows start in the postings, and how many they are."""
        first, counts = postings.find(self.keys)
        return first.take(self.ranks), counts.take(self.ranks)


class _Scores(NamedTuple):
    """For each of a few snapshots, the scores of some stretches. The other stretches score nothing."""

    snapshots: list[int]
    rows: Numbers
    values: Numbers


class _SnapshotGroup:
    """Snapshots of one usual length and one script, which have many words in common."""

    def __init__(self, snapshots: Mapping[int, Snapshot], usual: int) -> None:
        self._numbers, self._usual = list(snapshots), usual
        self._words = _Queries([list(one.words) for one in snapshots.values()])
        self._weights = np.array(
            [weight for one in snapshots.values() for weight in one.words.values()], float
        )

    def scores(self, index: WordIndex) -> Iterator[_Scores]:
        """Words that many snapshots and many stretches have are summed as a product of matrices."""
        words, (first, sizes) = self._words, index.stretches.find(self._words.keys)
        rows, columns, gains = self._gains(index, ranges(first, sizes))
        savings = (np.bincount(words.ranks) - 1) * sizes * _CELLS_PER_GAIN
        common = savings > len(self._numbers) * len(rows)
        starts, places = sizes.cumsum() - sizes, common.cumsum() - 1

        table, at = np.zeros((common.sum(), len(rows))), ranges(starts[common], sizes[common])
        table[places[common].repeat(sizes[common]), columns.take(at)] = gains.take(at)
        weights, own = np.zeros((len(self._numbers), len(table))), common[words.ranks]
        weights[words.owners[own], places[words.ranks[own]]] = self._weights[own]

        starts, sizes = starts[words.ranks], sizes[words.ranks] * ~own
        step = _SCORES_AT_ONCE // (len(rows) + 1) + 1
        for start in range(0, len(self._numbers), step):
            end = min(start + step, len(self._numbers))
            scores, part = weights[start:end] @ table, slice(words.edges[start], words.edges[end])
            at = ranges(starts[part], sizes[part])
            cells, values = columns.take(at), gains.take(at)
            cells += ((words.owners[part] - start) * len(rows)).repeat(sizes[part])
            values *= self._weights[part].repeat(sizes[part])
            np.add.at(scores.reshape(-1), cells, values)
            yield _Scores(self._numbers[start:end], rows, scores)

    def _gains(self, index: WordIndex, at: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The rows that some postings name; and for each posting, the place of its row there and its gain."""
        rows, repeats = index.stretches.rows.take(at).astype(int), index.stretches.repeats.take(at)
        gains = word_score(float(_STEPS), repeats, index.places[:, 3].take(rows), self._usual)
        named = np.bincount(rows) > 0
        return np.flatnonzero(named), (named.cumsum() - 1).take(rows), np.ceil(gains) / _STEPS


class StretchScorer:
    """Scores the stretches of an index for each of some snapshots, as if all their sentences were new."""

    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        groups: defaultdict[tuple[int, bool], dict[int, Snapshot]] = defaultdict(dict)
        for number, one in enumerate(snapshots):
            groups[one.length, has_han("".join(one.words))][number] = one
        self._groups = [_SnapshotGroup(own, usual) for (usual, _), own in groups.items()]

    def each(self, index: WordIndex) -> Iterator[tuple[int, Numbers]]:
        """Yields each snapshot's number, with the score of every stretch."""
        for numbers, rows, values in self._scores(index):
            every = np.zeros((len(numbers), len(index.places)))
            every[:, rows] = values
            yield from zip(numbers, every, strict=True)

    def _scores(self, index: WordIndex) -> Iterator[_Scores]:
        return (scores for group in self._groups for scores in group.scores(index))

    def reaching(
        self, index: WordIndex, least: Numbers, most: int | None = None, barred: Barred = ()
    ) -> Numbers:
        """Lists the `HIT`s with each snapshot's `least` score. It may leave out all but the `most` best."""
        found = [np.zeros(0, HIT)]
        hidden: dict[int, Numbers] = {}
        for numbers, documents in barred:
            hidden |= dict.fromkeys(numbers, np.take(documents, index.places[:, 0]))
        for numbers, rows, scores in self._scores(index):
            for number in hidden.keys() & numbers:
                scores[numbers.index(number), hidden[number][rows]] = 0
            cells = np.flatnonzero(scores >= least[numbers, None])
            if most and len(cells) > most * len(numbers):
                last = np.partition(scores, -most)[:, -most]
                cells = np.flatnonzero(scores >= np.maximum(least[numbers], last)[:, None])
            hits, (owners, columns) = np.zeros(len(cells), HIT), np.divmod(cells, len(rows) or 1)
            hits["snapshot"], hits["score"] = np.take(numbers, owners), scores.take(cells)
            own = rows[columns]
            hits["digest"], (hits["document"], hits["start"]) = index.digests[own], index.places[own, :2].T
            found.append(hits)
        return np.concatenate(found, dtype=HIT)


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
        cells += words.owners[rare].repeat(sizes[rare])
        cells, shared = np.unique(narrow(cells), return_counts=True)
        rows, probes = np.divmod(cells.astype(int), len(later) or 1)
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
        return probes[kept], rows[kept]

    def _fitting(self, index: WordIndex) -> Numbers:
        """Which of the index's headings fit each of the probes', after a row for probes that need none."""
        theirs = list(map(without_digits, index.headings))
        alike = process.cdist(self._headings, theirs, scorer=fuzz.ratio, dtype=np.uint8) >= ALIKE_HEADINGS
        return np.vstack([np.ones(len(theirs), bool), alike])
