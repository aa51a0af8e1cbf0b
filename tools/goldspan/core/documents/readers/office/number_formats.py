"""A number as Excel shows it under a format code such as `#,##0.00 "EUR"` or `d mmm yyyy`."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(
    r'(?is)"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|a/p|上午/下午|y+|m+|d+|h+|s+|a{3,4}|e[+-]0+|.'
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<>": operator.ne,
}
_DATE_PART = re.compile(r"(?i)y+|m+|d+|h+|s+|a{3,4}|\[(?:h+|m+|s+)\]")
_DIGITS = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)
# Excel's own limit on a format code.
_LONGEST = 255


def general(number: float) -> str:
    """Writes a number that has no format, with the 15 digits that Excel keeps."""
    return f"{Decimal(f'{number:.15g}'):f}" if 1e-9 < abs(number) < 1e15 else f"{number:.15G}"


def shown(number: float, code: str, from_1904: bool = False) -> str | None:
    """Formats a number. The result is None for a format that is not understood, such as a fraction."""
    if len(code) > _LONGEST or "[dbnum" in code.lower():
        return None
    tokens, signed = _section(_sections(code), number)
    try:
        if any(map(_DATE_PART.fullmatch, tokens)):
            return _date(number, tokens, from_1904).strip()
        words = _amount(abs(number), tokens)
    except (ArithmeticError, ValueError):
        return None
    return words and ("-" if signed and number < 0 else "") + words.strip()


def shown_text(code: str) -> tuple[str, str]:
    """Returns what a format puts before and after a cell's text."""
    tokens = _sections(code[:_LONGEST])[-1]
    if "@" not in tokens:
        return "", ""
    at = tokens.index("@")
    return "".join(map(_literal, tokens[:at])), "".join(map(_literal, tokens[at + 1 :]))


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section(sections: list[list[str]], number: float) -> tuple[list[str], bool]:
    """The section that applies, and whether it leaves the minus sign to be added."""
    sections = [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, test in zip(sections, conditions, strict=True):
            if not test or _COMPARISONS[test[1]](number, float(test[2])):
                return tokens, "-" not in map(_literal, tokens)
        return ["General"], True
    at = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    return sections[at], at == 0


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _amount(number: float, tokens: list[str]) -> str | None:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(general(number) if one.lower() == "general" else _literal(one) for one in tokens)
    if "/" in tokens[places[0] :][: places[-1] - places[0] + 2] and "?" in tokens:
        return None
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, one in enumerate(tokens) if one == "," and at and tokens[at - 1] in (*_DIGITS, ",")]
    grouping = [at for at in commas if whole and at < whole[-1]]
    # A comma after the digits counts in thousands.
    amount = Decimal(f"{number:.15g}").scaleb(2 * tokens.count("%") - 3 * (len(commas) - len(grouping)))
    out = ["" if at in commas else _literal(token) for at, token in enumerate(tokens)]
    for at, token in enumerate(tokens):
        if re.fullmatch(r"(?i)e[+-]0+", token):
            power = amount.adjusted() if amount else 0
            amount, out[at] = amount.scaleb(-power), f"E{power:+0{len(token) - 1}}"
    rounded = amount.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole))
    after = after.rstrip("0").ljust(sum(tokens[at] == "0" for at in decimals), "0")
    if grouping and before:
        before = f"{int(before):,}"
    for at in reversed(whole):
        out[at], before = (before, "") if at == whole[0] or grouping else (before[-1:], before[:-1])
    for digit, at in enumerate(decimals):
        out[at] = after[digit : digit + 1]
    return "".join(out[:point]) + before + "".join(out[point:])


def _date(number: float, tokens: list[str], from_1904: bool) -> str:
    # Excel counts a 29 February 1900.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if number < 60 else 30)
    decimals = tokens.count("0")
    seconds = round(number * 86400, decimals)
    if seconds < 0:
        raise ValueError(number)
    moment = epoch + timedelta(seconds=seconds)
    halves = {"am/pm": ("AM", "PM"), "a/p": ("A", "P"), "上午/下午": ("上午", "下午")}
    hour = (moment.hour - 1) % 12 + 1 if any(one.lower() in halves for one in tokens) else moment.hour
    parts = [(at, one.lower().strip("[]")[0]) for at, one in enumerate(tokens) if _DATE_PART.fullmatch(one)]
    fraction = iter(f"{moment.microsecond:06}")
    out = [
        halves[one.lower()][moment.hour >= 12] if one.lower() in halves else _literal(one) for one in tokens
    ]
    out = [next(fraction, "0") if token == "0" else words for token, words in zip(tokens, out, strict=True)]
    for place, (at, letter) in enumerate(parts):
        size = len(tokens[at].strip("[]"))
        after_hours = place > 0 and parts[place - 1][1] == "h"
        before_seconds = [one for _, one in parts[place + 1 : place + 2]] == ["s"]
        if tokens[at].startswith("["):
            out[at] = str(int(seconds // {"h": 3600, "m": 60, "s": 1}[letter])).zfill(size)
        elif letter in "hs" or (letter == "m" and size < 3 and (after_hours or before_seconds)):
            out[at] = str({"h": hour, "m": moment.minute, "s": moment.second}[letter]).zfill(min(size, 2))
        else:
            out[at] = _calendar(moment, letter, size)
    return "".join(out)


def _calendar(moment: datetime, letter: str, size: int) -> str:
    if letter == "y":
        return str(moment.year)[-2 if size < 3 else 0 :]
    if letter == "a":
        return "星期" * (size > 3) + "一二三四五六日"[moment.weekday()]
    if size < 3:
        return str(moment.month if letter == "m" else moment.day).zfill(size)
    name = _MONTHS.split()[moment.month - 1] if letter == "m" else _DAYS.split()[moment.weekday()]
    return name[: {3: 3, 5: 1}.get(size)]
