"""The one reader of users' row files: JSONL, JSON, CSV, TSV, Excel and Parquet.

    columns = Columns({"question": ["query", "问题"], "user": ["meta.user"]}, required=["question"])
    for row in read_rows(path, columns.mapped(["user=Asked by"]), encoding):
        row.line, row.text("question"), row.fields.get("user"), row.others

All but a JSON array are read in bounded memory.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import parse_json, parse_line
from goldspan.services.tables import grids
from goldspan.services.tables.columns import Columns
from goldspan.services.tables.text_lines import read_lines, read_text

__all__ = ["SUFFIXES", "Columns", "Row", "read_rows"]

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet")
_RECORDS_TO_SHOW_A_COLUMN = 1000
_JSON_START = re.compile(r'\[?\s*\{\s*("|$)|\[$')
_BETWEEN_ELEMENTS = re.compile(r"[\s,]*")
Records = Iterator[tuple[int, Any]]
Unpack = Callable[[dict[str, Any]], Iterable[Any]]


class Row(NamedTuple):
    """One row of a user's table, by field, with its file and line."""

    file: str
    """For a workbook's later sheets, with the sheet's name."""
    line: int
    """Where the row starts; in Parquet, its number."""
    fields: dict[str, Any]
    """By field. An empty cell is absent."""
    others: dict[str, Any]
    """The cells that no field took, by their own column's name."""
    columns: Mapping[str, str] = {}
    """The name of each field's column, empty or not."""
    merged: Collection[str] = ()
    """The columns whose cell is merged with that of the row above."""

    def text(self, name: str) -> str:
        """The field as trimmed text; empty where it is absent."""
        if isinstance(value := self.fields.get(name, ""), str):
            return value.strip()
        if isinstance(value, dict | list):
            raise self.error(f"`{name}` must be text, not a list or an object", "Correct the value.")
        # A spreadsheet or a data frame turns the id 7 into 7.0.
        return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()

    def error(self, cause: str, remedy: str) -> InputError:
        """Builds an error that points to this row."""
        return InputError.of("bad-row", cause, remedy, file=self.file, line=self.line)


def read_rows(
    path: Path, columns: Columns, encoding: str = "utf-8", unpack: Unpack | None = None
) -> Iterator[Row]:
    """Every row that is not empty. Titles above the header are passed over.

    `unpack` turns each record into the records that it holds, before their columns are matched.
    """
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return _keyed(path, _unpacked(_parquet(path), unpack), columns)
    if suffix in (".xlsx", ".xlsm", ".xls"):
        return _workbook(path, columns)
    lines = read_lines(path, encoding, limits.FILE_BYTES if suffix == ".json" else limits.LINE_BYTES)
    first = next((line.strip() for line in lines if line.strip()), "")
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(first):
        return _keyed(path, _unpacked(_json(path, first, columns, encoding), unpack), columns)
    rows = _headed(str(path), grids.delimited(path, columns, encoding), columns)
    if unpack is None:
        return rows
    return _keyed(path, _unpacked(((row.line, _record(row)) for row in rows), unpack), columns)


def _record(row: Row) -> dict[str, Any]:
    return {column: row.fields.get(name) for name, column in row.columns.items()} | row.others


def _unpacked(records: Records, unpack: Unpack | None) -> Records:
    for line, record in records:
        for inner in unpack(record) if unpack and isinstance(record, dict) else [record]:
            yield line, inner


def _workbook(path: Path, columns: Columns) -> Iterator[Row]:
    """The rows of every sheet that has the columns."""
    refusals, read = [], False
    for number, (name, grid) in enumerate(grids.worksheets(path)):
        try:
            for row in _headed(f"{path}[{name}]" if number else str(path), grid, columns):
                read = True
                yield row
        except InputError as error:
            if error.findings[0].code != "no-column":
                raise
            refusals.append(error)
    if refusals and not read:
        raise refusals[0]


def _headed(file: str, grid: grids.Grid, columns: Columns) -> Iterator[Row]:
    head = list(islice(grid, grids.ROWS_ABOVE_HEADER))
    _, header_line, header = grids.find_header(head, columns)
    found = columns.match(header)
    if head and (columns.missing(found) or not found):
        raise columns.refusal(file, header)
    named = _sole(found, file, header_line)
    taken = {header.index(column): name for name, column in named.items()}
    names = [
        column if column and header.count(column) == 1 else f"column {n}"
        for n, column in enumerate(header, 1)
    ]
    for line, cells in chain(head, grid):
        if line <= header_line or cells == header:  # Joined files repeat their header.
            continue
        merged: list[str] = []
        row = Row(file, line, {}, {}, named, merged)
        for position, cell in enumerate(cells):
            if isinstance(cell, grids.MergedCell):
                if cell.first_line <= header_line:
                    continue
                merged += names[position : position + 1]
                cell = cell.value
            if _is_empty(cell):
                continue
            if position >= len(header):
                remedy = "Name every column in the header, and put quotes around a cell with the separator."
                raise row.error(f"has {len(cells)} cells, and the header only {len(header)}", remedy)
            if position in taken:
                row.fields[taken[position]] = cell
            else:
                row.others[names[position]] = cell
        yield row


def _keyed(path: Path, records: Records, columns: Columns) -> Iterator[Row]:
    match: Callable[[tuple[str, ...]], dict[str, list[str]]] = lru_cache(256)(columns.match)
    head = list(islice(records, _RECORDS_TO_SHOW_A_COLUMN))
    seen = list(dict.fromkeys(key for line, record in head for key in _flat(record, path, line)))
    if seen and columns.missing(columns.match(seen)):
        raise columns.refusal(path, seen)
    for line, record in chain(head, records):
        flat = _flat(record, path, line)
        found = _sole(match(tuple(flat)), path, line)
        fields = {name: flat[key] for name, key in found.items() if not _is_empty(flat[key])}
        taken = set(found.values())
        others = {key: value for key, value in record.items() if key not in taken and not _is_empty(value)}
        if fields or others:
            yield Row(str(path), line, fields, others, found)


def _flat(record: object, file: object, line: int) -> dict[str, Any]:
    if not isinstance(record, dict):
        remedy = 'Write each record as {"name": "value"}.'
        raise InputError.of("bad-row", "the record is not a JSON object", remedy, file=file, line=line)
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": cell for inner, cell in _flat(value, file, line).items()}
    return flat


def _sole(found: dict[str, list[str]], file: object, line: int) -> dict[str, str]:
    for name, alike in found.items():
        if len(alike) > 1:
            cause = f"the columns `{alike[0]}` and `{alike[1]}` both give `{name}`"
            raise InputError.of("repeated-column", cause, "Rename one of them.", file=file, line=line)
    return {name: alike[0] for name, alike in found.items()}


def _is_empty(cell: object) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def _json(path: Path, first: str, columns: Columns, encoding: str) -> Records:
    """JSONL; an array; or one object, which is a record or wraps the array, as in {"data": [...]}."""
    if (
        not first.startswith("[")
        and first != "{"
        and (path.suffix.lower() != ".json" or _more(path, encoding, first))
    ):
        numbered = enumerate(read_lines(path, encoding), 1)
        yield from ((number, parse_line(line, path, number)) for number, line in numbered if line.strip())
    elif first:
        text = read_text(path, encoding)
        value = parse_json(text, path)
        if isinstance(value, list):
            yield from zip(_element_lines(text, text.index("[") + 1), value, strict=False)
        elif isinstance(value, dict) and columns.missing(columns.match(value)) and (rows := _wrapped(value)):
            yield from enumerate(rows, 1)
        else:
            yield 1, value


def _more(path: Path, encoding: str, first: str) -> bool:
    """Whether the first line is a whole value, and another follows it."""
    filled = (line for line in read_lines(path, encoding, limits.FILE_BYTES) if line.strip())
    with suppress(InputError):
        return len(list(islice(filled, 2))) == 2 and bool(parse_json(first, path))
    return False


def _wrapped(value: dict[str, Any]) -> Sequence[Any]:
    lists = [
        inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)
    ]
    return lists[0] if len(lists) == 1 else ()


def _element_lines(text: str, position: int) -> Iterable[int]:
    decoder, line, counted = json.JSONDecoder(), 1, 0
    while (gap := _BETWEEN_ELEMENTS.match(text, position)) and text[gap.end()] != "]":
        line += text.count("\n", counted, counted := gap.end())
        yield line
        position = decoder.raw_decode(text, counted)[1]


def _parquet(path: Path) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        try:
            table = pq.ParquetFile(file)
            # A vector store's embeddings are most of its file, and no field of ours.
            wanted = [
                column.name
                for column in table.schema_arrow
                if not pa.types.is_floating(getattr(column.type, "value_type", pa.null()))
            ]
            batches = table.iter_batches(4096, columns=wanted)
            yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
        except (pa.ArrowException, OSError, ValueError) as error:
            cause = f"cannot be read as Parquet ({error})"
            raise InputError.of("unreadable", cause, "Write the file again.", file=path) from None
