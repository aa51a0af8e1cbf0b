"""Finding, in one text of a file, a passage of another reader's text of the same file."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from goldspan.core.anchoring.skeleton import Skeleton, letters_of
from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import occurrences
from goldspan.core.text.markup import blank_markup

# Letters on each side, by which repeats of a passage are told apart.
_FRAME = 60
# Letters that the other reader may show within a passage, such as a clause's number, besides half its length.
_MOST_ADDED = 40
_FOOTNOTE_MARK = re.compile(r"\^?\[\^?\d{1,3}\]")
_LINE = re.compile(r".+")
_DIGITS = re.compile(r"\d+")


class Counterpart(NamedTuple):
    """Where a passage stands in the other text."""

    found: Range
    whole: bool
    """All of its words are there. Otherwise `found` is only the nearest place."""


class ReaderText:
    """One reader's text, with the letters that both readers should have."""

    def __init__(self, text: str, furniture: Collection[str] = ()) -> None:
        self.text = text
        self._furniture = set(map(_without_numbers, furniture)) - {""}

    @cached_property
    def skeleton(self) -> Skeleton:
        """The letters outside markup, footnote marks and lines of furniture."""
        words = _LINE.sub(lambda line: _spaces(line) if self._is_furniture(line[0]) else line[0], self.text)
        return Skeleton(_FOOTNOTE_MARK.sub(_spaces, blank_markup("\n" + words)[1:]))

    @cached_property
    def _repeated_at_top(self) -> set[int]:
        """The letters of the lines that a new page repeats, such as a table's header."""
        letters, earlier = set[int](), set[str]()
        for above, line in pairwise(_LINE.finditer(self.text)):
            earlier.add(above[0])
            if line[0] in earlier and self._is_furniture(above[0]):
                letters.update(range(*map(self.skeleton.index, line.span())))
        return letters

    def _is_furniture(self, line: str) -> bool:
        return bool(self._furniture) and _without_numbers(line) in self._furniture

    def find_in(self, other: "ReaderText", start: int, end: int) -> Counterpart:
        """Finds a range of this text in the other."""
        quote = self.text[start:end]
        first, last = self.skeleton.index(start), self.skeleton.index(end)
        if first == last:
            return self._by_characters(other, start, end)
        (left, right), whole = self._same_letters(other, first, last) or self._aligned(other, first, last)
        if left == right:
            return Counterpart((0, min(len(quote), len(other.text))), False)
        inner, outer = other.skeleton.span(left, right), other.skeleton.reach(left, right)
        if whole and (at := other.text.find(quote, *outer)) >= 0:
            return Counterpart((at, at + len(quote)), True)
        own = self.skeleton.span(first, last)
        before = _shared_edge(self.text[start : own[0]][::-1], other.text[outer[0] : inner[0]][::-1])
        after = _shared_edge(self.text[own[1] : end], other.text[inner[1] : outer[1]])
        return Counterpart((inner[0] - before, inner[1] + after), whole)

    def _by_characters(self, other: "ReaderText", start: int, end: int) -> Counterpart:
        """A passage without letters, such as a tick, is known only by its rank among its repeats."""
        ours, theirs = (list(occurrences(one.text, self.text[start:end])) for one in (self, other))
        whole = bool(theirs) and len(ours) == len(theirs)
        at = theirs[ours.index(start)] if whole else next(iter(theirs), 0)
        return Counterpart((at, min(at + end - start, len(other.text))), whole)

    def _same_letters(self, other: "ReaderText", first: int, last: int) -> Counterpart | None:
        """Where both texts have these letters equally often, the repeat with the most alike sides."""
        letters, others = self.skeleton.letters, other.skeleton.letters
        ours, theirs = (list(occurrences(text, letters[first:last])) for text in (letters, others))
        if len(ours) != len(theirs):
            return None
        size, in_rank = last - first, theirs[ours.index(first)]

        def likeness(at: int) -> tuple[int, bool]:
            sides = zip(_sides(letters, first, last), _sides(others, at, at + size), strict=True)
            return sum(Prefix.similarity(*pair) for pair in sides), at == in_rank

        best = max(theirs, key=likeness)
        return Counterpart((best, best + size), True)

    def _aligned(self, other: "ReaderText", first: int, last: int) -> Counterpart:
        """Aligns the passage together with its sides, so that its words elsewhere are not taken for it."""
        lead, others = max(0, first - _FRAME), other.skeleton.letters
        framed, slack = self.skeleton.letters[lead : last + _FRAME], _MOST_ADDED + (last - first) // 2
        near = fuzz.partial_ratio_alignment(framed, others)
        offset = max(0, near.dest_start - slack) if near else 0
        window = others[offset : near.dest_end + slack] if near else ""
        matched = {
            lead + ours + step: offset + theirs + step
            for ours, theirs, size in SequenceMatcher(None, framed, window, False).get_matching_blocks()
            for step in range(size)
            if first <= lead + ours + step < last
        }
        if not matched:
            return Counterpart((near.dest_start, near.dest_end) if near else (0, 0), False)
        left, right = min(matched.values()), max(matched.values()) + 1
        missing = set(range(first, last)).difference(matched)
        all_there = missing.isdisjoint((first, last - 1)) and missing <= self._repeated_at_top
        return Counterpart((left, right), all_there and right - left <= last - first + slack)


def _sides(letters: str, first: int, last: int) -> tuple[str, str]:
    return letters[max(0, first - _FRAME) : first][::-1], letters[last : last + _FRAME]


def _shared_edge(edge: str, beside: str) -> int:
    """How much of the text beside a passage's letters is the punctuation that the passage had there."""
    wanted, length = iter(edge), 0
    for count, char in enumerate(beside, 1):
        if not char.isspace():
            if char not in wanted:
                break
            length = count
    return length


def _without_numbers(line: str) -> str:
    """A page's header differs from the next page's in its numbers."""
    return _DIGITS.sub("0", letters_of(line))


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
