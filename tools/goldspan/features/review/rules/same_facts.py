"""Whether two people wrote the same answer in other words.

No rule can tell every paraphrase from a reversal, so the words that carry meaning must be the same, in the
same order. What is in doubt goes to a third person.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from goldspan.core.text.negation import DENIAL
from goldspan.core.text.normalize import WORD, fold_typography
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.quantities import Amount, Day, split_at_quantities
from goldspan.core.text.units import in_base_unit

_LIMITS = {
    "≤": r"\b(?:up to|at most|not? more than|max(?:imum)?(?: of)?|capped at|cap is)\b"
    r"|最[多高]|至多|不得?超过|上限",
    "≥": r"\b(?:at least|not? (?:less|fewer) than|minimum(?: of)?)\b|最[少低]|至少|不得?[少低]于|下限",
}
_WORD_OR_SIGN = lazy_pattern(rf"{WORD.pattern}|[+#<>≤≥]")
_PLURAL = lazy_pattern(r"(?<=[a-z]{2}[a-rt-z])s$")
_FILLER = frozenset(["a", "an", "the", "per", "each", "every", "is", "are", "be", "it", *"的为是每了"])
_JOINING = frozenset(["and", "or", "only", "if", "unless", "except", *"和或及与且仅只除"])

Fact = str | tuple[object, ...]
"""A word, or the value of an amount or a date."""


def same_facts(one: str, other: str, question: str = "", reference: str = "") -> bool:
    """Whether two answers differ only in small words and in how they spell their values.

    Where they give a value, one of them may also repeat words of the question, or the reference's "up to".
    """
    shorter, longer = sorted((_facts(one), _facts(other)), key=len)
    if shorter == longer or all(isinstance(fact, str) for fact in shorter):
        return shorter == longer
    understood = {*_facts(question), *(_LIMITS.keys() & _facts(reference))}
    steps = SequenceMatcher(None, shorter, longer, autojunk=False).get_opcodes()
    return all(
        step == "equal" or (step == "insert" and _adds_nothing(longer[start:end], understood))
        for step, _, _, start, end in steps
    )


def _adds_nothing(added: Sequence[Fact], understood: set[Fact]) -> bool:
    return all(
        isinstance(fact, str) and fact in understood and fact not in _JOINING and not DENIAL.search(fact)
        for fact in added
    )


def _facts(text: str) -> list[Fact]:
    text = plain_prose(text)
    for sign, wordings in _LIMITS.items():
        text = re.sub(wordings, f" {sign} ", text, flags=re.IGNORECASE)
    facts: list[Fact] = []
    for part in split_at_quantities(text):
        match part:
            case Amount(value, unit) if not part.implied:
                facts.append(in_base_unit(value, unit))
            case Day(year, month, day) if month or day:
                facts.append((year, month, day))
            case _:
                facts += _words(part if isinstance(part, str) else text[part.start : part.end])
    return facts


def _words(text: str) -> Iterator[str]:
    for found in _WORD_OR_SIGN.finditer(text := fold_typography(text)):
        word = found[0].casefold()
        # "Plan A" is a name, and "A night" is not.
        is_name = found[0] == "A" and text[: found.start()].rstrip()[-1:].isalnum()
        if is_name or word not in _FILLER:
            yield _PLURAL.sub("", word)
