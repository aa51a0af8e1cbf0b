"""`review list`: what waits for people, with what probably changes an answer first."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.review.rechecks import load_rechecks, recheck_key
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.diagnosis import Diagnosis, diagnose
from goldspan.features.review.rules.waiting import Waiting
from goldspan.features.review.substitutes import find_substitutes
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

    waiting: list[Waiting]
    stale_alternatives: list[StaleAlternative]
    """Of entries that another span still serves, so they put no item in the queue."""

    @property
    def cases(self) -> list[Case]:
        """The cases alone."""
        return [one.case for one in self.waiting]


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
    return Queue(as_waiting(reviews, cases), stale)


def as_waiting(reviews: Sequence[TestsetReview], cases: Sequence[Case]) -> list[Waiting]:
    """Gives each case its diagnosis and what is offered for it, and sorts them by urgency."""
    project, diagnoses = reviews[0].project, _diagnoses(reviews, cases)
    substitutes = find_substitutes(project, [case.shown for case in cases])
    rechecks, snapshots = load_rechecks(project), {review.name: review.snapshots for review in reviews}
    waiting = (
        Waiting(
            case,
            diagnosis,
            tuple(own),
            rechecks.get(recheck_key(case.task)),
            snapshots[case.task.judged.entry.testset].of(case.task.item),
        )
        for case, diagnosis, own in zip(cases, diagnoses, substitutes, strict=True)
    )
    return sorted(waiting, key=Waiting.urgency)


def _diagnoses(reviews: Sequence[TestsetReview], cases: Sequence[Case]) -> list[Diagnosis]:
    """Diagnoses the cases among all that is under review, so that naming one does not change its cause."""
    judged = {(case.task.judged.entry.testset, case.item_id): case.task.judged for case in cases}
    if any(one.stale for one in judged.values()):
        for review in reviews:
            for one in (one for one in review.judged() if one.stale):
                judged.setdefault((review.name, one.entry.item.id), one)
    return diagnose(list(judged.values()))[: len(cases)]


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


def _stale_alternatives(review: TestsetReview, ids: Sequence[str] | None) -> list[StaleAlternative]:
    return [
        StaleAlternative(one.entry.item.id, review.name, a.span.doc_id, a.span.quote, a.verdict, a.reason)
        for one in review.judged(ids)
        for a in one.stale_alternatives
    ]
