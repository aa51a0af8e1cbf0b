"""What can be said for certain of an answer beside its reference: their yes or no, and their amounts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from goldspan.core.model.claims import Mention, quantities_in, same_quantity
from goldspan.core.text.keywords import stem
from goldspan.core.text.negation import DENIAL
from goldspan.core.text.normalize import words
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.quantities import Amount
from goldspan.core.text.stance import ASKS_ABOUT_PAST, clauses, is_negative, opening_verdict
from goldspan.features.evaluate.rules.overlap import content_terms, content_words, share_held

# A clause repeats another if it has most of that one's words, and not many more.
_MOST_WORDS = 0.75
_FEW_MORE = 0.5
_SHORT_REFERENCE = 12
_MODALS = frozenset("能可以得会法予")
_LACKING = re.compile(
    r"\b(?:without|(?:with|at) no)\b.*|(?:无[需须]|不[用需]).{1,10}?[即就也]", re.IGNORECASE
)
_COUNTED = re.compile(r" ?([A-Za-z]+|[^\W\d]{1,2})")


class QuantityCheck(NamedTuple):
    """The reference's amounts and dates that an answer must give, and those that it does not."""

    wanted: list[Mention]
    missing: list[Mention]

    @property
    def share(self) -> float | None:
        """The share that the answer gives, or None if none is wanted."""
        return 1 - len(self.missing) / len(self.wanted) if self.wanted else None

    @property
    def decides(self) -> bool:
        """Whether an answer that gives them all is right, whatever its other words."""
        return any(map(_is_telling, self.wanted))


def check_quantities(question: str, answer: str, reference: str) -> QuantityCheck:
    """Finds the reference's amounts and dates in the answer, where it neither denies nor reverses them.

    Those that the reference only sets aside, or takes from the question, need not be repeated.
    """
    given, asked, stated = quantities_in(answer), quantities_in(question), quantities_in(reference)
    current = [one for one in stated if one.stance == "stated"] or stated
    current = [one for one in current if not _is_implied(one)] or current
    past_serves = bool(ASKS_ABOUT_PAST.search(question))

    def agrees(one: Mention, wanted: Mention) -> bool:
        serves = one.stance == wanted.stance or (one.stance == "past" and past_serves)
        return serves and not one.opposes(wanted)

    wanted, missing = [], []
    for quantity in current:
        same = [one for one in given if same_quantity(one, quantity)]
        if not any(agrees(one, quantity) for one in same):
            if not same and _is_aside(quantity, asked, given):
                continue
            missing.append(quantity)
        elif any(same_quantity(one, quantity) for one in asked):
            continue
        wanted.append(quantity)
    return QuantityCheck(wanted, missing)


def _is_implied(one: Mention) -> bool:
    return isinstance(one.value, Amount) and one.value.implied


def _is_aside(quantity: Mention, asked: list[Mention], given: list[Mention]) -> bool:
    """A quantity of the question, or a bare number in a long text, may go unsaid. It may not be replaced."""
    if _is_telling(quantity) and not any(same_quantity(one, quantity) for one in asked):
        return False
    return all(_kind(one) != _kind(quantity) for one in given)


def _is_telling(quantity: Mention) -> bool:
    """A bare number in a long reference, such as that of a formula, is seldom what the reference says."""
    bare = isinstance(quantity.value, Amount) and not quantity.value.unit
    return not bare or len(words(quantity.text)) <= _SHORT_REFERENCE


def _kind(quantity: Mention) -> str:
    """What is counted: the unit, or else the next word."""
    if not isinstance(quantity.value, Amount):
        return "date"
    following = _COUNTED.match(quantity.text, quantity.end)
    return quantity.value.unit or (stem(following[1].lower()) if following else "")


def grounded_share(answer: str, sources: Sequence[str]) -> float | None:
    """The share of the answer's amounts and dates that stand in some source. None if it gives none."""
    given = [one for one in quantities_in(answer) if not (one.names_a_place or _is_implied(one))]
    held = (
        any(same_quantity(one, quantity) for source in sources for one in quantities_in(source))
        for quantity in given
    )
    return sum(held) / len(given) if given else None


def same_verdict(question: str, answer: str, reference: str) -> bool | None:
    """Whether the answer says yes or no as the reference does. None where that cannot be told.

    Either may give it by affirming or denying what was asked.
    """
    (given, said), (wanted, reason) = (opening_verdict(plain_prose(text)) for text in (answer, reference))
    asked = _affirmed(plain_prose(question))
    topic = _affirmed(reason)
    only_repeats = topic and topic <= asked and not DENIAL.search(plain_prose(question))
    if wanted is None and only_repeats:
        wanted = not is_negative(reason)
    if wanted is not None and given is None and clauses(said):
        nearest = max(clauses(said), key=lambda clause: len((topic or asked) & _affirmed(clause)))
        # Naming the topic is no yes, so beside a reference in words only a denial counts.
        negative = _denies(nearest, topic or asked)
        denies = only_repeats and negative and share_held(topic, _affirmed(nearest)) >= _FEW_MORE
        if denies or not content_terms(reason):
            given = not negative
    return None if None in (given, wanted) else given == wanted


def reversed_clause(question: str, answer: str, reference: str) -> str | None:
    """A clause of the reference that the answer repeats only with a denial added or taken away."""
    asked = content_words(question)
    said = [(_affirmed(one), one) for one in clauses(opening_verdict(plain_prose(answer))[1])]
    for clause in clauses(opening_verdict(plain_prose(reference))[1]):
        wanted = _affirmed(clause)
        if (
            DENIAL.search(plain_prose(question))
            and not is_negative(clause)
            and share_held(asked, wanted) < _FEW_MORE
        ):
            continue  # "Alcohol" is the answer to "What is not covered?", and so is "Alcohol is not covered".
        repeats = {
            _denies(one, wanted)
            for given, one in said
            if wanted
            and share_held(wanted, given) >= _MOST_WORDS
            and share_held(given, wanted | asked) >= _FEW_MORE
        }
        if repeats == {not is_negative(clause)}:
            return clause
    return None


def _denies(clause: str, topic: frozenset[str]) -> bool:
    """Whether the clause denies the topic. "Enter without a badge" denies nothing of entering."""
    return is_negative(_LACKING.sub(lambda found: found[0] if _affirmed(found[0]) & topic else " ", clause))


def _affirmed(clause: str) -> frozenset[str]:
    return content_words(DENIAL.sub(" ", clause)) - _MODALS
