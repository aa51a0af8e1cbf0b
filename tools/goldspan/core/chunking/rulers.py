"""Measuring a chunk's size and overlap, in characters or in tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

Tokenize = Callable[[str], list[tuple[int, int]]]
"""The span of each token of a text."""


class Ruler(NamedTuple):
    """Tells how far a chunk may reach, and how far back the next may start."""

    reach: Callable[[int], int]
    """The furthest end of a chunk that starts here."""
    back: Callable[[int], int] | None
    """The earliest start of the chunk after one that ends here; None without overlap."""


def character_ruler(size: int, overlap: int) -> Ruler:
    """Makes a ruler that counts characters."""
    return Ruler(size.__add__, (-overlap).__add__ if overlap else None)


def token_ruler(text: str, tokenize: Tokenize, size: int, overlap: int) -> Ruler:
    """Makes a ruler that counts the tokens of this text."""
    tokens = tokenize(text)
    starts, ends = [start for start, _ in tokens] + [len(text)], [end for _, end in tokens]

    def reach(start: int) -> int:
        first = bisect_right(ends, start)
        last = min(first + size, len(tokens))
        # On its own, a piece may come to more tokens than it did inside the document.
        while last > first + 1 and len(tokenize(text[start : starts[last]].rstrip())) > size:
            last -= 1
        return max(starts[last], start + 1)

    def back(end: int) -> int:
        return starts[max(0, bisect_left(starts, end) - overlap)]

    return Ruler(reach, back if overlap else None)
