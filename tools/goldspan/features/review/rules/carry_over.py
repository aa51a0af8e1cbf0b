"""Carrying an answer and its claims over from the old amounts, dates or names of a text to the new ones.

The result is only ever a proposal. A value that cannot be paired beyond doubt is left as it is.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache, reduce
from itertools import takewhile
from typing import NamedTuple

from goldspan.core.model.claims import states
from goldspan.core.model.item import AmountClaim, AnyOfClaim, Claim, DateClaim, Item
from goldspan.core.text.normalize import words
from goldspan.core.text.numerals import IN_DIGITS, IN_HAN, IN_WORDS, half_width, number_value
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.quantities import Amount, Day, find_dates, split_at_quantities

_NUMERAL = lazy_pattern(f"{IN_DIGITS}|{IN_HAN}|{IN_WORDS}", re.ASCII | re.IGNORECASE | re.VERBOSE)
# This many words on each side tell which new value took the place of an old one.
_REACH = 8


class WrittenValue(NamedTuple):
    """An amount or a date, as a text spells it."""

    text: str
    value: Amount | Day

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for equal values, however they are spelled."""
        value = self.value
        return (
            (value.value, value.unit) if isinstance(value, Amount) else (value.year, value.month, value.day)
        )


class ValuePair(NamedTuple):
    """A value of the old text, and the one in its place in the new text. They may be the same."""

    old: WrittenValue
    new: WrittenValue | None
    """None where nothing clearly took its place."""


class Replacement(NamedTuple):
    """Words that became other words, such as a product's name."""

    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.old} became {self.new}"

    def reversed(self) -> "Replacement":
        """The replacement that puts the old words back."""
        return Replacement(self.new, self.old)

    def made_in(self, text: str) -> str:
        """The text with the new words wherever the old ones stand whole, and not as part of the new."""
        return _pattern(self).sub(lambda found: self.new if found["old"] else found[0], text)

    def count_in(self, text: str) -> int:
        """Counts the places that `made_in` would change."""
        return sum(1 for found in _pattern(self).finditer(text) if found["old"])


def carry_over(item: Item, texts: Iterable[tuple[str, str]]) -> Item:
    """Gives the item's answer, key points and forbidden claims the values that took the place of theirs.

    `texts` are pairs of an old and a new text: the evidence before and after, or two answers. A forbidden
    claim that has become true turns into the old value. The item comes back equal if nothing applies.
    """
    pairs = [pair for old, new in texts for pair in paired_values(old, new)]
    backwards = [ValuePair(new, old) for old, new in pairs if new]
    answer = item.ground_truth_answer and with_new_values(item.ground_truth_answer, pairs)
    key_points = [_carried(point, pairs) for point in item.key_points]
    before = [item.ground_truth_answer or "", *map(str, item.key_points)]
    after = [answer or "", *map(str, key_points)]

    def became_true(claim: Claim) -> bool:
        return any(states(text, claim) for text in after) and not any(states(t, claim) for t in before)

    forbidden = [
        _carried(claim, backwards if became_true(claim) else pairs) for claim in item.forbidden_claims
    ]
    kept = [claim for claim in forbidden if not became_true(claim)]
    return item.but(ground_truth_answer=answer, key_points=key_points, forbidden_claims=kept)


def renamed(item: Item, replacements: Sequence[Replacement]) -> Item:
    """Makes the replacements in the item's question, earlier turns, answer and claims.

    Where the answer has the new name already, a forbidden claim keeps the old one: it is what is outdated.
    """
    reword, answer = _rewording(replacements), answer_of(item)
    pending = [one for one in replacements if one.count_in(answer) or not one.reversed().count_in(answer)]
    return item.but(
        question=reword(item.question),
        history=[turn.model_copy(update={"content": reword(turn.content)}) for turn in item.history],
        ground_truth_answer=item.ground_truth_answer and reword(item.ground_truth_answer),
        key_points=[_reworded(point, reword) for point in item.key_points],
        forbidden_claims=[_reworded(claim, _rewording(pending)) for claim in item.forbidden_claims],
    )


def answer_of(item: Item) -> str:
    """The reference answer and the key points, as one text."""
    return "\n".join([item.ground_truth_answer or "", *map(str, item.key_points)])


def _rewording(replacements: Sequence[Replacement]) -> Callable[[str], str]:
    return lambda text: reduce(lambda text, one: one.made_in(text), replacements, text)


def changed_fields(old: Item, new: Item) -> dict[str, object]:
    """The fields in which a suggested item differs, as JSON values."""
    return new.model_dump(mode="json", include={name for name, value in new if value != getattr(old, name)})


def paired_values(old: str, new: str) -> list[ValuePair]:
    """Pairs each amount and date of the old text with the one of the new text that has its neighbours."""
    olds, news = _placed(old), _placed(new)
    fits = [[_fit(one, other) for other in news] for one in olds]
    pairs = []
    for number, one in enumerate(olds):
        best = _sole_best(fits[number])
        mutual = best is not None and _sole_best([row[best] for row in fits]) == number
        pairs.append(ValuePair(one.value, news[best].value if best is not None and mutual else None))
    return pairs


def with_new_values(text: str, pairs: Sequence[ValuePair]) -> str:
    """The text with each old value replaced by the new one, in the text's own spelling where it can be."""
    parts = []
    for part in split_at_quantities(text):
        if isinstance(part, str):
            parts.append(part)
            continue
        own = WrittenValue(text[part.start : part.end], part)
        pair = _pair_for(own, pairs)
        parts.append(_spelled(own, *pair) if pair else own.text)
    return "".join(parts)


class _Placed(NamedTuple):
    value: WrittenValue
    before: list[str]
    """Nearest first."""
    after: list[str]


def _placed(text: str) -> list[_Placed]:
    tokens: list[str] = []
    found: list[tuple[int, WrittenValue]] = []
    for part in split_at_quantities(text):
        if isinstance(part, str):
            tokens += words(part)
        else:
            found.append((len(tokens), WrittenValue(text[part.start : part.end], part)))
            tokens.append("")
    return [
        _Placed(value, tokens[max(at - _REACH, 0) : at][::-1], tokens[at + 1 : at + 1 + _REACH])
        for at, value in found
    ]


def _fit(old: _Placed, new: _Placed) -> int:
    """Counts the neighbouring words that two values share. The same unit, or two dates, count as one."""
    one, other = old.value.value, new.value.value
    if isinstance(one, Amount) != isinstance(other, Amount):
        return 0
    same_unit = not isinstance(one, Amount) or not isinstance(other, Amount) or one.unit == other.unit
    sides = (zip(old.before, new.before, strict=False), zip(old.after, new.after, strict=False))
    shared = sum(len(list(takewhile(lambda pair: pair[0] == pair[1], side))) for side in sides)
    # One word, such as "at", also stands before an amount of something else.
    return same_unit + shared if same_unit or shared > 1 else 0


def _sole_best(fits: Sequence[int]) -> int | None:
    best = max(fits, default=0)
    return fits.index(best) if best and fits.count(best) == 1 else None


def _pair_for(own: WrittenValue, pairs: Sequence[ValuePair]) -> tuple[WrittenValue, WrittenValue] | None:
    """The change of this value, if all the places where the old text gave it changed alike."""
    meant = [p for p in pairs if p.old.key == own.key] or [p for p in pairs if _may_mean(own, p.old)]
    if len({pair.new and pair.new.key for pair in meant}) != 1:
        return None
    old, new = meant[0]
    return (old, new) if new and new.key != old.key and not _may_mean(own, new) else None


def _may_mean(own: WrittenValue, stated: WrittenValue) -> bool:
    """A table gives a number without its unit, and an answer may leave out a unit or a part of a date."""
    match own.value, stated.value:
        case Amount(value, unit), Amount(stated_value, stated_unit):
            return value == stated_value and (unit == stated_unit or not unit or not stated_unit)
        case Day(), Day():
            return all(part in (None, other) for part, other in zip(own.key, stated.key, strict=True))
        case Amount(value, ""), Day(year):
            return value == year
    return False


def _spelled(own: WrittenValue, old: WrittenValue, new: WrittenValue) -> str:
    if own.text == old.text:
        return new.text
    match own.value, old.value, new.value:
        case Amount(), Day(), Day(int(year)):
            return str(year)
        case Amount(value), Amount(_, old_unit), Amount(new_value, new_unit) if old_unit == new_unit:
            for numeral in _NUMERAL.finditer(half_width(own.text)):
                if number_value(numeral[0]) == value:
                    digits = f"{new_value.normalize():{',' if ',' in numeral[0] else ''}f}"
                    return own.text[: numeral.start()] + digits + own.text[numeral.end() :]
    return new.text


def _carried(claim: Claim, pairs: Sequence[ValuePair]) -> Claim:
    if isinstance(claim, AmountClaim):
        written = f"{Decimal(str(claim.amount)):f} {claim.unit}".strip()
        if (text := with_new_values(written, pairs)) == written:
            return claim
        number, _, unit = text.partition(" ")
        if not re.fullmatch(r"-?\d+(\.\d+)?", number):
            return text
        return AmountClaim(amount=float(number) if "." in number else int(number), unit=unit)
    if isinstance(claim, DateClaim):
        if (text := with_new_values(claim.date[:10], pairs)) == claim.date[:10]:
            return claim
        day = next((day for day in find_dates(text) if day.year and day.month and day.day), None)
        return DateClaim(date=f"{day.year}-{day.month:02}-{day.day:02}") if day else text
    return _reworded(claim, lambda text: with_new_values(text, pairs))


def _reworded(claim: Claim, reword: Callable[[str], str]) -> Claim:
    if isinstance(claim, AnyOfClaim):
        return AnyOfClaim(any_of=tuple(dict.fromkeys(map(reword, claim.any_of))))
    return reword(claim) if isinstance(claim, str) else claim


@lru_cache(1024)
def _pattern(replacement: Replacement) -> re.Pattern[str]:
    old, new = replacement
    return re.compile(f"{_whole(new)}|" * (old in new) + f"(?P<old>{_whole(old)})")


def _whole(phrase: str) -> str:
    """A pattern for the phrase where no Latin letter or digit continues it. Chinese has no such edge."""
    edge = "[0-9A-Za-zÀ-ɏ]"
    start, end = (re.match(edge, char) for char in (phrase[0], phrase[-1]))
    body = r"\s+".join(map(re.escape, phrase.split()))
    return f"{f'(?<!{edge})' if start else ''}{body}{f'(?!{edge})' if end else ''}"
