"""Telling Chinese text from text that only cites a Chinese name."""

import re

from goldspan.core.text.normalize import HAN

_HAN = re.compile(f"[{HAN}]")
_OTHER_WORD = re.compile(rf"[^\W\d_{HAN}]+")


def is_chinese(text: str) -> bool:
    return not text.isascii() and len(_HAN.findall(text)) > len(_OTHER_WORD.findall(text))
