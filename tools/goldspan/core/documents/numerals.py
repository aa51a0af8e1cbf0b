"""Writing the number of a list item in letters, or in Roman or Chinese numerals."""

from collections.abc import Callable

_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)
# Roman numerals end here, and no list is longer.
_LARGEST = 3999


def numeral(number: int, style: str) -> str:
    """Writes a number in one of `STYLES`, or in digits where the style has no such number."""
    return STYLES[style](number) if 0 < number <= _LARGEST else str(number)


def _roman(number: int) -> str:
    words = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        words += letters * count
    return words


def _letters(number: int) -> str:
    """a to z, then aa, ab."""
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)


def _repeated_letter(number: int) -> str:
    """a to z, then aa, bb."""
    return chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)


def _chinese(number: int, digits: str = "零一二三四五六七八九", units: str = "十百千") -> str:
    words = ""
    for place, digit in reversed(list(enumerate(map(int, reversed(str(number)))))):
        if digit:
            words += digits[digit] + (units[place - 1] if place else "")
        elif not words.endswith(digits[0]):
            words += digits[0]
    return words.rstrip(digits[0]).removeprefix("一" if 10 <= number < 20 else "")


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if number % 100 // 10 == 1 else number % 10, "th")
    return f"{number}{ending}"


def _one_of(signs: str) -> Callable[[int], str]:
    return lambda number: signs[number - 1 : number] or str(number)


STYLES: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "two digits": "{:02}".format,
    "ordinal": _ordinal,
    "full width": lambda number: "".join(chr(ord("０") + int(digit)) for digit in str(number)),
    "a": _letters,
    "A": lambda number: _letters(number).upper(),
    "aa": _repeated_letter,
    "AA": lambda number: _repeated_letter(number).upper(),
    "i": lambda number: _roman(number).lower(),
    "I": _roman,
    "一": _chinese,
    "一〇": lambda number: "".join("〇一二三四五六七八九"[int(digit)] for digit in str(number)),
    "壹": lambda number: _chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    "甲": _one_of("甲乙丙丁戊己庚辛壬癸"),
    "子": _one_of("子丑寅卯辰巳午未申酉戌亥"),
    "①": _one_of("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "⑴": _one_of("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
    "⒈": _one_of("⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛"),
    "㈠": _one_of("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
}
