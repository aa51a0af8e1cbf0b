"""A document's numbered clauses, and which of them a citation means."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from goldspan.core.documents.outline import Outline
from goldspan.core.documents.view import View
from goldspan.core.model.record import digest_of
from goldspan.core.text.clause_numbers import ClauseNumber, find_clause_numbers, read_marker, with_numbers
from goldspan.core.text.meaning import meaning

_OPENING_LETTERS = 80
# In "this Section 2", the number adds nothing.
_THIS = re.compile(r"(?i)\bthis [a-z]+ $")
_THIS_REACH = 20
# Bounds the work in a document with thousands of lists that all count 1, 2, 3.
_NAMESAKES_TRIED = 200


@dataclass(frozen=True)
class Clause:
    """A heading or list item that has a number, with all that stands under it."""

    blocks: range
    kind: str
    path: tuple[str, ...]
    """Its own number, after those above it where it needs them: `D` and `4` for item 4 of section D."""
    stands_alone: bool
    """Its own number is enough to cite it."""


class Citation(NamedTuple):
    """A number in the document's text, and the clause that it names."""

    number: ClauseNumber
    clause: Clause
    rest: tuple[str, ...]
    """The last steps of the number, where they name nothing that is set apart in the clause."""


class Clauses:
    """Finds clauses by number, and names each by its opening words, which renumbering leaves alone."""

    def __init__(self, view: View, outline: Outline) -> None:
        self._view, self._outline = view, outline

    @cached_property
    def all(self) -> list[Clause]:
        """The clauses in order."""
        found: list[Clause] = []
        above: list[Clause] = []
        for number, block in enumerate(self._view.blocks):
            kind, path = read_marker(block.marker) if block.kind in ("heading", "item") else ("", ())
            if path:
                above = [one for one in above if number in one.blocks]
                whole = len(path) > 1 or kind not in ("", "item") or not above
                in_brackets = block.marker[-1] in ")）"
                alone = (whole or block.kind == "heading") and not in_brackets
                above.append(
                    Clause(self.extent(number), kind, path if whole else above[-1].path + path, alone)
                )
                found.append(above[-1])
        return found

    def extent(self, first: int) -> range:
        """Returns a block with those under it: a heading's section, an item's parts, a paragraph's list."""
        blocks, end = self._view.blocks, first + 1
        if blocks[first].kind == "heading":
            own = self._outline.section_of(first)
            while end < len(blocks) and own in (inner := self._outline.section_of(end)).with_ancestors():
                end = inner.end
        elif blocks[first].kind == "item" or self._view.words(first).endswith((":", "：")):
            while end < len(blocks) and (first in self._outline.leaders(end) or blocks[end].cell):
                end += 1
        return range(first, end)

    def text(self, blocks: range) -> str:
        """Returns the words of some blocks, without the footnotes that happen to stand among them."""
        own = (n for n in blocks if self._view.blocks[n].kind != "footnote" or n == blocks.start)
        return " ".join(filter(None, map(self._view.words, own)))

    @cached_property
    def numbers(self) -> list[ClauseNumber]:
        """The numbers that the document cites, if it has clauses."""
        return find_clause_numbers(self._view.text) if self.all else []

    @cached_property
    def citations(self) -> list[Citation]:
        """The document's citations of its own clauses, in order."""
        return [found for one in self.numbers if (found := self.cited(one, self._view.block_at(one.start)))]

    def cited(self, number: ClauseNumber, block: int) -> Citation | None:
        """Finds the clause that a number means when it stands in this block."""
        for length in () if number.foreign else range(len(number.path), 0, -1):
            path = number.path[:length]
            fitting = [one for one in self._by_ending.get(path[-2:], ()) if self._fits(one, number, path)]
            if fitting:
                best = min(fitting, key=lambda one: self._remoteness(one, number, path, block))
                return Citation(number, best, number.path[length:])
        return None

    def key_of(self, number: ClauseNumber, block: int) -> str:
        """Names what a number cites. A clause that an excerpt leaves out is counted from one that it has."""
        if found := self.cited(number, block):
            return self.key(found.clause, found.rest)
        counted = self._counted.get(number.kind, {})
        if number.foreign or not (counted and len(number.path) == 1 and number.path[0].isdecimal()):
            return ""
        nearest = min(counted, key=lambda own: abs(own - int(number.path[0])))
        return self.key(counted[nearest], (f"{int(number.path[0]) - nearest:+}",))

    @cached_property
    def keyed_numbers(self) -> list[tuple[str, ClauseNumber]]:
        """All the numbers that the document cites, each after the key of what it names."""
        return [(self.key_of(one, self._view.block_at(one.start)), one) for one in self.numbers]

    def key(self, clause: Clause, rest: tuple[str, ...] = ()) -> str:
        """Names a clause, or a part of it, without its number."""
        opening = self._openings[clause]
        words = opening if self._opening_counts[opening] == 1 else _unnumbered(self.text(clause.blocks))
        return digest_of([words, rest])[:8]

    def key_before(self, clause: Clause) -> str:
        """Names the clause that comes before this one."""
        at = bisect_left(self.all, clause.blocks.start, key=lambda one: one.blocks.start)
        return self.key(self.all[at - 1]) if at else ""

    def digests(self, text: str, block: int) -> tuple[str, ...]:
        """Digests a text as it is, and with keys for its citations. One of the two outlasts renumbering."""

        def keyed(number: ClauseNumber) -> str:
            if _THIS.search(text, max(0, number.start - _THIS_REACH), number.start):
                return ""
            return self.key_of(number, block) or number.written

        forms = dict.fromkeys([text, with_numbers(text, keyed)])
        return tuple(digest_of(meaning(form))[:8] for form in forms)

    def around(self, block: int) -> Iterator[Clause]:
        """Yields the clauses that hold a block, outermost first."""
        return (clause for clause in self.all if block in clause.blocks)

    @cached_property
    def _openings(self) -> dict[Clause, str]:
        first_words = (next(filter(None, map(self._view.words, one.blocks)), "") for one in self.all)
        openings = (_unnumbered(words[: 3 * _OPENING_LETTERS])[:_OPENING_LETTERS] for words in first_words)
        return dict(zip(self.all, openings, strict=True))

    @cached_property
    def _opening_counts(self) -> Counter[str]:
        return Counter(self._openings.values())

    @cached_property
    def _by_ending(self) -> dict[tuple[str, ...], list[Clause]]:
        found = defaultdict(list)
        for clause in self.all:
            for ending in {clause.path[-1:], clause.path[-2:]}:
                found[ending].append(clause)
        return {
            ending: sorted(clauses, key=lambda one: not one.stands_alone)[:_NAMESAKES_TRIED]
            for ending, clauses in found.items()
        }

    @cached_property
    def _counted(self) -> dict[str, dict[int, Clause]]:
        """The clauses that a word and a plain number name, as 第八条 does, by kind and number."""
        found: defaultdict[str, dict[int, Clause]] = defaultdict(dict)
        for clause in self.all:
            if clause.kind and len(clause.path) == 1 and clause.path[0].isdecimal():
                found[clause.kind][int(clause.path[0])] = clause
        return dict(found)

    @cached_property
    def _kinds(self) -> set[str]:
        return {clause.kind for clause in self.all}

    def _fits(self, clause: Clause, number: ClauseNumber, path: tuple[str, ...]) -> bool:
        if clause.path[-len(path) :] != path:
            return False
        if len(path) > 1 or clause.kind == number.kind:
            return True
        if number.kind == "item":
            return not clause.kind
        return clause.stands_alone and not clause.kind and number.kind not in {*self._kinds, "annex"}

    def _remoteness(
        self, clause: Clause, number: ClauseNumber, path: tuple[str, ...], block: int
    ) -> tuple[int, ...]:
        """Orders clauses of one number. "Step 3" means a near one, and "section 3" an outer one."""
        distance = abs(clause.blocks.start - block)
        if number.kind == "item" and len(path) == 1:
            return clause.blocks.start not in self._outline.neighbourhood(block), distance
        is_item = self._view.blocks[clause.blocks.start].kind == "item"
        return is_item, len(clause.path), distance


def _unnumbered(text: str) -> str:
    return meaning(with_numbers(text, lambda _: ""))
