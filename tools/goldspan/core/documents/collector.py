"""Gathering blocks over a file's own text, for a parser that reports one thing after another."""

from goldspan.core.documents.model import Block, BlockKind, Cell, Document, Range, TextRun


class Collector:
    """Holds the block that is being read, and the styles that are open."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.level = 0
        """The depth of list items."""
        self.notes = 0
        """The depth of banners and admonitions."""
        self.bold = 0
        self.code = 0
        self.striking = 0
        self.links: list[str] = []
        self.hidden_until = 0
        """Text before this offset is not seen."""
        self._struck: list[Range] = []
        self._open: Block | None = None
        self._runs: list[TextRun] = []
        self._plain_words = False
        self._markup_from: int | None = None

    @property
    def kind(self) -> BlockKind | None:
        """The kind of the block that is being read."""
        return self._open.kind if self._open else None

    @property
    def has_words(self) -> bool:
        """Whether the block that is being read has any runs yet."""
        return bool(self._runs)

    def begin(
        self, kind: BlockKind, level: int | None = None, marker: str = "", cell: Cell | None = None
    ) -> None:
        """Ends the open block and starts another."""
        self.end()
        kind = "note" if kind == "paragraph" and self.notes else kind
        self._open = Block(kind, (), self.level if level is None else level, marker, cell)

    def end(self) -> None:
        """Ends the open block. Of blocks without words, only cells and included code are kept."""
        runs = self._runs
        while runs and not (runs[-1].words.strip() or runs[-1].cites or runs[-1].link):
            runs.pop()
        if self._open and (runs or self._open.kind in ("cell", "code")):
            kind, _, level, marker, cell, _ = self._open
            self.blocks.append(Block(kind, tuple(runs), level, marker, cell, not self._plain_words))
        self._open, self._runs, self._plain_words, self._markup_from = None, [], False, None

    def add(self, start: int, end: int, words: str, cites: str = "") -> None:
        """Adds the words that a range shows, in the styles that are open."""
        if start < self.hidden_until:
            return
        if self.striking:
            touches = self._struck and not self.text[self._struck[-1][1] : start].strip()
            self._struck.append((self._struck.pop()[0] if touches else start, end))
            return
        blank = not words or words.isspace()
        if blank and not (self._runs or cites or self.links or self.code):
            return
        if self._open is None:
            self.begin("paragraph")
        opening = 0 if self._markup_from is None else start - self._markup_from
        link = self.links[-1] if self.links else ""
        self._runs.append(TextRun(start, end, words, self.code > 0, link, cites, opening))
        self._plain_words = self._plain_words or not (self.bold or blank)
        self._markup_from = None

    def markup_opens(self, start: int) -> None:
        """Notes that inline markup starts here, and belongs to the next run."""
        if self._markup_from is None:
            self._markup_from = start

    def markup_closes(self, end: int) -> None:
        """Notes that inline markup ends here, and belongs to the last run."""
        if self._runs and self._markup_from is None:
            self._runs[-1] = self._runs[-1]._replace(closing=end - self._runs[-1].end)
        self._markup_from = None

    def document(self, title: str = "", status: tuple[str, ...] = ()) -> Document:
        """Returns what was gathered."""
        self.end()
        return Document(self.text, tuple(self.blocks), title, status, tuple(self._struck))
