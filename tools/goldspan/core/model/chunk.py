"""Places in documents, and chunks."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple


class Place(NamedTuple):
    doc_id: str
    start_char: int
    end_char: int


class Chunk(NamedTuple):
    chunk_id: str
    doc_id: str
    start_char: int
    end_char: int
    clause: str = ""

    @property
    def place(self) -> Place:
        return Place(self.doc_id, self.start_char, self.end_char)


class DocumentChunks:
    """One document's chunks by start. Only those that are asked for are made into objects."""

    def __init__(self, starts: Sequence[int], ends: Sequence[int], chunk_at: Callable[[int], Chunk]) -> None:
        self._starts, self._ends, self._chunk_at = starts, ends, chunk_at
        self._furthest = list(accumulate(ends, max))

    def overlapping(self, start: int, end: int) -> list[Chunk]:
        near = range(bisect_right(self._furthest, start), bisect_left(self._starts, end))
        return [self._chunk_at(position) for position in near if self._ends[position] > start]
