"""Headings: the lines that the file's outline names, and those in a larger font."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from goldspan.core.documents.readers.pdf.shapes import Bookmark, PrintedLine, Style

_LARGER = 1.12
_MOST_LINES = 3
# Bookmarks often leave out the number that the page shows, or the other way round.
_NUMBER = re.compile(r"(?i)^(?:(?:chapter|appendix|section|part) )?(?:[\d.]+|[a-z](?:\.\d*)+)[.:]?\s")
_NO_LETTER = re.compile(r"[\W_]+")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}|…{2}")


def mark_headings(lines: list[PrintedLine], bookmarks: Sequence[Bookmark], body: Style) -> None:
    """Gives the lines of each heading its level."""
    named = list(_named(lines, bookmarks))
    depth_at: dict[float, int] = {}
    for heading, depth in named:
        depth_at[heading[0].size] = min(depth, depth_at.get(heading[0].size, depth))
        _mark(heading, 1)
    large = list(_large(lines, body))
    sizes = sorted({heading[0].size for heading in large}, reverse=True)
    # A title that the outline leaves out stands above all of its entries.
    above = sum(size > max(depth_at, default=0) for size in sizes) if named else 0
    levels: dict[float, int] = {}
    for size in sorted({*sizes, *depth_at}, reverse=True):
        levels[size] = above + depth_at[size] + 1 if size in depth_at else max(levels.values(), default=0) + 1
    for heading, depth in named:
        _mark(heading, above + depth + 1)
    for heading in large:
        _mark(heading, levels[heading[0].size])


def _mark(heading: list[PrintedLine], level: int) -> None:
    heading[0].opens_heading = True
    for line in heading:
        line.heading = level


def _named(
    lines: list[PrintedLine], bookmarks: Sequence[Bookmark]
) -> Iterator[tuple[list[PrintedLine], int]]:
    wanted = {bookmark.page for bookmark in bookmarks}
    places: defaultdict[tuple[int, str], list[list[PrintedLine]]] = defaultdict(list)
    for number, line in enumerate(lines):
        for end in range(number + 1, number + _MOST_LINES + 1) if line.sheet.number in wanted else ():
            if end > len(lines) or (end > number + 1 and lines[end - 1].size != line.size):
                break
            stretch = lines[number:end]
            places[line.sheet.number, _key(" ".join([one.text for one in stretch]))].append(stretch)
    taken: set[PrintedLine] = set()
    for bookmark in bookmarks:
        free = [one for one in places[bookmark.page, _key(bookmark.title)] if taken.isdisjoint(one)]
        if free and _key(bookmark.title):
            # The same words may stand in a table of contents, or end a paragraph.
            heading = max(free, key=lambda one: (one[0].size, one[0].style.bold))
            taken.update(heading)
            yield heading, bookmark.depth


def _key(title: str) -> str:
    return _NO_LETTER.sub("", _NUMBER.sub("", title.strip())).casefold()


def _large(lines: list[PrintedLine], body: Style) -> Iterator[list[PrintedLine]]:
    for (size, _, named), same in groupby(lines, lambda line: (line.size, line.frame, line.heading)):
        if named or size < _LARGER * body.size:
            continue
        stretches: list[list[PrintedLine]] = []
        for line in same:
            if stretches and line.y - stretches[-1][-1].y < 1.6 * size and not _NUMBER.match(line.text):
                stretches[-1].append(line)
            else:
                stretches.append([line])
        yield from filter(_reads_as_heading, stretches)


def _reads_as_heading(lines: list[PrintedLine]) -> bool:
    text = " ".join([line.text for line in lines])
    in_columns = any(len(line.phrases) > 1 + bool(_NUMBER.match(line.text)) for line in lines)
    sentence = text.endswith((".", "。")) and not lines[0].style.bold
    prose = len(lines) > _MOST_LINES or sentence or _CONTENTS_ENTRY.search(text)
    return any(map(str.isalpha, text)) and not in_columns and not prose
