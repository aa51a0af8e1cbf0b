"""Listing, adopting and dismissing the new text that bears on items.

Adopting is a decision like any other, so it needs as many people as the settings ask. Dismissing adds a
passage to the item's snapshot and leaves the item as it is.
"""

import datetime
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.verdict import NewText
from goldspan.core.new_text.leads import knowing
from goldspan.features.review.decide import Decided, Decision, decide
from goldspan.features.review.listing import load_queue, named_cases
from goldspan.features.review.rules.case import Case
from goldspan.features.review.shown import LastShown
from goldspan.features.review.testset_review import TestsetReview, open_reviews, review_of
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing


@dataclass(frozen=True)
class Lead:
    """A new passage as an item's task offers it."""

    id: str
    testset: str
    passage: int
    """Its number in the task."""
    seen: str
    """The task's digest. A decision is refused if the task has changed since."""
    new_text: NewText


@dataclass(frozen=True)
class Dismissed:
    """The passages that were dismissed for one item, and those that need more people than one."""

    id: str
    testset: str
    passages: int
    left: int


def list_leads(project: Project, testset: str | None = None, progress: Progress = no_progress) -> list[Lead]:
    """Lists the leads and conflicts that wait, in the order of the queue."""
    return [lead for case in load_queue(project, testset, progress=progress).cases for lead in leads_of(case)]


def leads_of(case: Case) -> list[Lead]:
    """Lists the new passages of one case."""
    task = case.task
    return [
        Lead(case.item_id, task.judged.entry.testset, n, task.seen, one) for n, one in task.new_text.items()
    ]


def adopt(project: Project, lead: Lead, decision: Decision | None = None) -> Decided:
    """Adds a lead to its item's evidence. `decision` may make it an alternative, or give a new answer."""
    adopting = replace(decision or Decision(), adopt=(lead.passage,))
    return decide(project, {(lead.testset, lead.id): lead.seen}, adopting)[0]


def dismiss(
    project: Project,
    item_id: str,
    passages: Collection[int] = (),
    testset: str | None = None,
    seen: str | None = None,
    note: str | None = None,
) -> list[Dismissed]:
    """Dismisses an item's new passages that have these numbers or, without numbers, all that were shown."""
    with editing(project) as edit:
        review = review_of(open_reviews(project, testset), item_id)
        [case] = named_cases(review, [item_id])
        task, shown, remedy = (
            case.task,
            LastShown(project),
            f"See `goldspan review list {shlex.quote(item_id)}`.",
        )
        if seen != task.seen if seen else shown.differs(case):
            raise task.error("changed-again", "it has changed since it was shown", remedy)
        if (wrong := set(passages) - task.new_text.keys()) or not task.new_text:
            cause = f"passage {min(wrong)} is not new text" if wrong else "it has no new text"
            raise task.error("usage", cause, remedy)
        chosen = [task.new_text[number] for number in passages or task.new_text]
        result = _dismiss(review, [case], chosen.__contains__, note)
        review.save(edit)
    return result


def dismiss_document(
    project: Project,
    doc_id: str,
    ids: Sequence[str] = (),
    testset: str | None = None,
    note: str | None = None,
) -> list[Dismissed]:
    """Dismisses what a document says today, for these items or for all. What it gains later is new."""
    totals: dict[tuple[str, str], Dismissed] = {}
    with editing(project) as edit:
        reviews = open_reviews(project, testset)
        corpus = reviews[0].project.corpus
        if (doc_id := doc_id if doc_id in corpus else doc_id.removeprefix("corpus/")) not in corpus:
            raise InputError.of("unknown-document", f"corpus/{doc_id} is not a document", corpus.hint(doc_id))
        for review in reviews:
            own = (
                [key for key in ids if review_of(reviews, key) is review]
                if ids
                else list(review.testset.entries)
            )
            # A task shows only the best few passages, and the next may be of this document too.
            while own:
                cases = [case for case in review.cases(dict.fromkeys(own)) if case.layer == "label"]
                done = _dismiss(review, cases, lambda one: one.place.doc_id == doc_id, note)
                for one in done:
                    earlier = totals.get((one.testset, one.id))
                    totals[one.testset, one.id] = replace(
                        one, passages=one.passages + (earlier.passages if earlier else 0)
                    )
                own = [one.id for one in done if one.passages]
            review.save(edit)
    return list(totals.values())


def _dismiss(
    review: TestsetReview, cases: Sequence[Case], wanted: Callable[[NewText], bool], note: str | None
) -> list[Dismissed]:
    by, now = git.identity(review.project.root), datetime.datetime.now(datetime.UTC)
    results, snapshots = [], []
    for case in cases:
        item = case.task.item
        chosen = list(filter(wanted, case.task.judged.new_text))
        # Dismissing a conflict settles a review, which the settings may not leave to one person.
        alone = review.settings.people.needed("edited", item.hallucination_risk, in_terminal=True) == 1
        allowed = [one for one in chosen if alone or one.kind == "lead"]
        old = review.snapshots.of(item)
        if changes := old is not None and (new := knowing(old, allowed)) != old:
            snapshots.append(new)
            places = tuple(one.place for one in allowed)
            review.ledger.add(
                case.row("dismissed", review.batch_name(), by=by, at=now, dismissed=places, note=note)
            )
        if chosen:
            results.append(
                Dismissed(item.id, review.name, len(allowed) if changes else 0, len(chosen) - len(allowed))
            )
    review.replace_snapshots(snapshots)
    return results
