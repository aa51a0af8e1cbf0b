"""Decisions that take what the queue offers: a whole cause, a suggested update, or a candidate."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from goldspan.core.model.errors import InputError
from goldspan.features.review.decide import Decided, Decision, as_seen, decide
from goldspan.features.review.listing import Queue, load_queue
from goldspan.features.review.replacing import replace_words
from goldspan.features.review.rules.carry_over import Replacement
from goldspan.features.review.rules.together import CauseGroup, causes_of
from goldspan.features.review.rules.waiting import Waiting
from goldspan.features.review.shown import LastShown
from goldspan.services.repository.project import Project


@dataclass(frozen=True)
class SettledCause:
    """What one decision on a cause did, and what it left."""

    decided: list[Decided]
    left: list[tuple[str, str]]
    """The ids of the items that need a look of their own, each with the reason."""
    old_names: dict[Replacement, list[str]]
    """The ids of the items, out of the queue, that still have a name which the cause replaced."""


def touched_by(queue: Queue, cause_ids: Sequence[str]) -> list[Waiting]:
    """The items that any of these causes touched. An id that no item has is refused."""
    return list(_group(queue, cause_ids).touched)


def decide_causes(
    project: Project, testset: str | None, cause_ids: Sequence[str], decision: Decision, *, updating: bool
) -> SettledCause:
    """Accepts the items that nothing but these causes touched, if need be with their suggested updates."""
    group = _group(load_queue(project, testset), cause_ids)
    objections = ((one.case.item_id, group.objection(one, updating=updating)) for one in group.touched)
    left = [pair for pair in objections if pair[1]]
    if not (settled := group.settled(updating=updating)):
        cause = "; ".join(f"{item_id}: {objection}" for item_id, objection in left[:5])
        remedy = (
            "Take the suggested answers with --update." if group.updated else "Use `goldspan review start`."
        )
        raise InputError.of("unknown-cause", f"no item can be accepted for this cause ({cause})", remedy)
    if updating:
        _require_as_listed(project, settled)
        decision = with_updates(decision, settled)
    decided = decide(project, dict.fromkeys(as_seen([one.case for one in settled])), decision)
    old_names = {
        rename: [one.old.id for one in replace_words(project, rename, (), testset, dry_run=True).items]
        for rename in group.renames
    }
    return SettledCause(decided, left, {rename: ids for rename, ids in old_names.items() if ids})


def taking(
    project: Project,
    testset: str | None,
    ids: Sequence[str],
    decision: Decision,
    candidates: Sequence[int],
    *,
    updating: bool,
) -> Decision:
    """Adds to a decision the items' suggested updates, or the first item's candidates of these numbers."""
    waiting = load_queue(project, testset, ids).waiting
    _require_as_listed(project, waiting)
    if not updating:
        return with_candidates(decision, waiting[0], candidates)
    for one in (one for one in waiting if not one.update):
        raise one.case.task.error("usage", "no update is suggested for it", "Use --accept, or give --answer.")
    return with_updates(decision, waiting)


def with_updates(decision: Decision, waiting: Iterable[Waiting]) -> Decision:
    """The decision that also takes the update of each of these items that has one."""
    return replace(decision, updates={one.key: one.update for one in waiting if one.update})


def with_candidates(decision: Decision, waiting: Waiting, numbers: Sequence[int]) -> Decision:
    """The decision that also quotes the candidates of these numbers."""
    if not numbers or not all(1 <= number <= len(waiting.substitutes) for number in numbers):
        remedy = f"`goldspan review list {shlex.quote(waiting.case.item_id)}` numbers them."
        raise waiting.case.task.error("usage", "it has no such candidate", remedy)
    chosen = (waiting.substitutes[number - 1] for number in numbers)
    return replace(decision, quotes=(*decision.quotes, *((c.text, c.doc_id, c.start_char) for c in chosen)))


def _group(queue: Queue, cause_ids: Sequence[str]) -> CauseGroup:
    known = {cause.id: cause for one in queue.waiting for cause in causes_of(one)}
    if unknown := [cause_id for cause_id in cause_ids if cause_id not in known]:
        problem = f"no item waits for the cause `{unknown[0]}`"
        raise InputError.of("unknown-cause", problem, "`goldspan review list` shows today's causes.")
    return CauseGroup.of({known[cause_id] for cause_id in cause_ids}, queue.waiting)


def _require_as_listed(project: Project, waiting: Iterable[Waiting]) -> None:
    for one in filter(LastShown(project).offers_differ, waiting):
        remedy = f"Look at it again with `goldspan review list {shlex.quote(one.case.item_id)}`."
        raise one.case.task.error(
            "changed-again", "what is suggested for it has changed since it was shown", remedy
        )
