"""Places in documents, and chunks."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple


class Place(NamedTuple):
    """A range of characters in one document. The end is not part of it."""

    doc_id: str
    start_char: int
    end_char: int

    @property
    def length(self) -> int:
        """The number of characters."""
        return self.end_char - self.start_char

    def overlap(self, other: "Place") -> int:
        """Counts the characters that the two places share."""
        shared = min(self.end_char, other.end_char) - max(self.start_char, other.start_char)
        return max(shared, 0) if self.doc_id == other.doc_id else 0

    @staticmethod
    def merged(places: Iterable["Place"]) -> list["Place"]:
        """Sorts the places, and joins those that overlap or touch."""
        joined: list[Place] = []
        for place in sorted(places):
            if joined and place.doc_id == joined[-1].doc_id and place.start_char <= joined[-1].end_char:
                joined[-1] = joined[-1]._replace(end_char=max(place.end_char, joined[-1].end_char))
            else:
                joined.append(place)
        return joined

    @staticmethod
    def covered(places: Iterable["Place"]) -> int:
        """Counts the characters that lie in at least one of the places."""
        return sum(place.length for place in Place.merged(places))


class Chunk(NamedTuple):
    """A piece of a document that a retriever can return, with the headings above it as `clause`."""

    chunk_id: str
    doc_id: str
    start_char: int
    end_char: int
    clause: str = ""

    @property
    def place(self) -> Place:
        """The chunk's document and range."""
        return Place(self.doc_id, self.start_char, self.end_char)


class DocumentChunks:
    """One document's chunks by start. Only those that are asked for are made into objects."""

    def __init__(self, starts: Sequence[int], ends: Sequence[int], chunk_at: Callable[[int], Chunk]) -> None:
        self._starts, self._ends, self._chunk_at = starts, ends, chunk_at
        self._furthest = list(accumulate(ends, max))

    def overlapping(self, start: int, end: int) -> list[Chunk]:
        """The chunks that overlap this range, in order."""
        near = range(bisect_right(self._furthest, start), bisect_left(self._starts, end))
        return [self._chunk_at(position) for position in near if self._ends[position] > start]
