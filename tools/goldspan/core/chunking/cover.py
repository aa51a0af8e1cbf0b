"""The smallest set of chunks that holds an item's evidence."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from goldspan.core.model.chunk import Chunk, Place

# Every choice among alternatives is tried up to here; past it, entries are settled one at a time.
_MOST_CHOICES = 4096
_WORD = re.compile(r"\S+")


class SpanCoverage(NamedTuple):
    """A span and the chunks that overlap it."""

    doc_id: str
    needed: list[tuple[int, int]]
    """The span's text that lies in some chunk, white space aside."""
    chunks: list[Chunk]
    share: float
    """How much of the span's text that is."""


def span_coverage(place: Place, text: str, chunks: Sequence[Chunk]) -> SpanCoverage:
    """Works out how much of a span lies in chunks.

    `text` is the span's own, and `chunks` are those that overlap it, by start.
    """
    base = place.start_char
    words = [(base + word.start(), base + word.end()) for word in _WORD.finditer(text)]
    needed = []
    for _, start, end in Place.merged(chunk.place for chunk in chunks):
        needed += [(max(a, start), min(b, end)) for a, b in words if a < end and start < b]
    share = sum(b - a for a, b in needed) / (sum(b - a for a, b in words) or 1)
    return SpanCoverage(place.doc_id, needed, list(chunks), share)


def smallest_cover(entries: Sequence[Sequence[SpanCoverage]]) -> list[Chunk]:
    """Picks the fewest chunks that hold one alternative of every entry.

    Of equally small sets, that of the earlier spans wins.
    """
    entries = [entry for entry in entries if entry]
    if prod(map(len, entries)) <= _MOST_CHOICES:
        return min((_cover(choice) for choice in product(*entries)), key=len)
    chosen: list[SpanCoverage] = []
    for entry in sorted(entries, key=len):
        chosen.append(min(entry, key=lambda option: len(_cover([*chosen, option]))))
    return _cover(chosen)


def _cover(spans: Sequence[SpanCoverage]) -> list[Chunk]:
    """On a line, taking the chunk that reaches furthest from the first open character is optimal."""
    cover: list[Chunk] = []
    for doc_id in sorted({span.doc_id for span in spans}):
        own = [span for span in spans if span.doc_id == doc_id]
        # Reversed, so that the next chunk to start is popped off the end.
        waiting = sorted({chunk for span in own for chunk in span.chunks}, key=_order, reverse=True)
        done = 0
        for start, end in sorted(piece for span in own for piece in span.needed):
            while (position := max(start, done)) < end:
                begun = []
                while waiting and waiting[-1].start_char <= position:
                    begun.append(waiting.pop())
                cover.append(max(begun, key=lambda chunk: chunk.end_char))
                done = cover[-1].end_char
    return cover


def _order(chunk: Chunk) -> tuple[int, int, str]:
    return chunk.start_char, chunk.end_char, chunk.chunk_id
