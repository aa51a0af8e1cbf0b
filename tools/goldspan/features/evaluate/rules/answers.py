"""Answers against references, by rule, in English and Chinese."""

import re
from collections import Counter
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities
from goldspan.core.text.normalize import fold_typography, words
from goldspan.core.text.quantities import Amount, Day, split_at_quantities
from goldspan.core.text.units import in_base_unit

_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_ARTICLES = frozenset({"a", "an", "the"})
_CITATION_MARK = re.compile(r"[\[【]\^?\d{1,3}(?:\s?[-,，]\s?\d{1,3})*[\]】]")


class Overlap(NamedTuple):
    """How an answer's words compare with the reference's: equal or not, their F1 and their recall."""

    exact: bool
    f1: float
    recall: float


def without_citation_marks(answer: str) -> str:
    """The answer without marks such as "[2]", whose 2 is no amount and no word of it."""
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
    return [token for part in split_at_quantities(text) for token in _tokens_of_part(part, text)]


def _tokens_of_part(part: str | Amount | Day, text: str) -> list[str]:
    if isinstance(part, Amount):
        value, unit = in_base_unit(part.value, part.unit)
        return [f"{value.normalize():f}", *unit.casefold().split()]
    if isinstance(part, Day) and part.month is not None:
        return [str(number) for number in (part.year, part.month, part.day) if number is not None]
    written = part if isinstance(part, str) else text[part.start : part.end].removesuffix("年")
    return [word for word in words(_APOSTROPHE.sub("", fold_typography(written))) if word not in _ARTICLES]
