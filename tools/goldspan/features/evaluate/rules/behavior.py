"""Whether a reply answers, asks back or declines, where the system does not say so itself."""

from collections.abc import Iterator

from goldspan.core.model.item import Behavior
from goldspan.core.text.quantities import find_amounts
from goldspan.core.text.sentences import sentences
from goldspan.features.evaluate.rules import phrases

# A reply that declines says so early. Later, the same words qualify an answer.
_OPENING_SENTENCES = 3
_LONGEST_SENTENCE = 500


def behavior_of(answer: str) -> Behavior | None:
    """Whether the reply answers, asks back or declines, by what it does first. None if it is blank."""
    said = list(filter(None, _sentences(answer)))
    if not said:
        return None
    answered = False
    for at, sentence in enumerate(said):
        answered = answered or bool(phrases.VERDICT.match(sentence))
        if _asks_back(said, at, answered):
            return "clarify"
        if not answered and at < _OPENING_SENTENCES and (declined := _declined(sentence)):
            # "I don't know which plan you have. Is it A or B?"
            return "clarify" if declined == "abstain" and _offers_a_choice(said[at + 1 :]) else declined
        answered = answered or _has_figure(sentence)
    return "answer"


def fits(shown: Behavior | None, expected: Behavior) -> bool:
    """Whether the behaviour that a reply shows is the expected one.

    A system that filters by permission cannot tell a secret from a gap: either way of declining serves.
    """
    return shown == expected or {shown, expected} == {"abstain", "refuse"}


def _sentences(answer: str) -> Iterator[str]:
    """The sentences as the phrases match them. Cut in upper case, since a reply may be all in lower case."""
    for line in answer.upper().splitlines():
        for sentence in sentences(line):
            yield " ".join(phrases.plain(sentence).split()).rstrip("\"')]_")[:_LONGEST_SENTENCE]


def _declined(sentence: str) -> Behavior | None:
    for pattern in (phrases.REFUSES, phrases.ABSTAINS):
        if found := pattern.search(sentence):
            before = sentence[: found.start()]
            if not (phrases.CONDITION.search(before) or _has_figure(before)):
                return "refuse" if pattern is phrases.REFUSES else "abstain"
    return None


def _asks_back(said: list[str], at: int, answered: bool) -> bool:
    sentence = said[at]
    if phrases.CLOSING.search(sentence):
        return False
    if not sentence.endswith("?"):
        return not answered and bool(phrases.ASKS_BACK.search(sentence))
    if at + 1 < len(said) and phrases.VERDICT.match(said[at + 1]):
        return False  # It answers its own question.
    if phrases.OFFER.search(sentence):
        return not answered and _offers_a_choice([sentence])
    return not answered or _offers_a_choice([sentence])


def _offers_a_choice(said: list[str]) -> bool:
    return any(
        sentence.endswith("?") and phrases.CHOICE.search(sentence) and not phrases.CLOSING.search(sentence)
        for sentence in said
    )


def _has_figure(text: str) -> bool:
    return any(amount.unit for amount in find_amounts(text))
