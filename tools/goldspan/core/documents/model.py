"""The one model that every reader fills."""

from typing import Literal, NamedTuple

Range = tuple[int, int]
BlockKind = Literal["heading", "paragraph", "code", "note", "item", "cell", "caption", "footnote", "front"]
TYPED_LEVEL = 10
"""Headings that people typed by hand have this level or a deeper one, below all that a file can mark."""


class TextRun(NamedTuple):
    """A range of the document's text, and the words that a reader sees there."""

    start: int
    end: int
    words: str
    """Mostly the text itself. It differs for an entity or an escape, and is empty for a footnote's mark."""
    code: bool = False
    """Every character counts."""
    link: str = ""
    """The target of the link or image that these words are part of."""
    cites: str = ""
    """The mark of the footnote that is cited here."""
    opening: int = 0
    """How many characters of inline markup, such as `**` or `[`, open just before the run."""
    closing: int = 0
    """How many close just after it."""


class Cell(NamedTuple):
    """Where a cell lies. `table` tells a document's tables apart, and rows and columns count from 0."""

    table: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    header: bool = False
    """The file marks it as a header. Where it marks none, `tables` works the headers out."""


class Block(NamedTuple):
    """A heading, paragraph, list item, cell or the like. Blocks do not overlap; levels make them a tree."""

    kind: BlockKind
    runs: tuple[TextRun, ...]
    level: int = 0
    """For a heading, its rank from 1. For an item, its depth from 1. Else the depth of the item around it."""
    marker: str = ""
    """A heading's number, an item's marker or a footnote's mark, as shown. It is not among the runs."""
    cell: Cell | None = None
    bold: bool = False
    """All of its words are bold, so it may be meant as a heading."""

    @property
    def words(self) -> str:
        """What a reader sees, without the marker."""
        runs = self.runs
        return runs[0].words if len(runs) == 1 else "".join([run.words for run in runs])

    @property
    def is_guessed_heading(self) -> bool:
        """Whether it is a heading only because it stands alone or in bold."""
        return self.kind == "heading" and self.level >= TYPED_LEVEL and not self.marker


class Document(NamedTuple):
    """A file's text, which offsets point into, and its blocks in reading order.

    What no run covers is not what the document says: markup, comments, struck text.
    """

    text: str
    blocks: tuple[Block, ...] = ()
    title: str = ""
    """A title that stands outside the body, as in front matter."""
    status: tuple[str, ...] = ()
    """The status and validity dates that stand outside the body, each as `name: value`."""
    struck: tuple[Range, ...] = ()
    furniture: tuple[str, ...] = ()
    """Page headers, page numbers, stamps and menus. They are not in the text, but may be in copies of it."""
    warnings: tuple[str, ...] = ()
    """What the reader could not represent."""
