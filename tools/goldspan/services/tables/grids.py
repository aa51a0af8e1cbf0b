"""CSV, TSV and Excel files as rows of cells, and finding the header among them."""

import csv
import datetime
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from goldspan.core.documents.archives import check_unpacked_size
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.services.tables.columns import Columns
from goldspan.services.tables.text_lines import read_lines

Grid = Iterator[tuple[int, Sequence[Any]]]
"""The rows that are not empty, with the line that each starts on."""

ROWS_ABOVE_HEADER = 30
_SEPARATORS = (",", "\t", ";", "|")
_MERGED_RANGE = re.compile(
    rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']"""
)
_LONGEST_TAG = 200
# A table that was copied from a chat stands between two of these.
_FENCE = re.compile(r"```\w*\s*")


class MergedCell(NamedTuple):
    """A cell that is merged with the one above it, and so shows that one's value."""

    value: Any
    first_line: int


def find_header(head: Iterable[tuple[int, Sequence[Any]]], columns: Columns) -> tuple[int, int, list[str]]:
    """The first row that names the most fields: how many, its line, and its cells."""

    def rank(row: tuple[int, list[str]]) -> tuple[bool, int, bool]:
        found = columns.match(row[1])
        # A title fills one cell, and may well be a field's name.
        return not columns.missing(found), len(found), sum(map(bool, row[1])) > 1 and not found

    rows = [(line, list(map(_heading, cells))) for line, cells in head]
    line, header = max(rows, key=rank, default=(0, []))
    return len(columns.match(header)), line, header


def _heading(cell: object) -> str:
    return "" if cell is None or isinstance(cell, MergedCell) else str(cell).strip()


def delimited(path: Path, columns: Columns, encoding: str) -> Grid:
    """Reads a CSV or TSV file, with the separator under which the header names the most fields."""

    def fit(separator: str) -> tuple[int, int]:
        head = islice(read_lines(path, encoding), ROWS_ABOVE_HEADER)
        with suppress(csv.Error):
            named, _, header = find_header(enumerate(csv.reader(head, delimiter=separator)), columns)
            return named, len(header)
        return 0, 0

    csv.field_size_limit(limits.LINE_BYTES)
    separator = max(_SEPARATORS[1:2] + _SEPARATORS if path.suffix.lower() == ".tsv" else _SEPARATORS, key=fit)
    # Excel quotes the cells of a tab-separated file; programs that write logs and qrels do not.
    quoted = separator != "\t" or _is_well_quoted(path, encoding)
    return _records(path, encoding, separator, quoted)


def _is_well_quoted(path: Path, encoding: str) -> bool:
    with suppress(csv.Error):
        for _ in csv.reader(read_lines(path, encoding), delimiter="\t", strict=True):
            pass
        return True
    return False


def _records(path: Path, encoding: str, separator: str, quoted: bool) -> Grid:
    reader = csv.reader(
        read_lines(path, encoding),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Close each quoted cell, and write a quotation mark inside one as "".'
        raise InputError.of("csv", f"not valid CSV: {error}", remedy, file=path, line=line) from None


def worksheets(path: Path) -> Iterator[tuple[str, Grid]]:
    """Each visible sheet with its name."""
    with _workbook(path, computed=False) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _with_merged(_cells(path, sheet), _merged_ranges(path, sheet))


@contextmanager
def _workbook(path: Path, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    with path.open("rb") as file:
        try:
            check_unpacked_size(file, path)
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=computed)
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
            raise _broken(path, error) from None
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
        yield book


def _cells(path: Path, sheet: Any) -> Grid:
    computed = enumerate(_computed_rows(path, sheet.title), 1)
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            values = [cell.value for cell in cells]
            if any(cell.data_type == "f" for cell in cells):
                results = next(row for number, row in computed if number == line)
                # A formula gives what it last showed. One that no spreadsheet has computed is text.
                values = [
                    value if result.value is None and result.data_type == "n" else result.value
                    for value, result in zip(values, results, strict=True)
                ]
            if any(value is not None and str(value).strip() for value in values):
                yield line, list(map(_plain, values))
    except Exception as error:
        raise _broken(path, error) from None


def _merged_ranges(path: Path, sheet: Any) -> set[tuple[int, int, int]]:
    """The first line, last line and column of each merged range. A read-only sheet does not list them."""
    from openpyxl.utils import column_index_from_string

    found, tail = set(), b""
    try:
        with sheet._get_source() as source:
            while piece := source.read(limits.MEGABYTE):
                found.update(_MERGED_RANGE.findall(tail + piece))
                tail = piece[-_LONGEST_TAG:]
    except Exception as error:
        raise _broken(path, error) from None
    return {(int(top), int(end), column_index_from_string(name.decode()) - 1) for name, top, end in found}


def _with_merged(grid: Grid, ranges: Iterable[tuple[int, int, int]]) -> Grid:
    """Repeats a merged value downwards. Not sideways, where it would land under another heading."""
    waiting = sorted(ranges, reverse=True)
    reaching: dict[int, tuple[int, MergedCell]] = {}
    for line, own in grid:
        cells = list(own)
        reaching = {column: merged for column, merged in reaching.items() if merged[0] >= line}
        for column, (_, cell) in reaching.items():
            cells += [None] * (column + 1 - len(cells))
            cells[column] = cell if cells[column] is None else cells[column]
        while waiting and waiting[-1][0] <= line:
            first, last, column = waiting.pop()
            if first == line and column < len(own) and own[column] is not None:
                reaching[column] = last, MergedCell(own[column], line)
        yield line, cells


def _computed_rows(path: Path, title: str) -> Iterator[Any]:
    with _workbook(path, computed=True) as book:
        yield from book[title].iter_rows()


def _plain(value: object) -> object:
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        return unescape(value).replace("\r\n", "\n")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value) if isinstance(value, datetime.timedelta) else value


def _broken(path: Path, error: Exception) -> InputError:
    remedy = "Open it in Excel and save it as .xlsx, with no password."
    return InputError.of("unreadable", f"cannot be read as a workbook ({error})", remedy, file=path)
