"""What the readers of reST and AsciiDoc share: text that is spread over lines, and blocks made of it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Literal

from goldspan.core.documents.collector import Collector
from goldspan.core.documents.model import BlockKind, Cell, Range
from goldspan.core.documents.readers.embedded_html import EmbeddedHtml

Style = Literal["level", "notes", "bold", "code", "striking"]


class NestingCollector(Collector):
    """A collector for blocks that hold other blocks. A cell stays one block, whatever it holds."""

    def open(self, kind: BlockKind, at: int, level: int | None = None, marker: str = "") -> None:
        """Starts a block at an offset. The first paragraph of an item or a footnote is that block itself."""
        if self.kind == "cell":
            self.add(at, at, " ")
        elif kind != "paragraph" or self.kind not in ("item", "footnote") or self.has_words:
            self.begin(kind, level, marker)

    def close(self) -> None:
        """Ends the open block, unless it is a cell."""
        if self.kind != "cell":
            self.end()

    @contextmanager
    def cell(self, cell: Cell) -> Iterator[None]:
        """Gathers one cell. The cells of a table inside it become its words."""
        outermost = self.kind != "cell"
        if outermost:
            self.begin("cell", cell=cell)
        yield
        if outermost:
            self.end()

    @contextmanager
    def inside(self, style: Style | None) -> Iterator[None]:
        """Goes one step deeper in a style."""
        if style:
            setattr(self, style, getattr(self, style) + 1)
        yield
        if style:
            setattr(self, style, getattr(self, style) - 1)

    def verbatim(self, lines: Sequence[Range]) -> None:
        """Adds a block in which every character counts."""
        if lines:
            self.open("code", lines[0][0])
            with self.inside("code"):
                MarkedUpText(self, lines).show()
            self.close()

    def html(self, lines: Sequence[Range]) -> None:
        """Adds what raw HTML shows. Styles that it leaves open end with it."""
        if self.kind == "cell":  # Its lines share the file's lines with other cells.
            self.verbatim(lines)
            return
        styles = self.notes, self.bold, self.code, self.striking, list(self.links)
        self.end()
        whole = [(start, self.text.find("\n", end) + 1 or len(self.text)) for start, end in lines]
        EmbeddedHtml(self).take_block(whole)
        self.notes, self.bold, self.code, self.striking, self.links = styles


class MarkedUpText:
    """Ranges of a file joined by line breaks, without the indentation and borders between them.

    Its methods take offsets into its own `text`, and pass the file's offsets on to the collector.
    """

    def __init__(self, blocks: NestingCollector, lines: Sequence[Range]) -> None:
        self.blocks, self.lines = blocks, lines
        self.text = "\n".join([blocks.text[start:end] for start, end in lines])
        self._starts = list(accumulate((end - start + 1 for start, end in lines[:-1]), initial=0))

    def offset(self, at: int) -> int:
        """Maps an offset of the passage to the file."""
        line = bisect_right(self._starts, at) - 1
        return self.lines[line][0] + at - self._starts[line]

    def ranges(self, first: int, last: int) -> list[Range]:
        """Maps a range of the passage to the file, line by line."""
        numbers = range(bisect_right(self._starts, first) - 1, bisect_right(self._starts, last))
        found = []
        for number in numbers:
            (start, end), at = self.lines[number], self._starts[number]
            found.append((start + max(first - at, 0), min(end, start + last - at)))
        return found

    def show(self, first: int = 0, last: int | None = None) -> None:
        """Adds a range as it is written."""
        ranges = self.ranges(first, len(self.text) if last is None else last)
        for number, (start, end) in enumerate(ranges, 1 - len(ranges)):
            if start < end:
                self.blocks.add(start, end, self.blocks.text[start:end])
            if number:
                self.blocks.add(end, end + self.blocks.text.startswith("\n", end), "\n")

    def show_as(self, first: int, last: int, words: str, cites: str = "") -> None:
        """Adds the other words that a range stands for."""
        self.blocks.add(self.offset(first), self.offset(last), words, cites)

    @contextmanager
    def markup(self, first: int, last: int, style: Style | None = None, link: str = "") -> Iterator[None]:
        """Notes that a range is inline markup around the words that are added meanwhile."""
        self.blocks.markup_opens(self.offset(first))
        self.blocks.links += [link] * bool(link)
        with self.blocks.inside(style):
            yield
        if link:
            self.blocks.links.pop()
        self.blocks.markup_closes(self.offset(last))
