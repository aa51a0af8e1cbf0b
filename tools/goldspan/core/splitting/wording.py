"""A question as the features by which its paraphrases are found, in English and Chinese.

Every rule here decides splits, and the same items must always get the same split. That is why this module
keeps its own tokens, stems and key, and only a fixed part of the stop list, instead of those in `core.text`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from goldspan.core.text.keywords import ASKING_WORDS
from goldspan.core.text.normalize import UNSPACED, fold_typography

_TOKEN = re.compile(rf"([{UNSPACED}]+)|(\d+(?:[.,]\d+)*)|[^\W\d_{UNSPACED}]+")
_SUFFIX = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$")
_STEM_LETTERS = 6
_FILLERS = ASKING_WORDS.union("的了吗呢啊呀吧么嘛哦是什怎样如何哪请问我你您有个些一下可以能")
_FILLER_WEIGHT = 0.3
# Neighbours in order count for little, since a paraphrase reorders them.
_WORD_PAIR_WEIGHT = 0.3
_HAN_PAIR_WEIGHT = 0.5
# Past this, a text is a document and no question.
_LONGEST = 2000


class Wording(NamedTuple):
    """A question's weighted features (stems, Han characters and pairs of them), and its numbers."""

    features: dict[str, float]
    numbers: frozenset[str]
    key: str
    """Equal for questions that differ only in letter case, spacing and punctuation."""

    @property
    def subject(self) -> dict[str, float]:
        """The features that owe nothing to fillers."""
        return {name: w for name, w in self.features.items() if w > _FILLER_WEIGHT or " " in name}


def read_wording(question: str) -> Wording:
    """Reads a question into its features, its numbers and its key."""
    features: dict[str, float] = {}
    numbers, tokens, previous = set(), [], ""
    for found in _TOKEN.finditer(fold_typography(question[:_LONGEST]).casefold()):
        token, unspaced, number = found.group(0, 1, 2)
        tokens.append(token)
        if unspaced:
            features.update({char: _FILLER_WEIGHT if char in _FILLERS else 1 for char in token})
            for pair in map(str.__add__, token, token[1:]):
                features[pair] = _HAN_PAIR_WEIGHT * (1 if _FILLERS.isdisjoint(pair) else _FILLER_WEIGHT)
        elif token in _FILLERS:
            features[token] = _FILLER_WEIGHT
        else:
            stem = token.replace(",", "") if number else _stem(token)
            if number:
                numbers.add(stem)
            features[stem] = 1
            if previous:
                features[f"{previous} {stem}"] = _WORD_PAIR_WEIGHT
            previous = stem
    return Wording(features, frozenset(numbers), "".join(tokens) + question[_LONGEST:] or question.strip())


@lru_cache(65536)
def _stem(word: str) -> str:
    return _SUFFIX.sub("", word)[:_STEM_LETTERS]
