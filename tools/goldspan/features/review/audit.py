"""`review audit`: draw a sample of a batch, measure its errors, and send a bad batch back.

The ledger holds the whole state. `drawn` rows are the sample, and a `checked` row says whether the expert
found an error. An auditor's label always stands. Once the errors are surely past the limit, `returned` rows
close the batch's tasks that are outside the audit, and their applied labels are undone.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.core.model.reviews import Review
from goldspan.core.statistics.rates import Rate, rate
from goldspan.features.review.agreement import require_batch
from goldspan.features.review.apply import note_audits
from goldspan.features.review.rules.case import Case
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing

if TYPE_CHECKING:
    from goldspan.features.review.push import PushResult


@dataclass(frozen=True)
class AuditResult:
    """Where the audit of one batch stands."""

    testset: str
    batch: str
    state: Literal["drawn", "waiting", "passed", "returned"]
    sample: list[str]
    waiting: list[str]
    void: list[str]
    """Drawn, but changed before the expert came to them."""
    errors: list[str]
    error_rate: Rate | None
    max_error_rate: float
    returned: list[str]


def audit(
    project: Project,
    testset: str,
    batch: str | None = None,
    size: int | None = None,
    seed: int | None = None,
    progress: Progress = no_progress,
) -> AuditResult:
    """Audits a batch: the first call draws the sample, and later ones report on it."""
    with editing(project) as edit:
        [review] = open_reviews(project, testset, progress)
        batch = _chosen(review, batch)
        fresh = not _rows(review, batch, "drawn")
        if fresh:
            _draw(review, batch, size, seed)
        result = _report(review, batch, fresh=fresh)
        review.save(edit)
    return result


def send_sample(project: Project, result: AuditResult) -> "PushResult | None":
    """Sends a sample that was just drawn to the server. None without such a sample or a server."""
    if result.state != "drawn":
        return None
    from goldspan.features.review.push import push

    sent = push(project, result.testset, layers=["audit"])
    return sent if sent.server else None


def _rows(review: TestsetReview, batch: str, event: str) -> list[Review]:
    return [row for row in review.ledger if row.batch == batch and row.event == event]


def _chosen(review: TestsetReview, batch: str | None) -> str:
    """By default one whose audit is unfinished, or else the one that somebody judged last."""
    judgments = [row for row in review.ledger if row.is_judgment]
    if batch is None and not judgments:
        remedy = "Label some items with `goldspan review start`, or run `goldspan review pull`."
        raise InputError.of("nothing-to-audit", "nobody has judged anything yet", remedy)
    require_batch(batch, judgments)
    newest = max(judgments, key=lambda row: row.at.timestamp() if row.at else 0)
    return batch or _unfinished(review) or newest.batch


def _unfinished(review: TestsetReview) -> str | None:
    """A batch that waits for its expert, or has failed and has tasks that are yet to be returned."""
    drawn = {row.batch for row in review.ledger if row.event == "drawn"}
    for batch in sorted(drawn):
        cases = _cases(review, batch)
        results, waiting = _tally(review, batch, cases)
        to_return = {case.item_id for case in cases} - results.keys() and not _rows(review, batch, "returned")
        if waiting or (to_return and _has_failed(review, results, waiting)):
            return batch
    return None


def _tally(review: TestsetReview, batch: str, cases: list[Case]) -> tuple[dict[str, bool], list[str]]:
    """Whether each audited item was an error, and the items that are still to be audited."""
    note_audits(review, cases)
    results = {row.item_id: bool(row.error) for row in _rows(review, batch, "checked")}
    return results, [case.item_id for case in cases if case.layer == "audit" and case.item_id not in results]


def _has_failed(review: TestsetReview, results: dict[str, bool], waiting: list[str]) -> bool:
    """Whether the interval's lower end is above the limit, even if the rest of the sample proves right."""
    errors = sum(results.values())
    lowest = rate(errors, len(results) + len(waiting)).interval[0] if errors else 0
    return lowest > review.settings.audit.max_error_rate


def _cases(review: TestsetReview, batch: str) -> list[Case]:
    """The batch's tasks whose text is still as it was judged, applied or not."""
    ids = dict.fromkeys(
        r.item_id for r in review.ledger if r.batch == batch and r.item_id in review.testset.entries
    )
    cases = [*review.cases(ids), *review.applied_cases(ids)]
    return list({case.item_id: case for case in cases if case.batch == batch}.values())


def _draw(review: TestsetReview, batch: str, size: int | None, seed: int | None) -> None:
    settings = review.settings.audit
    settled = [case for case in _cases(review, batch) if case.settled]
    if not settled:
        remedy = "`goldspan review list` shows what each task waits for."
        raise InputError.of(
            "nothing-to-audit", f"batch {batch} has no settled task that still counts", remedy
        )
    size = size or max(settings.at_least, math.ceil(settings.share * len(settled)))
    # Ordered by hash, the sample is the same on every machine and version of Python.
    settled.sort(key=lambda case: digest_of([settings.seed if seed is None else seed, case.item_id]))
    for case in settled[:size]:
        review.ledger.add(case.row("drawn", label=case.settled))


def _report(review: TestsetReview, batch: str, *, fresh: bool) -> AuditResult:
    drawn = _rows(review, batch, "drawn")
    cases = _cases(review, batch)
    results, waiting = _tally(review, batch, cases)
    errors = sorted(item_id for item_id, error in results.items() if error)
    returned = _rows(review, batch, "returned")
    failed = bool(returned) or _has_failed(review, results, waiting)
    if failed and not returned:
        # The expert may be at work on the rest of the sample, and those labels will stand too.
        returned = _send_back(review, batch, cases, spared={*results, *waiting})
    if not (results or waiting or failed):
        # The whole sample changed before the expert came to it.
        for row in drawn:
            review.ledger.remove(row)
        _draw(review, batch, len(drawn), None)
        return _report(review, batch, fresh=True)
    sample = [row.item_id for row in drawn]
    return AuditResult(
        review.name,
        batch,
        "returned" if failed else "drawn" if fresh else "waiting" if waiting else "passed",
        sample,
        waiting,
        [] if returned else sorted({*sample} - {*results, *waiting}),
        errors,
        rate(len(errors), len(results)) if results else None,
        review.settings.audit.max_error_rate,
        [row.item_id for row in returned],
    )


def _send_back(review: TestsetReview, batch: str, cases: list[Case], spared: set[str]) -> list[Review]:
    """Closes the round of the batch's other tasks, and undoes those that were applied."""
    rows = [case.row("returned") for case in cases if not case.has("applied") and case.item_id not in spared]
    for item_id in dict.fromkeys(row.item_id for row in _rows(review, batch, "applied")):
        if item_id in spared or not (applied := review.in_force(item_id)) or applied.batch != batch:
            continue
        entry = review.undone(applied)
        # An item that has a split cannot be a draft again. It keeps its label, and is asked again even so.
        if entry.item.status == "ready" or entry.split == "inbox":
            review.testset.put(entry.item)
        review.replace_snapshots([applied.snapshot] if applied.snapshot else [])
        if applied.prelabel:
            review.prelabels[item_id] = applied.prelabel
        identity = {name: getattr(applied, name) for name in ("item_id", "kind", "seen", "round", "batch")}
        rows.append(Review(event="returned", **identity))
    for row in rows:
        review.ledger.add(row)
    return sorted(rows, key=lambda row: row.item_id)
