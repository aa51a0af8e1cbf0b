"""The one report builder: sections of lines and tables, shown as plain text or as Markdown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.services.terminal.markdown import escaped, inert, table

# GitHub refuses a comment of more than 65,536 characters.
_COMMENT_CHARACTERS = 60_000


class ReportSection(NamedTuple):
    """A part of a report. In plain text, rows are a list under a title, and aligned columns without one."""

    title: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    compact: bool = False
    """In plain text, one line for each row, without the names of the columns."""
    lines: Sequence[str] = ()
    """Sentences above the table. Empty ones are left out."""
    quotes: bool = False
    """The last column quotes items or documents. Markdown gets posted, so it withholds that column."""


def one_line(text: str) -> str:
    """Joins the lines of users' text, since a CI runner might take the start of a line for a command."""
    return " ".join(text.splitlines()).replace("##[", "## [")


def as_markdown(sections: Sequence[ReportSection]) -> str:
    """Renders the sections for GitHub. The tables share the room that one comment has."""
    parts, room = [], _COMMENT_CHARACTERS
    for number, section in enumerate(sections):
        parts.append(f"### {escaped(section.title)}" if section.title else "")
        parts.append("  \n".join(inert(_spaced(line)) for line in section.lines if line))
        room -= len(parts[-1])
        if section.rows:
            share = room // sum(bool(later.rows) for later in sections[number:])
            shown = slice(-1 if section.quotes else None)
            parts.append(table(section.header[shown], [row[shown] for row in section.rows], share))
            room -= len(parts[-1])
    return "\n\n".join(filter(None, parts))


def as_text(sections: Sequence[ReportSection]) -> str:
    """Renders the sections for a terminal, with every row and column."""
    return "\n\n".join(filter(None, ("\n".join(map(one_line, _lines(section))) for section in sections)))


def _lines(section: ReportSection) -> Iterator[str]:
    yield from filter(None, [section.title, *map(_spaced, section.lines)])
    if section.title:
        yield from _listed(section)
    elif section.rows:
        yield from _aligned([list(map(_spaced, row)) for row in (section.header, *section.rows)])


def _listed(section: ReportSection) -> Iterator[str]:
    for first, *cells in section.rows:
        if section.compact:
            yield f"- {'  '.join(filter(None, [first, *cells]))}"
        else:
            yield f"- {first}"
            yield from (
                f"    {name}: {cell}" for name, cell in zip(section.header[1:], cells, strict=True) if cell
            )


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows)


def _spaced(text: str) -> str:
    return " ".join(text.split())
