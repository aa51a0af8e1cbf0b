"""A text as the matcher compares it, with the way back to its offsets."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from goldspan.core.documents.model import Range

if TYPE_CHECKING:
    from numpy import intp, uint32
    from numpy.typing import NDArray

# PDF exports leave these radicals in place of the characters that they look like. NFKC keeps them.
_RADICALS = dict(
    zip(
        "⺁⺇⺎⺏⺐⺒⺓⺔⺛⺜⺝⺞⺟⺠⺩⺫⺬⺮⺯⺰⺶⺹⺼⺽⺾⻁⻂⻃⻄⻅⻆⻈⻉⻊⻋⻌⻐⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻟⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
        "厂几兀尣尢巳幺彑旡日月歺母民王目示竹糹纟羊耂肉臼艹虎衤覀西见角讠贝足车辶钅長镸长门雨青韦页风飞食飠饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
        strict=True,
    )
)
_SIGNS = {**dict.fromkeys("✓✔✅", "✓"), **dict.fromkeys("✗✘❌", "✗"), **{sign: sign for sign in "%‰≤≥≠±"}}
_INVISIBLE = "\ufeff\u200b\0"
# Punctuation that changes an amount. Each group ends before the digit that it marks.
_AMOUNT_MARK = re.compile(
    r"""[-.,:/~<>．，：／～＜＞－−–](?=[= ]{0,2}\d)(?:
        (?P<point>    (?<=\d[.．]) | (?<=\d[,，])(?!\d{3}(?!\d)) | (?<=\s\.) )
      | (?P<range>    (?<=\d[-:/~：／～－−–]) )
      | (?P<minus>    (?<=[-－−–])(?<![A-Za-z\d-].) )
      | (?P<less>     (?<=[<＜])=?[ ]? )
      | (?P<greater>  (?<=[>＞])(?<![A-Za-z"'/-].)=? | (?<=[^\s>][ ][>＞])=?[ ] )
    )(?=\d)""",
    re.VERBOSE,
)
_MARKED_DIGITS = 0xE000
_UNKNOWN, _SEVERAL = sys.maxunicode + 1, sys.maxunicode + 2


class Alphabet:
    """What each character counts as: nothing, one letter, or several."""

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold
        self._several: dict[int, str] = {}

    @cached_property
    def _table(self) -> "NDArray[uint32]":
        import numpy

        return numpy.full(sys.maxunicode + 1, _UNKNOWN, numpy.uint32)

    def spell(self, text: str) -> tuple["NDArray[uint32]", "NDArray[intp]"]:
        """Returns the code of each letter of a text, and the offset that it comes from."""
        import numpy

        own = numpy.frombuffer(text.encode("utf-32-le", "surrogatepass"), numpy.uint32)
        codes = self._table.take(own)
        if codes.max(initial=0) >= _UNKNOWN:
            for code in set(own[codes == _UNKNOWN].tolist()):
                self._learn(code)
            codes = self._table.take(own)
        offsets = codes.astype(bool).nonzero()[0]
        codes = codes.take(offsets)
        if codes.max(initial=0) < _SEVERAL:
            return codes, offsets
        several = codes == _SEVERAL
        spelled = [self._several[code] for code in own[offsets[several]].tolist()]
        sizes = numpy.ones(len(codes), numpy.intp)
        sizes[several] = [len(letters) for letters in spelled]
        codes = codes.repeat(sizes)
        codes[codes == _SEVERAL] = numpy.frombuffer("".join(spelled).encode("utf-32-le"), numpy.uint32)
        return codes, offsets.repeat(sizes)

    def letters(self, text: str) -> str:
        """Returns a text's letters alone."""
        return _joined(self.spell(text)[0])

    def _learn(self, code: int) -> None:
        letters = self._fold(chr(code))
        if len(letters) > 1:
            self._several[code] = letters
        self._table[code] = _SEVERAL if len(letters) > 1 else ord(letters or "\0")


def _as_read(char: str) -> str:
    if known := _SIGNS.get(char) or _RADICALS.get(char):
        return known
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return "".join(str(int(part)) if part.isdecimal() else part for part in plain if _counts(part))


def _counts(char: str) -> bool:
    """Letters, digits and currencies count, and so do the vowel signs of Indian scripts. Accents do not."""
    kind = unicodedata.category(char)
    return kind[0] in "LN" or kind == "Sc" or char == "%" or (kind[0] == "M" and "\u0900" <= char < "\ufe00")


AS_READ = Alphabet(_as_read)
"""Letters, digits and signs with a meaning, in lower case and in their plainest form."""
AS_WRITTEN = Alphabet(lambda char: "" if char.isspace() or char in _INVISIBLE else char)
"""Every character but white space."""


class Letters:
    """A text's `letters`, and where each of them stands.

    As read, a digit after a decimal point or a sign is a letter of its own, so 1.5 is not 15.
    """

    def __init__(self, text: str, alphabet: Alphabet = AS_READ) -> None:
        self.text = text
        codes, self.offsets = alphabet.spell(text)
        for mark in _AMOUNT_MARK.finditer(text) if alphabet is AS_READ else ():
            codes[self.index(mark.end())] += _MARKED_DIGITS + 16 * (mark.lastindex or 0) - ord("0")
        self.letters = _joined(codes)

    def __len__(self) -> int:
        return len(self.letters)

    def index(self, offset: int) -> int:
        """Counts the letters that stand before an offset of the text."""
        return int(self.offsets.searchsorted(min(offset, len(self.text))))

    def span(self, first: int, last: int) -> Range:
        """Returns the text's range from letter `first` up to, and without, letter `last`."""
        return int(self.offsets[first]), int(self.offsets[last - 1]) + 1

    def gap(self, index: int) -> Range:
        """Returns the range of the space, punctuation and markup just before a letter, or after the last."""
        start = int(self.offsets[index - 1]) + 1 if index else 0
        return start, max(start, int(self.offsets[index])) if index < len(self) else len(self.text)

    def before(self, index: int) -> str:
        """Returns the text of `gap`."""
        return self.text[slice(*self.gap(index))]

    def is_digit(self, index: int) -> bool:
        """Whether there is a letter at this index, and it is a digit."""
        return 0 <= index < len(self) and self.text[self.offsets[index]].isdecimal()


def occurrences(text: str, needle: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Yields each offset at which the needle stands, overlapping ones included."""
    end = len(text) if end is None else end
    while needle and (start := text.find(needle, start, end)) >= 0:
        yield start
        start += 1


def _joined(codes: "NDArray[uint32]") -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")
