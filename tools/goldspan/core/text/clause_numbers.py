"""The numbers by which a text cites clauses, such as "section 4.2" and 第八条."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from goldspan.core.text.numerals import HAN_CLAUSE_NUMBER as _HAN
from goldspan.core.text.numerals import half_width, number_value
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.units import UNIT_AFTER

_KINDS = {
    "clause": "section|subsection|article|clause|rule|art|sec|§|条|條",
    "chapter": "chapter|章",
    "subchapter": "节|節",
    "part": "part|编|編|篇|部分",
    "annex": "appendix|annex|schedule|exhibit|附件|附录|附錄",
    "item": "paragraph|subparagraph|item|step|款|项|項|步",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split("|")}
_ENCLOSED = r"\((?:\d\d?|[a-zA-Z]|[ivx]{2,5})\)"
_NUMBER = (
    rf"(?:(?:\d{{1,4}}[A-Z]?|[IVXL]{{2,6}}|[A-Z])(?:\.(?:\d{{1,3}}|[a-z]\b))*+(?![\w'’]|,\d{{3}})|{_ENCLOSED})"
    rf"(?:{_ENCLOSED})*+(?!\s?(?i:{UNIT_AFTER}))"
)
_ENGLISH = rf"""
    (?: \b(?P<word>(?i:(?:sub)?(?:section|paragraph)|article|clause|chapter|appendix|annex|step|item)
        |Part|Rule|Schedule|Exhibit|[Aa]rt(?=\.)|[Ss]ec(?=\.))(?P<plural>[sS])?(?:(?<=rt|ec)\.)?\s+
      | §(?P<signs>§)?\s?
      | (?:\b(?i:see|notwithstanding)\s+|见\s?)(?=\d\d?\.\d)
    )(?P<number>{_NUMBER})
"""
_NEXT = rf"(?:,?\s+(?:and|or|to|through)\s+|,\s+|\s?-\s?)(?P<number>{_NUMBER})"
_CHINESE = lazy_pattern(
    rf"第\s?(?P<number>{_HAN}|\(?(?:{_HAN}|\d{{1,4}}(?:\.\d\d?)*)\)?)\s?"
    rf"(?P<word>部分|[条條章节節编編篇款项項步])(?P<extra>之{_HAN})?"
    rf"|(?P<annex>附[件录錄])\s?(?P<letter>{_HAN}|\d\d?|[A-Z])(?![\dA-Za-z份个])"
)
_OF_ANOTHER = lazy_pattern(
    r",?\s+of\s+(?!(?i:this|these)\b|the\s+(?:Agreement|Terms|Policy)\b(?!\s+(?:of|[A-Z])))(?:the\s+|[A-Z])"
)
_AFTER_ANOTHER = lazy_pattern(
    r"(?:U\.?S\.?C\.?|C\.?F\.?R\.?|Code|Act|GDPR|Title\s\d+|》|法|典|条例|解释|[细规]则)[\s,]*$"
)
_OF_THIS = lazy_pattern(r"本(?:法|.?[法典]|条例|解释|(?:实施)?[细规]则)\s*$")
_JOINED = lazy_pattern(r"[、，,和及与或者至到以\s]*")
_PART = lazy_pattern(rf"\d+[A-Z]?|[A-Za-z]+|{_HAN}")
_KIND_WORD = lazy_pattern("(?i)" + "|".join(sorted(_KIND_OF, key=len, reverse=True)))
_REACH = 40


class ClauseNumber(NamedTuple):
    """One cited number, and where it stands."""

    start: int
    end: int
    written: str
    """The number alone, as the text has it."""
    kind: str
    """The same for words that people use alike, such as "section", "clause" and 条."""
    path: tuple[str, ...]
    """Its steps: `4`, `2` and `a` for 4.2(a)."""
    name: str
    """With its word, for a message."""
    foreign: bool = False
    """It belongs to another document, or only narrows the citation before it."""


def find_clause_numbers(text: str) -> list[ClauseNumber]:
    """Lists the cited numbers in order."""
    narrow = half_width(text).replace("\u00a0", " ")
    found = [*_english(narrow), *(_chinese(narrow) if "第" in narrow or "附" in narrow else ())]
    return [one._replace(written=text[one.start : one.end]) for one in sorted(found)]


def with_numbers(text: str, replacement: Callable[[ClauseNumber], str]) -> str:
    """Returns the text with each cited number replaced."""
    for one in reversed(find_clause_numbers(text)):
        text = text[: one.start] + replacement(one) + text[one.end :]
    return text


def read_marker(marker: str) -> tuple[str, tuple[str, ...]]:
    """Gives the kind and path of a heading's or item's number. One without a word, as `4.2`, has no kind."""
    marker = half_width(marker)
    if word := _KIND_WORD.search(marker):
        return _KIND_OF[word[0].lower()], _path(marker.replace(word[0], " "))
    return "", _path(marker)


def _path(number: str) -> tuple[str, ...]:
    steps = [str(number_value(one)) if one[0] > "z" else one for one in _PART.findall(number)]
    # 第八条之一 is a clause of its own, and no part of 第八条.
    return ("-".join(steps),) if "之" in number else tuple(steps)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(_ENGLISH, re.VERBOSE | re.ASCII), re.compile(_NEXT, re.ASCII)


def _english(text: str) -> Iterator[ClauseNumber]:
    first, following = _patterns()
    for found in first.finditer(text):
        word, series = found["word"] or "section", [found]
        while (more := following.match(text, series[-1].end())) and (
            found["plural"] or found["signs"] or ("." in found["number"] and "." in more["number"])
        ):
            series.append(more)
        foreign = bool(_OF_ANOTHER.match(text, series[-1].end())) or _follows_a_title(text, found.start())
        for one in series:
            number = one["number"]
            kind = "item" if number[0] == "(" else _KIND_OF[word.lower()]
            yield ClauseNumber(*one.span("number"), number, kind, _path(number), f"{word} {number}", foreign)


def _chinese(text: str) -> Iterator[ClauseNumber]:
    last_end, last_kind, foreign = -1, "", False
    for found in _CHINESE.finditer(text):
        group = "number" if found["word"] else "letter"
        kind = _KIND_OF[found["word"] or found["annex"]]
        goes_on = last_end >= 0 and _JOINED.fullmatch(text, last_end, found.start()) is not None
        foreign = foreign if goes_on else _follows_a_title(text, found.start())
        narrows = goes_on and kind in ("item", "subchapter") and kind != last_kind
        path = _path(found[group] + (found["extra"] or ""))
        yield ClauseNumber(*found.span(group), found[group], kind, path, found[0], foreign or narrows)
        last_end, last_kind = found.end(), last_kind if narrows else kind


def _follows_a_title(text: str, start: int) -> bool:
    before = text[max(0, start - _REACH) : start]
    return bool(_AFTER_ANOTHER.search(before)) and not _OF_THIS.search(before)
