"""Whether a text states a key point or a forbidden claim, with amounts and dates compared as values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from goldspan.core.model.item import AmountClaim, AnyOfClaim, Claim, DateClaim
from goldspan.core.text.normalize import WORD, fold_typography
from goldspan.core.text.quantities import Amount, Day, canonical_unit, split_at_quantities
from goldspan.core.text.units import in_base_unit

_WORD_OR_SIGN = re.compile(rf"{WORD.pattern}|[+#]")  # C, C++ and C# differ.
# Only a denial that stands right before the claim; one further off needs a judge.
_DENIAL = re.compile(
    r"(?:(?:\b(?:can)?not|\bnever|n['’]t|\bno longer)(?: be)?"
    r"|不[是能会可得予再]?|不可以|并非|无法|无需)[ *_]*$",
    re.IGNORECASE,
)
_DENIAL_REACH = 16


@dataclass(frozen=True, slots=True)
class _Token:
    value: str | Amount | Day
    written: str
    denied: bool = False


def states(text: str, claim: Claim) -> bool:
    """Whether the claim's words and values stand in the text, in order and not directly denied."""
    if isinstance(claim, AnyOfClaim):
        return any(states(text, option) for option in claim.any_of)
    wanted = _wanted(claim)
    if not wanted:
        return str(claim).strip() in text
    # "days" is stated by "30 days", so a claim with no quantity is sought among plain words.
    tokens = _tokens(text, any(not isinstance(token.value, str) for token in wanted))
    # The answer to "How many days?" may be just "30".
    bare = len(tokens) == 1
    return any(
        not tokens[start].denied
        and all(_matches(tokens[start + n], token, bare=bare) for n, token in enumerate(wanted))
        for start in range(len(tokens) - len(wanted) + 1)
    )


def missing_quantities(text: str, claim: Claim) -> list[str]:
    """The claim's amounts and dates that the text lacks or denies. A bare number serves, as in a table."""
    if isinstance(claim, AnyOfClaim):
        return min((missing_quantities(text, option) for option in claim.any_of), key=len)
    return [
        str(claim) if isinstance(claim, AmountClaim) else wanted.written
        for wanted in _wanted(claim)
        if not isinstance(wanted.value, str)
        and not any(
            _matches(token, wanted, bare=True)
            for token in _tokens(text, True)
            if wanted.denied or not token.denied
        )
    ]


def _wanted(claim: str | AmountClaim | DateClaim) -> tuple[_Token, ...]:
    if isinstance(claim, DateClaim):
        year, month, day = map(int, claim.date[:10].split("-"))
        return (_Token(Day(year, month, day, 0, 0), claim.date),)
    if isinstance(claim, AmountClaim):
        # Read as text, so that a unit may hold more than we know: 万元, "EUR per night", "seats".
        number = f"{Decimal(str(claim.amount)):f}"
        return _tokens(f"{number} {canonical_unit(claim.unit)}", True)
    return _tokens(claim, True)


@lru_cache(maxsize=256)  # An answer is read once for all of its item's claims.
def _tokens(text: str, with_quantities: bool) -> tuple[_Token, ...]:
    tokens: list[_Token] = []
    for part in split_at_quantities(text) if with_quantities else [text]:
        if isinstance(part, str):
            tokens += _words(part)
        else:
            tokens.append(_Token(part, text[part.start : part.end], _denied(text, part.start)))
    return tuple(tokens)


def _words(text: str) -> Iterator[_Token]:
    """Only a plural's "s" is dropped: with the stemmer, "refunded" would state "refundable"."""
    text = fold_typography(text).casefold()
    for word in _WORD_OR_SIGN.finditer(text):
        singular = word[0].removesuffix("s") if len(word[0]) > 3 else word[0]
        yield _Token(singular, word[0], _denied(text, word.start()))


def _denied(text: str, start: int) -> bool:
    return bool(_DENIAL.search(text, max(start - _DENIAL_REACH, 0), start))


def _matches(token: _Token, wanted: _Token, *, bare: bool) -> bool:
    match token.value, wanted.value:
        case Amount(value, unit), Amount(wanted_value, wanted_unit):
            if not wanted_unit or (bare and not unit):
                return value == wanted_value
            return in_base_unit(value, unit) == in_base_unit(wanted_value, wanted_unit)
        case Day(), Day(_, None, None) if not wanted.written.endswith("年"):
            return token.written == wanted.written  # 01/02/2026, whose day and month are in doubt
        case Day(year, month, day), Day(wanted_year, wanted_month, wanted_day):
            return wanted_year in (None, year) and wanted_month in (None, month) and wanted_day in (None, day)
        case (Day(year), Amount(value, "")) | (Amount(value, ""), Day(year, None, None)):
            return year == value  # "in 2026" and 2026年
    return token.value == wanted.value
