"""Every text in a training or tuning file, whatever its columns are called."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import strings_in
from goldspan.services.tables import grids
from goldspan.services.tables.reader import Columns, read_rows
from goldspan.services.tables.text_lines import read_lines

# Only so that the separator is found; no column is required, and a first row is searched like any other.
_COLUMNS = Columns({"question": ["query", "prompt", "input", "instruction", "问题"]})


def training_texts(path: Path) -> Iterator[tuple[int, str]]:
    """Reads every text of a file, each with its line."""
    try:
        yield from ((line, text) for line, value in _rows(path) for text in strings_in(value))
    except InputError as error:  # The readers advise an option that `check` does not have.
        raise InputError(
            replace(one, remedy="Save it as UTF-8.") if one.code == "encoding" else one
            for one in error.findings
        ) from None


def _rows(path: Path) -> Iterator[tuple[int, object]]:
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json", ".parquet"):
        return ((row.line, row.others) for row in read_rows(path, Columns({})))
    if suffix in (".csv", ".tsv"):
        return grids.delimited(path, _COLUMNS, "utf-8")
    if suffix == ".xlsx":
        return (row for _, grid in grids.worksheets(path) for row in grid)
    return enumerate(read_lines(path, "utf-8"), 1)
