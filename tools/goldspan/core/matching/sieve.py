"""The documents that may hold each of many texts, from one pass over the corpus and with no parsing.

Each text is cut into overlapping seeds, and a document gets a vote for each seed that it has. Seeds are
compared by their hashes, so that memory grows with the texts and not with the corpus.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from goldspan.core.matching.letters import AS_READ
from goldspan.core.matching.sought import SEED_BYTES, without_any_markup

if TYPE_CHECKING:
    from numpy import intp, uint64
    from numpy.typing import NDArray

Claimants = Callable[[Sequence[bytes]], list[list[str]]]
"""Given runs of letters, lists for each the documents that may have it."""
# Unusual markup costs a document some seeds, so a few of those behind the best are tried too.
_RUNNERS_UP = 8
# A document with a smaller share of a text's seeds has them by chance.
_LEAST_SHARE = 0.15
_ODD_NUMBERS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F
_SLOTS_PER_SEED = 32
_MOST_SLOT_BITS = 26


class Holders(NamedTuple):
    """The documents to try for one text."""

    best: list[str]
    """All those with the most seeds, however many they are."""
    runners_up: list[str]
    has_all: bool
    """Whether the best have every seed."""

    def is_behind(self, doc_id: str) -> bool:
        """Whether others have all of the text, so that this document matters only if it has all too."""
        return self.has_all and doc_id in self.runners_up


def sift(texts: Sequence[str], corpus: Iterable[tuple[str, str]]) -> list[Holders]:
    """Lists the documents that may hold each text. `corpus` yields each document's name and text."""
    forms = list(map(_forms, texts))
    keys = list(dict.fromkeys(key for own in forms for key in own if key))
    signs = {text: _Poll() for text, own in zip(texts, forms, strict=True) if b"" in own}
    holders = dict(zip(keys, _poll(keys, signs, corpus), strict=True))
    return [
        signs[text].holders(1) if text in signs else _either([holders[key] for key in own])
        for text, own in zip(texts, forms, strict=True)
    ]


def likely_holders(texts: Sequence[str], claimants: Claimants) -> list[str]:
    """Lists the documents that `sift` could name for these texts, without reading any."""
    seeds = [
        {key[at : at + SEED_BYTES] for at in (*range(0, last, SEED_BYTES // 2), last)}
        for key in (key for text in texts for key in _forms(text))
        for last in [max(len(key) - SEED_BYTES, 0)]
    ]
    claims, found = iter(claimants([seed for own in seeds for seed in own])), set[str]()
    for own in seeds:
        votes = Counter(doc_id for _ in own for doc_id in next(claims))
        found.update(doc_id for doc_id, count in votes.items() if count >= len(own) * _LEAST_SHARE)
    return sorted(found)


def document_letters(text: str) -> bytes:
    """The letters in which seeds are looked for: a document's own, and then those outside its markup."""
    plain = without_any_markup(text)
    return _key(text) if plain == text else _key(text) + b" " + _key(plain)


def _forms(text: str) -> list[bytes]:
    """A document may have a text's markup or not, so the text is sought both with and without it."""
    return list(dict.fromkeys([_key(text), *filter(None, [_key(without_any_markup(text))])]))


def _either(forms: list[Holders]) -> Holders:
    full = [form for form in forms if form.has_all]
    best = dict.fromkeys(doc_id for form in full or forms for doc_id in form.best)
    behind = (doc_id for form in forms for doc_id in (*form.best[:_RUNNERS_UP], *form.runners_up))
    return Holders(list(best), [doc_id for doc_id in dict.fromkeys(behind) if doc_id not in best], bool(full))


def _poll(keys: list[bytes], signs: dict[str, "_Poll"], corpus: Iterable[tuple[str, str]]) -> list[Holders]:
    """Counts the votes for each key. `signs` are texts without letters, which must stand as they are."""
    import numpy

    seeds, polls = _Seeds(keys or [b""]), [_Poll() for _ in keys]
    short = [(key, poll) for key, poll in zip(keys, polls, strict=True) if len(key) < SEED_BYTES]
    floors = numpy.maximum(numpy.ceil(seeds.counts * _LEAST_SHARE), 1)
    for doc_id, text in corpus:
        numbers, votes = seeds.votes(letters := document_letters(text))
        enough = votes >= floors[numbers]
        for number, count in zip(numbers[enough].tolist(), votes[enough].tolist(), strict=True):
            floors[number] = max(floors[number], polls[number].add(doc_id, count))
        held = [poll for key, poll in short if key in letters] + [signs[own] for own in signs if own in text]
        for poll in held:
            poll.add(doc_id, 1)
    return [poll.holders(count) for poll, count in zip(polls, seeds.counts.tolist(), strict=False)]


class _Poll:
    """The documents with the most votes for one text."""

    def __init__(self) -> None:
        self._most = 0
        self._best: list[str] = []
        self._others: list[tuple[int, str]] = []

    def add(self, doc_id: str, votes: int) -> int:
        """Counts a document in, and returns the fewest votes that are still of use."""
        if votes > self._most:
            self._others += [(-self._most, name) for name in self._best[:_RUNNERS_UP]]
            self._most, self._best = votes, []
        if votes == self._most:
            self._best.append(doc_id)
        else:
            self._others.append((-votes, doc_id))
        self._others = sorted(self._others)[:_RUNNERS_UP]
        return max(self._most // 2, 1 - self._others[-1][0] if len(self._others) == _RUNNERS_UP else 0)

    def holders(self, seeds: int) -> Holders:
        others = [doc_id for votes, doc_id in self._others if -votes >= self._most // 2]
        return Holders(self._best, others, self._most >= seeds)


class _Seeds:
    """The seeds of all the texts, sorted by hash, behind a table that turns most other hashes away."""

    def __init__(self, keys: Sequence[bytes]) -> None:
        import numpy

        every = map(_hashes, keys)
        own = [numpy.unique(numpy.append(one[:: SEED_BYTES // 2], one[-1:])) for one in every]
        self.counts = numpy.array([len(one) for one in own])
        hashes = numpy.concatenate(own)
        order = hashes.argsort()
        self._texts = numpy.arange(len(keys)).repeat(self.counts)[order]
        self._hashes, self._firsts, self._sizes = numpy.unique(
            hashes[order], return_index=True, return_counts=True
        )
        bits = min((_SLOTS_PER_SEED * len(hashes) + 1).bit_length(), _MOST_SLOT_BITS)
        self._shift = numpy.uint64(64 - bits)
        self._slots = numpy.zeros(1 << bits, bool)
        self._slots[self._hashes >> self._shift] = True

    def votes(self, key: bytes) -> tuple["NDArray[intp]", "NDArray[intp]"]:
        """Returns the texts that have seeds in a document, and how many each has."""
        import numpy

        from goldspan.core.indexing.arrays import ranges

        hashes = _hashes(key)
        hashes = numpy.sort(hashes[self._slots.take((hashes >> self._shift).view(numpy.int64))])
        hashes = hashes[numpy.diff(hashes, prepend=~hashes[:1]) != 0]
        at = self._hashes.searchsorted(hashes)
        at = at[self._hashes.take(at, mode="clip") == hashes]
        return numpy.unique(self._texts[ranges(self._firsts[at], self._sizes[at])], return_counts=True)


def _key(text: str) -> bytes:
    return AS_READ.letters(text).encode()


def _hashes(key: bytes) -> "NDArray[uint64]":
    """A hash of the seed that starts at each byte, made from the two eight-byte words that cover it."""
    import numpy

    if len(key) < SEED_BYTES:
        return numpy.zeros(0, numpy.uint64)
    words: NDArray[uint64] = numpy.ndarray((len(key) - 7,), numpy.uint64, key, strides=(1,))
    head, tail = words[: 8 - SEED_BYTES], words[SEED_BYTES - 8 :]
    return head * numpy.uint64(_ODD_NUMBERS[0]) + tail * numpy.uint64(_ODD_NUMBERS[1])
