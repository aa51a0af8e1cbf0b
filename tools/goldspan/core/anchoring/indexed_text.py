"""A long text that is searched many times, in which a search does not read the whole text."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

if TYPE_CHECKING:
    from numpy.typing import NDArray

_KEY_BYTES = 8
# A shorter stretch is read faster than it is looked up.
_LEAST_LENGTH = 30_000
# Building the index costs about as much as reading the text this many times.
_READINGS_BEFORE_INDEX = 100
_PIECES_TRIED = 16
_MOST_CANDIDATES = 5000


class IndexedText(str):
    """A string whose `find` gives the same results, from an index once it has been read often enough.

    The index lists the offsets in the order of the eight bytes that start at each.
    """

    _read = 0
    _latest: "tuple[str, memoryview | None]" = ("", None)
    """The last needle with its candidates, since callers ask for one place after another."""

    def find(self, needle: str, start: SupportsIndex | None = 0, end: SupportsIndex | None = None, /) -> int:
        """Returns the first offset of the needle between `start` and `end`, or -1."""
        first, last, _ = slice(start, end).indices(len(self))
        if needle and last - first > _LEAST_LENGTH and self._read > _READINGS_BEFORE_INDEX * len(self):
            if (latest := self._latest)[0] != needle:
                latest = self._latest = needle, self._candidates(needle)
            if (candidates := latest[1]) is not None:
                later = candidates[bisect_left(candidates, first) :]
                return next((at for at in later if self.startswith(needle, at, last)), -1)
        found = super().find(needle, start, end)
        self._read += max(0, (last if found < 0 else found) - first)
        return found

    def _candidates(self, needle: str) -> memoryview | None:
        """The offsets that the needle's rarest piece allows, in order. None if every piece is frequent."""
        import numpy

        keys, offsets = self._index
        options = []
        for shift in range(0, max(1, len(needle) - _KEY_BYTES + 1), _KEY_BYTES)[:_PIECES_TRIED]:
            piece = _utf8(needle[shift : shift + _KEY_BYTES])[:_KEY_BYTES]
            low, high = (int.from_bytes(piece.ljust(_KEY_BYTES, filler)) for filler in (b"\0", b"\xff"))
            options.append((offsets[bisect_left(keys, low) : bisect_right(keys, high)], shift))
        found, shift = min(options, key=lambda option: len(option[0]))
        return (numpy.sort(found) - shift).data if len(found) <= _MOST_CANDIDATES else None

    @cached_property
    def _index(self) -> "tuple[memoryview, NDArray[Any]]":
        import numpy

        data = _utf8(self) + bytes(_KEY_BYTES)
        size = len(data) - _KEY_BYTES
        starts_character = numpy.frombuffer(data, numpy.uint8, size) & 0xC0 != 0x80
        keys = numpy.ndarray((size,), ">u8", data, strides=(1,))[starts_character].astype(numpy.uint64)
        offsets = keys.argsort().astype(numpy.int32)
        return keys[offsets].data, offsets


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
