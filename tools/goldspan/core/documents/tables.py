"""Tables: where merged cells lie, and the headers and row names that give a cell its meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from goldspan.core.documents.model import Cell
from goldspan.core.documents.view import View

# HTML's own limit on the columns that one cell may span.
_WIDEST_SPAN = 1000
_MOST_HEADER_ROWS = 5
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\W{0,3}\d")


class Grid:
    """Gives each cell its column, when a file lists only the cells that start in a row."""

    def __init__(self, table: int) -> None:
        self.width = 0
        self._table = table
        self._taken_until: dict[int, int] = {}
        self._row = self._column = 0

    def place(self, row: int, rows: int = 1, columns: int = 1, header: bool = False) -> Cell:
        """Puts the next cell of a row in the first column that no merged cell covers."""
        rows, columns = max(rows, 1), min(max(columns, 1), _WIDEST_SPAN)
        column = self._column if row == self._row else 0
        while self._taken_until.get(column, 0) > row:
            column += 1
        self._taken_until.update(dict.fromkeys(range(column, column + columns), row + rows))
        self._row, self._column = row, column + columns
        self.width = max(self.width, self._column)
        return Cell(self._table, row, column, rows, columns, header)


class DocumentTable:
    """One table of a document. Cells are named by their block's number."""

    def __init__(self, view: View, blocks: range) -> None:
        self.blocks = blocks
        self._view = view
        self.cells = {number: cell for number in blocks if (cell := view.blocks[number].cell)}
        self.width = max(cell.column + cell.columns for cell in self.cells.values())
        last_row = max(cell.row for cell in self.cells.values())
        rows: defaultdict[int, list[int]] = defaultdict(list)
        for number, cell in self.cells.items():
            for row in range(cell.row, min(cell.row + cell.rows, last_row + 1)):
                rows[row].append(number)
        self.rows = {row: sorted(rows[row], key=lambda n: self.cells[n].column) for row in sorted(rows)}
        """Each row's cells from left to right, those that reach down from above included."""

    def headers(self, number: int) -> list[str]:
        """Lists what stands above a cell in the header rows, top first."""
        return [words for n in self.header_cells(number) if (words := self._view.words(n))]

    def header_cells(self, number: int) -> list[int]:
        """Lists the cells above a cell in the header rows, top first."""
        cell = self.cells[number]
        above = (n for row in self._header_rows if row < cell.row for n in self.rows[row])
        return [
            n
            for n in dict.fromkeys(above)
            if self._is_banner(self.cells[n].row)
            or -cell.columns < cell.column - self.cells[n].column < self.cells[n].columns
        ]

    def row_name(self, number: int) -> tuple[list[str], int]:
        """Returns the words that name a cell's row, and how many rows have that name.

        Cells to the left that hold a number are other values, unless only they tell the rows apart.
        """
        cell = self.cells[number]
        if cell.row in self._header_rows:
            return [], 1
        left = [entry for entry in self._names[cell.row] if entry[0] < cell.column]
        name = [(column, words) for column, words in left if column < 1 or not _DIGIT.search(words)]
        if self._namesakes(name) > 1:
            name = left
        # With no cell to its left, a cell is itself what names the row.
        count = self._namesakes(name) if any(column >= 0 for column, _ in name) else 1
        return [words for _, words in name if words], count

    def rows_named(self, words: str) -> Iterator[list[int]]:
        """Finds the rows that have a cell with these words."""
        return (self.rows[row] for row, names in self._names.items() if any(words == w for _, w in names))

    def _namesakes(self, name: list[tuple[int, str]]) -> int:
        columns = frozenset(column for column, _ in name)
        if columns not in self._counts:
            rows = self._names.values()
            self._counts[columns] = Counter(tuple(one for one in row if one[0] in columns) for row in rows)
        return self._counts[columns][tuple(name)]

    @cached_property
    def _counts(self) -> dict[frozenset[int], Counter[tuple[tuple[int, str], ...]]]:
        return {}

    @cached_property
    def _names(self) -> dict[int, list[tuple[int, str]]]:
        """Each body row's words by column. Column -1 is the banner row that heads its group."""
        names: dict[int, list[tuple[int, str]]] = {}
        group, above = "", dict[int, str]()
        for row, numbers in self.rows.items():
            if row in self._header_rows:
                continue
            if self._is_banner(row):
                group, above, names[row] = self._view.words(numbers[0]), {}, []
                continue
            own = {self.cells[n].column: self._view.words(n) for n in numbers}
            # Blank cells at the start of a row repeat those above them.
            for column, words in own.items():
                if words:
                    break
                own[column] = above.get(column, "")
            names[row], above = [(-1, group), *own.items()], own
        return names

    @cached_property
    def _header_rows(self) -> list[int]:
        """Title rows, the first full row, and the rows after it that are marked or say more of a header."""
        found: list[int] = []
        continues = True
        for row, numbers in self.rows.items():
            cells = [self.cells[n] for n in numbers]
            is_header = continues or all(cell.header for cell in cells) or self._gives_units(found[-1], row)
            if not is_header or len(found) == _MOST_HEADER_ROWS:
                break
            found.append(row)
            blank = not any(map(self._view.words, numbers))
            continues = blank or any(cell.columns > 1 or cell.row + cell.rows > row + 1 for cell in cells)
        return found

    def _gives_units(self, header: int, row: int) -> bool:
        """Whether the row under a header gives units or finer names: it has no name itself, and no number."""
        name, *rest = map(self._view.words, self.rows[row])
        return bool(self._view.words(self.rows[header][0])) and not name and not any(map(_NUMBER.match, rest))

    def _is_banner(self, row: int) -> bool:
        """Whether the row is one cell across the whole table."""
        return self.width > 1 and self.cells[self.rows[row][0]].columns == self.width


def tables_of(view: View) -> dict[int, DocumentTable]:
    """Finds a document's tables, by `Cell.table`."""
    blocks: dict[int, range] = {}
    for number, block in enumerate(view.blocks):
        if block.cell:
            first = blocks[block.cell.table].start if block.cell.table in blocks else number
            blocks[block.cell.table] = range(first, number + 1)
    return {table: DocumentTable(view, numbers) for table, numbers in blocks.items()}
