"""Sketches: a field of bits for each document, which tells for most runs of letters that it lacks them.

A sketch may claim letters that its document lacks, but never the reverse. So it only spares reading.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from goldspan.core.matching.sieve import document_letters

# Two Han characters. Each run of this length sets one bit.
_RUN_BYTES = 6
_BITS_PER_BYTE = 2
# Pinning's fragments leave these signs out.
_SIGNS = b"$%"


class Sketches(NamedTuple):
    """The sketches of some documents."""

    fields: NDArray[np.uint8]
    widths: NDArray[np.uint64]
    """How many bits each document has in `fields`."""

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> Self:
        """Sketches documents. One that is None, since it cannot be read, claims everything."""
        fields = []
        for text in texts:
            hashes = _hashes(document_letters(text or ""))
            bits = np.full(8 + len(hashes) * _BITS_PER_BYTE // 8 * 8, text is None)
            bits[_slots(hashes, np.uint64(len(bits)))] = True
            fields.append(np.packbits(bits, bitorder="little"))
        return cls(np.concatenate(fields), np.array([8 * len(field) for field in fields], np.uint64))


class Pieces:
    """Runs of letters to look up in sketches."""

    def __init__(self, pieces: Sequence[bytes]) -> None:
        own = list(map(_hashes, pieces))
        self._hashes = np.concatenate([np.zeros(0, np.uint64), *own])
        self._edges = np.cumsum([0, *map(len, own)])

    def claimed(self, sketches: Sketches) -> NDArray[np.bool_]:
        """Tells for each document, in a row, which pieces it may have. A very short one may be anywhere."""
        widths = sketches.widths[:, None]
        slots = _slots(self._hashes, widths) + (widths.cumsum(axis=0) - widths).view(np.int64)
        lacking = ~sketches.fields.take(slots >> 3) >> (slots & 7) & 1
        totals = np.pad(lacking.cumsum(axis=1), ((0, 0), (1, 0)))
        return np.asarray(np.diff(totals[:, self._edges]) == 0)


def _hashes(letters: bytes) -> NDArray[np.uint64]:
    """A hash of 32 bits for the run that starts at each byte."""
    kept = letters.translate(None, _SIGNS)
    words = np.ndarray((max(len(kept) - _RUN_BYTES + 1, 0),), "<u8", kept + bytes(8), strides=(1,))
    runs = words & np.uint64((1 << 8 * _RUN_BYTES) - 1)
    return np.asarray(runs * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32))


def _slots(hashes: NDArray[np.uint64], widths: NDArray[np.uint64] | np.uint64) -> NDArray[np.int64]:
    return (hashes * widths >> np.uint64(32)).view(np.int64)
