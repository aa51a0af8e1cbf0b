"""Ready items that disagree with themselves."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from goldspan.core.model.claims import missing_quantities
from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Judged
from goldspan.core.text.normalize import has_han, terms
from goldspan.features.check.rules.answer_support import unsupported_quantities
from goldspan.features.check.rules.problem import Problem, problem

# A copy is an unbroken run of words, or of Han pairs, that makes up most of the question or of the quote.
_SHORTEST_RUN = 6
_SHORTEST_HAN_RUN = 9
_MOST_OF_QUESTION = 0.75
_MOST_OF_QUOTE = 0.9
_LONGEST_QUESTION = 400


def contradictions(entry: Entry) -> Iterator[Problem]:
    """Finds where an item's behaviour, answer, question and evidence do not fit together."""
    item = entry.item
    if item.expected_behavior == "answer" and not (item.evidence or item.documents):
        remedy = "Add evidence, or set `status` to `draft` or `expected_behavior` to `abstain`."
        yield problem(entry, "answer-without-evidence", remedy)
    if item.expected_behavior == "answer" and not (item.ground_truth_answer or "").strip():
        yield problem(entry, "no-answer", "Add `ground_truth_answer`, or it is scored for retrieval only.")
    if item.expected_behavior == "abstain" and item.evidence:
        remedy = "Remove the evidence, or set `expected_behavior` to `answer` or `refuse`."
        yield problem(entry, "abstain-with-evidence", remedy)
    if item.expected_behavior in ("answer", "clarify") and item.evidence:
        yield from _unsupported(entry)
    if any(copies(item.question, span.quote) for span in item.spans()):
        copied = problem(entry, "question-copies-evidence", "Ask it in a user's own words.", item.question)
        # A public benchmark's questions are not the team's to reword.
        yield replace(copied, lenient=item.data_source == "public")


def _unsupported(entry: Entry) -> Iterator[Problem]:
    passages = []
    for span in entry.item.spans():
        passages += [span.quote, *(span.context.headings + span.context.labels if span.context else ())]
    evidence = "\n\n".join(passages)
    lacking = [name for claim in entry.item.key_points for name in missing_quantities(evidence, claim)]
    for name in dict.fromkeys(lacking):
        cause = f"the key points give {name}, and the evidence does not"
        finding = entry.finding("key-point-unsupported", cause, "Correct the key point, or quote its source.")
        # Reasoning may arrive at a figure that no document states.
        yield Problem(finding, name, quotes=True, lenient=entry.item.query_type == "reasoning")
    for name in _unsupported_in_answer(entry.item, evidence):
        if all(missing_quantities(told, name) for told in lacking):
            cause = f"the answer gives {name}, and the evidence does not"
            finding = entry.finding("answer-unsupported", cause, "Correct the answer, or quote its source.")
            yield Problem(finding, name, quotes=True)


def _unsupported_in_answer(item: Item, evidence: str) -> list[str]:
    leaned_on = [one.words for span in item.spans() if span.context for one in span.context.leans_on]
    asked = "\n\n".join([*(turn.content for turn in item.history), item.question])
    return unsupported_quantities(item.ground_truth_answer or "", "\n\n".join([evidence, *leaned_on]), asked)


def copies(question: str, quote: str) -> bool:
    """Whether the question is the quote's own words, which any keyword search would find."""
    asked, quoted = terms(question)[:_LONGEST_QUESTION], terms(quote)
    shortest = _SHORTEST_HAN_RUN if has_han(question) else _SHORTEST_RUN
    needed = max(shortest, min(_MOST_OF_QUESTION * len(asked), _MOST_OF_QUOTE * len(quoted)))
    if asked and asked == quoted:
        return True
    if sum(map(set(quoted).__contains__, asked)) < needed:
        return False
    return SequenceMatcher(None, asked, quoted, autojunk=False).find_longest_match().size >= needed


def is_multi_hop(item: Item) -> bool:
    """Whether the item claims that its answer takes several passages."""
    return "multi_hop" in (item.query_type, item.attack) and item.expected_behavior == "answer"


def may_fit_one_chunk(judged: Judged) -> bool:
    """Whether some one document holds every entry. Otherwise nothing needs chunking to tell."""
    documents = [{anchor.place.doc_id for anchor in entry if anchor.place} for entry in judged.gold]
    return bool(documents) and bool(set.intersection(*documents))
