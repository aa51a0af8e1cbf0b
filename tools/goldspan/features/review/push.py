"""`review push` and the push_review stage: open tasks become records on the labelling server."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Label, Layer
from goldspan.core.text.messages import counted
from goldspan.features.review.backend import Backend, BackendError, NewRecord, ServerRecord
from goldspan.features.review.forms.form import MOST_PASSAGES, Form
from goldspan.features.review.forms.records import task_record
from goldspan.features.review.forms.ticket import Ticket
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.listing import in_order, unconfirmed
from goldspan.features.review.notices import changed_notices, refusals_notice
from goldspan.features.review.platforms import PLATFORMS, Platform, former_records
from goldspan.features.review.pull import store_responses
from goldspan.features.review.rules.case import Case
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.shown import queued_rows
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import Project
from goldspan.services.testset.outlet_gate import OutletGate


@dataclass
class PushResult:
    """What was sent to the server. Its text is what the `push_review` stage prints."""

    waiting: int = 0
    not_sent: str | None = None
    """Why the server was not asked."""
    server: str | None = None
    added: dict[str, int] = field(default_factory=dict)
    """Records by dataset."""
    withdrawn: int = 0
    obsolete: int = 0
    """Records that nobody has touched and no task needs."""
    terminal_only: list[str] = field(default_factory=list)
    platform: str = "Argilla"
    notices: int = 0
    """Records that were marked as outdated or settled, or that now say why an answer did not count."""
    unreached: list[str] = field(default_factory=list)
    """Other platforms that the environment names, and that could not be read."""

    def __str__(self) -> str:
        waiting = f"{counted(self.waiting, 'item waits', 'items wait')} for review"
        if self.not_sent:
            advice = " `goldspan review start` needs no server." if self.waiting else ""
            return f"{waiting}. Nothing was sent to {self.platform}: {self.not_sent}.{advice}"
        lines = [f"{waiting}; {counted(sum(self.added.values()), 'record')} added at {self.server}"]
        lines += [f"  {dataset}: {count:,}" for dataset, count in self.added.items()]
        if self.notices:
            lines.append(f"Changed the notice to annotators on {counted(self.notices, 'record')}.")
        if self.withdrawn:
            lines.append(f"Withdrew {counted(self.withdrawn, 'record')}.")
        if self.obsolete:
            lines.append(f"`goldspan review push --prune` would withdraw {counted(self.obsolete, 'record')}.")
        if self.terminal_only:
            kept = counted(len(self.terminal_only), "item")
            lines.append(
                f"Kept off the server as confidential or too large, for `goldspan review start`: {kept}."
            )
        return "\n".join([*lines, *self.unreached])


def push_review(root: Path | str = ".", progress: Progress = no_progress) -> PushResult:
    """Sends the queue to the labelling server, if the environment names one. It deletes nothing there."""
    project = Project.open(root)
    platform = PLATFORMS[project.settings(ReviewSettings).backend]
    if "DVC_EXP_BASELINE_REV" in os.environ:
        return PushResult(_waiting(project), "this is a DVC experiment", platform=platform.title)
    if platform.unset:
        return PushResult(_waiting(project), _unset(platform), platform=platform.title)
    try:
        return push(project, progress=progress)
    except BackendError as error:
        if any(case.layer for review in open_reviews(project, None) for case in review.cases()):
            raise
        return PushResult(0, error.findings[0].message, platform=platform.title)


def _waiting(project: Project) -> int:
    """Counts what waits. This runs on every repro, so it takes the verdicts from the stage before it."""
    waiting = set(queued_rows(project))
    for review in open_reviews(project, None):
        waiting |= {(review.name, item_id) for item_id in review.unlabelled()}
    return len(waiting)


def push(
    project: Project,
    testset: str | None = None,
    batch: str | None = None,
    progress: Progress = no_progress,
    *,
    prune: bool = False,
    model_labelled: bool = False,
    layers: Collection[Layer] = ("label", "arbitration", "audit"),
) -> PushResult:
    """Sends the open tasks to the server.

    What is on the server decides what is sent, so a second push adds nothing and a killed one resumes.
    """
    reviews = open_reviews(project, testset, progress)
    asked = {review.name: unconfirmed(review) if model_labelled else set() for review in reviews}
    settings = project.settings(ReviewSettings)
    platform = PLATFORMS[settings.backend]
    if platform.unset:
        cases = (case for review in reviews for case in review.cases(asked=asked[review.name]))
        return PushResult(
            sum(case.layer is not None for case in cases), _unset(platform), platform=platform.title
        )
    gate = OutletGate.open(reviews[0].project)
    with platform.connect(settings) as backend, exclusive(project.state("review") / "push.lock"):
        records, former = platform.records(backend), former_records(settings)
        result = PushResult(server=backend.address, platform=platform.title, unreached=former.unreached)
        for review in reviews:
            own = [record for record in records if record.ticket.testset == review.name]
            # Responses count whether or not they were pulled: a disagreement goes to arbitration at once.
            current = store_responses(review, [*own, *former.records], asked[review.name]).cases
            waiting = in_order(case for case in current if case.layer)
            sendable = [case for case in waiting if may_be_sent(gate, case)]
            result.waiting += len(waiting)
            result.terminal_only += sorted({c.item_id for c in waiting} - {c.item_id for c in sendable})
            chosen = [case for case in sendable if case.layer in layers]
            result.added |= _send(backend, review, chosen, own, review.batch_name(batch), progress)
            obsolete = _obsolete(own, sendable)
            if prune:
                result.withdrawn += backend.withdraw(obsolete)
                gone = {record.id for record in obsolete}
                own = [record for record in own if record.id not in gone]
            else:
                result.obsolete += len(obsolete)
            for record, notice in changed_notices(own, {c.item_id: c for c in current}, review.ledger):
                backend.set_notice(record, notice)
                result.notices += 1
    return result


def _unset(platform: Platform) -> str:
    unset = platform.unset
    return f"{' and '.join(unset)} {'are' if len(unset) > 1 else 'is'} not set"


def _obsolete(records: Sequence[ServerRecord], cases: Sequence[Case]) -> list[ServerRecord]:
    """The records that nobody has worked on, and that none of the cases needs."""
    needed = {(case.task.seen, case.round, case.layer) for case in cases}
    idle = (record for record in records if not record.has_work)
    return [record for record in idle if needed.isdisjoint(part.asks[1:] for part in record.ticket.parts)]


def may_be_sent(gate: OutletGate, case: Case) -> bool:
    """Whether a task may leave the repository.

    The whole task stays, or none of it: with a passage withheld, people would label wrongly.
    """
    task = case.shown
    excerpts = [*(passage.excerpt for passage in task.passages), *task.quoted.values()]
    said = [text for row in case.rows if row.label for text in _said(row.note, row.label)]
    return (
        len(task.passages) <= MOST_PASSAGES
        and gate.allows_item(task.judged)
        and all(gate.allows_document(excerpt.place.doc_id) for excerpt in excerpts)
        and gate.allows_text(*said)
    )


def _said(note: str | None, label: Label) -> list[str | None]:
    return [note, label.answer, *map(str, (*(label.key_points or ()), *(label.forbidden_claims or ())))]


def _send(
    backend: Backend,
    review: TestsetReview,
    cases: Sequence[Case],
    records: Sequence[ServerRecord],
    batch: str,
    progress: Progress,
) -> dict[str, int]:
    posted: defaultdict[object, list[ServerRecord]] = defaultdict(list)
    for record in records:
        posted[record.ticket.asks].append(record)
    datasets: defaultdict[tuple[str, Form, int], list[NewRecord]] = defaultdict(list)
    for case in cases:
        earlier = posted[review.name, case.task.seen, case.round, case.layer]
        # A completed record has left everybody's queue. If its answers did not do, the task is asked again.
        if all(record.completed for record in earlier):
            attempt = 1 + max((int(record.external_id.rpartition("-")[2]) for record in earlier), default=0)
            form, made = task_record(case, review.project.corpus, batch, attempt)
            made = replace(made, notice=refusals_notice(case, made.ticket.layer, form.language))
            datasets[_dataset_name(made.ticket, form), form, case.missing(in_terminal=False)].append(made)
    added: Counter[str] = Counter()
    for (name, form, people), new in datasets.items():
        added[backend.add(name, form, people, new, progress)] += len(new)
    return dict(added)


def _dataset_name(ticket: Ticket, form: Form) -> str:
    steps = [ticket.kind, *([ticket.layer] if ticket.layer != "label" else [])]
    return "-".join([ticket.testset, ticket.batch, *(WORDING[form.language][f"name.{one}"] for one in steps)])
