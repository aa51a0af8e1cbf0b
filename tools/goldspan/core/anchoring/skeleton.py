"""A text's bare letters and digits, with the way back to its offsets.

The skeleton only finds places. Whether a place holds is decided on the text itself.
"""

import unicodedata
from functools import lru_cache

from goldspan.core.anchoring.indexed_text import IndexedText
from goldspan.core.text.normalize import fold_typography


def _letter_of(char: str) -> str:
    if not char.isalnum() and not (char := fold_typography(char))[:1].isalnum():
        return "\0"
    return unicodedata.normalize("NFKD", char)[0].lower()[0] if char < "\uac00" or char > "\ud7af" else char


class _LetterTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _letter_of(chr(code))
        return self[code]


_LETTERS = _LetterTable()


@lru_cache(256)
def letters_of(text: str) -> str:
    """Keeps a text's letters and digits, in lower case and without accents."""
    return text.translate(_LETTERS).replace("\0", "")


class Skeleton:
    """A text's `letters`, and where each of them stands."""

    def __init__(self, text: str) -> None:
        import numpy

        # One character in, one out, so that positions are kept until the gaps are dropped.
        spaced = text.translate(_LETTERS)
        self.letters: str = IndexedText(spaced.replace("\0", ""))
        self._offsets = numpy.flatnonzero(numpy.frombuffer(spaced.encode("utf-32-le"), numpy.uint32))
        self._length = len(text)

    def index(self, offset: int) -> int:
        """How many letters stand before this offset of the text."""
        return int(self._offsets.searchsorted(offset))

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The text's span from letter `first` up to, and without, letter `last`."""
        return int(self._offsets[first]), int(self._offsets[last - 1]) + 1

    def reach(self, first: int, last: int) -> tuple[int, int]:
        """The same span with all the punctuation, markup and space on both sides of it."""
        start = int(self._offsets[first - 1]) + 1 if first else 0
        return start, int(self._offsets[last]) if last < len(self.letters) else self._length
