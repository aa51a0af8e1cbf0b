"""A document as format 1 anchors in it: the text itself, with its structure found by a scan."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from goldspan.core.anchoring.matches import cosmetic_matches
from goldspan.core.anchoring.page import Page, Part, Surroundings
from goldspan.core.documents.model import Range
from goldspan.core.format1 import context, labels
from goldspan.core.matching.letters import occurrences
from goldspan.core.model.evidence import Context
from goldspan.core.text.markup import blank_markup, without_markup
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.core.text.outline import Section, sections


class Format1Page(Page):
    """See `Page`. Offsets into its text are offsets into the document."""

    def __init__(self, doc_id: str, text: str) -> None:
        super().__init__(doc_id, text, text, None)

    def blanked(self, text: str) -> str:
        """Puts spaces in place of markup."""
        return blank_markup(text)

    def places_of(self, quote: str) -> list[Range]:
        """Finds a quote as it stands, or else with cosmetic differences. States depend on this rule."""
        exact = [(start, start + len(quote)) for start in occurrences(self.source, quote)]
        return exact or list(cosmetic_matches(self, quote, "", ""))

    def heading_key(self, heading: str) -> str:
        """Keeps a heading's letters and numbers."""
        return _heading_key(heading)

    def inward(self, start: int, end: int) -> Range:
        """Returns the range as it is."""
        return start, end

    def outward(self, start: int, end: int, quote: str = "") -> Range:
        """Returns the range as it is."""
        return start, end

    def surroundings(self, start: int, end: int) -> Surroundings:
        """Returns what stands around a range."""
        return context.surroundings(self, start, end)

    def differences(self, pinned: Context, start: int, end: int, *, split_off: bool = False) -> list[Part]:
        """Lists the parts of the context that say something else today."""
        return context.differences(pinned, self, start, end, split_off=split_off)

    def bodies_under(self, headings: Sequence[str]) -> list[Range]:
        """Lists the bodies of the sections that have these headings."""
        return self._bodies.get(self.chain(headings), [])

    def cells_of_row(self, label: str) -> Iterator[Range]:
        """Finds the cells of the rows that have this name."""
        return labels.cells_of_row(self.text, label)

    def section_at(self, offset: int) -> Section:
        """Returns the section that holds an offset."""
        return self._sections[bisect_right(self._sections, offset, key=lambda section: section.start) - 1]

    @cached_property
    def _sections(self) -> list[Section]:
        return sections(self.text)

    @cached_property
    def _bodies(self) -> dict[tuple[str, ...], list[Range]]:
        found: dict[tuple[str, ...], list[Range]] = {}
        for section in self._sections:
            found.setdefault(self.chain(section.headings), []).append((section.body, section.end))
        return found


@lru_cache(4096)
def _heading_key(heading: str) -> str:
    return letters_and_numbers(without_markup(heading))
