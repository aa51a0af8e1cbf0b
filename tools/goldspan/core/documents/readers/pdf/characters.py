"""The letters that a reader sees, for the codes that fonts give instead."""

import re
import unicodedata

from goldspan.core.text.normalize import UNSPACED

UNKNOWN = "\ufffd"
SOFT_HYPHEN = "\u00ad"
WIDE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
"""A character of a script that is written without spaces."""

# Ligatures, and the radicals that fonts give for the Chinese characters of the same shape.
_SPELLED_OUT = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0x2E80, 0x2FD6))
}
# Office's symbol fonts keep their signs at private codes.
_PRIVATE_SIGNS = {
    "symbol": str.maketrans("\uf0b7\uf0a3\uf0b3\uf0b1\uf0b4\uf0b0\uf0ae\uf02d\uf020", "•≤≥±×°→- "),
    "wingdings": str.maketrans(
        "\uf0a7\uf06c\uf06e\uf075\uf076\uf0d8\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8\uf06f\uf020", "••••••✓✗☑☒☐☐ "
    ),
}
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_PRIVATE = re.compile(f"[\ue000-\uf8ff{UNKNOWN}]")


def spelled(codes: str, font: str) -> str:
    """Turns a word's codes into letters, with `UNKNOWN` for a code that is none."""
    if codes.isascii() and codes.isprintable():
        return codes
    text = codes.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_SPELLED_OUT)
    for name, signs in _PRIVATE_SIGNS.items():
        if name in font.lower():
            text = text.translate(signs)
    return _UNREADABLE.sub(UNKNOWN, text)


def is_undecoded(text: str) -> bool:
    """Whether some of a word is no letter that is known outside its font."""
    return not text.isascii() and bool(_PRIVATE.search(text))
