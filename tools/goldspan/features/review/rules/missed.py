"""Which sentences of a retrieved passage state what a piece of evidence states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.item import Claim, Item
from goldspan.core.new_text.prose import plain_words, topic_words
from goldspan.core.text.keywords import keywords
from goldspan.core.text.stance import NEGATION

# Of the words that the answer took from the evidence, a sentence must have this share.
_ANSWER_WORDS = 0.75
# And this share of the question's words that the evidence has, which tells one "30 days" from another.
_SUBJECT_WORDS = 0.75


class AnswerPart(NamedTuple):
    """What one piece of evidence gives to the item's answer."""

    claims: Sequence[Claim]
    words: frozenset[str]
    subject: frozenset[str]
    quote: str

    def is_stated_by(self, sentence: str, surroundings: str) -> bool:
        """Whether a sentence gives the same. Its headings and neighbours may name the subject."""
        words = topic_words(sentence)
        return (
            all(states(sentence, claim) for claim in self.claims)
            and len(self.words & words) >= _ANSWER_WORDS * len(self.words)
            and len(self.subject & (words | topic_words(surroundings))) >= _SUBJECT_WORDS * len(self.subject)
            and (bool(self.claims) or bool(NEGATION.search(sentence)) == bool(NEGATION.search(self.quote)))
        )


def answer_parts(item: Item) -> Iterator[tuple[int, AnswerPart]]:
    """Yields what each evidence entry gives, with its position: key points, the answer, or its words."""
    answer, asked = item.ground_truth_answer or "", keywords(item.question)
    for number, entry in enumerate(item.evidence):
        quote = plain_words(entry.words)
        own = frozenset(topic_words(quote))
        above = topic_words(
            " ".join((*entry.context.headings, *entry.context.labels) if entry.context else ())
        )
        claims = [point for point in item.key_points if states(quote, point)]
        claims = claims or [answer] * bool(answer and states(quote, answer))
        if claims:
            yield number, AnswerPart(claims, frozenset(), asked & (own | above) or asked, quote)
            continue
        # An answer in other words: the amounts and words that it shares with the quote stand for it.
        lacking = set(missing_quantities(quote, answer))
        amounts = [amount for amount in missing_quantities("", answer) if amount not in lacking]
        shared = (own & topic_words(answer)) - asked
        words = shared if amounts or len(shared) > 1 else own
        yield number, AnswerPart(amounts, words, asked & (own | above) or asked, quote)
