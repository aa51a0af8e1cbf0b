"""Verifying a drafted question by rule. Nothing that the model says of its own work is believed."""

import re
from collections.abc import Sequence
from itertools import combinations

from goldspan.core.chunking.pooling import PooledPassage
from goldspan.core.matching.searchable import quoted_place
from goldspan.core.model.chunk import Place
from goldspan.core.model.claims import missing_quantities
from goldspan.core.model.evidence import Evidence, place_of
from goldspan.core.model.item import Item, generated_id
from goldspan.core.text.keywords import keywords
from goldspan.core.text.language import is_chinese
from goldspan.core.text.normalize import has_han, letters_and_numbers, terms
from goldspan.features.synth.rules.kinds import RECIPES
from goldspan.features.synth.rules.prompts import Draft, DraftRequest

_LONGEST_QUESTION = 600
_FEWEST_TERMS = 2
_POINTS_AT_THE_TEXT = re.compile(
    r"(?i)\b(?:the|this|these|both)\s+(?:(?:above|given|first|second|two)\s+)?(?:passages?(?!\s+of)|excerpts?)\b"
    r"|\b(?:according to|in|from) (?:the|this) (?:text|context)\b(?! of)"
    r"|上文|(?<![中英日论])文中|这段(?:话|文字|内容)|该段落|上述(?:内容|材料|文本|段落)"
)


def wording_fault(question: str, chinese: bool) -> str | None:
    """What is wrong with any generated question, whatever it is about."""
    if len(terms(question)) < _FEWEST_TERMS or len(question) > _LONGEST_QUESTION:
        return "not_a_question"
    in_its_language = has_han(question) if chinese else not is_chinese(question)
    if not in_its_language:
        return "wrong_language"
    return "mentions_passage" if _POINTS_AT_THE_TEXT.search(question) else None


def distant(one: Place, other: Place, distance: int) -> bool:
    """Whether two places are in different documents, or at least `distance` characters apart."""
    gap = max(one.start_char, other.start_char) - min(one.end_char, other.end_char)
    return one.doc_id != other.doc_id or gap >= distance


def verified(request: DraftRequest, draft: Draft, distance: int) -> Item | str:
    """The item that a draft makes, or the name of its first fault."""
    recipe, question, answer = RECIPES[request.kind], draft.question.strip(), draft.answer.strip()
    if fault := wording_fault(question, request.chinese):
        return fault
    evidence: list[Evidence] = []
    if recipe.behavior != "abstain":
        located = [_located(quote, request.passages) for quote in draft.quotes if quote.strip()]
        # Small models quote the heading too. It is pinned as context, and no chunk need be found for it.
        titles = {letters_and_numbers(t) for p in request.passages for t in p.clause.split(" > ")}
        found = dict.fromkeys(filter(None, located))
        evidence = [one for one in found if letters_and_numbers(one.quote) not in titles]
        if not all(located):
            return "quote_not_verbatim"
        if fault := _support_fault(request, question, answer, evidence, distance):
            return fault
    return Item(
        id=generated_id("synth", letters_and_numbers(question)),
        question=question,
        expected_behavior=recipe.behavior,
        ground_truth_answer=answer if evidence else None,
        evidence=tuple(evidence),
        query_type=recipe.query_type,
        difficulty=recipe.difficulty,
        data_source="synthetic",
        status="draft",
        provenance={
            "command": "synth",
            "kind": request.kind,
            "persona": request.persona,
            "documents": list(dict.fromkeys(passage.place.doc_id for passage in request.passages)),
        },
    )


def _located(quote: str, passages: Sequence[PooledPassage]) -> Evidence | None:
    for passage in passages:
        if place := quoted_place(passage.place, passage.text, quote):
            return Evidence(**place._asdict(), quote=passage.part(place))
    return None


def _support_fault(
    request: DraftRequest, question: str, answer: str, evidence: list[Evidence], distance: int
) -> str | None:
    if not evidence or any(len(terms(entry.quote)) < _FEWEST_TERMS for entry in evidence):
        return "no_quote"
    if not answer:
        return "no_answer"
    # Other kinds may rightly work a number out, or take it from the question.
    if request.kind == "factual" and missing_quantities(f"{request.passages[0].titled}\n{question}", answer):
        return "answer_unsupported"
    if request.kind != "multi_hop":
        return None
    said = f"{question}\n{answer}"
    far = (
        pair for pair in combinations(evidence, 2) if distant(place_of(pair[0]), place_of(pair[1]), distance)
    )
    return None if any(needs_both(said, one.quote, other.quote) for one, other in far) else "not_multi_hop"


def needs_both(said: str, one: str, other: str) -> bool:
    """Whether each of two texts gives what is said a keyword that the other lacks."""
    first, second = (keywords(text) & keywords(said) for text in (one, other))
    return bool(first - second and second - first)
