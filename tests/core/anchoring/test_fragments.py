import pickle
import random

import pytest

from goldspan.core.anchoring.fragments import FragmentFinder


@pytest.mark.parametrize("count", [1, 50, 3000])
def test_it_finds_exactly_the_fragments_that_a_text_has(count):
    chance = random.Random(count)

    def letters(length):
        return bytes(chance.choices(b"ab\xe4", k=length))

    texts = [letters(length) for length in (0, 7, 11, 18, 3000)]
    fragments = {letters(chance.randint(5, 20)) for _ in range(count)} | {texts[2], texts[3], texts[4][-12:]}
    finder = pickle.loads(pickle.dumps(FragmentFinder(fragments)))
    for text in texts:
        assert finder.found_in(text) == {one for one in fragments if one in text}
