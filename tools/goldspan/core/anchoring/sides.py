"""The text on both sides of a quote, and whether it still says what it said."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from goldspan.core.anchoring.page import CUT
from goldspan.core.documents.notices import is_note_title, without_date_lines
from goldspan.core.documents.outline import Outline
from goldspan.core.documents.readers.markdown_dialects import INCLUDE
from goldspan.core.documents.view import View
from goldspan.core.model.record import digest_of
from goldspan.core.text.meaning import meaning

# Reach is in UTF-8 bytes, which gives English and Chinese about the same number of words.
# The rest of the quote's own block counts up to here: an exception may come several sentences later.
_OWN_REACH = 700
# A quote closer than this to its block's edge also leans on the adjacent block.
NEAR = 200
_LEAST_ADJACENT = 80
# Characters to read on one side. Enough for a pinned side, however it is now cut into blocks.
_WINDOW = 2500
_BLOCKS_READ = 200

_PARTIAL_WORD = re.compile(r"[!-~\u00a1-\u2e7f]{1,40}$")
_SPACE = re.compile(r"\s+")
_LAST_NUMBERS = re.compile(r"(\([^()]*\))+$")
_FIRST_NUMBERS = re.compile(r"^(\([^()]*\))+")


class _Stretch(NamedTuple):
    words: str
    code: bool
    label: bool = False
    """It is only a title such as "Note", so what it heads is adjacent too."""


class Sides:
    """Both sides of a range of the view. They end at its section's edges, or at those of its cells."""

    def __init__(self, view: View, outline: Outline, start: int, end: int) -> None:
        self._view, self._outline, self._start, self._end = view, outline, start, end
        self.first, self.last = view.block_at(start), view.block_at(max(start, end - 1))
        behind, ahead = _near(self._behind(), last_part), _near(self._ahead(), first_part)
        self.before = " ".join(part.words for part in reversed(behind)).lstrip()
        self.after = " ".join(part.words for part in ahead).rstrip()
        code = [tidy_code(part.words) for part in behind + ahead if part.code]
        self.code_digest = digest_of(code)[:8] if "".join(code).strip() else ""
        """Covers every character of the code on both sides."""

    # Each side is compared together with the quote's nearest character, so that a sign, a digit or a percent
    # mark that now touches the quote is seen. The old words must still be there, and nothing new in reach.
    def before_holds(self, pinned: str) -> bool:
        """Whether the text before the quote still says what was pinned."""
        if pinned == self.before:
            return True
        edge = self._view.text[self._start : self._start + 1]
        wide, old = meaning(" ".join(reversed(_window(self._behind()))) + edge), meaning(pinned + edge)
        if pinned.startswith(CUT):
            return wide.endswith(_FIRST_NUMBERS.sub("", old))
        return wide.endswith(old) and len(meaning(self.before + edge)) <= len(old)

    def after_holds(self, pinned: str) -> bool:
        """Whether the text after the quote still says what was pinned."""
        if pinned == self.after:
            return True
        edge = self._view.text[self._end - 1 : self._end]
        wide, old = meaning(edge + " ".join(_window(self._ahead()))), meaning(edge + pinned)
        if pinned.endswith(CUT):
            return wide.startswith(_LAST_NUMBERS.sub("", old))
        return wide.startswith(old) and len(meaning(edge + self.after)) <= len(old)

    def _behind(self) -> Iterator[_Stretch]:
        edge = max(self._view.ranges[self.first][0], self._start - _WINDOW)
        yield self._stretch(self.first, edge, self._start)
        body = self._outline.neighbourhood(self.first)
        for number in self._neighbours(self.first, range(self.first - 1, body.start - 1, -1)):
            start, end = self._view.ranges[number]
            yield self._stretch(number, max(start, end - _WINDOW), end)

    def _ahead(self) -> Iterator[_Stretch]:
        yield self._stretch(self.last, self._end, min(self._view.ranges[self.last][1], self._end + _WINDOW))
        body = self._outline.neighbourhood(self.last)
        for number in self._neighbours(self.last, range(self.last + 1, body.stop)):
            start, end = self._view.ranges[number]
            yield self._stretch(number, start, min(end, start + _WINDOW))

    def _neighbours(self, own: int, numbers: range) -> Iterator[int]:
        blocks = self._view.blocks
        if blocks[own].kind in ("cell", "front", "footnote"):
            return iter(())
        return (n for n in numbers[:_BLOCKS_READ] if blocks[n].kind not in ("front", "footnote"))

    def _stretch(self, number: int, start: int, end: int) -> _Stretch:
        # A converter that does not run includes copies them into its HTML or Word file.
        words = INCLUDE.sub("", self._view.text[start:end]).replace(CUT, "...")
        block = self._view.blocks[number]
        if block.kind == "code":
            return _Stretch(words, True)
        label = block.is_guessed_heading or (len(words) < _LEAST_ADJACENT and is_note_title(words))
        return _Stretch(_SPACE.sub(" ", without_date_lines(words)), False, label)


def tidy_code(code: str) -> str:
    """Drops what nobody can see in code: white space at the ends of lines, and the kind of a space."""
    return "\n".join(line.rstrip() for line in code.replace("\u00a0", " ").split("\n"))


def _near(stretches: Iterator[_Stretch], cut: Callable[[str, int], str]) -> list[_Stretch]:
    """The rest of the own block and, where that is short, the nearest part of the adjacent one."""
    own = next(stretches)
    own = own._replace(words=cut(own.words, _OWN_REACH))
    room = 0 if CUT in own.words else NEAR - len(meaning(own.words).encode())
    near = [own]
    for one in islice((one for one in stretches if one.code or meaning(one.words)), 2 if room > 0 else 0):
        near.append(one._replace(words=cut(one.words.strip(), max(room, _LEAST_ADJACENT))))
        if not one.label or CUT in near[-1].words:
            break
    return near


def _window(stretches: Iterator[_Stretch]) -> list[str]:
    found, length = [], 0
    while length < _WINDOW and (stretch := next(stretches, None)):
        found.append(stretch.words)
        length += len(stretch.words)
    return found


def first_part(text: str, size: int) -> str:
    """Cuts a text to a size in bytes, at the end of a word."""
    if len(text.encode()) <= size:
        return text
    return _PARTIAL_WORD.sub("", text.encode()[:size].decode(errors="ignore")).rstrip() + CUT


def last_part(text: str, size: int) -> str:
    """Cuts a text's start off, down to a size in bytes."""
    return first_part(text[::-1], size)[::-1]
