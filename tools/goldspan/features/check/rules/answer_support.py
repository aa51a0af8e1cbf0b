"""The amounts and dates of an answer that neither its sources nor simple arithmetic give."""

import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations, product
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities
from goldspan.core.text.clause_numbers import with_numbers
from goldspan.core.text.quantities import Amount, Day, find_amounts, find_dates, split_at_quantities
from goldspan.core.text.units import in_base_unit, is_currency

_LIST_NUMBER = re.compile(
    r"(?im)(?:^|(?<=[\s:：;；。]))(?:[(（]\d\d?[)）]|\d[)）、])|(?:^|(?<=[:.]\s))\s*\d\d?\.(?=\s)|\[\d+\]"
    r"|\b(?:passage|source|document|page|table|figure)s? \d+(?:(?:,|,? and) \d+)*"
)
_YEARLY = re.compile(r"(?i)\b(?:(?:a|per|each|whole|full) year|annual|yearly)|[每全一]年")
# With more numbers than these, some sum or product gives almost any value.
_MOST_OPERANDS = 30
_MOST_FOR_TWO_STEPS = 6
_PER_MILLE = Decimal(1000)
# How many of the second unit make the first, as people reckon.
_RECKONED = (("day", "second", 86400), ("month", "day", 30), ("month", "day", Decimal(365) / 12))


class _Value(NamedTuple):
    """An amount in its base unit, and the positions of the given amounts that it was made from."""

    number: Decimal
    unit: str
    used: frozenset[int] = frozenset()
    asked: bool = False
    """One of them is from the question."""


def unsupported_quantities(answer: str, evidence: str, question: str) -> list[str]:
    """Lists the answer's amounts and dates, as written, that do not follow from evidence and question."""
    answer = _LIST_NUMBER.sub(" ", with_numbers(answer, lambda _: "X"))
    given = f"{question}\n\n{evidence}"
    days = find_dates(given)
    stated, asked = (
        [*find_amounts(with_numbers(text, lambda _: "X")), *_years(find_dates(text))]
        for text in (evidence, question)
    )
    asked += [Amount(Decimal(1), "year", 0, 0)] * bool(_YEARLY.search(question + answer))
    lacking = []
    for one in (part for part in split_at_quantities(answer) if not isinstance(part, str)):
        written = answer[one.start : one.end]
        if not missing_quantities(given, written) or _is_only_a_word(one, written):
            continue
        if isinstance(one, Day):
            follows = _date_follows(one, days, [*stated, *asked])
            days += [one] * follows
        else:
            follows = _amount_follows(one, stated, asked, days)
            # An answer that shows its working may build on its own steps.
            asked += [one] * follows
        lacking += [written] * (not follows)
    return list(dict.fromkeys(lacking))


def _is_only_a_word(one: Amount | Day, written: str) -> bool:
    """Whether it counts what the evidence lists ("two ways"), or rewords "each" or "free" (一次, 0 EUR)."""
    if isinstance(one, Day):
        return False
    in_words = not any(map(str.isdigit, written))
    return not one.value or (in_words and (one.value == 1 or (not one.unit and one.value <= 10)))


def _years(days: list[Day]) -> Iterator[Amount]:
    return (Amount(Decimal(day.year), "", 0, 0) for day in days if day.year)


def _amount_follows(wanted: Amount, stated: list[Amount], asked: list[Amount], days: list[Day]) -> bool:
    given = list(_operands(wanted, stated[:_MOST_OPERANDS], asked[:_MOST_OPERANDS]))
    steps = [value for pair in permutations(given, 2) for value in _combined(*pair)]
    found = [*given, *steps, *_spans(days), *(value for one in given for value in _reckoned(one))]
    if len(stated) + len(asked) <= _MOST_FOR_TWO_STEPS:
        pairs = (pair for a, b in product(steps, given) if a.asked or b.asked for pair in ((a, b), (b, a)))
        found += [value for pair in pairs for value in _combined(*pair)]
    parts = [in_base_unit(one.value, one.unit) for one in stated]
    for unit in {unit for _, unit in parts}:
        found.append(_Value(sum((number for number, its in parts if its == unit), Decimal(0)), unit))
    return any(_rounds_to(value, wanted) for value in found)


def _operands(wanted: Amount, stated: list[Amount], asked: list[Amount]) -> Iterator[_Value]:
    for at, one in enumerate([*stated, *asked]):
        value = _Value(*in_base_unit(one.value, one.unit), frozenset([at]), at >= len(stated))
        yield value
        # "3 weeks at 100 EUR a week" multiplies by 3, and not by 21 days.
        if value.unit not in (one.unit, "‰"):
            yield value._replace(number=one.value, unit="count")
        # People leave the unit out when they ask: 花了五万.
        if value.asked and not one.unit and wanted.unit:
            yield _Value(*in_base_unit(one.value, wanted.unit), value.used, asked=True)


def _combined(a: _Value, b: _Value) -> Iterator[_Value]:
    """Yields the results of one step that makes sense for these units. No amount is used twice."""
    if a.used & b.used or not b.number:
        return
    asked, ratio = a.asked or b.asked, a.number / b.number
    results = []
    if a.unit == b.unit:
        results += [(a.number + b.number, a.unit), (a.number - b.number, a.unit)]
        results += [(ratio * _PER_MILLE, "‰"), (abs(ratio - 1) * _PER_MILLE, "‰")] * (a.unit != "‰")
        results += [(ratio, "" if asked else "time")]
    if b.unit == "‰":
        part = a.number * b.number / _PER_MILLE
        results += [(number, a.unit) for number in (part, a.number + part, a.number - part)]
    # Among the evidence's own numbers, only a price is likely to be multiplied.
    elif (a.unit != b.unit or not a.unit) and (asked or is_currency(a.unit)):
        results += [(a.number * b.number, a.unit), (ratio, a.unit)]
    yield from (_Value(number, unit, a.used | b.used, asked) for number, unit in results)


def _reckoned(one: _Value) -> Iterator[_Value]:
    for large, small, factor in _RECKONED:
        if one.unit in (large, small):
            yield (
                _Value(one.number * factor, small)
                if one.unit == large
                else _Value(one.number / factor, large)
            )
    if one.unit == "‰":
        yield _Value(_PER_MILLE - one.number, "‰")


def _rounds_to(value: _Value, wanted: Amount) -> bool:
    """Whether a result is the wanted amount. A result that needs rounding may be rounded to its digits."""
    size, unit = in_base_unit(Decimal(1), wanted.unit)
    # A bare number of the evidence may be a cell, whose unit stands elsewhere.
    if wanted.unit and value.unit not in ("", unit):
        return False
    number = value.number / size if value.unit == unit else value.number
    if number == wanted.value:
        return True
    last_digit = Decimal(1).scaleb(int(wanted.value.as_tuple().exponent))
    is_close = abs(number - wanted.value) <= min(last_digit / 2, abs(wanted.value) / 50)
    return len(value.used) != 1 and is_close


def _spans(days: list[Day]) -> Iterator[_Value]:
    """Yields the time between two dates, with and without the last day."""
    for a, b in permutations(days[:_MOST_OPERANDS], 2):
        if (first := _date(a)) and (last := _date(b, first.year)):
            yield from (_Value(Decimal((last - first).days + extra), "day") for extra in (0, 1))
        if a.month and b.month:
            months = b.month - a.month + (12 * (b.year - a.year) if a.year and b.year else 0)
            yield from (_Value(Decimal(months + extra), "month") for extra in (0, 1))
        if a.year and b.year:
            yield _Value(Decimal(b.year - a.year - 1), "")  # An age before the birthday.


def _date_follows(wanted: Day, days: list[Day], amounts: list[Amount]) -> bool:
    """Whether given dates hold its parts, or it lies a given time from one of them."""
    years = {None, *(one.value for one in amounts if not one.unit)}
    for day in days:
        has_parts = wanted.month == day.month and wanted.day in (None, day.day) and not day.year
        if has_parts and wanted.year in years:
            return True
    for one in amounts:
        length, unit = in_base_unit(one.value, one.unit)
        if any(_lies_apart(day, wanted, length, unit) for day in days):
            return True
    return wanted.month is None and _amount_follows(
        Amount(Decimal(wanted.year or 0), "", 0, 0), amounts, [], []
    )


def _lies_apart(start: Day, end: Day, length: Decimal, unit: str) -> bool:
    first = _date(start, end.year)
    last = _date(end, first.year if first else None)
    if unit == "month":
        years = end.year - start.year if start.year and end.year else None
        if not (start.month and end.month):
            return years is not None and abs(years) * 12 == length
        # A period may end on the day before its anniversary, which can be in the month before.
        ends = [(end.month, end.day, 0)]
        if last and (after := last + datetime.timedelta(1)):
            ends.append((after.month, after.day, after.year - last.year))
        return any(
            (
                abs(12 * (years + more) + month - start.month)
                if years is not None
                else (month - start.month) % 12
            )
            == (length if years is not None else length % 12)
            and (day == start.day or not (day and start.day))
            for month, day, more in ends
        )
    if not (first and last):
        return False
    apart = abs((last - first).days) if start.year and end.year else (last - first).days % 365
    if unit == "working day":
        return length <= apart <= length * 7 / 5 + 2
    return unit in ("day", "night") and length - 1 <= apart <= length


def _date(day: Day, year: int | None = None) -> datetime.date | None:
    try:
        return datetime.date(day.year or year or 2001, day.month or 0, day.day or 0)
    except ValueError:
        return None
