"""Telephone numbers. Most name no country, so shape and wording must tell them from other digits."""

import re
from collections.abc import Iterator

from goldspan.core.text.dates import find_dates, hide_dates
from goldspan.core.text.patterns import lazy_pattern

_FLAGS = re.ASCII | re.IGNORECASE
_RUN = lazy_pattern(
    r"(?<![\d+])(?<!\d\.)(?P<number>(?:\+ ?)?(?:\(\+?\d{1,4}\)[ .-]?)?"
    r"\d(?:(?:[ .-]|[ ]?\(\d{1,4}\)[ -]?| - )?\d){5,60})"
    r"(?: ?(?:x|ext\.? ?|转)\d{1,6})?(?!\d)",
    _FLAGS,
)
_SEVEN_DIGITS = lazy_pattern(r"\d(?:[ .()-]{0,3}\d){6}", _FLAGS)
_CUE_BEFORE = lazy_pattern(
    r"(?:\b(?:(?:tele|cell)?phones?|tel|mobile|fax|desk|hotline|landline|whatsapp|sms|dial|call(?:s|ed|ing)?"
    r"|ring|text(?:s|ed)?|messages?|answer(?:s|ing)?|reach(?:ed)?|contact"
    r"|my (?:number|cell)|cell(?=:| number))\b"
    r"|电话|手机|座机|传真|热线|致电|拨打|联系|回电|来电|微信)[^\d\0]{0,20}$",
    _FLAGS,
)
_CUE_AFTER = lazy_pattern(r"[ (-]{1,2}(?:phone|office|home|work|mobile|cell|fax)\b", _FLAGS)
_OTHER_NUMBER = lazy_pattern(
    r"(?:\b(?:order|invoice|ticket|policy|claim|case|isbn|serial|tracking|reference)(?: number| no\.?| id)?"
    r"|单号|订单|编号|保单|[$€£¥])[ :#是为]{0,3}$",
    _FLAGS,
)
_AMOUNT_AFTER = lazy_pattern(r" ?(?:[元万亿%€]|(?:eur|usd|cny|rmb)\b)", _FLAGS)
_NO_PHONE = lazy_pattern(r"\d+\.\d+|(?:(?:19|20)\d\d[ -]{0,3})+|\d{1,3}(?:[ .]\d00)?(?:[ .]000)+")
# Shapes that speak for themselves, and the plan that each is held to.
_NATIONAL = (
    ("CN", re.compile(r"(?:86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}|\(?0\d{2,3}[) -]{1,2}\d{3,4}[ -]?\d{4}")),
    ("GB", re.compile(r"\(?0\d{2,4}\)? \d{3,4} ?\d{3,4}")),
)
_NORTH_AMERICAN = lazy_pattern(r"(?:(?:00)?1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}")
_DIGITS = range(7, 16)  # E.164 allows 15, and subscriber numbers below 7 are rare
_MOST_GROUPS = 7


def find_phones(text: str) -> Iterator[tuple[int, int]]:
    """Spans of telephone numbers in narrowed text, in order."""
    if not _SEVEN_DIGITS.search(text):
        return
    whole_dates = [day for day in find_dates(text) if day.year]
    text = hide_dates(text, [day for day in whole_dates if not _within_digits(text, day.start, day.end)])
    for run in _RUN.finditer(text):
        start, end = run.span()
        before = text[max(start - 40, 0) : start]
        other_number = _OTHER_NUMBER.search(before) or _AMOUNT_AFTER.match(text, end)
        if other_number or _NO_PHONE.fullmatch(run["number"]):
            continue
        cued = _CUE_BEFORE.search(before) or _CUE_AFTER.match(text, end)
        if sum(map(str.isdigit, run["number"])) in _DIGITS and (cued or _evident(run["number"])):
            yield start, end
        else:
            yield from _evident_parts(run, bool(cued))


def _within_digits(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    return bool(re.search(r"\d[.-]$", before) or re.match(r"-\d", after))


def _evident_parts(run: re.Match[str], cued: bool) -> Iterator[tuple[int, int]]:
    """Numbers that only a space parts from the next number."""
    groups = [group.span() for group in re.finditer(r"\S+", run["number"])]
    taken = 0
    for index, (start, _) in enumerate(groups):
        for _, end in groups[index : index + _MOST_GROUPS] if start >= taken else ():
            part = run["number"][start:end]
            if _evident(part, strict=True) or (cued and part.isdigit() and len(part) in _DIGITS):
                yield run.start() + start, run.start() + end
                taken = end
                break


def _evident(number: str, *, strict: bool = False) -> bool:
    if _NORTH_AMERICAN.fullmatch(number):
        return True
    international = number.lstrip("(").startswith(("+", "00"))
    region = "GB" if international else next((r for r, shape in _NATIONAL if shape.fullmatch(number)), None)
    if region is None:
        return False
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)  # as dialled from GB, 00 means +
    except phonenumbers.NumberParseException:
        return False
    # A plus sign says enough if the length fits: new ranges open faster than the library learns them.
    lenient = "+" in number and not strict
    return phonenumbers.is_possible_number(parsed) if lenient else phonenumbers.is_valid_number(parsed)
