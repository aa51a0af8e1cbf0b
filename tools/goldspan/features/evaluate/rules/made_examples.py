"""Examples for an encoder to learn from, made from items: the reference, and the reference spoiled."""

import random
import re
from collections.abc import Iterator, Sequence

from goldspan.core.model.item import Item
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.stance import opening_verdict
from goldspan.features.evaluate.rules.fitted import FittedMetric, JudgedAnswer
from goldspan.features.evaluate.rules.fitting import LabelledAnswer
from goldspan.features.evaluate.rules.overlap import telling_share

_NUMBER = re.compile(r"[1-9]\d{0,8}")
_DENIAL = re.compile(r" not\b|不(?=[可能会是需得予])")
_DENIABLE = re.compile(r"\b(?:is|are|can|may|must|will) |(?P<han>可以|需要|(?<![但于])是|允许)")


def made_examples(metric: FittedMetric, items: Sequence[Item], most: int) -> list[LabelledAnswer]:
    """Makes up to `most` examples, in pairs: an item's own reference, and one that is wrong for it."""
    draw = random.Random(0)
    references = {
        item.question: item
        for item in items
        if item.ground_truth_answer and item.expected_behavior == "answer"
    }
    usable, made = list(references.values()), list[LabelledAnswer]()
    for item in draw.sample(usable, len(usable)):
        reference = item.ground_truth_answer or ""
        sources = (
            (reference,)
            if metric == "correctness"
            else tuple(one.quote for one in item.evidence if one.quote)
        )
        wrong = list(_spoiled(item.question, reference, draw.choice(usable).ground_truth_answer or "", draw))
        if sources and wrong and len(made) + 2 <= most:
            made.append(LabelledAnswer(JudgedAnswer(item.question, reference, sources), True))
            made.append(LabelledAnswer(JudgedAnswer(item.question, draw.choice(wrong), sources), False))
    return made


def _spoiled(question: str, reference: str, other: str, draw: random.Random) -> Iterator[str]:
    """The reference with a changed number, with a negation added or taken away, and another item's."""
    text = plain_prose(reference)
    if numbers := list(_NUMBER.finditer(text)):
        number = draw.choice(numbers)
        changed = int(number[0]) + draw.choice((1, 2, 5, 10, 30))
        yield f"{text[: number.start()]}{changed}{text[number.end() :]}"
    # Turning round what follows a yes or no would only make the answer contradict itself.
    if opening_verdict(text)[0] is None:
        if _DENIAL.search(text):
            yield _DENIAL.sub("", text, count=1)
        elif _DENIABLE.search(text):
            yield _DENIABLE.sub(
                lambda found: f"不{found[0]}" if found["han"] else f"{found[0]}not ", text, count=1
            )
    if not telling_share(question, other, reference):
        yield other
