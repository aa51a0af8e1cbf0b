"""Short fingerprints by which a sentence is known again after a small rewording.

A fingerprint is a weight and a field of bits, in which each of the sentence's words sets one.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Collection, Iterable

from xxhash import xxh32_intdigest

# With four bits to a word, unrelated sentences share about a seventh of their bits.
_BITS_PER_WORD = 4
_FEWEST_BITS = 48
_BITS_IN_FOUR_LETTERS = 24
_ALIKE = 0.6
# With so few words, one other word can bring a sentence below that.
_SHORT = 4


def fingerprint(words: Collection[str], weight: int) -> str:
    """Makes a sentence's fingerprint from its words, and the weight of those that the item asks about."""
    width = max(_FEWEST_BITS, len(words) * _BITS_PER_WORD)
    width += -width % _BITS_IN_FOUR_LETTERS
    return f"{weight}:{urlsafe_b64encode(_bits(words, width).to_bytes(width // 8)).decode()}"


class KnownSentences:
    """The sentences that some fingerprints were made from."""

    def __init__(self, fingerprints: Iterable[str]) -> None:
        self._by_width: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for weight, _, letters in (one.partition(":") for one in fingerprints):
            field = urlsafe_b64decode(letters)
            self._by_width[len(field) * 8].append((int(weight), int.from_bytes(field)))

    def has(self, words: Collection[str], least_weight: float) -> bool:
        """Whether a sentence with mostly these words is known, and weighed at least so much."""
        for width, known in self._by_width.items():
            if len(words) * _BITS_PER_WORD * _ALIKE <= width:
                bits = _bits(words, width)
                for weight, other in known:
                    shared, either = (bits & other).bit_count(), (bits | other).bit_count()
                    if weight >= least_weight and shared >= _ALIKE * either:
                        return True
        return False

    def has_but_for_a_name(self, words: set[str], names: set[str], least_weight: float) -> bool:
        """Whether a short sentence is known with one other word in place of one of its `names`."""
        if not 2 <= len(words) <= _SHORT:
            return False
        kept = [_bits(words - {name}, _FEWEST_BITS) for name in names]
        return any(
            weight >= least_weight and bits & other == bits and (other ^ bits).bit_count() <= 1
            for weight, other in self._by_width.get(_FEWEST_BITS, ())
            for bits in kept
        )


def _bits(words: Collection[str], width: int) -> int:
    return sum({1 << xxh32_intdigest(word.encode()) % width for word in words})
