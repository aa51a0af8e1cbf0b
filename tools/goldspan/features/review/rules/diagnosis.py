"""For each waiting item: its causes, whether its answer probably changes, and the update to suggest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from goldspan.core.anchoring.changes import NEGATION
from goldspan.core.model.evidence import Span
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Anchor, ChangedPart, Judged
from goldspan.core.new_text.leads import question_of
from goldspan.core.text.keywords import has_topic
from goldspan.features.review.rules.carry_over import (
    Replacement,
    answer_of,
    carry_over,
    paired_values,
    renamed,
    with_new_values,
)
from goldspan.features.review.rules.causes import Cause, Traced, conflict_cause, span_causes, trace
from goldspan.features.review.rules.impact import Impact, changed_fact, impact_of, values_in
from goldspan.features.review.rules.word_edits import WordEdit, word_edits

_MOST_WORDS_REPLACED = 5
_NO_IMPACT = Impact(False, "")


@dataclass(frozen=True)
class Diagnosis:
    """What the changes to the documents mean for one item."""

    by_span: Mapping[Span, tuple[Cause, ...]] = field(default_factory=dict)
    """The causes of each span in question. One that is particular to the span comes first."""
    impact: Impact = _NO_IMPACT
    suggested: Item | None = None
    """The item with the new names and values in its question, answer and claims, if that changes it."""
    mends: bool = False
    """Whether the suggested answer is free of the facts that changed."""
    is_complete: bool = False
    """Whether a new edition differs from the evidence in nothing but what the suggestion carries over."""
    by_conflict: frozenset[Cause] = frozenset()
    """The causes of the conflicts of an item whose own evidence is unchanged."""

    @property
    def causes(self) -> frozenset[Cause]:
        """All the changes that put the item's evidence in question."""
        return self.by_conflict.union(*self.by_span.values())


def diagnose(judged: Sequence[Judged]) -> list[Diagnosis]:
    """Diagnoses the items together, since a cause shows in what they share."""
    rows = [list(_in_question(one)) for one in judged]
    traced = trace([anchor for row in rows for anchor in row])
    items = (one.entry.item for one, row in zip(judged, rows, strict=True) for _ in row)
    impacts = list(map(impact_of, items, traced))
    causes = span_causes(traced)
    found, start = [], 0
    for one, row in zip(judged, rows, strict=True):
        own, start = slice(start, start + len(row)), start + len(row)
        by_span = {anchor.span: its for anchor, its in zip(row, causes[own], strict=True)}
        found.append(_diagnosis(one, traced[own], impacts[own], by_span))
    return found


def _in_question(judged: Judged) -> Iterator[Anchor]:
    return (anchor for index, _ in judged.stale for anchor in judged.anchors[index])


def _diagnosis(
    judged: Judged,
    traced: Sequence[Traced],
    impacts: Iterable[Impact],
    by_span: Mapping[Span, tuple[Cause, ...]],
) -> Diagnosis:
    item = judged.entry.item
    worst = max(
        [*impacts, *_beyond_the_evidence(judged, item)],
        key=lambda impact: (impact.fact_changed, impact.changes_answer),
        default=_NO_IMPACT,
    )
    by_conflict = frozenset(map(conflict_cause, () if traced else judged.conflicts))
    if (suggested := _suggested(judged, traced)) == item:
        return Diagnosis(by_span, worst, by_conflict=by_conflict)
    after = [*(impact_of(suggested, one) for one in traced), *_beyond_the_evidence(judged, suggested)]
    mends = not any(impact.fact_changed for impact in after)
    return Diagnosis(by_span, worst, suggested, mends, mends and _is_complete(judged, traced), by_conflict)


def _is_complete(judged: Judged, traced: Sequence[Traced]) -> bool:
    item = judged.entry.item
    # A question with a number may ask about the old edition's year, or whether an amount is within a limit.
    if judged.access_problem or judged.lost_documents or values_in(question_of(item)):
        return False
    parts = [one.proposed for one in traced] or _conflicts(judged)
    return all(part and _is_carried_over(item, part) for part in parts)


def _is_carried_over(item: Item, part: ChangedPart) -> bool:
    """Whether only values changed, and words that the answer has and the question has not."""
    words = [one for one in _stand_ins([part]) if one.count_in(answer_of(item))]
    carried = with_new_values(part.old, paired_values(part.old, part.new))
    carried = reduce(lambda text, one: one.made_in(text), words, carried)
    return not (word_edits(part._replace(old=carried)) or any(one.count_in(item.question) for one in words))


def _beyond_the_evidence(judged: Judged, item: Item) -> Iterator[Impact]:
    for part in _conflicts(judged):
        fact = changed_fact(item, part, word_edits(part), part.new)
        yield Impact(True, "new text says otherwise than the evidence", bool(fact))
    if judged.lost_documents:
        yield Impact(True, judged.document_problem)
    if judged.access_problem:
        yield Impact(True, "the asker's rights no longer fit the expected behaviour")
    if judged.new_text and judged.state == "ok":
        yield Impact(False, "new text may affect it")


def _conflicts(judged: Judged) -> list[ChangedPart]:
    return [
        ChangedPart("words", *(one.change.unmarked if one.change else ("", ""))) for one in judged.conflicts
    ]


def _suggested(judged: Judged, traced: Sequence[Traced]) -> Item:
    item = renamed(judged.entry.item, list(dict.fromkeys(r for one in traced for r in one.renames)))
    edits = [edit for one in traced for edit in one.edits]
    quotes = list(dict.fromkeys(edit.part for edit in edits if edit.part.name == "words"))
    quotes += (one.proposed for one in traced if one.proposed and one.anchor.verdict == "context_changed")
    if not traced and len(item.evidence) == len(judged.conflicts) == 1:
        quotes = _conflicts(judged)
    # No rule can reverse an answer, and new values in an answer that is wrong anyway would mislead.
    if any(len(NEGATION.findall(part.old)) != len(NEGATION.findall(part.new)) for part in quotes):
        return item
    # The quotes count as unchanged text too, so that a value which one of them still gives is kept.
    steady = [(a.text, a.text) for row in judged.anchors for a in row if a.holds and traced]
    steady += [
        (t.anchor.text, t.anchor.text) for t in traced if t.anchor.parts and t.anchor.verdict != "edited"
    ]
    context = [] if quotes else list(dict.fromkeys(edit.part for edit in edits))
    item = carry_over(item, [*((part.old, part.new) for part in quotes + context), *steady])
    words = [Replacement(*edit.words) for edit in edits if _may_stand_in(edit)]
    words += _stand_ins(one.proposed for one in traced if one.proposed and one.anchor.replaced)
    return renamed(item, words).but(question=item.question, history=item.history) if words else item


def _stand_ins(parts: Iterable[ChangedPart]) -> list[Replacement]:
    return [Replacement(*edit.words) for part in parts for edit in word_edits(part) if _may_stand_in(edit)]


def _may_stand_in(edit: WordEdit) -> bool:
    """Whether an edit put a few words of the quote in place of others, such as one office for another."""
    short = all(has_topic(words) and len(words.split()) <= _MOST_WORDS_REPLACED for words in edit.words)
    if edit.part.name != "words" or not short or any(map(str.isdigit, "".join(edit.words))):
        return False
    return not Replacement(*edit.words).count_in(edit.part.new)
