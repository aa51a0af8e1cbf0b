"""The one sentence splitter."""

import re
from itertools import pairwise

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "No", "St", "vs", "Art", "Sec", "Fig", r"e\.g", r"i\.e", r"U\.S")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)

# Starts with one character class, which lets the regex engine skip quickly to candidates.
SENTENCE_END = rf"""[.!?。！？\n](?:
      (?<=[.!?])["'”’)\]*_]*(?=\s+[^\sa-z]){_NOT_ABBREVIATED}(?<!\n\d\.)(?<!\n\d\d\.)
    | (?<=[。！？])[。！？”’」』）)*]*
    | (?<=[!?])(?=[\u4e00-\u9fff])
    | (?<=\n)(?=[ \t]{{0,20}}(?:\n|[-*+•][ ]|\||\#|\d{{1,3}}[.)][ ]))
)"""
_SENTENCE_END = re.compile(SENTENCE_END, re.VERBOSE)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The same span without white space at its edges."""
    piece = text[start:end]
    stripped = piece.lstrip()
    start += len(piece) - len(stripped)
    return start, start + len(stripped.rstrip())


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The sentences, list items and table rows of a stretch of text, in order."""
    end = len(text) if end is None else min(end, len(text))
    cuts = [start, *(found.end() for found in _SENTENCE_END.finditer(text, start, end)), end]
    spans = (trim(text, left, right) for left, right in pairwise(cuts))
    return [(left, right) for left, right in spans if left < right]


def sentences(text: str) -> list[str]:
    """The text of each sentence, list item and table row, in order."""
    return [text[start:end] for start, end in sentence_spans(text)]
