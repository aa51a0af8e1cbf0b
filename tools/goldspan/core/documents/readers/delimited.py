"""CSV and TSV. The `csv` module gives no offsets, so the cells are found here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

from goldspan.core.documents.model import Block, Cell, Document, Range, TextRun
from goldspan.core.documents.notices import date_lines
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model import limits

Row = list[tuple[TextRun, ...]]
"""The runs of each cell. A blank cell has none."""

# Where several fit equally well, the one that is rarest in prose and numbers comes first.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'(?i)"?sep=([^\w\n"])"?\n')
_QUOTED = r'"((?:[^"]++|"")*+)"'
_QUOTED_CELL = re.compile(rf"(?<![^\n{_SEPARATORS}]) *+{_QUOTED}(?= *+(?![^\n{_SEPARATORS}]))")
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 500_000


def read(file: DocumentFile) -> Document:
    """Reads the lines above the header as a title, and the rest as one table."""
    text = file.text()
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text[:_SAMPLE_CHARACTERS], file.suffix)
    if text.count(separator) + text.count("\n") > limits.DOCUMENT_VALUES:
        raise file.too_many_values()
    rows = _rows(text, separator, declared.end() if declared else 0)
    head = list(islice(rows, _SAMPLE_ROWS))
    first = _header_row(head)
    blocks = _title(head[:first]) + _header(head[first:])
    for number, row in enumerate(chain(head[first + 1 :], rows), 1):
        blocks += (Block("cell", runs, cell=Cell(0, number, n)) for n, runs in enumerate(row))
    return Document(text, tuple(blocks))


def one_line_per_row(text: str) -> str:
    """Turns the line breaks inside cells into spaces, which keeps every offset."""
    return _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text) if '"' in text else text


def cell_ranges(text: str, separator: str, start: int = 0) -> Iterator[list[Range]]:
    """Lists the range of each cell, row by row, for a table that another kind of file holds as CSV."""
    for row in _rows(text, separator, start):
        at = next(runs[0].start for runs in row if runs)
        yield [(runs[0].start, runs[-1].end) if runs else (at, at) for runs in row]


def _separator(sample: str, suffix: str) -> str:
    """The separator that gives the most rows one width."""

    sample = _QUOTED_CELL.sub("quoted", sample)

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(_rows(sample, separator), _SAMPLE_ROWS))
        # Where most rows lack it, it is punctuation in a table of one column.
        if widths.pop(1, 0) > 2 * widths.total() + 2 or not widths:
            return 0, separator == ("\t" if suffix == "tsv" else ",")
        return max((rows, 0) for rows in widths.values())

    return max(_SEPARATORS, key=fit)


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    # As in a spreadsheet, a quotation mark that does not enclose a whole cell is part of its text.
    mark = re.escape(separator)
    return re.compile(rf"(?: *+{_QUOTED} *+|([^\n{mark}]*+))({mark}|\n|\Z)")


def _rows(text: str, separator: str, start: int = 0) -> Iterator[Row]:
    """The rows that are not blank."""
    row: Row = []
    for cell in _cell_pattern(separator).finditer(text, start):
        part = 2 if cell[1] is None else 1
        words = cell[part].strip()
        at = cell.start(part) + cell[part].find(words)
        if part == 1 and '"' in words:
            row.append(_with_single_quotes(words, at))
        else:
            row.append((TextRun(at, at + len(words), words),) if words else ())
        if cell[3] != separator:
            if any(row):
                yield row
            row = []


def _with_single_quotes(words: str, at: int) -> tuple[TextRun, ...]:
    runs = []
    for part in re.finditer(r'[^"]+|""', words):
        runs.append(TextRun(at + part.start(), at + part.end(), part[0].replace('""', '"')))
    return tuple(runs)


def _header_row(head: Sequence[Row]) -> int:
    """Skips the titles: rows that start at the left and fill at most half of the columns."""
    filled = [sum(map(bool, row)) for row in head]
    usual = max(Counter(n for n in filled if n > 1).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]
    return next((n for n, row in enumerate(head) if not row[0] or 2 * filled[n] > usual), 0)


def _title(rows: Sequence[Row]) -> list[Block]:
    """Each line is a heading under the one before it, so that all of them govern every cell."""
    blocks = []
    for level, row in enumerate(rows, 1):
        runs = [run for cell in row if cell for run in (*cell, TextRun(cell[-1].end, cell[-1].end, " "))]
        block = Block("heading", tuple(runs[:-1]), level)
        blocks.append(Block("paragraph", block.runs) if date_lines(block.words) else block)
    return blocks


def _header(rows: Sequence[Row]) -> list[Block]:
    """A merged header is saved as its words and then blanks, above a row that starts with a blank."""
    two_levels = len(rows) > 1 and not rows[1][0]
    blocks: list[Block] = []
    for column, runs in enumerate(rows[0] if rows else ()):
        if two_levels and not runs and blocks and (left := blocks[-1].cell) and any(rows[1][column:]):
            blocks[-1] = blocks[-1]._replace(cell=left._replace(columns=left.columns + 1))
        else:
            blocks.append(Block("cell", runs, cell=Cell(0, 0, column, header=True)))
    return blocks
