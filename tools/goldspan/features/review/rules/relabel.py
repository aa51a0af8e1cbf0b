"""The item that a settled label makes."""

from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Claim, Item
from goldspan.core.model.reviews import Label
from goldspan.features.review.rules.labels import evidence_of
from goldspan.features.review.rules.task import OfferedPassage, Task


class Relabelled(NamedTuple):
    """An item as a label leaves it."""

    item: Item
    """Its cited spans are yet to be pinned."""
    notes: list[str]
    """What went with the change, or now looks wrong."""


def relabel(task: Task, label: Label) -> Relabelled:
    """Gives the task's item the label's evidence, behaviour and answer, or retires it."""
    old = task.item
    if label.retire:
        return Relabelled(old.but(status="retired"), [])
    entries = evidence_of(task, label)
    evidence = [Evidence.of(*map(_span, entry), *_unseen_alternatives(task, entry[0])) for entry in entries]
    cited = "\n".join(passage.excerpt.text for entry in entries for passage in entry)
    new = _with_answer(old, label, cited).but(evidence=evidence, unanchored=())
    if task.kind != "edited":
        new = new.but(status="ready", labelled_by=None)
    return Relabelled(new, _notes(old, new, label, cited))


def _span(passage: OfferedPassage) -> Span:
    origin, excerpt = passage.origin, passage.excerpt
    fields = excerpt.place._asdict()
    return Span(**fields, quote=excerpt.text, coarse=origin.coarse, proposed_by=origin.proposed_by)


def _unseen_alternatives(task: Task, passage: OfferedPassage) -> list[Span]:
    """Stale alternatives that the task did not show stay as they were pinned."""
    anchors = () if passage.entry is None or task.kind != "edited" else task.judged.anchors[passage.entry]
    return [a.span for a in anchors if not a.holds] if any(a.holds for a in anchors) else []


def _with_answer(item: Item, label: Label, cited: str) -> Item:
    behavior = label.expected_behavior
    if behavior != item.expected_behavior:
        # An answer and its claims were written for the other behaviour.
        query_type = None if item.query_type == "unanswerable" else item.query_type
        item = item.but(
            expected_behavior=behavior,
            query_type="unanswerable" if behavior == "abstain" else query_type,
            ground_truth_answer=label.answer,
            key_points=(),
            forbidden_claims=(),
        )
    elif label.answer and label.answer != item.ground_truth_answer:
        item = item.but(
            ground_truth_answer=label.answer,
            key_points=[point for point in item.key_points if _survives(point, item, label.answer, cited)],
            forbidden_claims=[claim for claim in item.forbidden_claims if not states(label.answer, claim)],
        )
    elif not (label.answer or label.answer_holds):
        item = item.but(ground_truth_answer=None)
    return item if label.key_points is None else item.but(key_points=label.key_points)


def _survives(point: Claim, old: Item, answer: str, cited: str) -> bool:
    """A key point goes when the new answer stopped saying it, or its amount is nowhere any more."""
    if states(answer, point):
        return True
    return not states(old.ground_truth_answer or "", point) and not missing_quantities(cited, point)


def _notes(old: Item, new: Item, label: Label, cited: str) -> list[str]:
    lost = [] if label.key_points is not None else [p for p in old.key_points if p not in new.key_points]
    notes = [f"dropped the key point `{point}`" for point in lost]
    notes += [
        f"dropped the forbidden claim `{c}`" for c in old.forbidden_claims if c not in new.forbidden_claims
    ]
    if old.ground_truth_answer and not new.ground_truth_answer:
        notes.append("dropped the reference answer")
    was_cited = "\n".join(span.quote for span in old.spans())
    for claim in [new.ground_truth_answer or "", *new.key_points]:
        gone = set(missing_quantities(cited, claim)) - set(missing_quantities(was_cited, claim))
        subject = "a key point" if claim in new.key_points else "the answer"
        notes += [f"{subject} still says {value}, and its evidence no longer does" for value in sorted(gone)]
    return list(dict.fromkeys(notes))
