"""Which lines make up a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf

from goldspan.core.documents.readers.pdf.joining import ends_sentence
from goldspan.core.documents.readers.pdf.shapes import Phrase, PrintedLine

# All lengths here are in font sizes.
WRAPPED = 1.6
"""The lines of one cell are no further apart than this."""
_FURTHEST_ROW = 4
_ALIGNED = 0.2
_LINES_SEARCHED = 30

# A row whose columns are parted by single spaces: a name, and then a figure with its unit.
_TYPED_ROW = re.compile(r"[^\Wa-z][^.,;。，；]{0,80} [$€£¥]?\d[\d.,]*(?<![.,]) ?(?:%|[A-Z]{3}|[元天])?")
_LEAST_TYPED_ROWS = 3


def line_up(one: PrintedLine, other: PrintedLine) -> bool:
    """Whether two lines share a gap with cells aligned beside it, as the wide spaces of prose do not."""
    near = _ALIGNED * one.size
    for before, cell in pairwise(one.phrases):
        for other_before, other_cell in pairwise(other.phrases):
            gap = min(cell.left, other_cell.left) - max(before.right, other_before.right)
            centred = abs(cell.left + cell.right - other_cell.left - other_cell.right) < 2 * near
            if gap > 0 and (abs(cell.left - other_cell.left) < near or centred or gap > 1.5 * one.size):
                return True
    return False


def overlap(one: Phrase, other: Phrase) -> bool:
    """Whether one phrase stands at least partly above the other."""
    return one.left < other.right and other.left < one.right


def split_at_tables(lines: Sequence[PrintedLine]) -> Iterator[tuple[bool, Sequence[PrintedLine]]]:
    """Cuts the lines into stretches, and says of each whether it is a table."""
    done = start = 0
    while start < len(lines):
        end = _grid_end(lines, start)
        if end == start and len(lines[start].phrases) > 1:
            end = _table_end(lines, start)
        if end > start:
            # The cells of the first row may start higher than their neighbours.
            while start > done and _wraps_upward(lines[start - 1], lines[start], lines[start].phrases[0]):
                start -= 1
            yield False, lines[done:start]
            yield True, lines[start:end]
            done = end
        start = max(end, start + 1)
    yield False, lines[done:]


def split_at_typed_tables(lines: Sequence[PrintedLine]) -> Iterator[tuple[bool, Sequence[PrintedLine]]]:
    """The same for rows of names and figures that are not lined up. The line above them is their header."""
    done = start = 0
    for typed, same in groupby(
        lines, lambda line: not line.heading and bool(_TYPED_ROW.fullmatch(line.text))
    ):
        end = start + len(list(same))
        if typed and end - start >= _LEAST_TYPED_ROWS:
            if start > done and not (lines[start - 1].heading or ends_sentence(lines[start - 1].text)):
                start -= 1
            yield False, lines[done:start]
            yield True, lines[start:end]
            done = end
        start = end
    yield False, lines[done:]


def _grid_end(lines: Sequence[PrintedLine], start: int) -> int:
    """The end of the table with drawn sides that starts at a line, or the start itself where none does."""
    sides, end = _sides(lines[start]), start + 1
    # Two sides alone are a box around some text, unless a row is one merged cell.
    while len(sides) > 2 and end < len(lines) and not lines[end].heading:
        above, line, own = lines[end - 1], lines[end], _sides(lines[end])
        if own[:1] + own[-1:] != [sides[0], sides[-1]]:
            break
        middle = (above.y + line.y - line.size) / 2
        joined = any(one.start - 2 < middle < one.end + 2 for one in line.sheet.upright)
        if not joined if above.frame == line.frame else _is_another_header(line, lines[start], above, above):
            break
        end += 1
    return end if end - start > 1 else start


def _sides(line: PrintedLine) -> list[int]:
    """Where vertical lines pass a line of text. Those that are drawn close together count once."""
    y = line.y - line.size / 3
    places = [one.at - line.shift for one in line.sheet.upright if one.start - 1 < y < one.end + 1]
    sides = [round(at) for before, at in pairwise([-inf, *places]) if at - before > line.size]
    return sides if sides and sides[0] <= line.left + 1 and line.right - 1 <= sides[-1] else []


def _table_end(lines: Sequence[PrintedLine], start: int) -> int:
    """The end of the table that starts at a line, or the start itself where none does."""
    fullest, end, last_row = lines[start], start, start
    for number in range(start + 1, len(lines)) if not fullest.heading else ():
        above, line = lines[number - 1], lines[number]
        far = line.frame == above.frame and line.y - above.y > _FURTHEST_ROW * line.size
        if line.heading or far or number - max(end, start) > _LINES_SEARCHED:
            break
        if len(line.phrases) > 1:
            aligned = line_up(fullest, line) or line_up(lines[last_row], line)
            if not aligned or _is_another_header(line, lines[start], lines[last_row], above):
                break
            fullest, last_row, end = max(fullest, line, key=lambda one: len(one.phrases)), number, number + 1
        elif sum(overlap(line.phrases[0], cell) for cell in fullest.phrases) > 1:
            break
        elif end == number and _ends_cell(above, line, fullest):
            end = number + 1
        elif line.left < fullest.phrases[0].right and ends_sentence(line.text) and not _wraps(above, line):
            break
    return end


def _is_another_header(line: PrintedLine, header: PrintedLine, row: PrintedLine, above: PrintedLine) -> bool:
    """Whether a line opens a new table with the same columns as the one whose last `row` came before it."""
    figures = [any(map(str.isdigit, one.phrases[-1].text)) for one in (row, line)]
    after_caption = above is not row and not _wraps(row, above) and figures == [True, False]
    turns_bold = line.style.bold and not row.style.bold and not figures[1] and len(line.phrases) > 1
    return line.text != header.text and (after_caption or turns_bold)


def _wraps(above: PrintedLine, line: PrintedLine) -> bool:
    return above.frame == line.frame and line.y - above.y < WRAPPED * line.size


def _ends_cell(above: PrintedLine, line: PrintedLine, fullest: PrintedLine) -> bool:
    """Whether a lone phrase belongs to the row above it, and not to the text under the table."""
    if line.left > fullest.phrases[0].right:
        return True
    # A first cell that wraps is drawn before its neighbours.
    return _wraps(above, line) and (line.words[0].order < above.words[-1].order or len(above.phrases) == 1)


def _wraps_upward(line: PrintedLine, below: PrintedLine, first_cell: Phrase) -> bool:
    drawn_later = line.words[0].order > first_cell.words[0].order or line.y > below.y - line.size
    return not line.heading and len(line.phrases) == 1 and _wraps(line, below) and drawn_later
