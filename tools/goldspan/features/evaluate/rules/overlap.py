"""How far an answer's words are those of its reference."""

import re
from collections import Counter
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from goldspan.core.text.keywords import ASKING_WORDS, stem
from goldspan.core.text.normalize import fold_typography, has_han, terms, words
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.quantities import Amount, Day, split_at_quantities
from goldspan.core.text.units import in_base_unit

_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_ARTICLES = frozenset({"a", "an", "the"})
_EMPTY_WORDS = ASKING_WORDS - {"d", "m", "s", "us", "may", "i"} | {"into", "than", "then", "they", "also"}
_EMPTY_HAN = re.compile("[的了是和与及或在吗呢]")
_JOINED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|\d)|(?<='s)\b|'s\b")
# Words that agree this far are mostly forms of one word that the stemmer keeps apart.
_STEM_LENGTH = 6
_SHORT_REFERENCE = 4
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_IN_FIGURES = {word: str(number) for number, word in enumerate(_ORDINALS.split(), 1)}
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")


class Overlap(NamedTuple):
    """How an answer's words compare with the reference's: equal or not, their F1 and their recall."""

    exact: bool
    f1: float
    recall: float


def overlap(answer: str, reference: str) -> Overlap:
    """SQuAD's measures, with each Han character a word, and amounts and dates compared as values."""
    given, wanted = _tokens(plain_prose(answer)), _tokens(plain_prose(reference))
    if not (given and wanted):
        same = answer.strip().casefold() == reference.strip().casefold()
        return Overlap(same, float(same), float(same))
    shared = (Counter(given) & Counter(wanted)).total()
    return Overlap(given == wanted, 2 * shared / (len(given) + len(wanted)), shared / len(wanted))


@lru_cache(4096)
def content_terms(text: str) -> frozenset[str]:
    """The stems, numbers and pairs of Han characters that carry what a text says."""
    found = terms(_EMPTY_HAN.sub(" ", _JOINED.sub(" ", plain_prose(text))))
    return frozenset(_stem(term) for term in found if term not in _EMPTY_WORDS)


@lru_cache(4096)
def content_words(text: str) -> frozenset[str]:
    """The same, with single Han characters in place of their pairs."""
    return frozenset(word for term in content_terms(text) for word in (term if has_han(term) else [term]))


def share_held(wanted: frozenset[str], given: frozenset[str]) -> float:
    """The share of `wanted` that is in `given`. All of nothing is."""
    return len(wanted & given) / len(wanted) if wanted else 1.0


def telling_share(question: str, answer: str, reference: str) -> float:
    """The share of the reference's words that the answer has. Those of the question do not count.

    In Chinese it is the mean of the shares of characters and of their pairs.
    """
    if not content_terms(reference):
        return overlap(answer, reference).recall
    return fmean(
        share_held(units(reference) - units(question) or units(reference), units(answer))
        for units in (content_terms, content_words)
    )


def needed_share(question: str, reference: str, for_short: float) -> float:
    """The `telling_share` that a right answer has. A long reference can be worded in more ways."""
    length = len(content_terms(reference) - content_terms(question))
    return float(for_short * (_SHORT_REFERENCE / max(length, _SHORT_REFERENCE)) ** 0.25)


def _stem(term: str) -> str:
    if term.isascii() and term.isalpha():
        return _IN_FIGURES.get(term) or stem(term)[:_STEM_LENGTH]
    return _ORDINAL_ENDING.sub("", term)


def _tokens(text: str) -> list[str]:
    return [token for part in split_at_quantities(text) for token in _tokens_of_part(part, text)]


def _tokens_of_part(part: str | Amount | Day, text: str) -> list[str]:
    if isinstance(part, Amount):
        value, unit = in_base_unit(part.value, part.unit)
        return [f"{value.normalize():f}", *unit.casefold().split()]
    if isinstance(part, Day) and part.month is not None:
        return [str(number) for number in (part.year, part.month, part.day) if number is not None]
    written = part if isinstance(part, str) else text[part.start : part.end].removesuffix("年")
    return [word for word in words(_APOSTROPHE.sub("", fold_typography(written))) if word not in _ARTICLES]
