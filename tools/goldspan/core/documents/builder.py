"""Writing a `Document` for a kind of file that is not text already.

The text looks like Markdown, so that people and the chunker can read it. The blocks are recorded while it is
written; nothing parses it again.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from goldspan.core.documents.model import Block, BlockKind, Cell, Document, Range, TextRun
from goldspan.core.documents.tables import Grid
from goldspan.core.model import limits

_DEEPEST_MARKDOWN_HEADING = 6
# Excel's own limit.
_MOST_COLUMNS = 16384


class Piece(NamedTuple):
    """Words in one style."""

    words: str
    code: bool = False
    link: str = ""
    cites: str = ""
    """The mark of a footnote that is cited after these words."""
    struck: bool = False
    bold: bool = False


class TableCell(NamedTuple):
    """A cell of a row. As in HTML, the slots that a merged cell covers get no cell of their own."""

    content: Sequence[Piece] | str
    rows: int = 1
    columns: int = 1
    header: bool = False


class Builder:
    """Takes blocks in reading order."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._struck: list[Range] = []
        self._tables = 0
        self._slots = 0

    def add(self, kind: BlockKind, content: Sequence[Piece] | str, level: int = 0, marker: str = "") -> None:
        """Appends a block, unless it is blank. `level` and `marker` are those of `Block`."""
        pieces = _pieces(content, code=kind == "code")
        if not pieces:
            return
        if not any(piece.words or piece.cites for piece in pieces):
            # A picture has no text, but its block lets a change to it show.
            self._blocks.append(Block(kind, self._runs(pieces), level, marker))
            return
        after_item = kind == "item" and self._blocks and self._blocks[-1].kind == "item"
        self._write("\n" if after_item else "\n\n" if self._parts else "")
        self._write(_prefix(kind, level, marker))
        self._blocks.append(Block(kind, self._runs(pieces), level, marker, bold=_all_bold(pieces)))
        self._write("\n```" if kind == "code" else "")

    def table(self, rows: Sequence[Sequence[TableCell]], level: int = 0) -> None:
        """Appends a table. Add its caption first, as a block of that kind."""
        grid = Grid(self._tables)
        self._tables += 1
        placed = [[(self._place(grid, n, own), own.content) for own in row] for n, row in enumerate(rows)]
        self._slots += grid.width * len(rows)
        for number, row in enumerate(filter(None, placed)):
            self._write("\n|" if number else "\n\n|" if self._parts else "|")
            self._row(row, grid.width, level)
            self._write("" if number else "\n|" + " --- |" * grid.width)

    def document(
        self, title: str = "", furniture: Sequence[str] = (), warnings: Sequence[str] = ()
    ) -> Document:
        """Returns what was written."""
        text = "".join(self._parts) + "\n" * bool(self._parts)
        blocks, struck = tuple(self._blocks), tuple(self._struck)
        warnings = tuple(dict.fromkeys(warnings))
        return Document(text, blocks, title, (), struck, tuple(dict.fromkeys(furniture)), warnings)

    def _place(self, grid: Grid, row: int, own: TableCell) -> Cell:
        """Merged and empty slots count towards the limit, since a few bytes can ask for millions."""
        cell = grid.place(row, *own[1:])
        if (
            grid.width > _MOST_COLUMNS
            or self._slots + grid.width * (row + cell.rows) > limits.DOCUMENT_VALUES
        ):
            raise ValueError(
                f"its tables have over {limits.DOCUMENT_VALUES:,} cells or {_MOST_COLUMNS:,} columns"
            )
        return cell

    def _row(self, row: list[tuple[Cell, Sequence[Piece] | str]], width: int, level: int) -> None:
        column = 0
        for cell, content in row:
            self._write("  |" * (cell.column - column) + " ")
            pieces = [piece._replace(words=piece.words.replace("\n", " ")) for piece in _pieces(content)]
            self._blocks.append(Block("cell", self._runs(pieces), level, cell=cell, bold=_all_bold(pieces)))
            self._write(" |")
            column = cell.column + 1
        self._write("  |" * (width - column))

    def _runs(self, pieces: Sequence[Piece]) -> tuple[TextRun, ...]:
        runs = []
        for piece in pieces:
            if piece.struck and piece.words:
                self._struck.append(self._write(f"~~{piece.words}~~"))
            elif piece.words or (piece.link and not piece.cites):
                runs.append(TextRun(*self._write(piece.words), piece.words, piece.code, piece.link))
            if piece.cites and not piece.struck:
                runs.append(TextRun(*self._write(f"[^{piece.cites}]"), "", cites=piece.cites))
        return tuple(runs)

    def _write(self, text: str) -> Range:
        if text:
            self._parts.append(text)
            self._length += len(text)
        return self._length - len(text), self._length


def _prefix(kind: BlockKind, level: int, marker: str) -> str:
    if kind == "heading":
        return "#" * min(level, _DEEPEST_MARKDOWN_HEADING) + (f" {marker} " if marker else " ")
    if kind == "item":
        return "  " * (level - 1) + f"{marker or '-'} "
    return {"code": "```\n", "note": "> ", "footnote": f"[^{marker}]: "}.get(kind, "")


def _pieces(content: Sequence[Piece] | str, code: bool = False) -> list[Piece]:
    """The content with neighbours of one style joined, and without white space at its edges."""
    pieces: list[Piece] = []
    given = [Piece(content)] if isinstance(content, str) else content
    for _, group in groupby((one._replace(code=True) if code else one for one in given), lambda one: one[1:]):
        alike = list(group)
        pieces += alike if alike[0].cites else [alike[0]._replace(words="".join(one.words for one in alike))]
    filled = [
        number for number, piece in enumerate(pieces) if piece.words.strip() or piece.cites or piece.link
    ]
    if pieces := pieces[filled[0] : filled[-1] + 1] if filled else []:
        pieces[0] = pieces[0]._replace(words=pieces[0].words.lstrip("\n" if code else None))
        pieces[-1] = pieces[-1]._replace(words=pieces[-1].words.rstrip())
    return pieces


def _all_bold(pieces: Sequence[Piece]) -> bool:
    return bool(pieces) and all(piece.bold or not piece.words.strip() for piece in pieces)
