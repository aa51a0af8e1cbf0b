"""A pin of format 1 in a repository of a later format, whose readers give a file another text."""

from functools import cache

from goldspan.core.anchoring.page import Part
from goldspan.core.documents.model import Document, Range
from goldspan.core.format1.offsets import Counterpart, ReaderText
from goldspan.core.format1.page import Format1Page
from goldspan.core.model.evidence import Context


class CarriedPage(Format1Page):
    """Judges in the text of format 1, so that a pin keeps its verdict, and gives places in today's text."""

    def __init__(self, doc_id: str, old_text: str, today: Document) -> None:
        super().__init__(doc_id, old_text)
        self.source, self._struck = today.text, today.struck
        self._old, self._new = (ReaderText(text, today.furniture) for text in (old_text, today.text))
        self._counterpart = cache(self._find)

    def _find(self, start: int, end: int) -> Counterpart:
        (left, right), whole = self._old.find_in(self._new, start, end)
        struck = any(first <= left and right <= last for first, last in self._struck)
        return Counterpart((left, right), whole and not struck)

    def shows(self, start: int, end: int) -> bool:
        """Whether today's reader shows all the words of a range."""
        return self._counterpart(start, end).whole

    def inward(self, start: int, end: int) -> Range:
        """Maps offsets of today's text to the old text."""
        return self._new.find_in(self._old, start, end).found

    def outward(self, start: int, end: int, quote: str = "") -> Range:
        """Maps a range of the old text to today's, or to the nearest place there."""
        return self._counterpart(start, end).found

    def differences(self, pinned: Context, start: int, end: int, *, split_off: bool = False) -> list[Part]:
        """Lists what differs by the old rules. Words that a reader does not see never pass."""
        parts = super().differences(pinned, start, end, split_off=split_off)
        return parts or ([] if self.shows(start, end) else ["reading"])
