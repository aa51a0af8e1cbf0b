"""Printed lines joined into running text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from goldspan.core.documents.builder import Piece
from goldspan.core.documents.readers.pdf.characters import SOFT_HYPHEN, WIDE
from goldspan.core.documents.readers.pdf.shapes import PrintedLine, Word

_SENTENCE_END = re.compile(r"""[.!?:。！？：][)\]"'”’）」』]*$""")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_BROKEN_WORD = re.compile(r"([A-Za-z]+)-$")
_BREAKS_WITHOUT_SPACE = re.compile(r"\S[-‐–—/]$")


def ends_sentence(text: str) -> bool:
    """Whether a line ends as a sentence does."""
    return bool(_SENTENCE_END.search(text[-8:]))


class LineJoiner:
    """Joins lines, and learns from the document's own words which hyphens only break a line."""

    def __init__(self, lines: Sequence[PrintedLine]) -> None:
        words = {word for line in lines for word in _WORD.findall(line.text.lower())}
        self._known = words | {"-".join(pair) for word in words for pair in pairwise(word.split("-"))}

    def pieces(self, lines: Sequence[Sequence[Word]], one_line: bool = False) -> list[Piece]:
        """Joins the words of some lines. With `one_line`, no line break is ever kept."""
        pieces: list[Piece] = []
        for line in lines:
            for number, word in enumerate(line):
                gap = " " * word.space_before
                if pieces and not number:
                    ending, gap = self._break(pieces[-1].words, word.text, one_line)
                    pieces[-1] = pieces[-1]._replace(words=ending)
                piece = _piece(word)
                if pieces and gap and not word.cites:
                    last = pieces[-1]
                    pieces.append(Piece(gap, struck=last.struck and piece.struck, bold=last.bold))
                pieces.append(piece)
        return [piece._replace(words=piece.words.replace(SOFT_HYPHEN, "")) for piece in pieces]

    def _break(self, ending: str, opening: str, one_line: bool) -> tuple[str, str]:
        """The last word of a line as it reads in running text, and what parts it from the next line."""
        if ending.endswith(SOFT_HYPHEN) or WIDE.match(ending[-1:]) or WIDE.match(opening):
            return ending, ""
        head, tail = _BROKEN_WORD.search(ending[-50:]), _WORD.match(opening)
        if head and tail:
            first, second = head[1].lower(), tail[0].partition("-")[0]
            if f"{first}-{second}" in self._known:
                return ending, ""
            if first + second in self._known:
                return ending[:-1], ""
            # Nothing tells "re-sign" from "resign". With the break kept, both spellings are accepted.
            return ending, "" if one_line else "\n"
        return ending, "" if _BREAKS_WITHOUT_SPACE.search(ending[-2:]) else " "


def _piece(word: Word) -> Piece:
    # Bare, a raised 2 after 10 would read 102.
    power = "^" if word.raised and word.text.lstrip("-−").isdecimal() else ""
    text = "" if word.cites else power + word.text
    return Piece(text, cites=word.cites, struck=word.style.struck, bold=word.style.bold)
