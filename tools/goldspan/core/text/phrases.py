"""Runs of words that are long enough to tell which document a text repeats."""

from collections.abc import Iterator

from goldspan.core.text.normalize import has_han, words

_WORDS = 7
_HAN_CHARACTERS = 12


def phrase_hashes(text: str) -> Iterator[int]:
    """Hashes every run of 7 words or 12 Han characters, whatever its case, markup and punctuation."""
    own = words(text)
    weights = [_WORDS if has_han(word) else _HAN_CHARACTERS for word in own]
    start = weight = 0
    for end, added in enumerate(weights, 1):
        weight += added
        while weight >= _WORDS * _HAN_CHARACTERS:
            yield hash(tuple(own[start:end]))
            weight -= weights[start]
            start += 1
