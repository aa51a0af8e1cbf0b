"""A document prepared for anchoring. Each view of it is built on first use."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Protocol

from goldspan.core.anchoring.skeleton import Skeleton
from goldspan.core.text.markup import without_markup
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.core.text.outline import Section, sections


class Documents(Protocol):
    @property
    def doc_ids(self) -> list[str]: ...

    def __contains__(self, doc_id: str) -> bool: ...

    def text(self, doc_id: str) -> str: ...

    def texts(self) -> Iterator[tuple[str, str]]: ...

    def hint(self, doc_id: str) -> str: ...


class ParsedDocument:
    def __init__(self, doc_id: str, text: str) -> None:
        self.doc_id = doc_id
        self.text = text

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.text)

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.text)

    def section_at(self, offset: int) -> Section:
        return self.sections[bisect_right(self.sections, offset, key=lambda section: section.start) - 1]

    def sections_under(self, headings: Sequence[str]) -> list[Section]:
        return self._by_headings.get(chain(headings), [])

    @cached_property
    def _by_headings(self) -> dict[tuple[str, ...], list[Section]]:
        found: dict[tuple[str, ...], list[Section]] = {}
        for section in self.sections:
            found.setdefault(chain(section.headings), []).append(section)
        return found


def chain(headings: Sequence[str]) -> tuple[str, ...]:
    """Headings as they are compared. A title that front matter and a heading both give counts once."""
    return tuple(dict.fromkeys(filter(None, map(_heading_gist, headings))))


@lru_cache(4096)
def _heading_gist(heading: str) -> str:
    return letters_and_numbers(without_markup(heading))
