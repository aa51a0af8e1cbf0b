"""The item that a settled label makes."""

from collections.abc import Iterator
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item
from goldspan.core.model.reviews import Label
from goldspan.features.review.rules.correction import meets_claims
from goldspan.features.review.rules.labels import answered_item, cited_text, evidence_of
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
    return Relabelled(new, _notes(old, new, label, cited_text(task, label)))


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


def _notes(old: Item, new: Item, label: Label, cited: str) -> list[str]:
    notes = list(_claim_notes(old, new, label))
    was_cited = "\n".join(span.quote for span in old.spans())
    for claim in [new.ground_truth_answer or "", *new.key_points]:
        gone = set(missing_quantities(cited, claim)) - set(missing_quantities(was_cited, claim))
        subject = "a key point" if claim in new.key_points else "the answer"
        notes += [f"{subject} still says {value}, and its evidence no longer does" for value in sorted(gone)]
    return list(dict.fromkeys(notes))
