"""Running headers and footers, page numbers and stamps."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.documents.readers.pdf.shapes import PrintedLine, Sheet, Style
from goldspan.core.documents.readers.pdf.table_finding import line_up

_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page |p\. ?|第 ?)?(\d{1,5}|[ivx]{1,6})(?: ?[页頁])?"
    r"(?:(?: of | ?/ ?|[，, /]*共 ?)\d{1,5}(?: ?[页頁])?)?[-–— ]*"
)
_NUMBER = re.compile(r"\d{1,5}")
_MOST_LINES = 4
# The share of the page's height, at its top and at its bottom, where furniture may stand.
_MARGIN = 0.2
# From baseline to baseline, in font sizes. The lines of a paragraph are closer.
_SET_APART = 1.7
_OUTER_MARGIN = 54
_SAME_HEIGHT = 2
_TITLE_SIZE = 1.25


class _Edge(NamedTuple):
    """A line near the top or the bottom of its page."""

    line: PrintedLine
    top: bool
    depth: float
    """How far it is from that edge."""
    inner: PrintedLine | None
    """The next line towards the middle of the page."""


def take_furniture(pages: list[list[PrintedLine]], sheets: Sequence[Sheet], body: Style) -> dict[str, None]:
    """Removes the furniture from the pages, and returns its texts in order."""
    margins = [list(_margin(lines, top)) for lines in pages for top in (True, False)]
    running = _running([edge for margin in margins for edge in margin], len(pages), body)
    taken: dict[PrintedLine, None] = {}
    for margin in margins:
        count = next((n for n, edge in enumerate(margin) if edge.line not in running), len(margin))
        while count and not _set_apart(margin[count - 1]):
            count -= 1
        taken |= dict.fromkeys(edge.line for edge in margin[:count])
    # Pages that hold nothing else repeat their content, as a short form does.
    if len(taken) == sum(map(len, pages)):
        taken = {line: None for line in taken if _PAGE_NUMBER.fullmatch(line.text)}
    for lines in pages:
        lines[:] = [line for line in lines if line not in taken]
    sideways = Counter(text for sheet in sheets for text in dict.fromkeys(sheet.sideways))
    return dict.fromkeys(
        [
            *(stamp for sheet in sheets for stamp in sheet.stamps if stamp),
            *(text for text, count in sideways.items() if count > max(len(sheets) / 2, 1)),
            *(phrase.text for line in taken for phrase in line.phrases),
        ]
    )


def _margin(lines: list[PrintedLine], top: bool) -> Iterator[_Edge]:
    inward = lines if top else lines[::-1]
    for number, line in enumerate(inward[:_MOST_LINES], 1):
        depth = line.y if top else line.sheet.height - line.y
        # A page number may stand higher, as on a small page that is printed on large paper.
        if depth > line.sheet.height * _MARGIN * (2 if _PAGE_NUMBER.fullmatch(line.text) else 1):
            return
        yield _Edge(line, top, depth, inward[number] if number < len(inward) else None)


def _running(edges: list[_Edge], pages: int, body: Style) -> set[PrintedLine]:
    """The lines that come back at one height, where other pages seldom have their own text."""
    found = set()
    for level in _levels(edges):
        forms = Counter(form for edge in level for form in _forms(edge.line))
        lines = [edge.line for edge in level]
        repeated = {line for line in lines if _repeats(line, forms, pages, body)}
        numbers = {line for line in lines if _is_page_number(line)}
        if len(repeated | numbers) > 0.7 * len(lines) and len(repeated | numbers) >= pages / 4:
            # The rest is a header that names a chapter of one page.
            found |= repeated | {line for line in lines if len(repeated) > 3 and line.size <= body.size}
        found |= numbers | {line for line in lines if line.style.artifact}
    # Nothing repeats on a single page. If it is numbered, what stands in its margins is furniture.
    if pages == 1 and found:
        found |= {e.line for e in edges if e.depth < _OUTER_MARGIN and e.line.size <= _TITLE_SIZE * body.size}
    return found


def _repeats(line: PrintedLine, forms: Counter[tuple[str, int]], pages: int, body: Style) -> bool:
    # Large titles come back too, as "Step 2" or on a slide that goes on, but not the same on most pages.
    if line.size > _TITLE_SIZE * body.size:
        return forms[line.text, 0] > max(1, 0.7 * pages)
    return any(forms[form] > 1 for form in _forms(line))


def _levels(edges: list[_Edge]) -> list[list[_Edge]]:
    levels: defaultdict[bool, list[list[_Edge]]] = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: edge.depth):
        side = levels[edge.top]
        if side and edge.depth - side[-1][0].depth < _SAME_HEIGHT:
            side[-1].append(edge)
        else:
            side.append([edge])
    return levels[True] + levels[False]


def _forms(line: PrintedLine) -> set[tuple[str, int]]:
    """What a line shares with its like on other pages: its text, or all but a number that counts pages."""
    text, page = line.text, line.sheet.number
    numbers = list(_NUMBER.finditer(text))
    counted = {
        (f"{text[: n.start()]}\0{text[n.end() :]}", int(n[0]) - page) for n in numbers[:2] + numbers[-2:]
    }
    # A header that names its section changes, while the number at one of its ends keeps counting.
    ends = (phrase.text for phrase in (line.phrases[0], line.phrases[-1]))
    return {(text, 0), *counted, *(("\0", int(end) - page) for end in ends if _NUMBER.fullmatch(end))}


def _is_page_number(line: PrintedLine) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    # A bare number may be an amount or a year.
    return bool(found and (not line.text.isdecimal() or 0 <= line.sheet.number + 1 - int(found[1]) < 3))


def _set_apart(edge: _Edge) -> bool:
    """Whether a line is neither part of a paragraph nor the header of a table."""
    line, inner = edge.line, edge.inner
    if inner is None:
        return True
    distance = abs(inner.y - line.y) / min(line.size, inner.size)
    return distance > _SET_APART and not (distance < 3.5 and line_up(line, inner))
