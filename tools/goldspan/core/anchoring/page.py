"""A document prepared for anchoring, and the corpus as anchoring needs it.

A page has a text of its own, in which quotes are found and compared. Ranges are into that text; only a
`Place` is into the document. `SeenPage` is today's page. Format 1 has another, so that its pins keep their
meaning.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, TypeVar

from goldspan.core.anchoring.skeleton import Skeleton, letters_of
from goldspan.core.documents.model import Range
from goldspan.core.matching.search import Library
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Reading
from goldspan.core.text.clause_numbers import ClauseNumber

Job = TypeVar("Job")
Result = TypeVar("Result")
CUT = "…"
"""Marks where a side of the context was cut short."""
ROW = "row: "
"""Starts the label that names a cell's row."""
Part = Literal["reading", "headings", "labels", "before", "after", "nearby_code", "links", "code"]


def telling(labels: Sequence[str]) -> list[str]:
    """The labels that tell a reader something. A quote that starts with its row's name has no row label."""
    return [label for label in labels if label and label != ROW]


class Surroundings(NamedTuple):
    """What a pin records of a range today. The fields are those of `Context`."""

    headings: tuple[str, ...]
    labels: tuple[str, ...]
    before: str
    after: str
    nearby_code: str = ""
    links: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    date_lines: tuple[str, ...] = ()


class DistantChange(NamedTuple):
    """A change in a text that a quote leans on."""

    what: str
    old: str
    new: str
    marks: str = ""
    """The marks of all the pinned sentences, of which `old` may have only some."""
    today: str = ""
    """The whole of today's text."""


class Page(ABC):
    """One document under one way of reading it. Each view of it is built on first use."""

    def __init__(self, doc_id: str, source: str, text: str, reading: Reading | None) -> None:
        self.doc_id = doc_id
        self.source = source
        """The document's text, which places point into."""
        self.text = text
        self.reading = reading

    @cached_property
    def skeleton(self) -> Skeleton:
        """The letters of the page's text."""
        return self.skeleton_of(self.text)

    def skeleton_of(self, text: str) -> Skeleton:
        """Finds the letters of a text that starts a line."""
        return Skeleton(self.blanked("\n" + text)[1:])

    def letters(self, text: str) -> str:
        """Returns a text's letters, as the skeleton would have them."""
        return letters_of(self.blanked(text))

    def chain(self, headings: Sequence[str]) -> tuple[str, ...]:
        """Returns headings as they are compared. A title that is given twice counts once."""
        return tuple(dict.fromkeys(filter(None, map(self.heading_key, headings))))

    def same_headings(self, pinned: Sequence[str], today: Sequence[str], split_off: bool) -> bool:
        """Compares two chains. A file that was split off may have lost the outer headings."""
        old, new = self.chain(pinned), self.chain(today)
        return old == new or (split_off and bool(new) and old[-len(new) :] == new)

    @property
    def all_chains(self) -> Collection[tuple[str, ...]] | None:
        """The chain of headings of every section, on a page that lists them."""
        return None

    def place(self, found: Range, quote: str = "") -> Place:
        """Returns where a range lies in the document."""
        return Place(self.doc_id, *self.outward(*found, quote))

    def text_at(self, place: Place) -> str:
        """Returns the document's own text at a place."""
        return self.source[place.start_char : place.end_char]

    def around(self, place: Place) -> Surroundings:
        """Returns what stands around a place."""
        return self.surroundings(*self.inward(place.start_char, place.end_char))

    def blanked(self, text: str) -> str:
        """Puts spaces in place of whatever in the page's text is not words."""
        return text

    def shows(self, start: int, end: int) -> bool:
        """Whether the document's text has all the words of a range, on a page that has another text."""
        return True

    def remark(self, pinned: Context) -> str:
        """Says what has changed about the document as a whole that needs no review, such as its date."""
        return ""

    def with_leanings(self, context: Context, start: int, end: int) -> Context:
        """Adds to a new pin what its range leans on, on a page that knows this."""
        return context

    def distant_changes(self, pinned: Context, start: int, end: int) -> list[DistantChange]:
        """Lists the changes in what a range leans on."""
        return []

    def new_numbers(self, pinned: Context) -> dict[str, ClauseNumber]:
        """Gives today's number for each of a pin's citations that was renumbered with its clause."""
        return {}

    def numbers(self, start: int) -> tuple[str, ...]:
        """Returns the numbers of the headings and list items above an offset."""
        return ()

    def struck_out(self, words: str) -> Place | None:
        """Finds the place where these words stand struck out, on a page that leaves such text out."""
        return None

    @abstractmethod
    def places_of(self, quote: str) -> list[Range]:
        """Finds the offsets in the document of a quote that is not pinned."""

    @abstractmethod
    def heading_key(self, heading: str) -> str:
        """Returns what counts of a heading."""

    @abstractmethod
    def inward(self, start: int, end: int) -> Range:
        """Maps offsets of the document to a range of the page."""

    @abstractmethod
    def outward(self, start: int, end: int, quote: str = "") -> Range:
        """Maps a range of the page to the document, with the edges of `quote` if that stands there."""

    @abstractmethod
    def surroundings(self, start: int, end: int) -> Surroundings:
        """Returns what stands around a range."""

    @abstractmethod
    def differences(self, pinned: Context, start: int, end: int, *, split_off: bool = False) -> list[Part]:
        """Lists the parts of the context that say something else today."""

    @abstractmethod
    def bodies_under(self, headings: Sequence[str]) -> list[Range]:
        """Lists the bodies of the sections that have these headings."""

    @abstractmethod
    def cells_of_row(self, label: str) -> Iterator[Range]:
        """Finds the cells of the rows that have this name."""


class Documents(Library, Protocol):
    """A corpus."""

    @property
    def doc_ids(self) -> list[str]:
        """The documents' names, sorted."""

    @property
    def reading(self) -> Reading | None:
        """How new pins are read; None in a format 1 repository."""

    def page(self, doc_id: str, reading: Reading | None) -> Page:
        """Returns a document under one way of reading."""

    def texts(self, doc_ids: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        """Yields the name and text of these documents, or of all."""

    def spread(
        self, work: Callable[["Documents", Job], Result], jobs: Iterable[Job], count: int
    ) -> Iterator[Result]:
        """Yields the results of `count` jobs on this corpus, in order. Other processes may do the work."""

    def hint(self, doc_id: str) -> str:
        """Says what to do about a name that no document has."""
