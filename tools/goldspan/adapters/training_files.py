"""Every text in a training or tuning file, whatever its columns are called."""

from collections.abc import Iterator
from pathlib import Path

from goldspan.adapters import grids
from goldspan.adapters.tables import Columns, read_rows
from goldspan.adapters.text_lines import read_lines

# Only so that the separator is found; no column is required, and a first row is searched like any other.
_COLUMNS = Columns({"question": ["query", "prompt", "input", "instruction", "问题"]})


def training_texts(path: Path) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    suffix = path.suffix.lower()
    rows: Iterator[tuple[int, object]]
    if suffix in (".jsonl", ".ndjson", ".json", ".parquet"):
        rows = ((row.line, row.others) for row in read_rows(path, Columns({})))
    elif suffix in (".csv", ".tsv"):
        rows = grids.delimited(path, _COLUMNS, "utf-8")
    elif suffix == ".xlsx":
        rows = (row for _, grid in grids.worksheets(path) for row in grid)
    else:
        rows = enumerate(read_lines(path, "utf-8"), 1)
    return ((line, text) for line, value in rows for text in _strings(value))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
