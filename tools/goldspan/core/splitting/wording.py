"""A question as the features by which its paraphrases are found, in English and Chinese."""

import re
from functools import lru_cache
from typing import NamedTuple

from goldspan.core.text.normalize import HAN, fold_typography

_TOKEN = re.compile(rf"([{HAN}\u3040-\u30ff]+)|(\d+(?:[.,]\d+)*)|[^\W\d_{HAN}\u3040-\u30ff]+")
_SUFFIX = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$")
_STEM_LETTERS = 6
# Words that make a sentence a question, or a polite one, and say nothing of its subject.
_FILLER_WORDS = """a about am an and any are as at be been by can could d did do does for from get has have
how i if in is it its kindly know ll m may me much my of on or our please re s shall should so some tell that
the their there these this to us ve was we were what whats which will with would you your"""
_FILLERS = frozenset(
    [*_FILLER_WORDS.split(), *"的了吗呢啊呀吧么嘛哦是什怎样如何哪请问我你您有个些一下可以能"]
)
_FILLER_WEIGHT = 0.3
# Neighbours in order count for little, since a paraphrase reorders them.
_WORD_PAIR_WEIGHT = 0.3
_HAN_PAIR_WEIGHT = 0.5
# Past this, a text is a document and no question.
_LONGEST = 2000


class Wording(NamedTuple):
    features: dict[str, float]
    numbers: frozenset[str]
    key: str
    """Equal for questions that differ only in letter case, spacing and punctuation."""

    @property
    def subject(self) -> dict[str, float]:
        """The features that owe nothing to fillers."""
        return {
            name: weight for name, weight in self.features.items() if weight > _FILLER_WEIGHT or " " in name
        }


def read_wording(question: str) -> Wording:
    features: dict[str, float] = {}
    numbers, tokens, previous = set(), [], ""
    for found in _TOKEN.finditer(fold_typography(question[:_LONGEST]).casefold()):
        tokens.append(token := found[0])
        if found[1]:
            features.update({char: _FILLER_WEIGHT if char in _FILLERS else 1 for char in token})
            for pair in map(str.__add__, token, token[1:]):
                features[pair] = _HAN_PAIR_WEIGHT * (1 if _FILLERS.isdisjoint(pair) else _FILLER_WEIGHT)
        elif token in _FILLERS:
            features[token] = _FILLER_WEIGHT
        else:
            if found[2]:
                numbers.add(token := token.replace(",", ""))
            features[stem := token if found[2] else _stem(token)] = 1
            if previous:
                features[f"{previous} {stem}"] = _WORD_PAIR_WEIGHT
            previous = stem
    return Wording(features, frozenset(numbers), "".join(tokens) + question[_LONGEST:] or question.strip())


@lru_cache(65536)
def _stem(word: str) -> str:
    return _SUFFIX.sub("", word)[:_STEM_LETTERS]
