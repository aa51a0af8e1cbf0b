"""Whether a text states a key point or a forbidden claim, with amounts and dates compared as values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from goldspan.core.model.item import AmountClaim, AnyOfClaim, Claim, DateClaim
from goldspan.core.text.normalize import WORD, fold_typography
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.quantities import Amount, Day, canonical_unit, split_at_quantities
from goldspan.core.text.stance import Stance, bound_on, period_of, stance_on
from goldspan.core.text.units import in_base_unit

_WORD_OR_SIGN = lazy_pattern(rf"{WORD.pattern}|[+#＋＃]")  # C, C++ and C# differ.
_PLURAL = lazy_pattern(r"(?<=\w\w)(?:ies|ie|y)$|(?<=\w{3})s$")
_OPENING_DENIAL = lazy_pattern(r"(?:not|no|never) |不(?:可以|能|予|得)?|无法|没有", re.IGNORECASE)
_PLACE_NAME = lazy_pattern(
    r"(?:\b(?:source|passage|document|doc|context|reference|chunk|step|page|section|clause|article|table)s?"
    r"|来源|资料|文档|段落|步骤)[ #]*$",
    re.IGNORECASE,
)
_PLACE_NAME_AFTER = lazy_pattern(r" ?[条章节页段步款]")
_NOUN = lazy_pattern(r"[ -]?(?!(?:per|a|an|in|for|at|and|or|but)\b)[^\W\d]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A word, an amount or a date, and where it stands in a text."""

    value: str | Amount | Day
    text: str
    start: int
    end: int

    @property
    def written(self) -> str:
        """As the text spells it."""
        return self.text[self.start : self.end]

    @property
    def stance(self) -> Stance:
        """Whether the text states this, denies it, or gives it as past."""
        return stance_on(self.text, self.start, self.end, amount=not isinstance(self.value, str))

    @property
    def names_a_place(self) -> bool:
        """Whether this is a number that only points somewhere, as in "source 3" and 第三条."""
        if not isinstance(self.value, Amount) or self.value.unit:
            return False
        before = self.text[max(self.start - 12, 0) : self.start]
        numbered = before.rstrip().endswith("第") and _PLACE_NAME_AFTER.match(self.text, self.end)
        return bool(numbered or _PLACE_NAME.search(before))

    def opposes(self, other: "Mention") -> bool:
        """Whether one amount means two things: "under 13" and "13 or older", "5 a day" and "5 a week"."""
        if not isinstance(other.value, Amount):
            return False
        places = [(one.text, one.start, one.end) for one in (self, other)]
        if len({period_of(*place) for place in places} - {None}) > 1:
            return True
        ours, theirs = (bound_on(*place) for place in places)
        return ours is not None and theirs is not None and ours[0] != theirs[0] and ours[1] == theirs[1]


def states(text: str, claim: Claim) -> bool:
    """Whether the claim's words and values stand in the text, in order, and not as denied or past."""
    return "stated" in stances(text, claim)


def stances(text: str, claim: Claim) -> set[Stance]:
    """How the text stands to the claim, in all the places that mention it."""
    if isinstance(claim, AnyOfClaim):
        return {stance for option in claim.any_of for stance in stances(text, option)}
    wanted = _wanted(claim)
    if not wanted:
        return {"stated"} if str(claim).strip() in text else set()
    found = set(_stances(text, wanted))
    # "not covered" is also stated by "never covered", and 不能报销 by 无法报销.
    denial = _OPENING_DENIAL.match(wanted[0].text)
    if denial and "denied" in _stances(text, _mentions(wanted[0].text[denial.end() :], True)):
        found.add("stated")
    return found


def missing_quantities(text: str, claim: Claim) -> list[str]:
    """The claim's amounts and dates that the text lacks or denies. A bare number serves, as in a table."""
    if isinstance(claim, AnyOfClaim):
        return min((missing_quantities(text, option) for option in claim.any_of), key=len)
    return [
        str(claim) if isinstance(claim, AmountClaim) else wanted.written
        for wanted in _wanted(claim)
        if _is_definite(wanted)
        and not any(
            one.stance != "denied" or wanted.stance == "denied"
            for one in _mentions(text, True)
            if _matches(one, wanted, bare=True)
        )
    ]


def quantities_in(text: str) -> list[Mention]:
    """The text's amounts and dates. Numbers such as that of "source 3" count only where there is no other."""
    found = [one for one in _mentions(text, True) if not isinstance(one.value, str)]
    return [one for one in found if not one.names_a_place] or found


def same_quantity(one: Mention, wanted: Mention) -> bool:
    """Whether the two have the same value. A number with no unit serves for one with a unit."""
    return _matches(one, wanted, bare=True)


def _is_definite(one: Mention) -> bool:
    return isinstance(one.value, Day) or (isinstance(one.value, Amount) and not one.value.implied)


def _stances(text: str, wanted: tuple[Mention, ...]) -> Iterator[Stance]:
    # "days" is stated by "30 days", so a claim with no quantity is sought among plain words.
    counts = any(not isinstance(one.value, str) for one in wanted)
    found = _mentions(text, counts)
    for start in range(len(found) - len(wanted) + 1 if wanted else 0):
        run = found[start : start + len(wanted)]
        pairs = zip(run, wanted, strict=True)
        if not all(_matches(one, other, bare=_stands_alone(one)) for one, other in pairs):
            continue
        if len(run) == 1 and run[0].names_a_place and run[0] not in quantities_in(text):
            continue
        yield stance_on(run[0].text, run[0].start, run[-1].end, amount=not isinstance(run[0].value, str))


def _stands_alone(one: Mention) -> bool:
    """The answer to "How many days?" may be "It is 30.", where the number counts nothing else."""
    return isinstance(one.value, Amount) and not one.names_a_place and not _NOUN.match(one.text, one.end)


def _wanted(claim: str | AmountClaim | DateClaim) -> tuple[Mention, ...]:
    if isinstance(claim, DateClaim):
        year, month, day = map(int, claim.date[:10].split("-"))
        return (Mention(Day(year, month, day, 0, 0), claim.date, 0, len(claim.date)),)
    if isinstance(claim, AmountClaim):
        # Read as text, so that a unit may hold more than we know: 万元, "EUR per night", "seats".
        number = f"{Decimal(str(claim.amount)):f}"
        return _mentions(f"{number} {canonical_unit(claim.unit)}", True)
    return _mentions(claim, True)


@lru_cache(maxsize=256)  # An answer is read once for all of its item's claims.
def _mentions(text: str, with_quantities: bool) -> tuple[Mention, ...]:
    text, position, found = plain_prose(text), 0, list[Mention]()
    for part in split_at_quantities(text) if with_quantities else [text]:
        if isinstance(part, str):
            words = _WORD_OR_SIGN.finditer(text, position, position + len(part))
            found += (Mention(_singular(word[0]), text, *word.span()) for word in words)
        else:
            found.append(Mention(part, text, part.start, part.end))
            position = part.end
    return tuple(found)


@lru_cache(65536)
def _singular(word: str) -> str:
    """Only a plural's ending is dropped: with the stemmer, "refunded" would state "refundable"."""
    return _PLURAL.sub(lambda end: "" if end[0] == "s" else "y", fold_typography(word).casefold())


def _matches(one: Mention, wanted: Mention, *, bare: bool) -> bool:
    match one.value, wanted.value:
        case Amount(value, unit), Amount(wanted_value, wanted_unit):
            if not wanted_unit or (bare and not unit):
                return value == wanted_value and _is_definite(one)
            return in_base_unit(value, unit) == in_base_unit(wanted_value, wanted_unit)
        case Day(), Day(_, None, None) if not wanted.written.endswith("年"):
            return one.written == wanted.written  # 01/02/2026, whose day and month are in doubt
        case Day(year, month, day), Day(wanted_year, wanted_month, wanted_day):
            return wanted_year in (None, year) and wanted_month in (None, month) and wanted_day in (None, day)
        case (Day(year), Amount(value, "")) | (Amount(value, ""), Day(year, None, None)):
            return year == value  # "in 2026" and 2026年
    return one.value == wanted.value
