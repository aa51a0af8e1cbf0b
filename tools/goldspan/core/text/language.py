"""Telling Chinese text from text that only cites a Chinese name."""

from goldspan.core.text.normalize import HAN, HAN_CHARACTER
from goldspan.core.text.patterns import lazy_pattern

_OTHER_WORD = lazy_pattern(rf"[^\W\d_{HAN}]+")


def is_chinese(text: str) -> bool:
    """Whether the text has more Han characters than words in other scripts."""
    return not text.isascii() and len(HAN_CHARACTER.findall(text)) > len(_OTHER_WORD.findall(text))
