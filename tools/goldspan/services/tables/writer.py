"""Writing rows as JSONL, JSON, CSV, TSV, Excel or Parquet, by the file's ending."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import json_line

Rows = Iterator[Mapping[str, Any]]

# A spreadsheet takes these for the start of a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDE = re.compile(r"question|ground_truth_answer|correct_answer|evidence|key_points|notes")
_PARQUET_ROWS = 50_000
LONGEST_CELL = 32_767
"""Excel cuts a cell whose `cell_length` is above this."""


class SheetLook(NamedTuple):
    """What a workbook has besides its cells. Columns go by their headings."""

    choices: Mapping[str, Sequence[str]] = {}
    """Drop-down lists."""
    widths: Mapping[str, int] = {}
    """In characters. A column of width 0 is hidden."""
    guide: Sequence[str] = ()
    """Paragraphs for a second worksheet."""


def write_rows(
    path: Path,
    rows: Iterable[Mapping[str, Any]],
    suffixes: Sequence[str] = (".jsonl",),
    header: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] = {},
) -> None:
    """Writes the rows in the format that the path's ending names.

    `suffixes` are the endings allowed, the usual one first. `choices` become drop-down lists in Excel.
    """
    # Spreadsheet programs and our own reader know a workbook only by its ending.
    suffix = path.suffix.lower() or suffixes[0].replace(".xlsx", "")
    if suffix not in suffixes:
        remedy = f"End its name with {' or '.join(suffixes)}."
        raise InputError.of("usage", "this format is not written to such a file", remedy, file=path.name)
    ordered: Rows = ({name: row.get(name) for name in header} if header else row for row in rows)
    if suffix == ".xlsx":
        write_workbook(path, ordered, header, SheetLook(choices))
    elif suffix == ".parquet":
        _parquet(path, ordered, header)
    elif suffix in (".csv", ".tsv"):
        # Without a byte order mark, Excel reads the file in the system's code page.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            lines = csv.writer(file, delimiter="," if suffix == ".csv" else "\t")
            lines.writerow(header)
            lines.writerows([_guarded(_cell(value)) for value in row.values()] for row in ordered)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            if suffix == ".json":
                file.write(json.dumps(list(ordered), ensure_ascii=False, indent=2) + "\n")
            else:
                file.writelines(map(json_line, ordered))


def without_formula_guard(cell: object) -> object:
    """A CSV cell without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _cell(value: object) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def cell_length(text: str) -> int:
    """How long a text is in a workbook, which counts an emoji twice."""
    return len(_escaped(text).encode("utf-16-le")) // 2


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def write_workbook(path: Path, rows: Rows, header: Sequence[str], look: SheetLook) -> None:
    """Writes an Excel file whose cells are text. Each row has the header's names, in its order."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("items")
    sheet.freeze_panes = "C2"
    for number, name in enumerate(header, 1):
        column = sheet.column_dimensions[letter := get_column_letter(number)]
        # In a column of text, what an expert types stays text too: 1/2 is not made a date.
        column.number_format, width = "@", look.widths.get(name, 50 if _WIDE.match(name) else 18)
        column.width, column.hidden = width or 18, not width
        if look.choices.get(name):
            listed = f'"{",".join(look.choices[name])}"'
            sheet.data_validations.append(DataValidation("list", listed, sqref=f"{letter}2:{letter}1048576"))
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def cell(value: Any, heading: bool = False) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        made = WriteOnlyCell(sheet, _escaped(value))
        made.data_type, made.number_format, made.alignment = "s", "@", wrapped
        if heading:
            made.font = bold
        return made

    sheet.append([cell(name, heading=True) for name in header])
    for row in rows:
        sheet.append([cell(_cell(value)) for value in row.values()])
    if look.guide:
        guide = book.create_sheet("guide")
        guide.column_dimensions["A"].width = 110
        for paragraph in look.guide:
            guide.append([cell(paragraph)])
    # Saved in memory first: on a full disk, openpyxl's half-written stream prints tracebacks as it closes.
    book.save(packed := io.BytesIO())
    path.write_bytes(packed.getvalue())


def _parquet(path: Path, rows: Rows, header: Sequence[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    kinds = {"start_char": pa.int64(), "end_char": pa.int64(), "scopes": pa.list_(pa.string())}
    schema = pa.schema([(name, kinds.get(name, pa.string())) for name in header])
    with pq.ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, _PARQUET_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
