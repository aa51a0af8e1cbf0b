"""`review push` and the push_review stage: open tasks become records on the labelling server."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Layer
from goldspan.core.text.messages import counted
from goldspan.features.review.backend import BackendError, ServerRecord
from goldspan.features.review.listing import as_waiting, unconfirmed
from goldspan.features.review.notices import changed_notices
from goldspan.features.review.outgoing import new_records, sendable
from goldspan.features.review.platforms import PLATFORMS, Platform, former_records
from goldspan.features.review.pull import store_responses
from goldspan.features.review.rules.case import Case
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.shown import queued_rows
from goldspan.features.review.testset_review import open_reviews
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
            lines.append(f"Kept off the server as secret or too large, for `goldspan review start`: {kept}.")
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
            waiting = as_waiting([review], [case for case in current if case.layer])
            allowed = sendable(waiting, gate)
            result.waiting += len(waiting)
            kept = {one.case.item_id for one in waiting} - {one.case.item_id for one in allowed}
            result.terminal_only += sorted(kept)
            chosen = [one for one in allowed if one.case.layer in layers]
            for dataset, new in new_records(
                chosen, own, review.project.corpus, review.batch_name(batch)
            ).items():
                name = backend.add(*dataset, new, progress)
                result.added[name] = result.added.get(name, 0) + len(new)
            obsolete = _obsolete(own, [one.case for one in allowed])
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
