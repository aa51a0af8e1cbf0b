"""An Excel file. Each sheet is a section under its name, with its tables and the lines around them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from goldspan.core.documents import layout
from goldspan.core.documents.builder import Builder, Piece, TableCell
from goldspan.core.documents.layout import Para, Part
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.office.drawings import Drawings
from goldspan.core.documents.readers.office.package import OfficePackage, integer, is_on
from goldspan.core.documents.readers.office.sheet_cells import CellValues, rich_text
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model import limits

_Place = tuple[int, int]
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


def read(file: DocumentFile) -> Document:
    """Reads the sheets that are shown."""
    package, builder = OfficePackage(file), Builder()
    name, book = package.main("workbook")
    values = CellValues(package, name, book)
    for entry in book.iterfind("sheets/sheet"):
        title, part = entry.get("name", ""), package.target(name, entry.get("r:id"))
        if entry.get("state", "visible") != "visible":
            package.warnings.append(f"the hidden sheet {title} is left out")
            continue
        sheet = _Sheet(package.xml(part), values, file)
        notes, drawn = sheet.cite_notes(package.first(part, "comments"), title), list(_drawn(package, part))
        if sheet.has_hidden:
            package.warnings.append(f"hidden rows or columns of the sheet {title} are left out")
        if sheet.cells or drawn:
            builder.add("heading", title, 1)
            sheet.write(builder)
            layout.write(builder, [*drawn, *notes])
    if values.uncomputed:
        package.warnings.append(f"formulas with no stored value: {values.uncomputed}; save it again in Excel")
    return builder.document(warnings=package.warnings)


def _drawn(package: OfficePackage, sheet: str) -> Iterator[Part]:
    """A sheet's text boxes and diagrams. Its charts only repeat its cells."""
    for name in package.linked(sheet, "drawing"):
        drawings = Drawings(package, name)
        for element in package.xml(name).iter():
            if element.tag == "txBody":
                yield from drawings.text(element)
            elif element.tag == "blip":
                package.warnings.append("pictures are not read")
            elif element.tag != "chart":
                yield from drawings.graphic(element)


def _edges(area: str) -> tuple[int, int, int, int]:
    left, top, right, bottom = range_boundaries(area)
    return left or 1, top or 1, right or _LAST_COLUMN, bottom or _LAST_ROW


class _Sheet:
    """The cells that show something. Rows and columns that are empty throughout are left out."""

    def __init__(self, root: Element, values: CellValues, file: DocumentFile) -> None:
        self.cells: dict[_Place, list[Piece]] = {}
        self.has_hidden = False
        self._read(root, values)
        self._rows = sorted({row for row, _ in self.cells})
        self._columns = sorted({column for _, column in self.cells})
        self._spans: dict[_Place, _Place] = {}
        self._covered: set[_Place] = set()
        slots = len(self._rows) * len(self._columns)
        if slots > limits.DOCUMENT_VALUES:
            raise file.too_many_values()
        for merged in root.iterfind("mergeCells/mergeCell"):
            left, top, right, bottom = _edges(merged.get("ref", ""))
            rows = self._rows[bisect_left(self._rows, top) : bisect_right(self._rows, bottom)]
            columns = self._columns[bisect_left(self._columns, left) : bisect_right(self._columns, right)]
            self._merge([(row, column) for row in rows for column in columns], (len(rows), len(columns)))

    def _read(self, root: Element, values: CellValues) -> None:
        # What a filter or a folded group hides is one click away, and changes with each use of the file.
        filtered = any(is_on(one.get("filterMode")) for one in root.iterfind("sheetPr"))
        filtered = filtered or root.find("autoFilter/filterColumn") is not None
        closed = [one for one in root.findall("cols/col")[:_LAST_COLUMN] if _is_hidden(one)]
        hidden = [range(integer(one.get("min")), integer(one.get("max")) + 1) for one in closed]
        row = 0
        for line in root.iterfind("sheetData/row"):
            row, column = integer(line.get("r"), row + 1), 0
            for cell in line.iterfind("c"):
                column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if not len(cell) or not (pieces := values.pieces(cell)):
                    continue
                if (_is_hidden(line) and not filtered) or any(column in one for one in hidden):
                    self.has_hidden = True
                else:
                    self.cells[row, column] = pieces

    def _merge(self, places: list[_Place], span: _Place) -> None:
        if any(place in self._covered or place in self._spans for place in places):
            raise ValueError("its merged cells overlap")
        if places:
            self._spans[places[0]] = span
            self._covered.update(places[1:])

    def cite_notes(self, comments: Element, title: str) -> list[Part]:
        """Marks the cells that have a note, and returns the notes as footnotes."""
        notes: list[Part] = []
        for comment in comments.iterfind("commentList/comment"):
            mark = f"{title}!{comment.get('ref')}"
            if pieces := self.cells.get(coordinate_to_tuple(comment.get("ref", "A1"))):
                pieces.append(Piece("", cites=mark))
            words = [piece for text in comment.iterfind("text") for piece in rich_text(text)]
            notes.append(Para("footnote", words, 0, mark))
        return notes

    def write(self, builder: Builder) -> None:
        """Adds each table, after the titles above it."""
        for rows in self._tables():
            first = next((at for at, row in enumerate(rows) if not self._is_line(row)), len(rows))
            for row in rows[:first]:
                builder.add("caption" if first < len(rows) else "paragraph", self._filled(row)[0])
            builder.table([self._row(row) for row in rows[first:]])

    def _tables(self) -> list[list[int]]:
        """Splits the rows where an empty row is followed by a bold header, with or without titles above it.

        An empty row alone often just spaces out one table, whose header must go on counting.
        """
        tables: list[list[int]] = [[]]
        for _, run in groupby(enumerate(self._rows), lambda entry: entry[1] - entry[0]):
            rows = [row for _, row in run]
            head = next((self._filled(row) for row in rows[:-1] if not self._is_line(row)), [])
            pieces = [piece for cell in head for piece in cell if piece.words]
            is_header = len(head) > 1 and all(one.bold and any(map(str.isalpha, one.words)) for one in pieces)
            if is_header and not all(map(self._is_line, tables[-1])):
                tables.append([])
            tables[-1] += rows
        return tables

    def _is_line(self, row: int) -> bool:
        """Whether the row is one cell of text at the left, which reaches into no other row."""
        first = (row, self._columns[0])
        alone = len(self._filled(row)) == 1 and first in self.cells
        return alone and self._spans.get(first, (1, 1))[0] == 1

    def _filled(self, row: int) -> list[list[Piece]]:
        return [self.cells[row, column] for column in self._columns if (row, column) in self.cells]

    def _row(self, row: int) -> list[TableCell]:
        places = [(row, column) for column in self._columns if (row, column) not in self._covered]
        return [TableCell(self.cells.get(place, ""), *self._spans.get(place, (1, 1))) for place in places]


def _is_hidden(line: Element) -> bool:
    return is_on(line.get("hidden")) and not integer(line.get("outlineLevel"))
