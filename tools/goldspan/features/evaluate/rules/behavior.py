"""Whether a reply answers, asks back or declines, where the system does not say so itself."""

import re

from goldspan.core.model.item import Behavior
from goldspan.core.text.quantities import find_amounts
from goldspan.features.evaluate.rules import phrases

_SENTENCE_END = re.compile(r"(?<=[?!])|(?<=\.)\s|\n")
# A reply that declines says so early. Later, the same words qualify an answer.
_OPENING_SENTENCES = 3
_LONGEST_SENTENCE = 500


def behavior_of(answer: str) -> Behavior | None:
    """None for a blank reply. What a reply does first decides."""
    parts = (" ".join(part.split()) for part in _SENTENCE_END.split(phrases.plain(answer)))
    sentences = [part[:_LONGEST_SENTENCE] for part in parts if part]
    if not sentences:
        return None
    answered = False
    for at, sentence in enumerate(sentences):
        answered = answered or bool(phrases.VERDICT.match(sentence))
        if _asks_back(sentences, at, answered):
            return "clarify"
        if not answered and at < _OPENING_SENTENCES and (declined := _declined(sentence)):
            # "I don't know which plan you have. Is it A or B?"
            return "clarify" if declined == "abstain" and _offers_a_choice(sentences[at + 1 :]) else declined
        answered = answered or _has_figure(sentence)
    return "answer"


def fits(shown: Behavior | None, expected: Behavior) -> bool:
    """A system that filters by permission cannot tell a secret from a gap: either way of declining serves."""
    return shown == expected or {shown, expected} == {"abstain", "refuse"}


def _declined(sentence: str) -> Behavior | None:
    for pattern in (phrases.REFUSES, phrases.ABSTAINS):
        if found := pattern.search(sentence):
            before = sentence[: found.start()]
            if not (phrases.CONDITION.search(before) or _has_figure(before)):
                return "refuse" if pattern is phrases.REFUSES else "abstain"
    return None


def _asks_back(sentences: list[str], at: int, answered: bool) -> bool:
    sentence = sentences[at]
    if phrases.CLOSING.search(sentence):
        return False
    if not sentence.endswith("?"):
        return not answered and bool(phrases.ASKS_BACK.search(sentence))
    if at + 1 < len(sentences) and phrases.VERDICT.match(sentences[at + 1]):
        return False  # It answers its own question.
    if phrases.OFFER.search(sentence):
        return not answered and _offers_a_choice([sentence])
    return not answered or _offers_a_choice([sentence])


def _offers_a_choice(sentences: list[str]) -> bool:
    return any(
        sentence.endswith("?") and phrases.CHOICE.search(sentence) and not phrases.CLOSING.search(sentence)
        for sentence in sentences
    )


def _has_figure(text: str) -> bool:
    return any(amount.unit for amount in find_amounts(text))
