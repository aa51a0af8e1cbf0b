"""Placing a team's own chunks in a document.

Chunks come in order, which tells repeats apart, so they are first laid along the text as it is written. That
needs no parser, and is all that format 1 does. What is left goes to the matcher.
"""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.chunking.strategies import Cuts, heading_paths
from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import AS_WRITTEN, Letters
from goldspan.core.matching.searchable import Searchable
from goldspan.core.matching.sought import Sought
from goldspan.core.model.chunk import Place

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


class ChunkPlace(NamedTuple):
    """A chunk's range in its document, and how much of the chunk's text that holds."""

    start: int
    end: int
    share: float = 1.0


def cuts_from_own_chunks(
    text: str, chunks: Sequence[OwnChunk], document: Searchable | None
) -> tuple[Cuts, dict[str, float]]:
    """Returns the chunks that have a place, by start, and the share placed of those not placed whole."""
    places = list(zip(place_chunks(text, chunks, document), (one.chunk_id for one in chunks), strict=True))
    placed = sorted((place.start, place.end, name) for place, name in places if place)
    starts, ends = [row[0] for row in placed], [row[1] for row in placed]
    texts = [text[start:end] for start, end, _ in placed]
    cuts = Cuts([row[2] for row in placed], starts, ends, heading_paths(text, starts), texts)
    return cuts, {
        name: place.share if place else 0.0 for place, name in places if not place or place.share < 1
    }


def place_chunks(
    text: str, chunks: Sequence[OwnChunk], document: Searchable | None = None
) -> list[ChunkPlace | None]:
    """Finds each chunk's place, or None where it has none. Without `document`, only as it is written."""
    places: list[ChunkPlace | None] = []
    previous, titled = 0, common_prefix(chunks)
    for chunk, found in zip(chunks, _as_written(text, chunks), strict=True):
        place = ChunkPlace(*found) if found else None
        # What was passed over as a title may be a first line that lost its markup.
        if document and not (found and _is_all(chunk.text, titled, text[slice(*found)])):
            place = _as_read(document, chunk.text, titled, previous, place)
        places.append(place)
        previous = place.end if place else previous
    return places


def _is_all(own: str, titled: str, found: str) -> bool:
    return own == found or len(AS_WRITTEN.letters(found)) >= len(AS_WRITTEN.letters(own[len(titled) :]))


def _as_read(
    document: Searchable, own: str, titled: str, previous: int, known: ChunkPlace | None
) -> ChunkPlace | None:
    """A chunk has one range, so it gets its longest stretch, in the place nearest to the chunk before it."""
    sought = Sought(own)
    for (start, end), places, _ in document.passage(sought).body[:1]:
        near = known.start if known else previous
        _, first, last = min(places, key=lambda place: abs(place.start_char - near))
        if known and not first <= known.start < known.end <= last:
            break
        is_title = start <= _LONGEST_TITLE and not _SENTENCE_END.search(own, len(titled), start)
        return ChunkPlace(
            first, last, sought.share_of([(0 if is_title else sought.index(start), sought.index(end))])
        )
    return known


def _as_written(text: str, chunks: Sequence[OwnChunk]) -> list[Range | None]:
    """Lays the chunks along the text, whatever the splitter did to white space and titles.

    A hint that verifies may still be the wrong repeat, which leaves a gap. So of the ways to place the
    chunks, the first that covers the most text is taken.
    """
    if not chunks:
        return []
    page = Letters(text, AS_WRITTEN)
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
    return [_with_own_edges(text, page.span(*best[n]), chunks[n].text) if n in best else None for n in given]


def common_prefix(chunks: Sequence[OwnChunk]) -> str:
    """Returns the text that all the chunks start with, if there are several different ones."""
    texts = list({chunk.text[:_LONGEST_TITLE] for chunk in chunks})
    return os.path.commonprefix(texts) if len(texts) > 1 else ""  # noqa: RUF071 - these are no paths


def _with_own_edges(text: str, found: Range, own: str) -> Range:
    """Adds the chunk's own white space at its edges, where the text has the very same."""
    outer = found[0] - (len(own) - len(own.lstrip()))
    return (outer, outer + len(own)) if outer >= 0 and text.startswith(own, outer) else found


def _walk(page: Letters, chunks: dict[int, OwnChunk], titled: str, trusting: bool) -> dict[int, Range]:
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
    if whole := AS_WRITTEN.letters(text):
        yield whole
    cuts = {found.end() for found in _AFTER_TITLE.finditer(text, 0, _LONGEST_TITLE)}
    if titled.strip():
        cuts |= {len(titled), titled.rfind(" ") + 1}
    for cut in sorted(cuts - {0}):
        # Sentences that only this chunk has are no title: the document has changed since it was cut.
        if not _SENTENCE_END.search(text, len(titled), cut) and (body := AS_WRITTEN.letters(text[cut:])):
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
