"""How results show themselves: as a DataFrame, as one line, and as a table in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

from goldspan.core.text.messages import counted, shortened

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")
Row = Mapping[str, Any]
_ROWS_SHOWN = 20
_CELL_LENGTH = 200


def data_frame(rows: Iterable[Row], columns: Sequence[str] = ()) -> "pandas.DataFrame":
    """Makes a DataFrame that starts with `columns`, even when it has no row."""
    import pandas

    rows = list(rows)
    return pandas.DataFrame(rows, columns=list(dict.fromkeys([*columns, *(n for row in rows for n in row)])))


def clipped(text: str, length: int = 60) -> str:
    """Puts a text on one line, and cuts it to a length."""
    return shortened(" ".join(text.split()), length)


class Viewable(ABC):
    """A result with a one-line `repr` and a table for notebooks, in which users' text stays text."""

    @abstractmethod
    def _summary(self) -> str: ...

    @abstractmethod
    def _table(self) -> Sequence[Row]: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._summary()}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        rows = self._table()
        lines = [_html_row("th", rows[0])] if rows else []
        lines += [_html_row("td", row.values()) for row in rows[:_ROWS_SHOWN]]
        more = f"<p>and {len(rows) - _ROWS_SHOWN:,} more</p>" if len(rows) > _ROWS_SHOWN else ""
        # The classes keep a notebook from reading "$5 or $6" as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._summary())}</p>'
            f"<table>{''.join(lines)}</table>{more}</div>"
        )


def _html_row(tag: str, cells: Iterable[object]) -> str:
    texts = ("" if cell is None else f"{cell:.3f}" if type(cell) is float else str(cell) for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{escape(clipped(text, _CELL_LENGTH))}</{tag}>' for text in texts)}</tr>"


class Rows(Viewable, list[T]):
    """A list of items, passages or findings that can also be a DataFrame."""

    def __init__(self, values: Iterable[T], noun: str, row: Callable[[T], Row], shown: Sequence[str]) -> None:
        super().__init__(values)
        self._noun, self._row, self._shown = noun, row, shown

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives one row for each member of the list."""
        return data_frame(map(self._row, self), self._shown)

    def _summary(self) -> str:
        first = [clipped(str(self._row(value)[self._shown[0]]), 30) for value in self[:3]]
        listed = ", ".join([*first, "…"] if len(self) > len(first) else first)
        return counted(len(self), self._noun) + (f": {listed}" if listed else "")

    def _table(self) -> Sequence[Row]:
        return [{name: row[name] for name in self._shown} for row in map(self._row, self)]
