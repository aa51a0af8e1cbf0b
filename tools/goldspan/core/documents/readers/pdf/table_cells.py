"""The rows and cells of a table, from its printed lines."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from goldspan.core.documents.builder import TableCell
from goldspan.core.documents.readers.pdf.joining import LineJoiner, ends_sentence
from goldspan.core.documents.readers.pdf.shapes import Phrase, PrintedLine
from goldspan.core.documents.readers.pdf.table_finding import WRAPPED


@dataclass(eq=False)
class _Cell:
    """The phrases of one cell, the baselines of its first and last, and the drawn lines above and below."""

    phrases: list[Phrase]
    columns: range
    top: float
    bottom: float
    borders: tuple[float, float]
    rows: int = 1


_Row = dict[int, _Cell]
_NO_BORDER = float("inf")


def table_rows(lines: Sequence[PrintedLine], joiner: LineJoiner) -> list[list[TableCell]]:
    """Lists a table's rows. A header that later pages repeat stands once, and a row may cross pages."""
    edges = _column_edges(lines)
    rows: list[_Row] = []
    for _, same in groupby(lines, lambda line: line.frame):
        part = _rows(list(same), edges)
        repeated = next(
            (n for n, (a, b) in enumerate(zip(rows, part, strict=False)) if _said(a) != _said(b)),
            min(len(rows), len(part)),
        )
        part = part[repeated:]
        if rows and part and _carries_on(rows[-1], part[0]):
            for column, cell in part.pop(0).items():
                rows[-1][column].phrases += cell.phrases
        rows += part
    return _written(rows, len(edges), joiner)


def _column_edges(lines: Sequence[PrintedLine]) -> list[tuple[float, float]]:
    """The columns from the left. The fullest rows decide; a phrase across two is a merged cell."""
    edges: list[tuple[float, float]] = []
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases:
            found = _columns_of(phrase, edges)
            if not found:
                edges.insert(found.start, (phrase.left, phrase.right))
            elif len(found) == 1:
                left, right = edges[found.start]
                edges[found.start] = min(left, phrase.left), max(right, phrase.right)
    # A centred header need not stand above the short cells of its column.
    used = [{_columns_of(phrase, edges).start for phrase in line.phrases} for line in lines]
    for number in reversed(range(1, len(edges))):
        (left, inner_left), (inner_right, right) = edges[number - 1 : number + 1]
        apart = any({number - 1, number} <= columns for columns in used)
        if not apart and not any(inner_left < one.at < inner_right for one in lines[0].sheet.upright):
            edges[number - 1 : number + 1] = [(left, right)]
            used = [{n - (n == number) for n in columns} for columns in used]
    return edges


def _columns_of(phrase: Phrase, edges: list[tuple[float, float]]) -> range:
    first = bisect_left(edges, phrase.left, key=lambda edge: edge[1])
    return range(first, bisect_left(edges, phrase.right + 0.01, key=lambda edge: edge[0]))


def _rows(lines: list[PrintedLine], edges: list[tuple[float, float]]) -> list[_Row]:
    cells = _cells(lines, edges, wrapping=True)
    # A table that is drawn column by column looks like a single row of tall cells.
    if sum(len(line.phrases) > 1 for line in lines) > 3 and len(cells) <= 2 * len(edges) > 4:
        cells = _cells(lines, edges, wrapping=len(cells) > len(edges))
    borders = sorted({border for cell in cells for border in cell.borders})
    tall = [cell for cell in cells if _crosses_border(cell, borders)]
    rows: list[_Row] = []
    bottom = 0.0
    for cell in sorted(
        set(cells) - set(tall), key=lambda cell: (cell.top, cell.columns.start, cell.columns.stop)
    ):
        size = cell.phrases[0].words[0].style.size
        if not rows or cell.top > bottom + 0.7 * size or not _is_free(rows[-1], cell):
            rows.append({})
            bottom = cell.bottom
        rows[-1][cell.columns.start] = cell
        bottom = max(bottom, cell.bottom)
    for cell in tall:
        _stretch(cell, rows)
    return [row for row in _with_wrapped_lines(rows, lines[0].size) if row]


def _cells(lines: list[PrintedLine], edges: list[tuple[float, float]], wrapping: bool) -> list[_Cell]:
    """Gathers phrases into cells. The lines of one cell are drawn one after another."""
    cells: list[_Cell] = []
    drawn = sorted(((p, line) for line in lines for p in line.phrases), key=lambda one: one[0].words[0].order)
    for phrase, line in drawn:
        found = _columns_of(phrase, edges)
        start = min(found.start, len(edges) - 1)
        cell = _Cell(
            [phrase], range(start, max(found.stop, start + 1)), line.y, line.y, _borders(phrase, line)
        )
        last = cells[-1] if cells and wrapping else None
        if last and (last.columns.start, last.borders) == (start, cell.borders):
            boxed = line.sheet.upright and _NO_BORDER not in map(abs, cell.borders)
            if 0 <= line.y - last.bottom < (2 if boxed else 1) * WRAPPED * line.size:
                last.phrases.append(phrase)
                last.bottom = line.y
                continue
        cells.append(cell)
    return cells


def _borders(phrase: Phrase, line: PrintedLine) -> tuple[float, float]:
    """The heights of the nearest drawn lines above and below a phrase. An underline is no border."""
    strokes, middle = line.sheet.across, (phrase.left + phrase.right) / 2 + line.shift
    left, right = phrase.left + line.shift - 1, phrase.right + line.shift + 1
    first, last = (bisect_left(strokes, (line.y + share * line.size,)) for share in (-0.6, 0))
    above, below = (
        (
            round(one.at)
            for one in map(strokes.__getitem__, numbers)
            if one.start < middle < one.end and (one.start < left or one.end > right)
        )
        for numbers in (range(first - 1, -1, -1), range(last, len(strokes)))
    )
    return next(above, -_NO_BORDER), next(below, _NO_BORDER)


def _crosses_border(cell: _Cell, borders: list[float]) -> bool:
    """Whether a line between two rows stops at this cell, which therefore belongs to both."""
    top, bottom = cell.borders
    return 6 < bottom - top < _NO_BORDER and borders[bisect_left(borders, top + 3)] < bottom - 3


def _stretch(cell: _Cell, rows: list[_Row]) -> None:
    """Puts a merged cell into the first of the rows that lie between its borders."""
    top, bottom = cell.borders
    inside = [row for row in rows if top < min(other.top for other in row.values()) < bottom]
    if inside and all(_is_free(row, cell) for row in inside):
        cell.rows = len(inside)
        inside[0][cell.columns.start] = cell
    else:
        before = sum(min(other.top for other in row.values()) <= cell.top for row in rows)
        level = before and _is_free(rows[before - 1], cell)
        if not level:
            rows.insert(before, {})
        rows[before - bool(level)][cell.columns.start] = cell


def _is_free(row: _Row, cell: _Cell) -> bool:
    own = cell.columns
    return not any(own.start < one.columns.stop and one.columns.start < own.stop for one in row.values())


def _with_wrapped_lines(rows: list[_Row], size: float) -> list[_Row]:
    """Mends a table that is drawn line by line, in which a wrapped cell looks like another row."""
    mended: list[_Row] = []
    for row in rows:
        above = mended[-1] if mended else {}
        if _carries_on(above, row) and all(
            cell.borders == above[column].borders
            and cell.top - above[column].bottom < WRAPPED * size
            and cell.phrases[0].text[0].islower()
            for column, cell in row.items()
        ):
            for column, cell in row.items():
                above[column].phrases += cell.phrases
                above[column].bottom = cell.bottom
        else:
            mended.append(row)
    return mended


def _carries_on(above: _Row, row: _Row) -> bool:
    """Whether a row only holds the rest of some cells of the row above it."""
    if not row.keys() <= above.keys():
        return False
    pairs = [(above[column].phrases[-1].text, cell.phrases[0].text) for column, cell in row.items()]
    if row.keys() < above.keys() and 0 not in row and len(row) == 1 and not pairs[0][1][0].isdigit():
        return True
    prose = any(len(above[column].phrases) > 1 for column in row) or row.keys() < above.keys()
    return prose and all(rest[0].islower() and not ends_sentence(start) for start, rest in pairs)


def _said(row: _Row) -> list[tuple[int, list[str]]]:
    return [(column, [phrase.text for phrase in row[column].phrases]) for column in sorted(row)]


def _written(rows: list[_Row], width: int, joiner: LineJoiner) -> list[list[TableCell]]:
    """Fills the gaps of each row with blank cells, except where a merged cell covers them."""
    covered_until = [0] * width
    written: list[list[TableCell]] = []
    for number, row in enumerate(rows):
        written.append([])
        # Words that stand alone at the start of a row name the group of rows below them.
        if list(row) == [0] and max(covered_until) <= number and row[0].rows == 1:
            row[0].columns = range(width)
        for column in range(width):
            if cell := row.get(column):
                content = joiner.pieces([phrase.words for phrase in cell.phrases], one_line=True)
                written[-1].append(TableCell(content, cell.rows, len(cell.columns)))
                covered_until[column : cell.columns.stop] = [number + cell.rows] * len(cell.columns)
            elif covered_until[column] <= number:
                written[-1].append(TableCell(""))
    return written
