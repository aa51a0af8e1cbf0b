"""The body's lines, written as blocks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from goldspan.core.documents.builder import Builder, TableCell
from goldspan.core.documents.readers.pdf.joining import LineJoiner
from goldspan.core.documents.readers.pdf.lines import BULLET, ITEM_NUMBER
from goldspan.core.documents.readers.pdf.paragraphs import ParagraphFinder, is_tabbed
from goldspan.core.documents.readers.pdf.shapes import PrintedLine, Style
from goldspan.core.documents.readers.pdf.table_cells import table_rows
from goldspan.core.documents.readers.pdf.table_finding import split_at_tables, split_at_typed_tables

_BULLET = re.compile(BULLET)
_ITEM_NUMBER = re.compile(ITEM_NUMBER)
# Markers of one depth may be aligned on their right, as "9." and "10." are. In font sizes.
_SAME_INDENT = 0.9
_LIST_INDENT = 1.5
_DEEPEST_INDENT = 80


def write_body(builder: Builder, lines: Sequence[PrintedLine], joiner: LineJoiner, body: Style) -> None:
    """Appends the headings, paragraphs, lists, code and tables."""
    finder = ParagraphFinder(lines, body)
    # The wide gaps in code are not those of a table.
    lines = [
        replace(line, phrases=[line.as_one_phrase()]) if finder.is_code([line]) else line for line in lines
    ]
    for is_table, stretch in split_at_tables(lines):
        if is_table:
            builder.table(table_rows(stretch, joiner))
            continue
        for is_typed, part in split_at_typed_tables(stretch):
            if is_typed:
                builder.table([[TableCell(joiner.pieces([line.words]))] for line in part])
            else:
                _write_prose(builder, part, joiner, finder)


def _write_prose(
    builder: Builder, lines: Sequence[PrintedLine], joiner: LineJoiner, finder: ParagraphFinder
) -> None:
    indents: list[float] = []  # Where the markers of the open items stand.
    opening = inf  # Where the paragraph starts that has announced a list.
    for paragraph in finder.paragraphs(lines):
        first, words = paragraph[0], [line.words for line in paragraph]
        is_item = not first.heading and _opens_with_marker(first) and not finder.is_code(paragraph)
        reach = (-1 if is_item else -0.5) * _SAME_INDENT * first.size
        while indents and (first.heading or indents[-1] > first.left + reach):
            indents.pop()
        if first.heading:
            builder.add("heading", joiner.pieces(words, one_line=True), first.heading)
        elif is_item:
            indents.append(first.left)
            marker = first.words[0].text if _ITEM_NUMBER.fullmatch(first.words[0].text) else ""
            builder.add("item", joiner.pieces([words[0][1:], *words[1:]]), len(indents), marker)
        elif finder.is_code(paragraph):
            builder.add("code", _code(paragraph), len(indents))
        elif not indents and min(line.left for line in paragraph) > opening + _LIST_INDENT * first.size:
            # Browsers draw bullets as shapes, so only the indent shows.
            builder.add("item", joiner.pieces(words), 1)
            continue
        else:
            builder.add("paragraph", joiner.pieces(words), len(indents))
        opening = first.left if paragraph[-1].text.endswith((":", "：")) else inf


def _opens_with_marker(line: PrintedLine) -> bool:
    """Whether a list was made by the program. Numbers that people typed are found later, as in any text."""
    first = line.words[0].text
    numbered = _ITEM_NUMBER.fullmatch(first) and not line.style.bold
    spaced = len(line.words) > 1 and line.words[1].space_before
    # A star that only a space follows points to a note.
    bullet = _BULLET.fullmatch(first) and first != "*"
    return spaced and bool(bullet or ((numbered or first in ("o", "*")) and is_tabbed(line)))


def _code(lines: Sequence[PrintedLine]) -> str:
    """The lines with their indents and inner spaces, which the page shows only as distances."""
    edge, written = min(line.left for line in lines), []
    for line in lines:
        longest = max(line.words, key=lambda word: len(word.text))
        width = max((longest.right - longest.left) / len(longest.text), 1)
        text, end = "", edge + line.shift
        for word in line.words:
            spaces = min(round((word.left - end) / width), _DEEPEST_INDENT)
            text += " " * max(spaces, bool(text) and word.space_before) + "~~" * word.style.struck + word.text
            end = word.right
        written.append(text)
    return "\n".join(written)
