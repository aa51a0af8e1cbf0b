"""`review list`: what waits for people, what is at stake first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.queue import queue_row, urgency
from goldspan.features.review.testset_review import TestsetReview, open_reviews, review_of
from goldspan.services.repository.project import Project


@dataclass(frozen=True)
class StaleAlternative:
    """A span that does not hold, in an evidence entry that another span still supports."""

    id: str
    testset: str
    doc_id: str
    quote: str
    verdict: str
    reason: str


@dataclass(frozen=True)
class Queue:
    """The open cases, most urgent first."""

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
    """Builds the queue. Items named in `ids` get a task whether or not they are in it."""
    reviews = open_reviews(project, testset, progress)
    cases: list[Case] = []
    stale: list[StaleAlternative] = []
    for review in reviews:
        own = [key for key in dict.fromkeys(ids) if review_of(reviews, key) is review] if ids else None
        asked = unconfirmed(review) if model_labelled else ()
        cases += review.cases(asked=asked) if own is None else named_cases(review, own)
        stale += _stale_alternatives(review, own)
    return Queue(in_order(cases), stale)


def named_cases(review: TestsetReview, ids: Sequence[str]) -> list[Case]:
    """A case for each of these items, whether or not it needs review. A retired item is refused."""
    cases = review.cases(dict.fromkeys(ids), asked=set(ids))
    if retired := set(ids) - {case.item_id for case in cases}:
        remedy = "Take `status` out of its line to bring it back."
        raise InputError.of("retired", "the item is retired", remedy, item_id=min(retired))
    return cases


def unconfirmed(review: TestsetReview) -> set[str]:
    """The ids of the items that a model labelled and no person has confirmed."""
    return {entry.item.id for entry in review.testset if entry.item.labelled_by}


def in_order(cases: Iterable[Case]) -> list[Case]:
    """Sorts cases by urgency. Changes to the corpus come first, since they hold up releases."""
    return sorted(cases, key=lambda case: (case.task.kind != "edited", urgency(queue_row(case.task.judged))))


def _stale_alternatives(review: TestsetReview, ids: Sequence[str] | None) -> list[StaleAlternative]:
    return [
        StaleAlternative(one.entry.item.id, review.name, a.span.doc_id, a.span.quote, a.verdict, a.reason)
        for one in review.judged(ids)
        for a in one.stale_alternatives
    ]
