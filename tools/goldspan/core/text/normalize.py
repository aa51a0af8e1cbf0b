"""Normal forms and tokenisers. Typography is folded, and facts such as signs and decimal points are kept."""

import re
import unicodedata

from goldspan.core.text.markup import STRIKE, without_emphasis
from goldspan.core.text.patterns import lazy_pattern

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# Scripts written without spaces, in which each character is a token.
UNSPACED = HAN + "\u3040-\u30ff"

# Not all of NFKC: it would turn 10² into 102.
_WIDTH_FORMS = [
    *range(0xFF01, 0xFF5F),
    *range(0xFFE0, 0xFFE7),
    *range(0xFB00, 0xFB07),
    *range(0x2F00, 0x2FD6),
]
_FOLDS: dict[str, str] = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _WIDTH_FORMS},
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("‘’‚", "'"),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
    "—": " - ",
    "…": "...",
    "。": ". ",
    "、": ",",
    "【": "[",
    "】": "]",
    "〜": "~",
}
_FOLDABLE = lazy_pattern(f"([{''.join(_FOLDS)}])")

NUMBER = r"""
    (?:[<>=≤≥≠±~$€£¥]+\s*)?(?:(?<![A-Za-z0-9.])[-+]?\.?)?\d+
    (?:(?:\.|\s*[-,:/~]\s*)\d+)*
    (?:\s*[%‰‱°℃€]|\+)?
"""
_LETTERS = rf"[^\W\d_{UNSPACED}]+"
_TOKEN = lazy_pattern(rf"{_LETTERS}(?:'{_LETTERS})*|{NUMBER}|{STRIKE}|\S", re.VERBOSE)
_LETTERS_OR_NUMBER = lazy_pattern(rf"([^\W\d_]+|{STRIKE})|({NUMBER})", re.VERBOSE)
WORD = lazy_pattern(rf"[^\W_{UNSPACED}]+|(?P<unspaced>[^\W_])")
_TERM = lazy_pattern(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]+")
_DASHES = lazy_pattern(r"(?<=\w)--+(?=\w)|\s--+\s|(?: - ){2,}")
_ELLIPSIS = lazy_pattern(r"\.{4,}")
# After a digit, a quotation mark may be feet or inches.
_QUOTE_PAIR = lazy_pattern(r"""(?<![A-Za-z0-9])(["'])([^"']{1,200})\1""")
_QUOTE_MARK = lazy_pattern(r"""(?<!\d)"|(?<![A-Za-z0-9])'|(?<!\d)'(?![A-Za-z])""")
_LINE_END_HYPHEN = lazy_pattern(r"[a-z]-[ \t]*\n\s*[a-z]")
_WORD_HYPHEN = lazy_pattern(r"(?<=[A-Za-z])-\s*(?=[a-z])")
HAN_CHARACTER = lazy_pattern(f"[{HAN}]")


def fold_typography(text: str) -> str:
    """Full-width forms, ligatures, quotation marks and dashes as their plain equivalents."""
    if text.isascii():
        return text
    parts = _FOLDABLE.split(unicodedata.normalize("NFC", text))
    parts[1::2] = map(_FOLDS.__getitem__, parts[1::2])
    return "".join(parts)


def has_han(text: str) -> bool:
    """Whether the text has any Han character."""
    return HAN_CHARACTER.search(text) is not None


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each word, whole number, Han character and punctuation mark stands."""
    return [found.span() for found in _TOKEN.finditer(text)]


def _wording_tokens(text: str) -> tuple[str, ...]:
    """What a quote says: equal for two texts that differ only in spacing, emphasis or typography."""
    text = _ELLIPSIS.sub("...", _DASHES.sub(" - ", fold_typography(without_emphasis(text))))
    text = _QUOTE_MARK.sub("", _QUOTE_PAIR.sub(r" \2 ", text))
    return tuple("".join(token.split()) for token in _TOKEN.findall(text))


def same_wording(one: str, other: str) -> bool:
    """Whether two texts differ only in spacing, emphasis, typography or hyphens at line ends."""
    if one == other or _wording_tokens(one) == _wording_tokens(other):
        return True
    # A hyphen at the end of a line may or may not belong to the word.
    if _LINE_END_HYPHEN.search(one) or _LINE_END_HYPHEN.search(other):
        return _wording_tokens(_WORD_HYPHEN.sub("", one)) == _wording_tokens(_WORD_HYPHEN.sub("", other))
    return False


def letters_and_numbers(text: str) -> str:
    """Letters and numbers alone, in lower case. Punctuation survives only as part of a number."""
    parts = _LETTERS_OR_NUMBER.findall(fold_typography(text).casefold())
    return "".join([letters or f"({''.join(number.split())})" for letters, number in parts])


def words(text: str) -> list[str]:
    """The words and numbers in lower case, with each Han character as a word."""
    return [word[0] for word in WORD.finditer(fold_typography(text).casefold())]


def terms(text: str) -> list[str]:
    """Search terms: lower-case words, and overlapping pairs of Han characters."""
    found: list[str] = []
    for term in _TERM.finditer(fold_typography(text).casefold()):
        if term[1] and len(run := term[1]) > 1:
            found.extend(map(str.__add__, run, run[1:]))
        else:
            found.append(term[0])
    return found
