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
from goldspan.core.text.units import UNIT_AFTER, UNIT_BEFORE, canonical_unit

__all__ = ["Amount", "Day", "canonical_unit", "find_amounts", "find_dates", "split_at_quantities"]

_MINUS = r"(?<![a-z\d%‰)元天-])-|\bminus\s|负|零下"
_AMOUNT = rf"""
    (?:(?<![a-z\d])(?<![a-z\d]\.)|(?![ -~]))(?P<minus>{_MINUS})?
    (?:(?P<share>[百千])分之|(?P<before>{UNIT_BEFORE})\s?(?P<inner_minus>-)?)?
    (?P<number>(?P<digits>{IN_DIGITS})|(?P<han>{IN_HAN}|(?<=分之)百)
        |(?P<words>{IN_WORDS})|(?P<half>半(?=年|天|个?月|个?小时))|(?P<twice>twice\b))
    (?(before)(?:(?P<short>k|m|bn)\b)?)
    (?:(?P<inner_half>个半)|[多余])?
    (?:(?:[*_]{{0,2}}\s?[*_]{{0,2}}|-)(?P<after>{UNIT_AFTER})(?P<outer_half>(?<=[年天])半)?)?
"""
_SHORT_POWERS = {"k": 1000, "m": 10**6, "bn": 10**9}
_RANGE_MARK = re.compile(r"\s?(?:[-~至到]|to|or)\s?")
_FINAL_POWER = re.compile(r"(?:[万亿]|million|billion)$")
_COMPOSED = re.compile(f"{HAN_DIGIT}{HAN_POWER}|十{HAN_DIGIT}|点{HAN_DIGIT}")
# Words in which a numeral before a unit counts nothing: 同一天, 星期三晚上, 一次性, 一块儿.
_IDIOM_BEFORE = re.compile(r"(?:[同统唯万之任单逐这那哪]一|(?:星期|礼拜|(?<![每一])周)[一二三四五六])$")
_IDIOM_AFTER = re.compile(r"一次性|一块(?!钱)|[一二三四五六]年级|一天到晚|十万火急")
_COUNTERS = tuple("个位名件份张条项种类家倍折层级期笔台辆套间")


@dataclass(frozen=True, slots=True)
class Amount:
    """A number with its canonical unit ("" when it has no known one), and where both stand."""

    value: Decimal
    unit: str
    start: int
    end: int


def find_amounts(text: str) -> list[Amount]:
    """The amounts in order. Digits of a date, of a name (A4) or of a version (3.2.1) are none."""
    rest = hide_dates(half_width(text), find_dates(text))
    amounts: list[Amount] = []
    for match in _pattern().finditer(rest):
        if not _counts(match):
            continue
        amount = _read(match)
        if amounts and not amounts[-1].unit and _RANGE_MARK.fullmatch(rest, amounts[-1].end, amount.start):
            amounts[-1] = _range_start(amounts[-1], amount, match["number"])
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
    if match["twice"]:
        value, unit = Decimal(2), "time"
    else:
        value = number_value(match["number"]) * _SHORT_POWERS.get((match["short"] or "").lower(), 1)
    if match["half"] or match["inner_half"] or match["outer_half"]:
        value += Decimal("0.5")
    return Amount(-value if match["minus"] or match["inner_minus"] else value, unit, *match.span())


def _range_start(low: Amount, high: Amount, high_numeral: str) -> Amount:
    """The 3 of "3至5万元" takes the power and the unit that are written once, at the end."""
    power = number_value(found[0]) if (found := _FINAL_POWER.search(high_numeral)) else 1
    value = low.value * power if low.value * power <= high.value else low.value
    return replace(low, value=value, unit=high.unit)
