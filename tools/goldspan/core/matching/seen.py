"""The letters that a reader sees of a document, and what is hidden between them."""

import unicodedata
from functools import cached_property

from goldspan.core.documents.model import Document, Range
from goldspan.core.documents.view import View
from goldspan.core.matching.letters import Letters
from goldspan.core.matching.sought import Sought, furniture_key, words_of
from goldspan.core.text.normalize import fold_typography
from goldspan.core.text.sentences import sentence_spans, trim

_OPENING = ("Ps", "Pi")


class SeenLetters(Letters):
    """The letters of a document's view."""

    def __init__(self, document: Document) -> None:
        self.document, self.view = document, View(document)
        super().__init__(self.view.text)
        self.furniture = frozenset(filter(None, map(furniture_key, document.furniture)))
        self._hidden: dict[int, set[str]] = {}

    @cached_property
    def sentence_edges(self) -> list[int]:
        """The letters at which a sentence, a block or a table's row starts, and the end."""
        starts = [start for start, _ in sentence_spans(self.text)]
        starts += [start for start, _ in self.view.ranges if self.text[start - 1 : start] == "\n"]
        return sorted({0, *self.offsets.searchsorted(starts).tolist(), len(self)})

    def hidden(self, index: int) -> set[str]:
        """Returns the words that a copy may have before a letter: markup, link targets, markers and marks."""
        if index not in self._hidden:
            start, end = self.gap(index)
            runs = [f"{run.link} {run.cites}" for run, _, _ in self.view.runs(max(start - 1, 0), end + 1)]
            block = self.view.block_at(end)
            marker = self.view.blocks[block].marker if start <= self.view.ranges[block][0] else ""
            source = self.document.text[slice(*self._source_gap(index))]
            self._hidden[index] = words_of(" ".join([source, marker, *runs]))
        return self._hidden[index]

    def is_heading(self, start: int, end: int) -> bool:
        """Whether a range of the document has nothing but headings and front matter."""
        start, end = self.view.from_document(start, end)
        blocks = self.view.blocks[self.view.block_at(start) : self.view.block_at(end - 1) + 1]
        return all(block.kind in ("heading", "front") for block in blocks)

    def is_struck(self, index: int) -> bool:
        """Whether struck text stands before a letter."""
        start, end = self._source_gap(index)
        return any(left < end and start < right for left, right in self.document.struck)

    def _source_gap(self, index: int) -> Range:
        start = self.view.to_document(*self.span(index - 1, index))[1] if index else 0
        if index == len(self):
            return start, len(self.document.text)
        return start, self.view.to_document(*self.span(index, index + 1))[0]

    def quoted(self, first: int, last: int, quote: Sought) -> Range:
        """Maps letters to the document, with the punctuation that the quote has at its edges."""
        start, end = self.span(first, last)
        start -= _shared_marks(self.before(first)[::-1], quote.before(0)[::-1])
        trail = quote.before(len(quote)) + "".join(quote.before(left)[:1] for left in _last_markup(quote))
        end += _shared_marks(self.before(last), trail)
        return self.view.to_document(start, end, with_markup=True)

    def covered(self, first: int, last: int) -> Range:
        """Maps letters to the document, with all the punctuation and markup that belongs to them.

        Evidence may begin with a bullet or end with a link's target, and a passage that lost those holds it.
        """
        start, end = self.span(first, last)
        before, after = self.before(first), self.before(last)
        opens_line, ends_line = not first or "\n" in before, last == len(self) or "\n" in after
        start -= len(before.rpartition("\n")[2]) if opens_line else _attached(before[::-1], opening=True)
        end += len(after.partition("\n")[0]) if ends_line else _attached(after, opening=False)
        start, end = self.view.to_document(start, end, with_markup=True)
        source, floor, ceiling = self.document.text, self._source_gap(first)[0], self._source_gap(last)[1]
        if opens_line and (at := source.rfind("\n", floor, start)) >= (0 if first else -1):
            start = at + 1
        if ends_line and (at := source.find("\n", end, ceiling)) >= (0 if last < len(self) else -1):
            end = at if at >= 0 else ceiling
        return trim(source, start, end)


def _last_markup(quote: Sought) -> list[int]:
    """Where the markup starts that a quote ends with, as in `the end.[1]`."""
    return [first for first, last in quote.markup if first < last == len(quote)]


def _shared_marks(gap: str, own: str) -> int:
    """How much of the gap beside a match is punctuation that the quote has there too."""
    left, taken = list(_plain(own)), 0
    for count, char in enumerate(gap.partition("\n\n")[0], 1):
        for mark in _plain(char):
            if mark not in left:
                return taken
            left.remove(mark)
            taken = count
    return taken


def _plain(marks: str) -> str:
    return "".join(fold_typography(marks).replace("'", '"').replace("|", "").split())


def _attached(gap: str, *, opening: bool) -> int:
    """How much of the gap beside a word is punctuation that opens it, or else that closes it."""
    for count, char in enumerate(gap):
        if char.isspace() or (char not in "\"'" and (unicodedata.category(char) in _OPENING) != opening):
            return count
    return len(gap)
