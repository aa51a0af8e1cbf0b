"""Checking what a caller passes, as click does for the command line."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticSerializationError, to_json

from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Offset, Text
from goldspan.core.model.item import Risk, Split, Status
from goldspan.core.model.record import Record
from goldspan.core.model.run import Run
from goldspan.features.evaluate.functions import function_name
from goldspan.features.evaluate.rules.metrics import MetricName, TeamMetricName
from goldspan.services.search.run_files import parse_run

T = TypeVar("T")
AnyPath = str | os.PathLike[str]
Metrics = Sequence[Callable[..., object]] | Mapping[str, Callable[..., object]]
_ROW = 'A row is like {"id": "hotel-cap", "retrieved": ["CHUNK_ID"], "answer": "140 EUR"}.'


def _as_several(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str | int) else value


Several = Annotated[tuple[T, ...], BeforeValidator(_as_several)]


class ItemFilter(Record):
    """Which items are wanted. Each field that is set must match, by any one of its values."""

    split: Several[Split] = ()
    tag: Several[str] = ()
    risk: Several[Risk] = ()
    status: Several[Status] = ("ready",)


def _by_name(value: object) -> object:
    if value is None or callable(value) or isinstance(value, list | tuple):
        functions = [value] if callable(value) else list(value or ())
        named = {function_name(function): function for function in functions}
        if len(named) < len(functions):
            raise ValueError("two functions have one name; give a dictionary from name to function")
        return named
    return value


def _as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


class ScoringArguments(Record):
    """The options of `evaluate` and `score`."""

    split: Split
    k: Several[Annotated[int, Field(ge=1, le=10_000)]]
    judges: Several[Text] | None
    name: Text | None
    concurrency: int | None = Field(None, ge=1)
    metrics: Annotated[dict[TeamMetricName, Callable[..., object]], BeforeValidator(_by_name)] = Field({})
    save: str | None = None
    baseline: Annotated[Text | None, BeforeValidator(_as_text)] = None


class HistoryArguments(Record):
    """The arguments of `history` and `runs`."""

    split: Split


class CompareArguments(Record):
    """The options of `compare`."""

    metric: MetricName | None
    k: int | None = Field(ge=1, le=10_000)


class FindArguments(Record):
    """The arguments of `find`."""

    words: Text
    limit: int = Field(ge=1, le=1000)


class QuoteArguments(Record):
    """The evidence of `add`."""

    quote: Several[Text]
    doc: Several[str]
    start: Several[Offset]


def wrong_type(name: str, value: object, wanted: str) -> InputError:
    """Makes the error for an argument of the wrong type."""
    return InputError.of("usage", f"`{name}` has the type {type(value).__name__}", f"Give {wanted}.")


def path_of(name: str, value: object) -> Path:
    """Reads an argument as a path, in which `~` is the home folder."""
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, value, "a path")
    return Path(value).expanduser()


@contextmanager
def file_errors() -> Iterator[None]:
    """Reports a file that cannot be read or written as bad input, as the command line does."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError.of("system", cause, "Fix that, and try again.", file=error.filename) from error


def run_of_rows(rows: Any) -> Run:
    """Reads dictionaries or a DataFrame as the lines of a run file. Errors count the rows from 1."""
    if hasattr(rows, "columns") and hasattr(rows, "notna"):
        frame = rows.reset_index() if "id" not in rows.columns and "id" in rows.index.names else rows
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping | bytes):
        raise wrong_type("run", rows, "a list of rows, a DataFrame or the path of a run file")
    return parse_run(b"\n".join(_line(row, number) for number, row in enumerate(rows, 1)), Path("rows"))


def _line(row: object, number: int) -> bytes:
    if not isinstance(row, Mapping):
        cause = f"has the type {type(row).__name__}, and a row is a dictionary"
        raise InputError.of("run", cause, _ROW, file="rows", line=number)
    try:
        return to_json(dict(row), inf_nan_mode="null", fallback=_plain)
    except (PydanticSerializationError, ValueError) as error:
        raise InputError.of("run", f"is not plain data: {error}", _ROW, file="rows", line=number) from None


def _plain(value: Any) -> object:
    """Turns numpy's arrays and numbers, which DataFrames are full of, into Python's."""
    if not hasattr(value, "tolist"):
        raise ValueError(f"it contains a {type(value).__name__}")
    return value.tolist()
