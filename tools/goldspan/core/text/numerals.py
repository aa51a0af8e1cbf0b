"""Numbers as English and Chinese write them: patterns that match one, and its exact value."""

import re
from decimal import Decimal

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("￥￡−–\u3000", "¥£-- ")
# A full-width comma separates clauses ("100，200"), except between full-width digits.
del _NARROW[ord("，")]
_WIDE = re.compile(f"[{''.join(map(chr, _NARROW))}]")
_WIDE_THOUSANDS = re.compile("，(?<=[０-９].)(?=[０-９]{3}(?![０-９]))")

_HAN_DIGITS = {
    char: value
    for value, chars in enumerate(
        ("零〇", "一壹", "二两兩贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖")
    )
    for char in chars
}
_HAN_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_HAN_POWERS |= {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_ONES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {word: value for value, word in enumerate((*_ONES, *_TEENS, "eighteen", "nineteen"))}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
_WORD_POWERS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
HAN_POWER = f"[{''.join(_HAN_POWERS)}]"
HAN_CLAUSE_NUMBER = "[零〇一二两三四五六七八九十百千]{1,8}"
"""The number of a clause, chapter or item, such as the 八 of 第八条."""
_WORD_POWER = rf"(?:{'|'.join(_WORD_POWERS)})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_ONES[1:])})|{'|'.join(_WORDS)})\b"
_GAP = "\u00a0\u202f\u2009'"

_ARABIC = (
    rf"(?:\d{{1,3}}(?:[,{_GAP}]\d{{3}}){{1,8}}(?:\.\d+)?|\d{{1,3}}(?:\.\d{{3}}){{1,8}},\d\d"
    r"|\d+,\d\d?(?=\s?(?:€|eur))|\d+(?:\.\d+)?|\.\d+)(?!\.?\d)"
)
# The patterns are for narrowed text, with re.ASCII, re.IGNORECASE and re.VERBOSE.
IN_DIGITS = (
    rf"{_ARABIC}(?:[ ]?{HAN_POWER}{{1,2}}(?!克|米|瓦|分)(?:\d{{1,4}}{HAN_POWER}{{1,2}}(?!克|米)){{0,3}}"
    rf"(?:\d{{1,4}}(?=[ ]?[元块]))?|(?:\s{_WORD_POWER}){{1,2}})?"
)
IN_HAN = (
    rf"(?:{HAN_DIGIT}|[十拾])(?:{HAN_DIGIT}|{HAN_POWER}(?!克|米|瓦)){{0,24}}"
    rf"(?:点{HAN_DIGIT}{{1,8}}{HAN_POWER}{{0,2}})?"
)
IN_WORDS = (
    rf"\b(?:{_BELOW_100}|a(?=\s{_WORD_POWER}))"
    rf"(?:[\s-]{_WORD_POWER}(?:\s(?:and\s)?{_BELOW_100})?){{0,8}}"
)
_PIECE = re.compile(rf"[\d.,{_GAP}]+|[a-z]+|{HAN_DIGIT}+(?:点{HAN_DIGIT}+)?|{HAN_POWER}", re.ASCII)


def half_width(text: str) -> str:
    """Turn full-width forms into ASCII one for one, so that offsets still hold (NFKC moves them)."""
    if text.isascii() or not _WIDE.search(text):
        return text
    return _WIDE.sub(lambda wide: wide[0].translate(_NARROW), _WIDE_THOUSANDS.sub(",", text))


def number_value(numeral: str) -> Decimal:
    """The value of text that IN_DIGITS, IN_HAN or IN_WORDS matched."""
    terms: list[Decimal] = []
    pending: Decimal | None = None
    pieces = [piece for piece in _PIECE.findall(numeral.lower()) if piece not in ("a", "and")]
    for piece in pieces:
        power = _HAN_POWERS.get(piece) or _WORD_POWERS.get(piece)
        if power is None:
            pending = (pending or 0) + _plain_value(piece)
            continue
        # A power multiplies all that is smaller to its left: the 万 of 一亿三千五百万.
        while terms and terms[-1] < power:
            pending = (pending or 0) + terms.pop()
        terms.append((Decimal(1) if pending is None else pending) * power)
        pending = None
    if pending and len(pieces) > 1 and len(pieces[-1]) == 1 and pieces[-2] in _HAN_POWERS:
        pending *= _HAN_POWERS[pieces[-2]] // 10  # 一万五 is 15,000, and 一万零五 is 10,005
    return sum(terms, pending or Decimal(0))


def _plain_value(piece: str) -> Decimal:
    if piece in _WORDS:
        return Decimal(_WORDS[piece])
    if piece[0] in _HAN_DIGITS:
        return Decimal("".join(str(_HAN_DIGITS.get(char, ".")) for char in piece))
    if "," in piece[-3:]:  # a decimal comma: 1.200,50
        piece = piece.replace(".", "").replace(",", ".")
    return Decimal(re.sub(f"[,{_GAP}]", "", piece))
