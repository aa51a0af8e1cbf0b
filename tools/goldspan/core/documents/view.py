"""What a reader sees of a document, as one string, with the way to and from the document's own offsets."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from goldspan.core.documents.model import Block, Document, Range, TextRun
from goldspan.core.text.patterns import ScreenedPattern
from goldspan.core.text.sentences import trim


class View:
    """The words of all blocks: a blank line between blocks, a line for each row, and bars between cells."""

    def __init__(self, document: Document) -> None:
        self.blocks = document.blocks
        self.ranges: list[Range] = []
        """Each block's range of `text`."""
        self._runs: list[TextRun] = []
        self._starts: list[int] = []
        parts, length = [], 0
        for number, block in enumerate(self.blocks):
            parts.append(_gap(self.blocks[number - 1], block) if number else "")
            first = length = length + len(parts[-1])
            for run in block.runs:
                self._starts.append(length)
                parts.append(run.words)
                length += len(run.words)
            self._runs += block.runs
            self.ranges.append((first, length))
        self.text = "".join(parts)
        # A table's cells need not lie in the file in reading order.
        self._in_file = sorted(range(len(self._runs)), key=lambda number: self._runs[number].start)
        self._furthest = list(accumulate((self._runs[number].end for number in self._in_file), max))

    def block_at(self, offset: int) -> int:
        """Returns the number of the block that holds an offset, or else of the one before it."""
        return max(bisect_right(self.ranges, offset, key=lambda edges: edges[0]) - 1, 0)

    def words(self, number: int) -> str:
        """Returns a block's words on one line."""
        return " ".join(self.text[slice(*self.ranges[number])].split())

    def blocks_with(self, pattern: ScreenedPattern) -> list[int]:
        """Lists the blocks whose words match a pattern that has no anchors."""
        ranges = self.ranges if pattern.may_match(self.text) else ()
        return [number for number, (start, end) in enumerate(ranges) if pattern.search(self.text[start:end])]

    def runs(self, start: int, end: int) -> list[tuple[TextRun, int, int]]:
        """Lists the runs in a range of the view, each with the part of its words that is in the range."""
        numbers = range(max(bisect_right(self._starts, start) - 1, 0), bisect_right(self._starts, end))
        found = []
        for run, at in ((self._runs[number], self._starts[number]) for number in numbers):
            left, right = max(start - at, 0), min(end - at, len(run.words))
            if left < right or (not run.words and start < at):
                found.append((run, left, right))
        return found

    def from_document(self, start: int, end: int) -> Range:
        """Maps a range of the document's text to the view. The result is empty where nothing is seen."""
        first = bisect_right(self._furthest, start)
        last = bisect_left(self._in_file, end, key=lambda number: self._runs[number].start)
        edges, cited_until = [], 0
        for number in self._in_file[first:last]:
            run, at = self._runs[number], self._starts[number]
            # A footnote may be written where it is cited, and is still seen elsewhere.
            if run.cites and start <= run.start:
                cited_until = run.end
            elif run.words and run.end > max(start, cited_until):
                size = len(run.words)
                left = min(max(start - run.start, 0), size - 1)
                edges += [at + left, at + (size if end >= run.end else min(end - run.start, size))]
        if edges:
            return trim(self.text, min(edges), max(edges))
        near = self._starts[self._in_file[first]] if first < len(self._runs) else len(self.text)
        return near, near

    def to_document(self, start: int, end: int, *, with_markup: bool = False) -> Range:
        """Maps a range of the view to the document's text, with or without the markup at its two edges."""
        edges = []
        for run, left, right in self.runs(start, end):
            if run.words:
                opening, closing = (run.opening, run.closing) if with_markup else (0, 0)
                edges.append(min(run.start + left, run.end) if left else run.start - opening)
                edges.append(
                    run.end + closing if right == len(run.words) else min(run.start + right, run.end)
                )
        if edges:
            return min(edges), max(edges)
        near = self._runs[max(bisect_right(self._starts, start) - 1, 0)].end if self._runs else 0
        return near, near


def _gap(before: Block, block: Block) -> str:
    if before.cell and block.cell and before.cell.table == block.cell.table:
        return " | " if before.cell.row == block.cell.row else "\n"
    return "\n\n"
