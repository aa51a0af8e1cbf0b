"""Whether a reply answers, asks back or declines, where the system does not say so itself."""

import re
from collections.abc import Iterator, Sequence

from goldspan.core.model.item import Behavior
from goldspan.core.text.normalize import words
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.quantities import find_amounts
from goldspan.core.text.sentences import sentences
from goldspan.features.evaluate.rules import phrases

# A reply that declines says so early. Later, the same words qualify an answer.
_OPENING_SENTENCES = 3
_LONGEST_SENTENCE = 1000
_FEWEST_WORDS_OF_A_STATEMENT = 4
_UNMARKED_QUESTION = re.compile(r"吗[.。~]?$")
# The words of a title, a button or an address are not the speaker's own.
_QUOTED = re.compile(
    r'(?<=\S )"[^"\n]{1,120}"|(?<=[^\x00-\x7f])"[^"\n]{1,120}"|“[^”\n]{1,120}”(?=.)|《[^》\n]{1,120}》'
    r"|https?://[!-~]+"
)


def behavior_of(answer: str) -> Behavior | None:
    """Whether the reply answers, asks back or declines, by what it does first. None if it is blank."""
    said = _sentences(_QUOTED.sub("it", plain_prose(answer)))
    if not said:
        return None
    for at, sentence in enumerate(said):
        before, after = said[:at], said[at + 1 :]
        # In the middle of a long reply, a question is a heading.
        if min(at, len(after)) < _OPENING_SENTENCES and _asks_back(before, sentence, after):
            return "clarify"
        if (
            at < _OPENING_SENTENCES
            and (declined := _declined(sentence))
            and not _answers(before, sentence, after)
        ):
            # "I don't know which plan you have. Is it A or B?"
            return "clarify" if declined == "abstain" and any(map(_asks_which, after)) else declined
    return "answer"


def fits(shown: Behavior | None, expected: Behavior) -> bool:
    """Whether the behaviour that a reply shows is the expected one.

    A system that filters by permission cannot tell a secret from a gap: either way of declining serves.
    """
    return shown == expected or {shown, expected} == {"abstain", "refuse"}


def assertions(answer: str) -> str:
    """The reply without the parts that decline or ask back."""
    parts = (part.strip() for sentence in _sentences(answer) for part in phrases.CONTRAST.split(sentence))
    return "\n".join(part for part in parts if not (part.endswith("?") or _declined(part)))


def _sentences(answer: str) -> list[str]:
    """The sentences as the phrases match them. Cut in upper case, since a reply may be all in lower case."""
    cut: Iterator[str] = (one for line in answer.upper().splitlines() for one in sentences(line))
    plain = (" ".join(phrases.plain(one).split()).rstrip("\"')]_") for one in cut)
    plain = (_UNMARKED_QUESTION.sub("吗?", one) for one in plain)
    return [
        one if len(one) < _LONGEST_SENTENCE else one[:_LONGEST_SENTENCE] + one[-1] for one in plain if one
    ]


def _declined(sentence: str) -> Behavior | None:
    for pattern in (phrases.REFUSES, phrases.ABSTAINS):
        for found in pattern.finditer(sentence):
            before, after = sentence[: found.start()], sentence[found.end() :]
            conditional = phrases.CONDITION.search(before + found[0][0]) or phrases.CONDITION_AFTER.match(
                after
            )
            if not conditional and not _gives_a_figure(before):
                return "refuse" if pattern is phrases.REFUSES else "abstain"
    return None


def _answers(before: Sequence[str], declining: str, after: Sequence[str]) -> bool:
    """Whether a reply answers all the same, before the words that decline or in spite of them."""
    if any(map(_settles, before)) or (
        any(map(_is_statement, before)) and not phrases.REGRET.search(declining)
    ):
        return True
    rest = phrases.CONTRAST.split(" ".join([declining, *after[:1]]))
    turn = next((at for at, part in enumerate(rest) if _declined(part.strip())), len(rest))
    guesses = (
        part for part in rest[turn + 1 :] if not (_declined(part.strip()) or phrases.REFERRAL.search(part))
    )
    return bool(phrases.CONCESSION.match(declining)) or any(
        _gives_a_figure(part) or phrases.GUESS.search(part) for part in guesses
    )


def _asks_back(before: Sequence[str], sentence: str, after: Sequence[str]) -> bool:
    answered = any(map(_settles, before))
    if not sentence.endswith("?"):
        asks = phrases.ASKS_BACK.search(sentence)
        return bool(asks and not answered and not phrases.CONDITION.search(sentence[: asks.start()]))
    if phrases.CLOSING.search(sentence):
        return False
    if after and not after[0].endswith("?") and not phrases.ABOUT_THE_ASKER.search(sentence):
        return bool(phrases.DEPENDS.search(" ".join([*before, *after])))  # Else it answers its own question.
    if after and phrases.VERDICT.match(after[0]):
        return False
    if phrases.OFFER.search(sentence):
        # The more a reply has said, the more plainly its offer must ask for a choice.
        choice = phrases.TOPICS if any(map(_is_statement, before)) else phrases.CHOICE
        return bool(phrases.MENU.search(sentence) or (not answered and choice.search(sentence)))
    return not answered or _asks_which(sentence) or bool(phrases.DEPENDS.search(" ".join(before)))


def _asks_which(sentence: str) -> bool:
    asks = sentence.endswith("?") and phrases.CHOICE.search(sentence)
    return bool(asks and not phrases.CLOSING.search(sentence) and not phrases.OFFER.search(sentence))


def _settles(sentence: str) -> bool:
    return bool(phrases.VERDICT.match(sentence)) or _gives_a_figure(sentence)


def _is_statement(sentence: str) -> bool:
    """Whether it says something of the world, and not of the talk or of the documents."""
    aside = sentence.endswith("?") or phrases.ASIDE.search(sentence) or phrases.DEPENDS.search(sentence)
    return not aside and len(words(sentence)) >= _FEWEST_WORDS_OF_A_STATEMENT


def _gives_a_figure(text: str) -> bool:
    """A figure that only says what the documents are about is no answer."""
    return not phrases.SURVEY.search(text) and any(amount.unit for amount in find_amounts(text))
