"""Whether a change probably alters an item's answer, and why. This orders the queue; it passes nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from goldspan.core.anchoring.changes import NEGATION
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import ChangedPart
from goldspan.core.new_text.copies import EXCEPTION
from goldspan.core.new_text.editions import is_archive
from goldspan.core.new_text.prose import topic_words
from goldspan.core.text.dates import find_dates
from goldspan.core.text.keywords import keywords
from goldspan.core.text.normalize import words
from goldspan.core.text.quantities import find_amounts
from goldspan.core.text.sentences import sentence_spans
from goldspan.features.review.rules.carry_over import answer_of
from goldspan.features.review.rules.causes import Traced
from goldspan.features.review.rules.word_edits import OBLIGATION, WordEdit, word_edits

# Past this share of changed characters, a text was replaced and not edited.
_REPLACED = 0.5
_DIGITS = re.compile(r"\d+")
_SIDES = ("before", "after")


class Impact(NamedTuple):
    """A guess at what a change does to an answer."""

    changes_answer: bool
    why: str
    """Quotes neither the item nor the documents."""
    fact_changed: bool = False
    """The answer gives a number or date that is gone, or rests on a statement that was reversed."""


def impact_of(item: Item, traced: Traced) -> Impact:
    """Guesses what the change of one span does to the item's answer."""
    anchor = traced.anchor
    if not anchor.parts:
        return _without_sure_place(item, traced)
    by_part: dict[ChangedPart, list[WordEdit]] = {}
    for edit in traced.edits:
        by_part.setdefault(edit.part, []).append(edit)
    for part, edits in by_part.items():
        if why := changed_fact(item, part, edits, anchor.text):
            return Impact(True, why, fact_changed=True)
    for part, edits in by_part.items():
        if why := next(_warnings(item, part, edits, anchor.text), ""):
            return Impact(True, why)
    if _is_in_other_company(traced, by_part):
        return Impact(True, "the same words appear in another section, among other text, and may be a repeat")
    if traced.unseen:
        return Impact(True, "something that the evidence depends on changed")
    if any(rename.count_in(answer_of(item)) for rename in traced.renames):
        return Impact(True, "the answer has a name that was replaced")
    if traced.is_only_renamed:
        return Impact(False, "only a name changed")
    if any(part.name == "words" for part in by_part):
        return Impact(False, "the evidence changed only in words that the answer does not use")
    return Impact(False, "the evidence has the same words, and no condition was added near it")


def changed_fact(item: Item, part: ChangedPart, edits: Sequence[WordEdit], quote: str) -> str:
    """Says which fact of the answer the edits of one part changed; empty if none. `quote` is today's."""
    answer, in_quote = answer_of(item), part.name == "words"
    old, new = values_in(part.old), values_in(part.new)
    # Where only the context changed, the answer may well take the same number from its own quote.
    kept = values_in("" if in_quote else quote)
    if any(old[value] > new[value] and value not in kept for value in values_in(answer)):
        return "the answer gives a number or date that changed"
    if _differs(NEGATION, edits) and (in_quote or (NEGATION.search(answer) and not _replaced(part, edits))):
        return "a negation was added or dropped"
    return ""


def _warnings(item: Item, part: ChangedPart, edits: Sequence[WordEdit], quote: str) -> Iterator[str]:
    in_quote, replaced = part.name == "words", _replaced(part, edits)
    where = "in the evidence" if in_quote else "near the evidence"
    # Text that merely stands beside the quote now is another subject, unless it opens with a condition.
    moved = replaced and part.name in _SIDES
    if _differs(EXCEPTION, edits) and (not moved or _joins_the_quote(part)):
        yield f"a condition or exception changed {where}"
    if part.name not in ("words", "headings", "links", *_SIDES):
        yield "a notice, lead-in, table header or other text that the evidence depends on changed"
    if part.name in _SIDES and not replaced and _differs(NEGATION, edits):
        yield f"a negation was added or dropped {where}"
    lost = keywords(part.old) - topic_words(part.new) - topic_words(quote)
    if lost & keywords(answer_of(item)) and not moved:
        yield f"words that the answer uses are no longer {where}"
    if lost & keywords(item.question) and part.name not in _SIDES:
        yield f"words that the question uses are no longer {'in' if in_quote else 'above'} the evidence"
    if not in_quote:
        return
    if _differs(OBLIGATION, edits):
        yield 'a word such as "must" or "at least" changed in the evidence'
    numbers_differ = values_in(part.old) != values_in(part.new) or _differs(_DIGITS, edits)
    if numbers_differ and not values_in(answer_of(item)).keys() & values_in(part.new):
        yield "a number or date changed in the evidence"
    if any(not old and words(new) for old, new in (edit.words for edit in edits)):
        yield "words were added to the evidence, which may qualify it"
    if replaced:
        yield "most of the evidence was rewritten"


def _is_in_other_company(traced: Traced, by_part: Mapping[ChangedPart, Sequence[WordEdit]]) -> bool:
    """Whether the heading changed, and none of the text that stood beside the quote is left there."""
    sides = {side for side in _SIDES if getattr(traced.anchor.span.context, side, "").strip()}
    replaced = {part.name for part, edits in by_part.items() if _replaced(part, edits)}
    return bool(sides) and sides <= replaced and any(part.name == "headings" for part in by_part)


def _without_sure_place(item: Item, traced: Traced) -> Impact:
    anchor, part = traced.anchor, traced.proposed
    if part and (why := changed_fact(item, part, edits := word_edits(part), part.new)):
        return Impact(True, why, fact_changed=True)
    doc_id, copies = anchor.place.doc_id if anchor.place else "", getattr(anchor.span.context, "copies", ())
    moved = doc_id not in (anchor.span.doc_id, *copies) and not is_archive(doc_id)
    if part and not edits and (moved or anchor.verdict == "ambiguous"):
        return Impact(False, "the same words appear in another place")
    if anchor.verdict == "deleted":
        return Impact(True, "the evidence is gone")
    return Impact(True, "the evidence has changed since it was pinned")


def _joins_the_quote(part: ChangedPart) -> bool:
    """Whether a condition now stands, or stood, in the sentence that follows the quote."""
    following = (text[slice(*next(iter(sentence_spans(text)), (0, 0)))] for text in (part.old, part.new))
    return part.name == "after" and any(map(EXCEPTION.search, following))


def _differs(pattern: re.Pattern[str], edits: Sequence[WordEdit]) -> bool:
    # With the next characters, since a Chinese word may be only partly edited.
    texts = (edit.around(-min(edit.at, 1), 1) for edit in edits)
    return any(pattern.findall(old.casefold()) != pattern.findall(new.casefold()) for old, new in texts)


def _replaced(part: ChangedPart, edits: Sequence[WordEdit]) -> bool:
    return sum(len(edit.words[0]) for edit in edits) > _REPLACED * len(part.old.strip())


def values_in(text: str) -> Counter[object]:
    """Counts a text's amounts and dates: it may give one twice, and lose the one that an answer means."""
    days = ((day.year, day.month, day.day) for day in find_dates(text))
    return Counter([*(amount.value for amount in find_amounts(text)), *days])
