"""The one sentence splitter."""

import re

from goldspan.core.text.patterns import lazy_pattern

# A look behind has one width, so these are sorted by length.
_ABBREVIATIONS = ("Mr|Ms|Dr|No|St|vs", r"Mrs|Art|Sec|Fig|e\.g|i\.e|U\.S")
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?:{words})\.)" for words in _ABBREVIATIONS)
_AFTER_A_STOP = rf"""["'”’)\]*_]*(?=\s+[^\sa-z]){_NOT_ABBREVIATED}(?<!\n\d\.)(?<!\n\d\d\.)"""

# Starts with one character class, which lets the regex engine skip quickly to candidates.
SENTENCE_END = rf"""[.!?。！？\n](?:
      (?<=[.!?]){_AFTER_A_STOP}
    | (?<=[。！？])[。！？”’」』）)*]*
    | (?<=[!?])(?=[\u4e00-\u9fff])
    | (?<=\n)(?=[ \t]{{0,20}}(?:\n|[-*+•][ ]|\||\#|\d{{1,3}}[.)][ ]))
)"""
_SENTENCE_END = lazy_pattern(SENTENCE_END, re.VERBOSE)
# To a single character, the engine skips several times faster still.
_FULL_STOP = lazy_pattern(rf"\.{_AFTER_A_STOP}")
_BEFORE_A_NUMBER = lazy_pattern(r"(?<!\n)\n(?=[ \t]*\d)")


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The same span without white space at its edges."""
    piece = text[start:end]
    stripped = piece.lstrip()
    start += len(piece) - len(stripped)
    return start, start + len(stripped.rstrip())


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The sentences, list items and table rows of a stretch of text, in order."""
    end = len(text) if end is None else min(end, len(text))
    own, spans = text[start:end], []
    has_other_ends = "\n" in own or "。" in own or "?" in own or "!" in own or "？" in own or "！" in own
    ends = (_SENTENCE_END if has_other_ends else _FULL_STOP).finditer(text, start, end)
    for cut in (*map(re.Match.end, ends), end):
        if stripped := text[start:cut].lstrip():
            left = cut - len(stripped)
            spans.append((left, left + len(stripped.rstrip())))
        start = cut
    return spans


def wrapped_sentence_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The other reading of a line that starts with a number: it goes on with a wrapped sentence.

    Nothing tells that from a list item, which `sentence_spans` sees. Chunk ids and pins depend on that one.
    """
    joined = _BEFORE_A_NUMBER.sub(" ", text[start:end])
    return [(start + left, start + right) for left, right in sentence_spans(joined)]


def sentences(text: str) -> list[str]:
    """The text of each sentence, list item and table row, in order."""
    return [text[start:end] for start, end in sentence_spans(text)]
