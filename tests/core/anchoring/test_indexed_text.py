import random

import pytest

from goldspan.core.anchoring.indexed_text import IndexedText


@pytest.mark.parametrize("alphabet", ["abcd", "人民法院a1", "aé😀\0"])
def test_the_index_finds_what_reading_finds(alphabet):
    chance = random.Random(0)
    plain = "".join(chance.choices(alphabet, k=40_000))
    text = IndexedText(plain)
    for _ in range(600):
        at = chance.choice([0, len(plain) - 3, chance.randrange(len(plain))])
        needle = plain[at : at + chance.choice([0, 1, 3, 7, 9, 40])] + chance.choice(["", "z", alphabet[0]])
        limits = chance.choice([(), (at // 8,), (1, -1), (0, at + 5)])
        assert text.find(needle, *limits) == plain.find(needle, *limits)
    assert "_index" in vars(text)
