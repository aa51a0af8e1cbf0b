"""Answers against references, by rule, in English and Chinese."""

import re
from collections import Counter
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities
from goldspan.core.text.normalize import HAN, fold_typography
from goldspan.core.text.quantities import Amount, Day, find_amounts, find_dates
from goldspan.core.text.units import in_base_unit

_TOKEN = re.compile(rf"[^\W_{HAN}\u3040-\u30ff]+|[^\W_]")
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_ARTICLES = frozenset({"a", "an", "the"})
_CITATION_MARK = re.compile(r"[\[【]\^?\d{1,3}(?:\s?[-,，]\s?\d{1,3})*[\]】]")


class Overlap(NamedTuple):
    exact: bool
    f1: float
    recall: float


def without_citation_marks(answer: str) -> str:
    """The 2 of "[2]" is no amount and no word of the answer."""
    return _CITATION_MARK.sub("", answer)


def overlap(answer: str, reference: str) -> Overlap:
    """SQuAD's measures, with each Han character a word, and amounts and dates compared as values."""
    given, wanted = _tokens(answer), _tokens(reference)
    if not (given and wanted):
        same = answer.strip().casefold() == reference.strip().casefold()
        return Overlap(same, float(same), float(same))
    shared = (Counter(given) & Counter(wanted)).total()
    return Overlap(given == wanted, 2 * shared / (len(given) + len(wanted)), shared / len(wanted))


def quantities_stated(answer: str, reference: str) -> tuple[float | None, list[str]]:
    """The share of the reference's amounts and dates that the answer has, if any, and those that it lacks."""
    wanted, missing = missing_quantities("", reference), missing_quantities(answer, reference)
    return (1 - len(missing) / len(wanted) if wanted else None), missing


def _tokens(text: str) -> list[str]:
    quantities: list[Amount | Day] = [*find_amounts(text), *find_dates(text)]
    tokens, position = [], 0
    for found in sorted(quantities, key=lambda found: found.start):
        tokens += [*_words(text[position : found.start]), *_value(found, text)]
        position = found.end
    return [*tokens, *_words(text[position:])]


def _value(found: Amount | Day, text: str) -> list[str]:
    if isinstance(found, Amount):
        value, unit = in_base_unit(found.value, found.unit)
        return [f"{value.normalize():f}", *unit.casefold().split()]
    if found.month is None:
        return _words(text[found.start : found.end].removesuffix("年"))
    return [str(part) for part in (found.year, found.month, found.day) if part is not None]


def _words(text: str) -> list[str]:
    return [
        word
        for word in _TOKEN.findall(_APOSTROPHE.sub("", fold_typography(text).casefold()))
        if word not in _ARTICLES
    ]
