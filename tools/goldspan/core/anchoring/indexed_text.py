"""A long text that is searched many times, in which a search does not read the whole text."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

if TYPE_CHECKING:
    from numpy.typing import NDArray

_KEY_BYTES = 8
# A shorter stretch is read faster than it is looked up.
_LEAST_LENGTH = 30_000
# Building the index costs about as much as reading the text this many times.
_READINGS_BEFORE_INDEX = 100
_PIECES_TRIED = 8
_MOST_CANDIDATES = 2000


class IndexedText(str):
    """A string whose `find` gives the same results, from an index once it has been read often enough.

    The index lists the offsets in the order of the eight bytes that start at each.
    """

    _read = 0

    def find(self, needle: str, start: SupportsIndex | None = 0, end: SupportsIndex | None = None, /) -> int:
        """Returns the first offset of the needle between `start` and `end`, or -1."""
        first, last, _ = slice(start, end).indices(len(self))
        is_due = needle and last - first > _LEAST_LENGTH and self._read > _READINGS_BEFORE_INDEX * len(self)
        if is_due and (candidates := self._candidates(needle)) is not None:
            return next((at for at in candidates if at >= first and self.startswith(needle, at, last)), -1)
        found = super().find(needle, start, end)
        self._read += max(0, (last if found < 0 else found) - first)
        return found

    def _candidates(self, needle: str) -> list[int] | None:
        """The offsets that the needle's rarest piece allows, in order. None if every piece is frequent."""
        keys, offsets = self._index
        shifts = range(0, max(1, len(needle) - _KEY_BYTES + 1), len(needle) // _PIECES_TRIED + 1)
        pieces = [_utf8(needle[shift : shift + _KEY_BYTES])[:_KEY_BYTES] for shift in shifts]
        lows, highs = (
            keys.searchsorted(_as_keys([piece.ljust(_KEY_BYTES, filler) for piece in pieces]), side)
            for filler, side in ((b"\0", "left"), (b"\xff", "right"))
        )
        rarest = int((highs - lows).argmin())
        found = offsets[lows[rarest] : highs[rarest]]
        return sorted(at - shifts[rarest] for at in found.tolist()) if len(found) <= _MOST_CANDIDATES else None

    @cached_property
    def _index(self) -> "tuple[Any, NDArray[Any]]":
        import numpy

        data = _utf8(self) + bytes(_KEY_BYTES)
        size = len(data) - _KEY_BYTES
        starts_character = numpy.frombuffer(data, numpy.uint8, size) & 0xC0 != 0x80
        keys = numpy.ndarray((size,), ">u8", data, strides=(1,))[starts_character].astype(numpy.uint64)
        offsets = keys.argsort().astype(numpy.uint32)
        return keys[offsets], offsets


def _as_keys(pieces: list[bytes]) -> "NDArray[Any]":
    import numpy

    return numpy.frombuffer(b"".join(pieces), ">u8").astype(numpy.uint64)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
