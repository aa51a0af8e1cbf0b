"""An index from words to the stretches and sentences of some documents."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from xxhash import xxh3_64_intdigest

from goldspan.core.indexing.arrays import Numbers, narrow, ranges, ranked, stable_order
from goldspan.core.indexing.postings import Postings
from goldspan.core.indexing.terms import Occurrences, TermReader, han_characters
from goldspan.core.new_text.copies import heading_of
from goldspan.core.new_text.prose import Prose, topic_word

_READER = TermReader(topic_word)


class WordIndex(NamedTuple):
    """The stretches of some documents, by their words and headings, and their sentences, by their words.

    It counts what `word_counts` and `topic_terms` would count in each.
    """

    stretches: Postings
    places: Numbers
    """For each stretch: its document's number, its start, its end, and how many words it has."""
    digests: Numbers
    """For each stretch, a hash of its text."""
    sentences: Postings
    sentence_places: Numbers
    """The same for each sentence, and then the number of its heading."""
    heading_lines: Numbers
    """The distinct nearest headings, as lines of UTF-8."""

    @classmethod
    def of(cls, documents: Iterable[Prose]) -> Self:
        """Indexes documents. They are numbered from 0."""
        # Each stretch gives a row for its headings, and then one for each sentence.
        texts, edges, firsts, numbers = list[str](), list[int](), list[int](), list[int]()
        nearest, heading_numbers, digests = dict[tuple[str, ...], int](), list[int](), list[int]()
        for number, prose in enumerate(documents):
            for own, headings in prose.stretches():
                firsts.append(len(texts))
                numbers.append(number)
                heading_numbers.append(nearest.setdefault(headings[-1:], len(nearest)))
                digests.append(
                    xxh3_64_intdigest(prose.text[own[0].start : own[-1].end].encode(errors="replace"))
                )
                texts.append(" ".join(headings))
                for start, end, _ in own:
                    texts.append(prose.unmarked(start, end))
                    edges += start, end
        every = Postings.of(_READER.read(texts))
        is_heading = np.zeros(len(texts), bool)
        is_heading[firsts] = True
        stretch_of, in_heading = is_heading.cumsum() - 1, is_heading.take(every.rows)
        body = every.where(~in_heading)
        sentences = body.renumbered(np.maximum((~is_heading).cumsum() - 1, 0))
        once = every._replace(repeats=np.where(in_heading, 1, every.repeats))
        stretches = _with_characters(once.renumbered(stretch_of).summed())

        owners, (starts, ends) = stretch_of[~is_heading], np.array(edges, int).reshape(-1, 2).T
        first = np.array(firsts, int) - np.arange(len(firsts))
        last = np.append(first, len(owners))[1:] - 1
        lengths = np.bincount(body.renumbered(stretch_of).summed().rows, minlength=len(firsts))
        sizes, documents_of = np.bincount(sentences.rows, minlength=len(owners)), np.array(numbers, int)
        return cls(
            stretches,
            narrow(np.stack([documents_of, starts[first], ends[last], lengths], axis=1)),
            np.array(digests, np.uint64),
            sentences,
            narrow(
                np.stack(
                    [documents_of[owners], starts, ends, sizes, np.array(heading_numbers, int)[owners]],
                    axis=1,
                )
            ),
            np.frombuffer("\n".join(map(heading_of, nearest)).encode(errors="replace"), np.uint8),
        )

    @property
    def headings(self) -> list[str]:
        """The nearest headings, by their numbers."""
        return self.heading_lines.tobytes().decode().split("\n")

    def arrays(self) -> list[Numbers]:
        """The index as arrays, to be stored."""
        return [
            *self.stretches,
            self.places,
            self.digests,
            *self.sentences,
            self.sentence_places,
            self.heading_lines,
        ]

    @classmethod
    def from_arrays(cls, arrays: Sequence[Numbers]) -> Self:
        """Reads what `arrays` gave."""
        return cls(Postings(*arrays[:4]), arrays[4], arrays[5], Postings(*arrays[6:10]), *arrays[10:])


def _with_characters(stretches: Postings) -> Postings:
    """Puts in the single Han characters. Pairs overlap, so most characters stand in two and count once."""
    characters = han_characters(stretches.keys)
    words, sides = np.nonzero(characters)
    if not len(words):
        return stretches
    sizes = stretches.sizes
    at = ranges(stretches.edges[words].astype(int), sizes[words])
    (keys, ranks), rows = ranked(characters[words, sides]), stretches.rows.take(at)
    order = stable_order(rows, int(rows.max()) + 1)
    found = Occurrences(keys, ranks.repeat(sizes[words]).take(order), rows.take(order))
    singles = Postings.of(found, stretches.repeats.take(at).take(order))
    is_single = (characters[:, 0] == 0) & (characters[:, 1] == stretches.keys)
    halved = singles._replace(repeats=singles.repeats - singles.repeats // 2)
    return Postings.joined([stretches.where(~is_single.repeat(sizes)), halved])
