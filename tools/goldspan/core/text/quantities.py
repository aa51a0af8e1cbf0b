"""Amounts and dates in English and Chinese text as values, so that 五百元 equals ¥500."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from goldspan.core.text.dates import Day, find_dates, hide_dates
from goldspan.core.text.numerals import (
    HAN_DIGIT,
    HAN_POWER,
    IN_DIGITS,
    IN_HAN,
    IN_WORDS,
    half_width,
    number_value,
)
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.units import (
    CURRENCY,
    UNIT_AFTER,
    UNIT_BEFORE,
    canonical_unit,
    in_base_unit,
    is_currency,
)

__all__ = ["Amount", "Day", "canonical_unit", "find_amounts", "find_dates", "split_at_quantities"]

_MINUS = r"(?<![a-z\d%‰)元天-])-|\bminus\s|负|零下"
_PERIOD = r"(?:second|minute|hour|day|week|month|year)"
# A space or a full stop groups thousands only in money: 2 500 EUR, €3.000.
_GROUPED = r"[1-9]\d{0,2}(?:(?:[ ]\d{3}){1,4}|(?:\.\d{3}){1,4})(?![.,]?\d)"
_AMOUNT = rf"""
    (?:(?<![a-z\d])(?<![a-z\d]\.)|(?![ -~]))(?P<minus>{_MINUS})?
    (?:(?P<share>[百千])分之|(?P<before>{UNIT_BEFORE})\s?(?P<inner_minus>-)?)?
    (?P<number>(?P<grouped>{_GROUPED}(?(before)|(?=\s?{CURRENCY})))|(?P<digits>{IN_DIGITS})|(?P<han>{IN_HAN}|(?<=分之)百)
        |(?P<words>{IN_WORDS})|(?P<half>半(?=年|天|个?月|个?小时))|(?P<twice>twice\b)
        |(?P<half_a>half[\s-](?:an?\s)?(?={_PERIOD}\b))|(?P<one>an?(?=\s{_PERIOD}\b)|once\b(?=\s(?:an?|per|every)\b)))
    (?:(?P<short>k|m|bn)\b(?(before)|(?=\s?{CURRENCY})))?
    (?:(?P<inner_half>个半|\sand\sa\shalf\b|\s?½)(?:\s(?P<power>[mb]illion)\b)?|[多余])?
    (?:(?:[*_]{{0,2}}\s?[*_]{{0,2}}|-)(?P<after>{UNIT_AFTER})(?P<outer_half>(?<=[年天])半|\sand\sa\shalf\b)?)?
"""
_SHORT_POWERS = {"k": 1000, "m": 10**6, "bn": 10**9}
# "5 paid vacation days", but not "5 claims in days" or "5 or more days".
_LATER_UNIT = lazy_pattern(
    rf"(?: (?!(?:of|in|on|at|to|or|and|for|per|the|is|by)\b)[a-z]+(?<!s)){{1,2}}? ((?:working "
    rf"|business )?{_PERIOD}s)\b"
)
# "a week" is a length of time after these, and a rate in "twice a week".
_BEFORE_A_LENGTH = lazy_pattern(
    r"(?:^|\b(?:within|in|for|after|about|around|takes?|lasts?|to|than|is|least|most|have|get|wait) )$",
    re.IGNORECASE,
)
_RANGE_MARK = lazy_pattern(r"\s?(?:[-~至到]|to|or)\s?")
_SUM_MARK = lazy_pattern(r" ?| and |[零又]")
_FINAL_POWER = lazy_pattern(r"(?:[万亿]|million|billion)$")
_COMPOSED = lazy_pattern(f"{HAN_DIGIT}{HAN_POWER}|十{HAN_DIGIT}|点{HAN_DIGIT}")
# Words in which a numeral before a unit counts nothing: 同一天, 星期三晚上, 一次性, 一块儿.
_IDIOM_BEFORE = lazy_pattern(r"(?:[同统唯万之任单逐这那哪]一|(?:星期|礼拜|(?<![每一])周)[一二三四五六])$")
_IDIOM_AFTER = lazy_pattern(r"一次性|一块(?!钱)|[一二三四五六]年级|一天到晚|十万火急")
_COUNTERS = tuple("个位名件份张条项种类家倍折层级期笔台辆套间")
# No amount is written in more characters, and arithmetic fails on a million digits.
_LONGEST_AMOUNT = 1000


@dataclass(frozen=True, slots=True)
class Amount:
    """A number with its canonical unit ("" when it has no known one), and where both stand."""

    value: Decimal
    unit: str
    start: int
    end: int
    implied: bool = False
    """Whether an article stands for the number, as in "within a week"."""


def find_amounts(text: str) -> list[Amount]:
    """The amounts in order. Digits of a date, of a name (A4) or of a version (3.2.1) are none."""
    rest = hide_dates(half_width(text), find_dates(text))
    amounts: list[Amount] = []
    for match in _pattern().finditer(rest):
        if not _counts(match):
            continue
        amount = _read(match)
        if text[amount.start] == "–" and is_currency(amount.unit):  # A dash, as in "Germany –140 EUR".
            amount = replace(amount, value=abs(amount.value), start=amount.start + 1)
        if amounts and not amounts[-1].unit and _RANGE_MARK.fullmatch(rest, amounts[-1].end, amount.start):
            amounts[-1] = _range_start(amounts[-1], amount, match["number"])
        if amounts and _SUM_MARK.fullmatch(rest, amounts[-1].end, amount.start):
            amounts[-1:] = _summed(amounts[-1], amount)
        else:
            amounts.append(amount)
    return amounts


def split_at_quantities(text: str) -> Iterator[str | Amount | Day]:
    """The text in order, as its amounts and dates and the stretches between them."""
    quantities: list[Amount | Day] = [*find_amounts(text), *find_dates(text)]
    position = 0
    for found in sorted(quantities, key=lambda found: found.start):
        yield from (text[position : found.start], found)
        position = found.end
    yield text[position:]


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_AMOUNT, re.ASCII | re.IGNORECASE | re.VERBOSE)


def _counts(match: re.Match[str]) -> bool:
    """Numerals that are also parts of words (一般, 十分, "no one") need more to show for it."""
    text, (start, end) = match.string, match.span("number")
    if match.end() - match.start() > _LONGEST_AMOUNT:
        return False
    if match["one"]:
        return match["one"].lower() == "once" or bool(_BEFORE_A_LENGTH.search(text, max(start - 8, 0), start))
    if match["share"] or match["before"] or match["number"] == text.strip():
        return True
    if match["words"]:
        return bool(match["after"]) or match["words"].lower() != "one"
    if not match["han"]:
        return True
    if _IDIOM_BEFORE.search(text, max(start - 2, 0), end) or _IDIOM_AFTER.match(text, start):
        return False
    if match["after"] or text[start - 1 : start] == "第" or _COMPOSED.search(match["han"]):
        return True
    # 一个 and 一种 are mostly articles.
    return match["han"] != "一" and text.startswith((*_COUNTERS, "至", "到"), end)


def _read(match: re.Match[str]) -> Amount:
    unit = canonical_unit(match["before"] or match["after"] or "")
    if match["share"]:
        unit = "%" if match["share"] == "百" else "‰"
    if not unit and (later := _LATER_UNIT.match(match.string, match.end())):
        unit = canonical_unit(later[1])
    if match["twice"] or match["one"]:
        value, unit = Decimal(2 if match["twice"] else 1), unit or "time"
    elif match["grouped"] and (unit == "EUR" or " " in match["grouped"]):
        value = Decimal(re.sub(r"\D", "", match["grouped"]))
    elif match["half_a"]:
        value = Decimal(0)
    else:
        value = _number(match["number"]) * _SHORT_POWERS.get((match["short"] or "").lower(), 1)
    halved = any(match[name] for name in ("half", "half_a", "inner_half", "outer_half"))
    value += Decimal("0.5") if halved else 0
    value *= number_value(match["power"].lower()) if match["power"] else 1
    negative = match["minus"] or match["inner_minus"]
    return Amount(-value if negative else value, unit, *match.span(), bool(match["one"]) and not halved)


def _number(numeral: str) -> Decimal:
    """Several full stops can only group thousands."""
    return number_value(
        numeral.replace(".", "") if numeral.count(".") > 1 and "," not in numeral else numeral
    )


def _summed(large: Amount, small: Amount) -> list[Amount]:
    """Makes one amount of "1 hour 30 minutes". Two that are not a whole and its remainder stay two."""
    (whole, base), (part, other) = (in_base_unit(Decimal(1), one.unit) for one in (large, small))
    if base != other or whole <= part or not 0 < small.value * part < whole:
        return [large, small]
    return [Amount(large.value * whole / part + small.value, small.unit, large.start, small.end)]


def _range_start(low: Amount, high: Amount, high_numeral: str) -> Amount:
    """The 3 of "3至5万元" takes the power and the unit that are written once, at the end."""
    power = number_value(found[0]) if (found := _FINAL_POWER.search(high_numeral)) else 1
    value = low.value * power if low.value * power <= high.value else low.value
    return replace(low, value=value, unit=high.unit)
