"""Where the cells of an AsciiDoc table lie."""

import re
from collections.abc import Iterator

from goldspan.core.documents.model import Cell, Range
from goldspan.core.documents.readers.delimited import cell_ranges
from goldspan.core.documents.tables import Grid

# What may stand before a cell's bar: its repeats or spans, its alignment and its style.
_SPECIFIER = (
    r"(?:(?<!\S)(?:(?P<repeats>\d{1,2})\*|(?P<columns>\d{1,3})?(?:\.(?P<rows>\d{1,3}))?\+)?"
    r"[<^>]?(?:\.[<^>])?(?P<style>[adehlmsv])?)?"
)
_COLUMNS = re.compile(r"""\bcols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""")
_FORMAT = re.compile(r"""\bformat=["']?(csv|tsv|dsv)""")
_SEPARATOR = re.compile(r"""\bseparator=["']?([^\w\s"'\\])""")
_SEPARATORS = {"csv": ",", "tsv": "\t", "dsv": ":"}


def table_cells(text: str, fence: str, attributes: str, table: int) -> Iterator[tuple[Cell, Range]]:
    """Lists a table's cells with their ranges of `text`, which is what stands between its fences."""
    named, own = _FORMAT.search(attributes), _SEPARATOR.search(attributes)
    usual = _SEPARATORS[named[1]] if named else fence[0]
    separator, grid = own[1] if own else usual, Grid(table)
    if usual in _SEPARATORS.values():
        for number, cells in enumerate(cell_ranges(text, separator)):
            yield from ((grid.place(number), cell) for cell in cells)
        return
    bars = list(re.finditer(rf"{_SPECIFIER}(?<!\\){re.escape(separator)}", text))
    if before := text[: bars[0].start() if bars else None].rstrip():
        yield Grid(table).place(0), (0, len(before))
    first_line = text.find("\n", bars[0].end()) % (len(text) + 1) if bars else 0
    width = _declared_width(attributes) or sum(_width(bar) for bar in bars if bar.end() <= first_line)
    row, filled = bool(before) + 0, dict[int, int]()
    for bar, end in zip(bars, [*(bar.start() for bar in bars[1:]), len(text)], strict=False):
        for copy in range(int(bar["repeats"] or 1) or 1):
            while filled.get(row, 0) >= width:
                row += 1
            cell = grid.place(row, int(bar["rows"] or 1), int(bar["columns"] or 1))
            for covered in range(row, row + cell.rows):
                filled[covered] = filled.get(covered, 0) + cell.columns
            yield cell, (end if copy else bar.end(), end)


def _width(bar: re.Match[str]) -> int:
    return int(bar["repeats"] or bar["columns"] or 1) or 1


def _declared_width(attributes: str) -> int:
    found = _COLUMNS.search(attributes)
    if not found or not (columns := found[found.lastindex or 0].strip()):
        return 0
    if columns.isdecimal():
        return int(columns[:3])
    counts = (re.match(r"\s*(\d{1,3})\*", column) for column in re.split(r"[,;]", columns))
    return sum(int(count[1]) if count else 1 for count in counts)
