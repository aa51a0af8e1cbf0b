"""Personal data that has a shape: phones, emails, cards, IBANs, IP addresses and identity numbers.

Patterns only propose; libraries that know the check digits and numbering plans decide. They are imported
when a text first has a candidate. Boundaries are ASCII, since `\\b` sees none between 话 and 1.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from goldspan.core.text.numerals import half_width
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.phones import find_phones

Spans = Iterator[tuple[int, int]]

_FLAGS = re.ASCII | re.IGNORECASE
# Every kind has one of these, and a year or an amount has none.
_CANDIDATE = lazy_pattern(r"@|\d(?:\D{0,3}\d){6}|\d(?:\.\d+){3}|\d\d[ A-Za-z]{4}|:[\da-fA-F]{0,4}:")
_LETTER = r"a-z\dÀ-ɏ"
_EMAIL = lazy_pattern(
    rf"(?<![{_LETTER}])[{_LETTER}_][{_LETTER}_.%+'-]{{0,63}}@(?:[{_LETTER}-]{{1,63}}\.){{1,8}}[a-z]{{2,24}}",
    _FLAGS,
)
_CN_ID = lazy_pattern(r"(?<!\d)[1-8]\d{5}[ -]?(?:19|20)\d\d ?[01]\d[0-3]\d[ -]?\d{3}[\dx](?!\d)", _FLAGS)
_CN_ID_CUE = lazy_pattern(r"(?:身份证|证件号|\bID\b)\D{0,12}$", _FLAGS)
_OLD_CN_ID = lazy_pattern(r"身份证\D{0,8}([1-8]\d{7}[01]\d[0-3]\d{4})(?!\d)", _FLAGS)
_IBAN = lazy_pattern(r"(?<![a-z\d])(?=([a-z]{2}\d\d(?:[ -]?[a-z\d]){11,30}))", _FLAGS)
_CARD = lazy_pattern(
    r"(?<![\d+])(?<!\d\.)(?=(\d{12,19}|\d{4}([ -])\d{4,6}(?:\2\d{1,5}){1,3}|\d{6} \d{13})(?!\d))", _FLAGS
)
_YEARS = lazy_pattern(r"(?:(?:19|20)\d\d[ -]){3}")
_CARD_CUE = lazy_pattern(r"\b(?:card|cc|visa|mastercard|maestro|amex|credit|debit)\b|卡", _FLAGS)
_NAMED_CARD = lazy_pattern(r"(?:\bcard(?: number| no\.?)?(?: is)?|卡号?[是为]?)[ :#]{0,3}$", _FLAGS)
_IPV4 = lazy_pattern(r"(?<!\d)(?<!\d\.)(?<!\bv)(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)", _FLAGS)
_IPV6 = lazy_pattern(r"(?<![a-z\d])(?:[\da-f]{1,4}|(?=::))(?::[\da-f]{0,4}){2,7}(?![a-z\d]|\.\d)", _FLAGS)
_NUMBERING_CUE = lazy_pattern(r"(?:\b(?:version|release|section|clause)|版本号?|条款|第)[ :]{0,2}$", _FLAGS)
_SSN = lazy_pattern(r"(?<!\d)(?<!\d-)\d{3}([- ]?)\d\d\1\d{4}(?!-?\d)", _FLAGS)
_SSN_CUE = lazy_pattern(r"\bssn\b|social security|社会安全", _FLAGS)
_CUE_REACH = 40


@dataclass(frozen=True, slots=True)
class Hit:
    """One piece of personal data: its kind, and where it is in the text."""

    kind: str
    start: int
    end: int


def find_personal_data(text: str, kinds: Collection[str] | None = None) -> list[Hit]:
    """The hits in order, none overlapping; `kinds` keeps those of some of KINDS."""
    rest = half_width(text).replace("\u00a0", " ")
    if not _CANDIDATE.search(rest):
        return []
    hits = []
    # All kinds are sought even when few are wanted, or a card would pass for a phone.
    for kind, finder in _FINDERS.items():
        parts, position = [], 0
        for start, end in finder(rest):
            if start >= position:
                hits.append(Hit(kind, start, end))
                parts += [rest[position:start], "\0" * (end - start)]
                position = end
        rest = "".join(parts) + rest[position:]
    return sorted((hit for hit in hits if kinds is None or hit.kind in kinds), key=lambda hit: hit.start)


def _follows(cue: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(cue.search(match.string, max(match.start() - _CUE_REACH, 0), match.start()))


def _emails(text: str) -> Spans:
    if "@" in text:
        yield from (match.span() for match in _EMAIL.finditer(text))


def _chinese_ids(text: str) -> Spans:
    for match in _CN_ID.finditer(text):
        from stdnum.cn import ric

        # Not ric.is_valid: it rejects real numbers whose county was renumbered.
        number = re.sub("[ -]", "", match[0]).upper()
        if ric.calc_check_digit(number) == number[-1] or _follows(_CN_ID_CUE, match):
            yield match.span()


def _old_chinese_ids(text: str) -> Spans:
    return (match.span(1) for match in _OLD_CN_ID.finditer(text))


def _ibans(text: str) -> Spans:
    for match in _IBAN.finditer(text):
        from stdnum import iban

        # The pattern runs on into the next words, so try each place where one ends.
        ends = [word.end() for word in re.finditer(r"\w+", match[1]) if word.end() >= 15]
        if end := next((end for end in ends if iban.is_valid(match[1][:end], check_country=False)), None):
            yield match.start(), match.start() + end


def _cards(text: str) -> Spans:
    for match in _CARD.finditer(text):
        if _YEARS.match(match[1]):
            continue
        from stdnum import luhn

        # An expiry date or a security code may follow as one more group.
        for group in reversed(list(re.finditer(r"\d+", match[1]))):
            digits = re.sub(r"\D", "", match[1][: group.end()])
            if not 12 <= len(digits) <= 19 or not luhn.is_valid(digits):
                continue
            # One number in ten passes Luhn's check, so an unusual one needs a word about cards.
            usual = len(digits) >= 14 and digits[0] in "23456"
            if usual or _CARD_CUE.search(
                text, max(match.start() - 2 * _CUE_REACH, 0), match.end(1) + _CUE_REACH
            ):
                yield match.start(), match.start() + group.end()
                break
        else:
            # With one digit mistyped, it still gives the card away.
            if sum(map(str.isdigit, match[1])) >= 15 and _follows(_NAMED_CARD, match):
                yield match.span(1)


def _ip_addresses(text: str) -> Spans:
    for match in sorted((*_IPV4.finditer(text), *_IPV6.finditer(text)), key=re.Match.start):
        import ipaddress

        written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        try:
            ipaddress.ip_address(written)
        except ValueError:
            continue
        # Without a long group, a::b and [1::2] are code.
        plausible = "." in written or re.search(r"(?=\w{0,3}\d)\w{4}", written)
        if plausible and not _follows(_NUMBERING_CUE, match):
            yield match.start(), match.start() + len(written)


def _social_security_numbers(text: str) -> Spans:
    for match in _SSN.finditer(text):
        from stdnum.us import ssn

        if (match[1] == "-" and ssn.is_valid(match[0])) or _follows(_SSN_CUE, match):
            yield match.span()


# The surest kinds come first: text that one has taken is hidden from the rest.
_FINDERS: dict[str, Callable[[str], Spans]] = {
    "email": _emails,
    "iban": _ibans,
    "cn_id": lambda text: iter(sorted((*_chinese_ids(text), *_old_chinese_ids(text)))),
    "card": _cards,
    "ip": _ip_addresses,
    "ssn": _social_security_numbers,
    "phone": find_phones,
}
KINDS = tuple(_FINDERS)
