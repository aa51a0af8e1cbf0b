"""Calendar dates in English and Chinese text."""

import datetime
import re
from dataclasses import dataclass
from functools import cache

from goldspan.core.text.numerals import half_width, number_value

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"\b(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_START = r"(?<!\d)(?<!\d[.,/])"
_END = r"(?!\d|[.,/]\d)"
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_HAN = "〇零一二三四五六七八九"
_HAN_YEAR = rf"{_START}(?P<year>(?:1[89]|2[01])\d\d|[一二][{_HAN}]{{3}}) ?年"
_HAN_MONTH = rf"(?P<month>\d\d?|十[一二]?|[{_HAN[2:]}]) ?月份?"
_HAN_DAY = rf"(?: ?(?P<day>\d\d?|[二三]?十?[{_HAN[2:]}十]) ?[日号])?"
# Fuller forms come first: text that one has taken is hidden from the rest.
_FORMS = (
    rf"{_START}{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_END}",
    rf"{_START}(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}{_END}",
    rf"{_HAN_YEAR}(?: ?{_HAN_MONTH}{_HAN_DAY})?",
    rf"{_START}(?<![{_HAN}十第每]){_HAN_MONTH}{_HAN_DAY}",
    rf"{_START}{_DAY}(?:\sof\s|\.?\s|-){_NAME}\.?(?:,?\s|-){_YEAR}{_END}",
    rf"{_NAME}\.?\s(?:the\s)?{_DAY}(?:,\s?|\s){_YEAR}{_END}",
    rf"{_NAME}\.?,?\s(?:of\s)?{_YEAR}{_END}",
    rf"{_START}{_DAY}(?:\sof)? {_NAME}",
    rf"{_NAME}\.? (?:the\s)?{_DAY}{_END}",
)
_CLUE = re.compile(r"[\d年月]")
_LEAP_YEAR = 2000


@dataclass(frozen=True, slots=True)
class Day:
    """A date and where it stands. A part that the text leaves out, or leaves in doubt, is None."""

    year: int | None
    month: int | None
    day: int | None
    start: int
    end: int


def find_dates(text: str) -> list[Day]:
    """The dates in order. Of 01/02/2026 only the year is given: day and month are never guessed."""
    if not _CLUE.search(text):
        return []
    rest, days = half_width(text), []
    for form in _forms():
        found = [day for match in form.finditer(rest) if (day := _read(match))]
        rest = hide_dates(rest, found)
        days += found
    return sorted(days, key=lambda day: day.start)


def hide_dates(text: str, days: list[Day]) -> str:
    """The text with these dates, given in order, overwritten by as many NULs."""
    parts, position = [], 0
    for day in days:
        parts += [text[position : day.start], "\0" * (day.end - day.start)]
        position = day.end
    return "".join(parts) + text[position:]


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(form, re.ASCII | re.IGNORECASE) for form in _FORMS]


def _read(match: re.Match[str]) -> Day | None:
    parts = match.groupdict()
    year, month, day, one, other = (
        int(number_value(numeral)) if (numeral := parts.get(key)) else None
        for key in ("year", "month", "day", "one", "other")
    )
    if name := parts.get("name"):
        if year is None and name in ("may", "march", "mar"):  # "clause 3 may apply"
            return None
        month = _MONTHS.index(name[:3].lower()) + 1
    if one is not None and other is not None:
        month, day = sorted((one, other))
        if 0 < month < day <= len(_MONTHS):
            return Day(year, None, None, *match.span())
    try:
        datetime.date(year or _LEAP_YEAR, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    return Day(year, month, day, *match.span())
