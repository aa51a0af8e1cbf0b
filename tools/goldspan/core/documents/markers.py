"""The marks with which people number headings and lists, in English and Chinese."""

import re
import unicodedata
from typing import NamedTuple

from goldspan.core.text.numerals import HAN_CLAUSE_NUMBER as _HAN
from goldspan.core.text.numerals import half_width, number_value
from goldspan.core.text.patterns import lazy_pattern

_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_COUNT = rf"\d{{1,3}}|{_HAN}|[a-zA-Z]|{_ROMAN}|{_ROMAN.upper()}"
_DOTTED = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_CLAUSE = "(?i:article|art\\.|section|sec\\.|chapter|clause|rule)|§"
_DIVISION = "(?i:part|title|appendix|annex|schedule|exhibit|step)"
# What the name of an English clause is followed by. "Article 3 applies" is a sentence.
_THEN_TITLE = r"(?:[ ]?[.:—–-](?=\s|$|[A-Z])|(?=\s*$|\s+[^\sa-z]))"
_MARKER = lazy_pattern(
    rf"""\s*(?P<all>
      (?:{_CLAUSE}|{_DIVISION})\s?(?P<named>{_DOTTED}|{_ROMAN.upper()}|[A-Z])[a-zA-Z]?(?!\w){_THEN_TITLE}
    | 第\s?(?P<ordinal>{_HAN}|\d{{1,4}})\s?(?:部分|[编編篇章节節条條款步])(?!规[定则]|[的是所中])
      (?:之{_HAN})?[:、]?
    | 附[件录錄]\s?(?P<annex>{_HAN}|\d\d?|[A-Z])(?::|(?=\s|$))
    | (?P<dotted>\d\d?(?:\.\d\d?){{1,5}})\.?(?=\s+[^\sa-z\d%‰°×*/+=~-]|[\u4e00-\u9fff])
    | [(〔【](?P<enclosed>{_COUNT})[)〕】]、?(?![\d,.;])
    | (?P<closed>{_COUNT})(?:[)、](?!\d+[、,])|\.(?=\s|[\u4e00-\u9fff【“《]))
    | (?P<circled>[①-⒛❶-❿㈠-㈩])
    | (?P<bullet>[•●○■◆◇▪▫◦‣·・➢►]|[-*+–](?=\s))
    )\s*""",
    re.VERBOSE | re.ASCII,
)
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50}
_NAMES_A_CLAUSE = lazy_pattern(f"{_CLAUSE}|第")
# "2.5 GB" and "1.5 万元" are amounts, and "三、四线城市" names two kinds of city.
_AMOUNT = lazy_pattern(
    r"\s*(?:\d+\.\d+\s*(?:(?:[A-Z]{1,3}|[KMGT]i?[bB]\w*|[KMG](?:Hz|Wh|Pa)"
    r"|(?:[MB]illion|Percent|(?:Hour|Day|Year)s?))\b"
    r"|[万亿千百]|[元倍天吨米克升折岁]|个|美元|欧元|公[里斤]|小时|分钟|[年月日](?![度常期]))"
    r"|一、二|二、三|三、四|四、五|五、六)"
)


class TypedMarker(NamedTuple):
    """A mark at the start of a line."""

    text: str
    """As it is shown. It is empty for a bullet."""
    end: int
    """Where the words after it begin."""
    style: str
    """The same for all marks of one list: `(a)` for `(c)`, and `3.1` for `3.2`."""
    value: int
    """Its place in that list, from 1. It is 0 for a bullet."""
    named: bool = False
    """A word such as "Article" or 条 is part of it."""
    doubtful: bool = False
    """It may as well be an amount, an initial or a reference, so it counts only as one of a series."""

    @property
    def dotted(self) -> bool:
        """Whether it holds the number of what it belongs to, as `3.2` does."""
        return re.search(r"\d\.\d", self.style) is not None


BULLET = TypedMarker("", 0, "-", 0)


def marker_at(line: str, before: dict[str, int] | None = None) -> TypedMarker | None:
    """Reads the mark that starts a line. The last value of each style, `before`, tells what `i.` is."""
    start = half_width(line[:80]).replace("\u00a0", " ")
    if not (found := _MARKER.match(start)):
        return None
    if found["bullet"]:
        return BULLET._replace(end=found.end(), style=found["bullet"])
    group = next(name for name, text in found.groupdict().items() if text and name != "all")
    outer, dot, count = found[group].rpartition(".")
    left, right = start[found.start("all") : found.start(group)], start[found.end(group) : found.end("all")]
    named = group in ("named", "ordinal", "annex")
    if named or dot:
        left, right = left.strip().casefold(), re.sub(r"[\sa-zA-Z.:、—–-]|之.*", "", right)
    readings = [(f"{left}{outer}{dot}{first}{right}", value) for first, value in _readings(count)]
    style, value = next((one for one in readings if (before or {}).get(one[0]) == one[1] - 1), readings[0])
    runs_on = group == "ordinal" and start[found.end("all") - 1 :].ljust(2)[:2].isalpha()
    doubtful = bool(runs_on or _AMOUNT.match(start) or (style in ("a.", "A.") and group == "closed"))
    return TypedMarker(line[slice(*found.span("all"))], found.end(), style, value, named, doubtful)


def names_a_clause(marker: str) -> bool:
    """Whether a mark is like `Article 3` or `第三条`: only an address, and no part of a sentence above it."""
    return _NAMES_A_CLAUSE.match(marker) is not None


def _readings(count: str) -> list[tuple[str, int]]:
    """The first numeral of each way of counting that has this one, with its value; the likelier first."""
    if count.isascii() and count.isalpha():
        a, i = ("a", "i") if count.islower() else ("A", "I")
        digits = [_ROMAN_VALUES.get(letter, 0) for letter in count.lower()]
        signed = (-one if one < after else one for one, after in zip(digits, [*digits[1:], 0], strict=True))
        roman = [(i, sum(signed))] if all(digits) else []
        letter = [(a, ord(count) - ord(a) + 1)] if len(count) == 1 else []
        return roman + letter if count == i else letter + roman
    if count.isdecimal():
        return [("1", int(count))]
    if re.fullmatch(_HAN, count):
        return [("一", int(number_value(count)))]
    value = int(unicodedata.numeric(count))
    return [(chr(ord(count) - value + 1), value)]
