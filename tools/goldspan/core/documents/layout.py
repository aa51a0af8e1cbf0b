"""Paragraphs and tables as a file nests them, and how they become a document's flat list of blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from goldspan.core.documents.builder import Builder, Piece, TableCell
from goldspan.core.documents.model import BlockKind

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


class Para(NamedTuple):
    """A block that is not a cell. The fields are those of `Builder.add`."""

    kind: BlockKind
    pieces: Sequence[Piece]
    level: int = 0
    marker: str = ""

    @property
    def words(self) -> str:
        """What it says, on one line."""
        return " ".join("".join(piece.words for piece in self.pieces if not piece.struck).split())


class NestedCell(NamedTuple):
    """A cell, which may hold paragraphs, lists and further tables."""

    parts: Sequence["Part"]
    rows: int = 1
    columns: int = 1
    header: bool = False


class NestedTable(NamedTuple):
    """A table, with the cells that start in each row."""

    rows: Sequence[Sequence[NestedCell]]
    level: int = 0


Part = Para | NestedTable


def write(builder: Builder, parts: Iterable[Part]) -> None:
    """Adds the parts to a document."""
    for part in parts:
        if isinstance(part, Para):
            builder.add(*part)
        elif _only_frames_text(part):
            write(builder, (inner for row in part.rows for cell in row for inner in cell.parts))
        else:
            _write_table(builder, part)


def paragraphs(parts: Iterable[Part]) -> Iterator[Para]:
    """Lists the paragraphs, those in tables included."""
    for part in parts:
        if isinstance(part, Para):
            yield part
        else:
            yield from paragraphs(inner for row in part.rows for cell in row for inner in cell.parts)


def joined(parts: Iterable[Part]) -> list[Piece]:
    """Runs paragraphs together, with their numbers, for a cell or a footnote."""
    pieces: list[Piece] = []
    for part in parts:
        if isinstance(part, Para) and part.pieces:
            pieces += [Piece(" " * bool(pieces) + (part.marker and f"{part.marker} ")), *part.pieces]
    return pieces


def raised(words: str) -> str:
    """Writes a number as a superscript, so that 10² does not read 102."""
    return words.translate(_RAISED) if words.strip().lstrip("+-−").isdecimal() or words in "+-−" else words


def _only_frames_text(table: NestedTable) -> bool:
    """Whether the table is a box, or lays out a page that has headings and text in its cells."""
    cells = [cell for row in table.rows for cell in row]
    if len(cells) <= 1:
        return True
    return not any(cell.header for cell in cells) and any(
        len(cell.parts) > 1 and any(isinstance(one, Para) and one.kind == "heading" for one in cell.parts)
        for cell in cells
    )


def _write_table(builder: Builder, table: NestedTable) -> None:
    rows = [[TableCell(joined(cell.parts), *cell[1:]) for cell in row] for row in table.rows]
    builder.table(rows, table.level)
    # A table in a cell follows the outer one, under the names of its row and column.
    for number, row in enumerate(table.rows):
        for column, cell in enumerate(row):
            for inner in (part for part in cell.parts if isinstance(part, NestedTable)):
                names = [*row[: min(column, 1)], *(table.rows[0][column : column + 1] if number else ())]
                builder.add("caption", joined(part for one in names for part in one.parts), table.level)
                write(builder, [inner])
