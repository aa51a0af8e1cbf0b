"""A text from outside, prepared for matching."""

import html
import re
from collections.abc import Iterable
from functools import cached_property

from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import AS_READ, Letters
from goldspan.core.model.chunk import Place
from goldspan.core.text.normalize import UNSPACED
from goldspan.core.text.patterns import lazy_pattern

SEED_BYTES = 12
"""The length of the pieces by which a text is first found: two or three words, or four Han characters."""
# Nobody knows an outside text's format, so this is what looks like markup in any. It is only ever stepped
# over where the document does not have it. Repeats are bounded, so that no scan becomes quadratic.
MARKUP = lazy_pattern(
    r"""[\]<\[&:{~\n](?:
        (?<=\])(?: \((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}\) | \[[^\[\]\n]{0,100}\] )
      | (?<=<)(?: !--(?:[^<]|<(?!!--)){0,4000}?--> | [/A-Za-z][^<>]{0,1000}> )
      | (?<=\[)(?: \^[^\]\s]{1,40} | \d{1,3} | [xX] )\](?!\()
      | (?<=~)~[^~\n]{1,300}~~
      | (?<=&)\#?\w{2,8};
      | (?<=:)[a-z:]{2,20}:(?=`)
      | (?<=\{)\#[-\w]{1,100}\}
      | (?<=\n)[ \t>\#]{0,40}(?: \(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)](?=[ \t]) | o(?=\t) | ```\w{1,20} )
    )""",
    re.VERBOSE,
)
_WORD = lazy_pattern(rf"[^\W\d_{UNSPACED}]+|\d+|\S")
_LINE = lazy_pattern(r"[^\n\f]+")
_DIGITS = lazy_pattern(r"\d+")


class Sought(Letters):
    """A quote or passage: its letters, its words, and the parts of it that may be no words at all."""

    @cached_property
    def seed(self) -> int:
        """How many of its letters make a seed."""
        return max(SEED_BYTES * len(self) // max(len(self.letters.encode()), 1), 1)

    @cached_property
    def word_edges(self) -> list[int]:
        """The letters at which a word starts, and the end."""
        starts = self.offsets.searchsorted([word.start() for word in _WORD.finditer(self.text)])
        return sorted({0, *starts.tolist(), len(self)})

    @cached_property
    def words(self) -> set[str]:
        """Its words that do not look like markup."""
        return words_of(without_any_markup(self.text))

    @cached_property
    def markup(self) -> list[Range]:
        """The ranges of letters that look like markup, a link's target or a list's marker."""
        found = (mark.span() for mark in MARKUP.finditer("\n" + self.text))
        return [(self.index(start - 1), self.index(end - 1)) for start, end in found]

    def lines_among(self, furniture: frozenset[str]) -> list[Range]:
        """Lists the ranges of letters of the lines that are page headers, page numbers and the like."""
        lines = _LINE.finditer(self.text) if furniture else ()
        found = (line.span() for line in lines if furniture_key(line[0]) in furniture)
        return [(self.index(start), self.index(end)) for start, end in found]

    def share_of(self, parts: Iterable[Range]) -> float:
        """Returns how much of its letters these ranges of them hold. Markup need not be placed."""
        placed, markup = ([Place("", *one) for one in ranges] for ranges in (parts, self.markup))
        spare = Place.covered([*placed, *markup]) - Place.covered(placed)
        return Place.covered(placed) / (len(self) - spare) if placed else 0.0

    def ends_early(self, own: int, other: Letters, at: int) -> bool:
        """Whether one of its two edges closes a number that goes on in another text, as `30.` does in 300."""
        is_inside = other.is_digit(at - 1) and other.is_digit(at) and other.before(at) in ("", ".", ",")
        return is_inside and bool(self.before(own).strip())

    def word(self, first: int, last: int) -> str:
        """Returns some of its letters, as `words_of` spells them."""
        return AS_READ.letters(self.text[slice(*self.span(first, last))])


def without_any_markup(text: str) -> str:
    """Guesses what a reader sees of a text, with no parser."""
    return MARKUP.sub(lambda found: html.unescape(found[0]) if found[0][0] == "&" else " ", text)


def words_of(text: str) -> set[str]:
    """Returns the letters of each word, number and Han character of a text."""
    return {AS_READ.letters(word) for word in set(_WORD.findall(text)) if word.isalnum() or word in "%$"}


def furniture_key(line: str) -> str:
    """Returns what a running header has in common on all its pages."""
    return _DIGITS.sub("0", AS_READ.letters(line))
