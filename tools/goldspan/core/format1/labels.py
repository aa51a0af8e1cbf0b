"""What gives a table cell or a list item its meaning from a distance: headers, and lead-ins."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from goldspan.core.anchoring.page import ROW
from goldspan.core.matching.letters import occurrences
from goldspan.core.text.markup import without_markup
from goldspan.core.text.sentences import sentence_spans, trim

_RULE = re.compile(r"\n(?=[^\n|]{0,200}\|)[ \t|:]{0,200}-[ \t|:-]*(?=\n|\Z)")
_PIPE = re.compile(r"(?<!\\)\|")
_ITEM = re.compile(r"([ \t]*)(?:[-*+•][ \t]|\d{1,2}[.)][ \t]|[(（][a-z\d一二三四五六七八九十]{1,3}[)）])")
# How far up a list or table is followed, in characters.
_LONGEST_LIST = 6000
_LONGEST_TABLE = 1_000_000
_LEAD_IN_CHARS = 300
_ROWS_TRIED = 20


class Cells(NamedTuple):
    """The table cells that a span lies in."""

    start: int
    end: int
    labels: tuple[str, ...]


def cells_at(text: str, start: int, end: int, floor: int) -> Cells | None:
    """Finds the cells of a Markdown table that a range lies in, with their headers."""
    reach = max(floor, start - _LONGEST_LIST)
    row_start = text.rfind("\n", reach, start) + 1
    row_end = _line_end(text, start)
    if not row_start or text.find("|", row_start, row_end) < 0 or "\n\n" in text[start:end]:
        return None
    top = max(floor, start - _LONGEST_TABLE)
    rule = _RULE.search(text, max(top, text.rfind("\n\n", top, start)), row_start)
    if not rule:
        return None
    header_start = text.rfind("\n", 0, rule.start()) + 1
    headers = [_words(text, *cell) for cell in _cells(text, header_start, rule.start())]
    cells = _cells(text, row_start, row_end)
    touched = [n for n, (left, right) in enumerate(cells) if left < end and start < right]
    if not touched:
        return None
    # Cells to the left that hold a number are other values, not part of the row's name.
    names = [_words(text, *cell) for cell in cells[: touched[0]]]
    names = [name for n, name in enumerate(names) if n == 0 or not re.search(r"\d", name)]
    columns = headers if end > row_end else [headers[n] for n in touched if n < len(headers)]
    labels = (
        _last_sentence(text[max(floor, header_start - _LONGEST_LIST) : header_start].rstrip()),
        ROW + " | ".join(names),
        "column: " + " | ".join(columns),
    )
    last = cells[touched[-1]][1] if end <= row_end else _line_end(text, end)
    return Cells(min(start, cells[touched[0]][0]), max(end, last), tuple(filter(None, labels)))


def cells_of_row(text: str, row_label: str) -> Iterator[tuple[int, int]]:
    """The cells of the rows that have this name."""
    name = row_label.removeprefix(ROW).split(" | ")[-1]
    rows = ((text.rfind("\n", 0, at) + 1, _line_end(text, at)) for at in occurrences(text, name))
    for row in islice(
        (row for row in islice(rows, 50 * _ROWS_TRIED) if "|" in text[slice(*row)]), _ROWS_TRIED
    ):
        yield from (cell for edges in _cells(text, *row) if (cell := trim(text, *edges))[0] < cell[1])


def lead_ins(text: str, start: int, floor: int) -> tuple[str, ...]:
    """For a span in a list: the sentence that opens the list, then the items that it is nested in."""
    top = max(floor, start - _LONGEST_LIST)
    lines = text[top : _line_end(text, start)].split("\n")
    found: list[str] = []
    depth: int | None = None
    pending: list[str] = []  # Lines that continue an item, unless no item turns up above them.
    gaps = 0
    for line in reversed(lines):
        if item := _ITEM.match(line):
            if depth is not None and len(item[1]) < depth:
                found.append(_last_sentence("\n".join([line, *pending])))
            depth, pending = min(len(item[1]), depth if depth is not None else len(item[1])), []
        elif line.strip():
            pending.insert(0, line)
        elif depth is None or (pending and not pending[0][0].isspace()):
            break
        else:
            gaps += 1
    if depth is None:
        return ()
    # Past a blank line inside the list, only a colon shows that a paragraph governs the items.
    if (opening := _last_sentence("\n".join(pending))) and (gaps <= 1 or opening.endswith((":", "："))):
        found.append(opening)
    return tuple(reversed(found))


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset, offset + _LONGEST_LIST)
    return end if end >= 0 else min(len(text), offset + _LONGEST_LIST)


def _cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    start, end = trim(text, start, end)
    pipes = [start - 1, *(pipe.start() for pipe in _PIPE.finditer(text, start, end)), end]
    return [(left + 1, right) for left, right in pairwise(pipes) if start < right and left < end - 1]


def _words(text: str, start: int, end: int) -> str:
    return without_markup(text[start:end]).strip()


def _last_sentence(passage: str) -> str:
    words = without_markup("\n" + passage.rpartition("\n\n")[2])
    sentences = sentence_spans(words)
    return words[slice(*sentences[-1])][-_LEAD_IN_CHARS:] if sentences else ""
