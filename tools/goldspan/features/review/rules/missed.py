"""Which sentences of a retrieved passage state what a piece of evidence states."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.item import Claim, Item
from goldspan.core.new_text.prose import plain_words, topic_words
from goldspan.core.text.keywords import keywords
from goldspan.core.text.negation import DENIAL

# Of the words that the answer took from the evidence, a sentence must have this share.
_ANSWER_WORDS = 0.75
# And this share of the question's words that the evidence has, which tells one "30 days" from another.
_SUBJECT_WORDS = 0.75
# The evidence may have few of those. So it must also have more than this share of all the question's words,
# or of the evidence's, where the question is worded in another way than the documents.
_ALL_WORDS = 0.5
_REFERS_BACK = re.compile(
    r"(?i)(?:it|its|they|their|he|she|his|her|this|that|these|those|such)\b|[其该此这它他她]"
)


class AnswerPart(NamedTuple):
    """What one piece of evidence gives to the item's answer."""

    claims: Sequence[Claim]
    words: frozenset[str]
    subject: frozenset[str]
    quote: str
    asked: frozenset[str]

    def is_stated_by(self, sentence: str, headings: str, before: str) -> bool:
        """Whether a sentence gives the same. Its subject may be in a heading, or in what it refers to."""
        words = topic_words(sentence)
        about = words | topic_words(f"{headings} {before if _REFERS_BACK.match(sentence) else ''}")
        wholes = self.asked, topic_words(self.quote)
        return (
            all(states(sentence, claim) for claim in self.claims)
            and len(self.words & words) >= _ANSWER_WORDS * len(self.words)
            and len(self.subject & about) >= _SUBJECT_WORDS * len(self.subject)
            and any(len(whole & about) > _ALL_WORDS * len(whole) for whole in wholes)
            and (bool(self.claims) or bool(DENIAL.search(sentence)) == bool(DENIAL.search(self.quote)))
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
        subject = asked & (own | above) or asked
        claims = [point for point in item.key_points if states(quote, point)]
        claims = claims or [answer] * bool(answer and states(quote, answer))
        if claims:
            yield number, AnswerPart(claims, frozenset(), subject, quote, asked)
            continue
        # An answer in other words: the amounts and words that it shares with the quote stand for it.
        lacking = set(missing_quantities(quote, answer))
        amounts = [amount for amount in missing_quantities("", answer) if amount not in lacking]
        shared = (own & topic_words(answer)) - asked
        words = shared if amounts or len(shared) > 1 else own
        yield number, AnswerPart(amounts, words, subject, quote, asked)
