import random
import re

import pytest

from goldspan.core.text.patterns import ScreenedPattern, lazy_pattern

PIECES = [
    "appl",
    "APPLY",
    "²",
    "é",
    "ı",
    "i",
    "İ",
    "ſ",
    "s",
    "only",
    " ",
    "\x1c",
    "\u3000",
    "\n",
    "仅",
    "٣",
    "7",
]


@pytest.mark.parametrize("pattern", [r"(?i)\bappl\w+ only\b", r"(?i)\bis\b|仅\s\d", r"(?m)^[\s7]*only$"])
def test_the_screen_hides_no_match(pattern):
    chance, screened = random.Random(0), ScreenedPattern(pattern)
    texts = ["".join(chance.choices(PIECES, k=6)) for _ in range(20_000)]
    expected = [[one.span() for one in re.finditer(pattern, text)] for text in texts]
    assert any(expected)
    assert [[one.span() for one in screened.finditer(text)] for text in texts] == expected


def test_a_lazy_pattern_is_compiled_on_use_and_with_its_flags():
    faulty = lazy_pattern("(")
    with pytest.raises(re.error):
        faulty.search("")
    assert lazy_pattern("a+", re.IGNORECASE).findall("aA b a") == ["aA", "a"]
