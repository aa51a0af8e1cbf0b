"""A reply as its reader takes it, whatever its markup, script and contractions."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from goldspan.core.text.markup import without_emphasis
from goldspan.core.text.normalize import has_han

_SPACES_AND_MARKS = str.maketrans("\u00a0\u202f\u2009\u2010\u2011’", "   --'", "\u00ad\u200b\u2060\ufeff")
_CITATION_MARK = re.compile(r"[\[【]\^?\d{1,3}(?:\s?[-,，]\s?\d{1,3})*\^?[\]】]")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]{1,1000}\)")
_STRUCK = re.compile(r"~~[^~\n]{1,500}~~")
_TEX = re.compile(r"\\(?:text|mathrm|mathbf|textbf|boxed)\{([^{}]{0,200})\}|\\[()\[\]]")
_FORMULA = re.compile(r"(?<!\\)\$([^$\\\n]{0,100}\\[^$\n]{0,100}[^$\\\n])\$(?!\d)")
_LIST_NUMBER = re.compile(
    r"(?m)(?:^[ \t#]{0,20}|(?<=[。；：;:]) ?)(?:\d{1,2}(?:[.)](?!\d)|[、）．])|[(（]\d{1,2}[)）])[ \t]*(?=\S)"
)
_LONG_FORMS = [
    (re.compile(short, re.IGNORECASE), long)
    for short, long in (
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\bnon-|\bnon(?=refund|transfer|deduct|tax|reimburs)", "not "),
    )
]


@lru_cache(1024)
def plain_prose(text: str) -> str:
    """The text without Markdown, citation marks or list numbers, in simplified characters and long forms."""
    text = _FORMULA.sub(r"\1", text)
    text = _TEX.sub(r"\1", text.translate(_SPACES_AND_MARKS).replace("{,}", ","))
    text = _STRUCK.sub("", without_emphasis(_LINK_TARGET.sub("", text))).replace("**", "")
    text = _CITATION_MARK.sub("", text)
    unnumbered, numbers = _LIST_NUMBER.subn("\n", text)
    text = unnumbered if numbers > 1 else text  # A lone "3. That is the limit." is no list.
    for short, long in _LONG_FORMS:
        text = short.sub(long, text)
    return _simplifier()(text) if has_han(text) else text


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert
