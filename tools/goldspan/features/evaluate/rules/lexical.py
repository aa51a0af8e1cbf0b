"""What a lexical judge sees of an answer: measures of the words that it shares with its sources."""

import math
from collections.abc import Callable
from statistics import fmean

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from goldspan.core.model.item import Item
from goldspan.core.text.normalize import words
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.sentences import sentences
from goldspan.features.evaluate.rules.behavior import behavior_of
from goldspan.features.evaluate.rules.fitted import FittedMetric, JudgedAnswer
from goldspan.features.evaluate.rules.generation import mark_content
from goldspan.features.evaluate.rules.overlap import (
    content_terms,
    content_words,
    needed_share,
    share_held,
    telling_share,
)
from goldspan.features.evaluate.rules.reference import grounded_share, reversed_clause

Features = dict[str, float]
_HALF = 0.5
_LONGEST = 4000
_FEWEST_TERMS = 3


def features_of(metric: FittedMetric, judged: JudgedAnswer) -> Features:
    """Measures one answer. Stored weights go by these names, so a changed measure needs a new name."""
    return _MEASURES[metric](judged)


def _against_reference(judged: JudgedAnswer) -> Features:
    question, answer, (reference,) = judged
    rules = mark_content(
        Item.model_construct(id="", question=question, ground_truth_answer=reference), answer, _HALF
    )
    share, given, wanted = telling_share(question, answer, reference), _words(answer), _words(reference)
    opening = next(iter(sentences(answer)), "")
    own = content_terms(answer) - content_terms(question)
    return {
        "rules_pass": float(not rules.faults),
        "rules_contradict": float(bool(rules.faults) and rules.basis != "word_overlap"),
        "answers": float(behavior_of(answer) == "answer"),
        "telling_share": share,
        "telling_margin": min(share / needed_share(question, reference, 1), 1),
        "opening_share": telling_share(question, opening, reference),
        "term_recall": share_held(content_terms(reference), content_terms(answer)),
        "word_recall": share_held(content_words(reference), content_words(answer)),
        "term_precision": math.sqrt(share_held(own, content_terms(reference))) if own else 0,
        "ordered_recall": LCSseq.similarity(wanted, given) / (len(wanted) or 1),
        "nearest_stretch": _nearest_stretch(" ".join(wanted), " ".join(given)),
        "answer_length": math.log1p(len(given)),
        "reference_length": math.log1p(len(wanted)),
    }


def _against_passages(judged: JudgedAnswer) -> Features:
    question, answer, passages = judged
    terms = frozenset[str]().union(*map(content_terms, passages))
    known = frozenset[str]().union(*map(content_words, passages))
    given, source = _words(answer), [word for passage in passages for word in _words(passage)]
    said = [one for one in sentences(plain_prose(answer)) if len(content_terms(one)) >= _FEWEST_TERMS] or [
        answer
    ]
    asked = content_terms(question)
    held = [share_held(content_terms(one), terms | asked) for one in said]
    new = [len(content_terms(one) - terms - asked) for one in said]
    grounded = grounded_share(answer, [question, *passages])
    return {
        "terms_held": share_held(content_terms(answer), terms),
        "own_terms_held": share_held(content_terms(answer) - asked, terms),
        "words_held": share_held(content_words(answer), known),
        "pairs_held": share_held(_runs(given, 2), _runs(source, 2)),
        "runs_held": share_held(_runs(given, 4), _runs(source, 4)),
        "ordered_share": LCSseq.similarity(given, source) / (len(given) or 1),
        "weakest_sentence": min(held),
        "mean_sentence": fmean(held),
        "weak_sentences": math.log1p(sum(share < _HALF for share in held)),
        "new_terms": math.log1p(len(content_terms(answer) - terms - asked)),
        "new_words": math.log1p(len(content_words(answer) - known - content_words(question))),
        "most_new_in_a_sentence": math.log1p(max(new)),
        "new_quantity": float(grounded is not None and grounded < 1),
        "reverses": float(bool(reversed_clause("", "\n".join(passages), answer))),
        "answers": float(behavior_of(answer) == "answer"),
        "answer_length": math.log1p(len(given)),
        "passage_length": math.log1p(len(source)),
    }


def _words(text: str) -> list[str]:
    return words(plain_prose(text))[:_LONGEST]


def _runs(found: list[str], length: int) -> frozenset[str]:
    return frozenset(" ".join(found[at : at + length]) for at in range(max(len(found) - length + 1, 1)))


def _nearest_stretch(wanted: str, given: str) -> float:
    """Forgives a name that is spelled a little otherwise. Its cost grows fast, so it reads only the start."""
    return fuzz.partial_ratio(wanted[:64], given[:_LONGEST]) / 100


_MEASURES: dict[FittedMetric, Callable[[JudgedAnswer], Features]] = {
    "correctness": _against_reference,
    "faithfulness": _against_passages,
}
