"""`review push` and the push_review stage: open tasks become records in Argilla."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from goldspan.core.model.corpus_settings import AccessSettings
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Layer
from goldspan.core.text.messages import counted
from goldspan.core.text.normalize import has_han
from goldspan.features.review.argilla.api import Api, unset_variables
from goldspan.features.review.argilla.form import MOST_PASSAGES
from goldspan.features.review.argilla.page import record_fields
from goldspan.features.review.argilla.workspace import NewRecord, ServerRecord, Ticket, Workspace
from goldspan.features.review.listing import in_order, unconfirmed
from goldspan.features.review.pull import store_responses
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.describe import Language
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.shown import queued_rows
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import Project


@dataclass
class PushResult:
    """What was sent to Argilla. Its text is what the `push_review` stage prints."""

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

    def __str__(self) -> str:
        waiting = f"{counted(self.waiting, 'item waits', 'items wait')} for review"
        if self.not_sent:
            advice = " `goldspan review start` needs no server." if self.waiting else ""
            return f"{waiting}. Nothing was sent to Argilla: {self.not_sent}.{advice}"
        lines = [f"{waiting}; {counted(sum(self.added.values()), 'record')} added at {self.server}"]
        lines += [f"  {dataset}: {count:,}" for dataset, count in self.added.items()]
        if self.withdrawn:
            lines.append(f"Withdrew {counted(self.withdrawn, 'record')}.")
        if self.obsolete:
            lines.append(f"`goldspan review push --prune` would withdraw {counted(self.obsolete, 'record')}.")
        if self.terminal_only:
            kept = counted(len(self.terminal_only), "item")
            lines.append(
                f"Kept off the server as confidential or too large, for `goldspan review start`: {kept}."
            )
        return "\n".join(lines)


def push_review(root: Path | str = ".", progress: Progress = no_progress) -> PushResult:
    """Sends the queue to Argilla, if the environment names a server. It only ever adds records."""
    project = Project.open(root)
    in_experiment = "DVC_EXP_BASELINE_REV" in os.environ
    if not (in_experiment or unset_variables()):
        return push(project, progress=progress)
    # This runs on every repro, so it takes the verdicts from the stage before it.
    waiting = set(queued_rows(project))
    for review in open_reviews(project, None):
        waiting |= {(review.name, item_id) for item_id in review.unlabelled()}
    return PushResult(len(waiting), "this is a DVC experiment" if in_experiment else _unset())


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
    """Sends the open tasks to Argilla.

    What is on the server decides what is sent, so a second push adds nothing and a killed one resumes.
    """
    reviews = open_reviews(project, testset, progress)
    asked = {review.name: unconfirmed(review) if model_labelled else set() for review in reviews}
    if unset_variables():
        cases = (case for review in reviews for case in review.cases(asked=asked[review.name]))
        return PushResult(sum(case.layer is not None for case in cases), _unset())
    with closing(Api()) as api, exclusive(project.state("review") / "push.lock"):
        workspace = Workspace(api, project.settings(ReviewSettings).workspace)
        records, result = workspace.records(), PushResult(server=api.address)
        for review in reviews:
            # Responses count whether or not they were pulled: a disagreement goes to arbitration at once.
            current = store_responses(review, records, asked[review.name]).cases
            waiting = in_order(case for case in current if case.layer)
            sendable = [case for case in waiting if _may_be_sent(review, case)]
            result.waiting += len(waiting)
            result.terminal_only += sorted({c.item_id for c in waiting} - {c.item_id for c in sendable})
            chosen = [case for case in sendable if case.layer in layers]
            result.added |= _send(workspace, review, chosen, records, review.batch_name(batch), progress)
            needed = {(review.name, case.task.seen, case.round, case.layer) for case in sendable}
            own = (record for record in records if record.ticket.testset == review.name)
            obsolete = [record for record in own if record.ticket.asks not in needed and not record.has_work]
            if prune:
                result.withdrawn += workspace.withdraw(obsolete)
            else:
                result.obsolete += len(obsolete)
    return result


def _unset() -> str:
    unset = unset_variables()
    return f"{' and '.join(unset)} {'are' if len(unset) > 1 else 'is'} not set"


def _may_be_sent(review: TestsetReview, case: Case) -> bool:
    """The whole task stays, or none of it: with a passage withheld, people would label wrongly."""
    task, corpus = case.task, review.project.corpus
    if len(task.passages) > MOST_PASSAGES:
        return False
    if not review.project.settings(AccessSettings).confidential:
        return True
    shown = [*(passage.excerpt for passage in task.passages), *task.quoted.values()]
    old = {anchor.span.doc_id for anchor in task.changes}
    # A document that is gone may have taken with it the sidecar that made its old text confidential.
    unknown = any(doc_id not in corpus for doc_id in old)
    return not unknown and not any(map(corpus.is_confidential, {*old, *(one.place.doc_id for one in shown)}))


def _send(
    workspace: Workspace,
    review: TestsetReview,
    cases: Sequence[Case],
    records: Sequence[ServerRecord],
    batch: str,
    progress: Progress,
) -> dict[str, int]:
    posted: defaultdict[object, list[ServerRecord]] = defaultdict(list)
    for record in records:
        posted[record.ticket.asks].append(record)
    groups: defaultdict[tuple[str, int], list[tuple[Case, Ticket, str]]] = defaultdict(list)
    for case in cases:
        ticket = _ticket(review, case, batch)
        earlier = posted[ticket.asks]
        # A completed record has left everybody's queue. If its answers did not do, the task is asked again.
        if all(record.completed for record in earlier):
            attempt = 1 + max((int(record.external_id.rpartition("-")[2]) for record in earlier), default=0)
            layer = "" if ticket.layer == "label" else f"-{ticket.layer}"
            name = f"{review.name}-{ticket.batch}-{ticket.kind}{layer}"
            external_id = f"{ticket.seen}-{ticket.round}-{ticket.layer}-{attempt}"
            groups[name, case.missing(in_terminal=False)].append((case, ticket, external_id))
    added: dict[str, int] = {}
    for (name, people), group in groups.items():
        language = _language(review.settings, [case for case, _, _ in group])
        new = [
            NewRecord(id_, ticket, record_fields(case, ticket.layer, language)) for case, ticket, id_ in group
        ]
        added[workspace.add(name, people, language, new, progress)] = len(new)
    return added


def _ticket(review: TestsetReview, case: Case, batch: str) -> Ticket:
    task = case.task
    return Ticket(
        testset=review.name,
        item_id=case.item_id,
        kind=task.kind,
        seen=task.seen,
        round=case.round,
        layer=case.layer or "label",
        batch=case.batch or batch,
        passages=len(task.passages),
    )


def _language(settings: ReviewSettings, cases: Sequence[Case]) -> Language:
    if settings.language != "auto":
        return settings.language
    return "zh" if 2 * sum(has_han(case.task.item.question) for case in cases) > len(cases) else "en"
