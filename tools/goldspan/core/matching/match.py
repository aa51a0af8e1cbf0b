"""What the matcher returns."""

from collections.abc import Sequence
from typing import NamedTuple

from goldspan.core.documents.model import Range
from goldspan.core.model.chunk import Place
from goldspan.core.text.messages import quoted

_LONGEST_SHOWN = 300


class PlacedPart(NamedTuple):
    """An unbroken part of a text, and every place that holds it."""

    part: Range
    """Its offsets in the text that was sought."""
    places: tuple[Place, ...]
    is_title: bool = False
    """It is only a heading, such as systems put before each chunk of a document."""


class NearMiss(NamedTuple):
    """The passage that comes closest to a text that is not there."""

    place: Place
    line: int
    words: str
    likeness: float
    differences: tuple[tuple[str, str], ...]
    """Pairs of what the text says and what the document says. One of the two may be empty."""

    def __str__(self) -> str:
        words = self.words if len(self.words) <= _LONGEST_SHOWN else self.words[:_LONGEST_SHOWN] + "…"
        said = "; ".join(_difference(*pair) for pair in self.differences)
        where = f'the nearest passage is "{words}" ({self.place.doc_id}, line {self.line})'
        return f"{where}, which {said}" if said else where


def _difference(sought: str, found: str) -> str:
    if sought and found:
        return f"has {quoted(found)} for {quoted(sought)}"
    return f"also has {quoted(found)}" if found else f"lacks {quoted(sought)}"


class TextMatch(NamedTuple):
    """Where a text stands, how much of it does, and what it came closest to."""

    stretches: tuple[PlacedPart, ...] = ()
    """In the order of the text."""
    share: float = 0.0
    """How much of the text's letters the stretches hold, from 0 to 1."""
    miss: NearMiss | None = None
    """Given for a quote that has no place."""

    @property
    def places(self) -> tuple[Place, ...]:
        """The places that hold the whole text, unbroken."""
        return self.stretches[0].places if self.share == 1 and len(self.stretches) == 1 else ()

    @property
    def body(self) -> list[PlacedPart]:
        """The stretches without added titles, the longest first."""
        kept = [stretch for stretch in self.stretches if not stretch.is_title] or self.stretches
        return sorted(kept, key=lambda stretch: stretch.part[0] - stretch.part[1])

    def explained(self, message: str) -> str:
        """Adds the nearest miss, if there is one, to a message that says that the text was not found."""
        return f"{message}; {self.miss}" if self.miss else message

    @staticmethod
    def whole(text: str, places: Sequence[Place]) -> "TextMatch":
        """Makes the match of a text that stands whole in these places, if there are any."""
        return TextMatch((PlacedPart((0, len(text)), tuple(places)),), 1.0) if places else TextMatch()
