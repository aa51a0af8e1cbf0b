"""Placing a team's own chunks in a document, whatever their splitter did to white space and titles."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.chunking.strategies import Cuts, heading_paths
from goldspan.core.model.chunk import Place

Range = tuple[int, int]

_INVISIBLE = "\ufeff\u200b\0"
_SPACES = [code for code in range(0x3001) if chr(code).isspace()] + list(map(ord, _INVISIBLE))
_LONGEST_TITLE = 400
_AFTER_TITLE = re.compile(r"\n\s*|[:\]|>] +|[：】]| [-–—] ")
_SENTENCE_END = re.compile(r"([^\W\d]{2}|[)%])[.!?](\s|$)|\d\.\n|[。！？]")
# What is left of a chunk without its title may be this short only where the order vouches for its place.
_SHORTEST_LONE_BODY = 16
_MOST_REPEATS_TRIED = 1000


class OwnChunk(NamedTuple):
    """A chunk that the team's own splitter made."""

    chunk_id: str
    text: str
    start: int | None = None
    """A hint: splitters give -1, the wrong repeat, or an offset into another parser's text."""


def cuts_from_own_chunks(text: str, chunks: Sequence[OwnChunk]) -> tuple[Cuts, list[str]]:
    """Places the chunks. Returns those that have a place, by start, and the ids of the others."""
    places = list(zip(place_chunks(text, chunks), (chunk.chunk_id for chunk in chunks), strict=True))
    placed = sorted((*place, name) for place, name in places if place)
    starts, ends = [row[0] for row in placed], [row[1] for row in placed]
    texts = [text[start:end] for start, end, _ in placed]
    cuts = Cuts([row[2] for row in placed], starts, ends, heading_paths(text, starts), texts)
    return cuts, [name for place, name in places if not place]


def place_chunks(text: str, chunks: Sequence[OwnChunk]) -> list[Range | None]:
    """Finds each chunk's range in the text, or None where it has none.

    A hint that verifies may still be the wrong repeat, which leaves a gap. So of the ways to place the
    chunks, the first that covers the most text is taken.
    """
    if not chunks:
        return []
    page = _Squeezed(text)
    titled = common_prefix(chunks)
    given = list(range(len(chunks)))
    ways = [(given, True)]
    if any(chunk.start is not None for chunk in chunks):
        by_hint = sorted(given, key=lambda number: chunks[number].start or 0)
        ways += [(given, False)] + [(by_hint, False)] * (by_hint != given)
    best: dict[int, Range] = {}
    for order, trusting in ways:
        found = _walk(page, {number: chunks[number] for number in order}, titled, trusting)
        if _covered(best := max(best, found, key=_covered)) == len(page.letters):
            break
    return [page.span(*best[n], chunks[n].text) if n in best else None for n in given]


def common_prefix(chunks: Sequence[OwnChunk]) -> str:
    """Returns the text that all the chunks start with, if there are several different ones."""
    texts = list({chunk.text[:_LONGEST_TITLE] for chunk in chunks})
    return os.path.commonprefix(texts) if len(texts) > 1 else ""  # noqa: RUF071 - these are no paths


def squeeze(text: str) -> str:
    """Removes all white space and invisible characters."""
    for char in _INVISIBLE:
        text = text.replace(char, "")
    return "".join(text.split())


class _Squeezed:
    """A text without its white space, with the way back to its offsets."""

    def __init__(self, text: str) -> None:
        import numpy

        self._text = text
        self.letters = squeeze(text)
        codes = numpy.frombuffer(text.encode("utf-32-le"), numpy.uint32)
        is_letter = numpy.ones(max(_SPACES) + 2, bool)
        is_letter[_SPACES] = False
        self._offsets = numpy.flatnonzero(is_letter.take(codes, mode="clip"))

    def index(self, offset: int) -> int:
        return int(self._offsets.searchsorted(min(offset, len(self._text))))

    def span(self, first: int, last: int, own: str) -> Range:
        """With the chunk's own white space at its edges, where the text has the very same."""
        start = int(self._offsets[first])
        outer = start - (len(own) - len(own.lstrip()))
        if outer >= 0 and self._text.startswith(own, outer):
            return outer, outer + len(own)
        return start, int(self._offsets[last - 1]) + 1


def _walk(page: _Squeezed, chunks: dict[int, OwnChunk], titled: str, trusting: bool) -> dict[int, Range]:
    found: dict[int, Range] = {}
    used: set[Range] = set()
    previous = (0, 0)
    for number, chunk in chunks.items():
        hint = page.index(chunk.start) if trusting and chunk.start is not None else None
        for cut, body in enumerate(_bodies(chunk.text, titled)):
            if hint is not None and page.letters.startswith(body, hint):
                start = hint
            elif (start := _following(page.letters, body, previous)) < 0 and (
                not cut or len(body.encode()) >= _SHORTEST_LONE_BODY
            ):
                start = _elsewhere(page.letters, body, previous[1], used)
            if start >= 0:
                found[number] = previous = (start, start + len(body))
                used.add(previous)
                break
    return found


def _bodies(text: str, titled: str) -> Iterator[str]:
    """The chunk's letters, and then what is left without each thing that may be a prepended title."""
    if whole := squeeze(text):
        yield whole
    cuts = {found.end() for found in _AFTER_TITLE.finditer(text, 0, _LONGEST_TITLE)}
    if titled.strip():
        cuts |= {len(titled), titled.rfind(" ") + 1}
    for cut in sorted(cuts - {0}):
        # Sentences that only this chunk has are no title: the document has changed since it was cut.
        if not _SENTENCE_END.search(text, len(titled), cut) and (body := squeeze(text[cut:])):
            yield body


def _following(letters: str, body: str, previous: Range) -> int:
    """The place that carries on from the previous chunk with no gap, and with the least overlap."""
    start, end = previous
    return letters.rfind(body, max(start, end - len(body) + 1), end + len(body))


def _elsewhere(letters: str, body: str, after: int, used: set[Range]) -> int:
    """The next place that no chunk has taken, going round to the start; failing that, a taken one."""
    taken = -1
    for start, end in ((after, len(letters)), (0, after + len(body) - 1)):
        for _ in range(_MOST_REPEATS_TRIED):
            if (at := letters.find(body, start, end)) < 0:
                break
            if (at, at + len(body)) not in used:
                return at
            taken, start = at, at + 1
    return taken


def _covered(places: dict[int, Range]) -> int:
    return Place.covered(Place("", start, end) for start, end in places.values())
