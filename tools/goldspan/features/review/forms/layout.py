"""A passage as its reader sees it: paragraphs, lists and tables, with the passage itself highlighted."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from goldspan.core.anchoring.page import CUT
from goldspan.core.documents.model import Cell, Range
from goldspan.core.documents.view import View
from goldspan.features.review.forms.rich_text import RichText, joined, plain, stacked

# A block that reaches only this far out of the window is shown whole.
_SLACK = 24


def laid_out(view: View, passage: Range, reach: tuple[int, int] | None) -> RichText:
    """Renders a range of the view, with `reach` characters before and after it.

    Without `reach` the passage stands alone, and so needs no highlight.
    """
    return _Layout(view, passage, reach).render()


class _Layout:
    def __init__(self, view: View, passage: Range, reach: tuple[int, int] | None) -> None:
        before, after = reach or (0, 0)
        self._view, self._marked = view, passage if reach else (0, 0)
        self._window = max(passage[0] - before, 0), passage[1] + after
        self._first, self._last = view.block_at(passage[0]), view.block_at(passage[1] - 1)

    def render(self) -> RichText:
        return stacked(
            element
            for _, numbers in groupby(self._numbers(), self._group)
            for element in self._of([*numbers])
        )

    def _numbers(self) -> range:
        """The blocks in the window, as far as the next heading on either side."""
        blocks, ranges, first, last = self._view.blocks, self._view.ranges, self._first, self._last
        while first and blocks[first - 1].kind != "heading" and ranges[first - 1][1] > self._window[0]:
            first -= 1
        while (
            last + 1 < len(blocks)
            and blocks[last + 1].kind != "heading"
            and ranges[last + 1][0] < self._window[1]
        ):
            last += 1
        return range(first, last + 1)

    def _group(self, number: int) -> object:
        block = self._view.blocks[number]
        return block.cell.table if block.cell else block.kind

    def _of(self, numbers: Sequence[int]) -> Iterator[RichText]:
        block = self._view.blocks[numbers[0]]
        if block.cell:
            yield self._table(numbers)
        elif block.kind == "item":
            yield stacked(map(self._item, numbers)).tagged("ul")
        elif block.kind == "code":
            yield from (self._words(number).tagged("pre") for number in numbers)
        else:
            style = "font-weight:bold" if block.kind == "heading" else ""
            for number in numbers:
                yield joined([self._view.blocks[number].marker, self._words(number)], " ").tagged("p", style)

    def _item(self, number: int) -> RichText:
        block = self._view.blocks[number]
        depth, marker = max(block.level, 1), block.marker if re.search(r"\w", block.marker) else "•"
        item = joined([marker, self._words(number)], " ")
        item = item.tagged("li", f"margin-left:{1.5 * depth}em;text-indent:-1em")
        return item._replace(text="  " * (depth - 1) + item.text)

    def _table(self, numbers: Sequence[int]) -> RichText:
        """Whole rows, under the table's first row and any other row of headers."""
        cells = self._cells(numbers[0])
        rows = {cells[number].row for number in numbers} | {min(cell.row for cell in cells.values())}
        rows |= {cell.row for cell in cells.values()} - {c.row for c in cells.values() if not c.header}
        # A cell that is merged into a shown row starts in an earlier one.
        shown = sorted(rows | {c.row for c in cells.values() if rows & {*range(c.row, c.row + c.rows)}})
        by_row: dict[int, list[RichText]] = {row: [] for row in shown}
        for number, cell in cells.items():
            if cell.row in by_row:
                height = sum(row in by_row for row in range(cell.row, cell.row + cell.rows))
                spans = f'rowspan="{height}" colspan="{cell.columns}"' if height * cell.columns > 1 else ""
                tag = "th" if cell.header else "td"
                by_row[cell.row].append(self._words(number, whole=True).tagged(tag, attributes=spans))
        return stacked(stacked(row, " | ").tagged("tr") for row in by_row.values()).tagged("table")

    def _cells(self, number: int) -> dict[int, Cell]:
        blocks, table = self._view.blocks, self._group(number)
        while number and self._group(number - 1) == table:
            number -= 1
        cells = {}
        while number < len(blocks) and (cell := blocks[number].cell) and cell.table == table:
            cells[number] = cell
            number += 1
        return cells

    def _words(self, number: int, *, whole: bool = False) -> RichText:
        start, end = self._view.ranges[number]
        left = start if whole or self._window[0] - start <= _SLACK else self._window[0]
        right = end if whole or end - self._window[1] <= _SLACK else self._window[1]
        opens, closes = (min(max(edge, left), right) for edge in self._marked)
        pieces = [self._view.text[a:b] for a, b in ((left, opens), (opens, closes), (closes, right))]
        if self._view.blocks[number].kind != "code":
            pieces = [re.sub(r"\s+", " ", piece) for piece in pieces]
        marked = plain(pieces[1]).tagged("mark") if pieces[1] else ""
        return joined([CUT * (left > start), pieces[0], marked, pieces[2], CUT * (right < end)])
