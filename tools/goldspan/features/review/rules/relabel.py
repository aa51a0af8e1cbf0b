"""The item that a settled label makes."""

from collections.abc import Iterator
from typing import NamedTuple

from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item
from goldspan.core.model.reviews import Label
from goldspan.features.review.rules.correction import meets_claims
from goldspan.features.review.rules.labels import answered_item, cited_text, evidence_of
from goldspan.features.review.rules.outdated import outdated_notes
from goldspan.features.review.rules.same_facts import same_facts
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
    new = answered_item(task, label).but(evidence=evidence, unanchored=(), **dict(label.asking or {}))
    if task.kind != "edited":
        new = new.but(status="ready", labelled_by=None)
    notes = [*_claim_notes(old, new, label), *outdated_notes(task, new, cited_text(task, label))]
    return Relabelled(new, list(dict.fromkeys(notes)))


def _span(passage: OfferedPassage) -> Span:
    origin, excerpt = passage.origin, passage.excerpt
    fields = excerpt.place._asdict()
    return Span(**fields, quote=excerpt.text, coarse=origin.coarse, proposed_by=origin.proposed_by)


def _unseen_alternatives(task: Task, passage: OfferedPassage) -> list[Span]:
    """Stale alternatives that the task did not show stay as they were pinned."""
    anchors = () if passage.entry is None or task.kind != "edited" else task.judged.anchors[passage.entry]
    return [a.span for a in anchors if not a.holds] if any(a.holds for a in anchors) else []


def _claim_notes(old: Item, new: Item, label: Label) -> Iterator[str]:
    """Names each change to the claims that the person did not write themselves."""
    for name, noun in (("key_points", "key point"), ("forbidden_claims", "forbidden claim")):
        if getattr(label, name) is None:
            before, after = getattr(old, name), getattr(new, name)
            yield from (f"dropped the {noun} `{claim}`" for claim in before if claim not in after)
            yield from (f"added the {noun} `{claim}`" for claim in after if claim not in before)
    outdated, answer = old.ground_truth_answer, new.ground_truth_answer
    if outdated and not answer:
        yield "dropped the reference answer"
    elif outdated and answer and not same_facts(outdated, answer, old.question):
        if new.key_points and meets_claims(outdated, new):
            yield "the earlier answer still makes every key point; add one if it should fail"
        if label.forbidden_claims is None:
            kept = (claim for claim in new.forbidden_claims if claim in old.forbidden_claims)
            yield from (f"still forbids `{claim}`; check that this fits the new answer" for claim in kept)
