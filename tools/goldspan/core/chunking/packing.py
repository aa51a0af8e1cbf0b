"""Filling chunks greedily and cutting at the strongest boundary that fits. This is the hot loop."""

import re

from goldspan.core.chunking.rulers import Ruler
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.sentences import SENTENCE_END

_NEXT_TEXT = lazy_pattern(r"\S").search
# `.*` runs to the limit and gives back, so these find the last boundary before it.
_LAST_SENTENCE = lazy_pattern(rf"((?s:.+)){SENTENCE_END}", re.VERBOSE).match
_LAST_GAP = lazy_pattern(r"(?s:.+)(?:(?=\s)|(?<=[，；、：]))").match
_FIRST_SENTENCE = lazy_pattern(rf"{SENTENCE_END}\s*(?=\S)", re.VERBOSE).search
_FIRST_WORD = lazy_pattern(r"(?<=[\s，；、：])\S|[\u3400-\u9fff]").search
# A sentence's end is known only from what follows it.
_LOOKAHEAD = 2


def pack(
    text: str,
    start: int,
    body: int,
    end: int,
    ruler: Ruler,
    starts: list[int],
    ends: list[int],
    gap: str = "\n\n",
) -> None:
    """Appends the chunks of `text[start:end]`, cut at a `gap` where one fits.

    No cut falls before `body`, so a heading keeps its text.
    """
    if not (first := _NEXT_TEXT(text, start, end)):
        return
    while text[end - 1].isspace():
        end -= 1
    reach, back = ruler
    start = first.start()
    fresh = (_NEXT_TEXT(text, body, end) or first).start()
    if fresh >= reach(start):
        fresh = start
    while (limit := reach(start)) < end:
        cut = text.rfind(gap, fresh, limit + len(gap))
        if cut < 0:
            cut = _cut_inside_paragraph(text, fresh, limit)
        while text[cut - 1].isspace():
            cut -= 1
        starts.append(start)
        ends.append(cut)
        fresh = (_NEXT_TEXT(text, cut) or first).start()
        if back is None:
            start = fresh
        else:
            earliest = max(back(cut), start + 1)
            sentence = _FIRST_SENTENCE(text, earliest - 1, cut)
            word = None if sentence else _FIRST_WORD(text, earliest, cut)
            start = sentence.end() if sentence else word.start() if word else fresh
            if reach(start) <= fresh:
                start = fresh
    starts.append(start)
    ends.append(end)


def _cut_inside_paragraph(text: str, fresh: int, limit: int) -> int:
    sentence = _LAST_SENTENCE(text, fresh, limit + _LOOKAHEAD)
    if sentence and sentence.end() > limit:
        sentence = _LAST_SENTENCE(text, fresh, sentence.end(1))
    if sentence and sentence.end() <= limit:
        return sentence.end()
    if (line := text.rfind("\n", fresh, limit + 1)) > 0:
        return line
    gap = _LAST_GAP(text, fresh, limit)
    return gap.end() if gap and not text[limit].isspace() else limit


def pack_fixed(text: str, ruler: Ruler, starts: list[int], ends: list[int]) -> None:
    """Appends windows of the full size, wherever they fall. Those of white space alone are left out."""
    start = end = 0
    while end < len(text):
        end = min(ruler.reach(start), len(text))
        if _NEXT_TEXT(text, start, end):
            starts.append(start)
            ends.append(end)
        start = max(ruler.back(end), start + 1) if ruler.back else end
