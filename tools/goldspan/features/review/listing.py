"""`review list`: what waits for people, what is at stake first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.queue import queue_row, urgency
from goldspan.features.review.testset_review import TestsetReview, desk_of, open_desks
from goldspan.services.repository.project import Project


@dataclass(frozen=True)
class StaleAlternative:
    id: str
    testset: str
    doc_id: str
    quote: str
    verdict: str
    reason: str


@dataclass(frozen=True)
class Queue:
    cases: list[Case]
    stale_alternatives: list[StaleAlternative]
    """Of entries that another span still serves, so they put no item in the queue."""


def load_queue(
    project: Project,
    testset: str | None = None,
    ids: Sequence[str] = (),
    progress: Progress = no_progress,
    *,
    model_labelled: bool = False,
) -> Queue:
    """Items named in `ids` get a task whether or not they are in the queue."""
    desks = open_desks(project, testset, progress)
    cases: list[Case] = []
    stale: list[StaleAlternative] = []
    for desk in desks:
        own = [item_id for item_id in dict.fromkeys(ids) if desk_of(desks, item_id) is desk] if ids else None
        cases += (
            desk.cases(asked=unconfirmed(desk) if model_labelled else ()) if own is None else named(desk, own)
        )
        stale += _stale_alternatives(desk, own)
    return Queue(in_order(cases), stale)


def named(desk: TestsetReview, ids: Sequence[str]) -> list[Case]:
    cases = desk.cases(dict.fromkeys(ids), asked=set(ids))
    if retired := set(ids) - {case.item_id for case in cases}:
        remedy = "Take `status` out of its line to bring it back."
        raise InputError.of("retired", "the item is retired", remedy, item_id=min(retired))
    return cases


def unconfirmed(desk: TestsetReview) -> set[str]:
    return {entry.item.id for entry in desk.testset if entry.item.labelled_by}


def in_order(cases: Iterable[Case]) -> list[Case]:
    """Changes to the corpus come first, since they hold up releases."""
    return sorted(cases, key=lambda case: (case.task.kind != "edited", urgency(queue_row(case.task.judged))))


def _stale_alternatives(desk: TestsetReview, ids: Sequence[str] | None) -> list[StaleAlternative]:
    return [
        StaleAlternative(one.entry.item.id, desk.name, a.span.doc_id, a.span.quote, a.verdict, a.reason)
        for one in desk.judged(ids)
        for anchors in one.anchors
        if any(anchor.holds for anchor in anchors)
        for a in anchors
        if not a.holds
    ]
