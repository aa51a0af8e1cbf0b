"""The tree that a document's blocks form: sections under headings, and items under what opens their list."""

from bisect import bisect_right
from dataclasses import dataclass

from goldspan.core.documents.markers import names_a_clause
from goldspan.core.documents.model import TYPED_LEVEL
from goldspan.core.documents.view import View

_HABIT = 5


@dataclass(eq=False)
class DocumentSection:
    """The blocks from one heading up to the next, by their numbers."""

    first: int
    end: int
    parent: "DocumentSection | None" = None
    level: int = 0
    headings: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    """The numbers of those headings that have one."""
    guessed: bool = False
    """Its heading is only a line that stands alone, so what governs the text around it governs it too."""

    @property
    def body(self) -> range:
        """Its blocks without its heading."""
        return range(self.first + (self.parent is not None), self.end)

    def with_ancestors(self) -> list["DocumentSection"]:
        """Lists the sections that govern this one, outermost first, and then itself."""
        return [*(self.parent.with_ancestors() if self.parent else []), self]


class Outline:
    """Answers, for any block, which section it is in and which blocks lead into it."""

    def __init__(self, view: View, title: str = "") -> None:
        section = DocumentSection(0, 0, headings=(title,) if title else ())
        self.sections = [section]
        self._section_of: list[DocumentSection] = []
        self._leader: list[int | None] = []
        levels = [block.level for block in view.blocks if block.kind == "heading"]
        # Where a file marks no heading and has many typed ones, that is how its author writes them.
        is_habit = len(levels) >= _HABIT and min(levels) >= TYPED_LEVEL
        # The last block at each depth: a paragraph at depth 0, and items below that.
        open_blocks: list[tuple[int, int]] = []
        for number, block in enumerate(view.blocks):
            if block.kind == "heading":
                while section.parent and section.level >= block.level:
                    section = section.parent
                headings = (*section.headings, view.words(number))
                numbers = (*section.numbers, *filter(None, [block.marker]))
                section = DocumentSection(number, number, section, block.level, headings, numbers)
                section.guessed = block.is_guessed_heading and not is_habit
                self.sections.append(section)
            depth = 0 if block.kind == "heading" else block.level
            # These begin something of their own, unless the text above leads into them with a colon.
            if block.is_guessed_heading or (
                depth == 1 and block.kind == "item" and names_a_clause(block.marker)
            ):
                open_blocks = [one for one in open_blocks[:1] if not one[0] and _ends_in_colon(view, one[1])]
            else:
                while open_blocks and open_blocks[-1][0] >= depth + (depth > 0 and block.kind != "item"):
                    open_blocks.pop()
            self._leader.append(open_blocks[-1][1] if open_blocks else None)
            if block.kind == "item" or (not depth and block.kind in ("paragraph", "note", "caption")):
                open_blocks.append((depth, number))
            section.end = number + 1
            self._section_of.append(section)
        self._borders = [-1, *(one.first for one in self.sections[1:] if not one.guessed), len(view.blocks)]

    def section_of(self, number: int) -> DocumentSection:
        """Returns the section that a block is in."""
        return self._section_of[number]

    def neighbourhood(self, number: int) -> range:
        """Returns the blocks between the two sure headings around a block."""
        after = bisect_right(self._borders, number)
        return range(self._borders[after - 1] + 1, self._borders[after])

    def leaders(self, number: int) -> list[int]:
        """Lists the paragraph that opens a block's list and the items that it is nested in, in order."""
        found = []
        leader = self._leader[number]
        while leader is not None:
            found.append(leader)
            leader = self._leader[leader]
        return found[::-1]


def _ends_in_colon(view: View, number: int) -> bool:
    start, end = view.ranges[number]
    return view.text[max(start, end - 5) : end].rstrip().endswith((":", "："))
