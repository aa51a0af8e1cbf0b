"""A text's bare letters and digits, with the way back to its offsets.

The skeleton only finds places. Whether a place holds is decided on the text itself.
"""

import unicodedata
from functools import lru_cache

from goldspan.core.anchoring.indexed_text import IndexedText
from goldspan.core.matching.letters import Alphabet
from goldspan.core.text.normalize import fold_typography


def _letter_of(char: str) -> str:
    if not char.isalnum() and not (char := fold_typography(char))[:1].isalnum():
        return ""
    return unicodedata.normalize("NFKD", char)[0].lower()[0] if char < "\uac00" or char > "\ud7af" else char


class _LetterTable(dict[int, str | None]):
    def __missing__(self, code: int) -> str | None:
        self[code] = _letter_of(chr(code)) or None
        return self[code]


_LETTERS = _LetterTable()
_ALPHABET = Alphabet(_letter_of)


@lru_cache(256)
def letters_of(text: str) -> str:
    """Keeps a text's letters and digits, in lower case and without accents."""
    return text.translate(_LETTERS)


class Skeleton:
    """A text's `letters`, and where each of them stands."""

    def __init__(self, text: str) -> None:
        codes, self._offsets = _ALPHABET.spell(text)
        self.letters: str = IndexedText(codes.tobytes().decode("utf-32-le"))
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
