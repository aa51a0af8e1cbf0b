"""`review apply`: settled labels become changes to items."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Asking, ReviewedFields
from goldspan.features.review.rules.agreement import JudgePrecision, judge_precision
from goldspan.features.review.rules.case import Case, SettledLabel
from goldspan.features.review.rules.labels import among, places_of
from goldspan.features.review.rules.relabel import relabel
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.pin import pin_items


@dataclass(frozen=True)
class Applied:
    """What a settled label did to one item."""

    id: str
    testset: str
    changed: list[str]
    """The item's fields that differ now."""
    notes: list[str]


@dataclass(frozen=True)
class ApplyResult:
    """The labels that were applied, and how many tasks are still open."""

    applied: list[Applied]
    waiting: int
    flagged: list[str]
    """The batches of low agreement that these labels came from."""
    judges: list[JudgePrecision]


def apply(project: Project, testset: str | None = None, progress: Progress = no_progress) -> ApplyResult:
    """Writes every settled label into its item."""
    applied: list[Applied] = []
    flagged: list[str] = []
    waiting = 0
    with editing(project) as edit:
        reviews = open_reviews(project, testset, progress)
        for review in reviews:
            cases = review.cases()
            applied += apply_cases(review, cases)
            waiting += sum(case.layer is not None for case in cases)
            batches = {case.batch for case in cases if case.change}
            flagged += [one.batch for one in review.agreements() if one.flagged and one.batch in batches]
            review.save(edit)
    return ApplyResult(applied, waiting, flagged, judge_precision(review.ledger for review in reviews))


def apply_cases(review: TestsetReview, cases: Sequence[Case]) -> list[Applied]:
    """Applies the settled cases to the testset in memory. The caller saves it."""
    note_audits(review, cases)
    ready = [(case, change) for case in cases if (change := case.change)]
    results = [relabel(change.task, change.label) for _, change in ready]
    pinned = pin_items(review.project, [result.item for result in results])
    applied = []
    for (case, change), result, (item, _) in zip(ready, results, pinned, strict=True):
        old = review.testset.entry(item.id).item
        review.testset.put(item)
        if case.task.prelabel or change.label.retire:
            review.prelabels.pop(item.id, None)
        kept = {
            "before": ReviewedFields.of(case.task.item),
            "asked_before": asked if (asked := Asking.of(case.task.item)) != Asking.of(item) else None,
            "prelabel": case.task.prelabel,
            "snapshot": review.snapshots.of(old) if case.task.new_text else None,
        }
        after = ReviewedFields.of(item).digest
        review.ledger.add(
            case.row(change.event, label=change.label, after=after, confirmed=_confirmed(change), **kept)
        )
        fields = (*Asking.model_fields, *ReviewedFields.model_fields)
        changed = [name for name in fields if getattr(old, name) != getattr(item, name)]
        applied.append(Applied(item.id, review.name, changed, result.notes))
    # An auditor's correction was made on the old task, and so says nothing of text that has come since.
    review.confirm([case.item_id for case, change in ready if change.event == "applied"])
    return applied


def note_audits(review: TestsetReview, cases: Sequence[Case]) -> None:
    """Writes down what each audit found, so that the error rate outlives later edits of the text."""
    for case in cases:
        if case.audited and not case.has("checked"):
            review.ledger.add(case.row("checked", error=case.is_error))


def _confirmed(change: SettledLabel) -> tuple[int, int] | None:
    # A retired question says nothing about the judge.
    if not change.task.is_spot_check or change.label.retire:
        return None
    cited, accepted = places_of(change.task, change.label), change.task.judge_accepted
    return sum(among(place, cited) for place in accepted), len(accepted)
