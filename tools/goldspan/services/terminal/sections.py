"""A report as titled tables, shown as plain text or as Markdown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.services.terminal.markdown import escaped, table

# GitHub refuses a comment of more than 65,536 characters.
_COMMENT_CHARACTERS = 60_000


class ReportSection(NamedTuple):
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    compact: bool = False
    """In plain text, one line for each row, without the names of the columns."""


def one_line(text: str) -> str:
    """So that users' text cannot start a line, which a CI runner might take for a command."""
    return " ".join(text.splitlines()).replace("##[", "## [")


def as_markdown(sections: Sequence[ReportSection]) -> str:
    parts, room = [], _COMMENT_CHARACTERS
    for number, section in enumerate(sections):
        parts.append(f"### {escaped(section.title)}")
        if section.rows:
            share = room // sum(bool(later.rows) for later in sections[number:])
            parts.append(table(section.header, section.rows, share))
            room -= len(parts[-1])
    return "\n\n".join(parts)


def as_text(sections: Sequence[ReportSection]) -> str:
    return "\n\n".join("\n".join(map(one_line, _lines(section))) for section in sections)


def _lines(section: ReportSection) -> Iterator[str]:
    yield section.title
    for first, *cells in section.rows:
        if section.compact:
            yield f"- {'  '.join(filter(None, [first, *cells]))}"
        else:
            yield f"- {first}"
            yield from (
                f"    {name}: {cell}" for name, cell in zip(section.header[1:], cells, strict=True) if cell
            )
