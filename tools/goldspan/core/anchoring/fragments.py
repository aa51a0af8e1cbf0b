"""Which of very many short fragments a text has."""

from collections.abc import Set
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick
    from numpy import int64, uint64
    from numpy.typing import NDArray

# An automaton for more fragments outgrows the processor's cache, and scans many times more slowly.
_FEW = 300
# The lengths that a table can stand in for, one for each bit of a byte.
_LENGTHS = range(11, 19)
_SLOTS_PER_FRAGMENT = 32
_ODD_NUMBERS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F


class FragmentFinder:
    """Finds a few fragments with an automaton, and many with a table of their first bytes."""

    def __init__(self, fragments: Set[bytes]) -> None:
        import numpy

        self._tabled = {one for one in fragments if len(one) in _LENGTHS and len(fragments) > _FEW}
        self._others = sorted(fragments - self._tabled)
        self._bits = (_SLOTS_PER_FRAGMENT * len(self._tabled) + 1).bit_length()
        self._lengths = numpy.zeros(1 << self._bits, numpy.uint8)
        """For the hash of some first bytes, the lengths of the fragments that start so."""
        for bit, length in enumerate(_LENGTHS):
            if own := b"".join(one for one in self._tabled if len(one) == length):
                self._lengths[self._slots(own)[::length]] |= 1 << bit

    def found_in(self, text: bytes) -> set[bytes]:
        """Returns the fragments that stand in the text."""
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        found = {self._others[index] for index, _, _ in matches}
        if self._tabled and len(text) >= _LENGTHS.start:
            lengths = self._lengths.take(self._slots(text))
            starts = lengths.astype(bool).nonzero()[0]
            lengths = lengths[starts]
            for bit, length in enumerate(_LENGTHS):
                own = starts[(lengths & 1 << bit).astype(bool)].tolist()
                found |= self._tabled.intersection([text[start : start + length] for start in own])
        return found

    @cached_property
    def _automaton(self) -> "BytesAhoCorasick":
        """Built where it is used, since it cannot be sent to another process."""
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        kind = Implementation.DFA if len(self._others) <= _FEW else None
        return BytesAhoCorasick(self._others, implementation=kind)

    def _slots(self, text: bytes) -> "NDArray[int64]":
        """A hash of the first bytes at each offset, made from the two eight-byte words that cover them."""
        import numpy

        words = numpy.ndarray((len(text) - 7,), numpy.uint64, text, strides=(1,)).copy()
        step = _LENGTHS.start - 8
        hashes: NDArray[uint64] = words[:-step] * numpy.uint64(_ODD_NUMBERS[0])
        words *= numpy.uint64(_ODD_NUMBERS[1])
        hashes += words[step:]
        hashes >>= numpy.uint64(64 - self._bits)
        return hashes.view(numpy.int64)
