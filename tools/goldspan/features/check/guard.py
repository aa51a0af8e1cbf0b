"""A change against the base's locks, so that it cannot approve itself."""

from collections.abc import Iterator

from goldspan.core.model.release import Release, enforced, holdout_digests, release_path
from goldspan.features.check.comparison import TestsetChange
from goldspan.features.check.policy import Policy
from goldspan.features.check.rules import locks
from goldspan.features.check.rules.problem import Problem
from goldspan.services.repository.project import Project
from goldspan.services.testset.releases import read_releases


def base_locks(comparison: TestsetChange, tip: Project, policy: Policy) -> Iterator[Problem]:
    """What the change does against the releases at its fork point, and at the base's `tip`."""
    old, new, name = comparison.old, comparison.new, comparison.new.name
    at_fork = read_releases(old.project, name)[0]
    at_tip = at_fork if tip.files is old.project.files else read_releases(tip, name)[0]
    now = read_releases(new.project, name)[0]
    for release in at_fork:
        if new.project.files.read(release_path(name, release.id)) is None:
            yield locks.release_deleted(name, release.id)
    yield from locks.release_changes(name, [*at_tip, *at_fork], now)
    if not (now or at_tip):
        return
    known, held = {release.id for release in (*at_fork, *at_tip)}, holdout_digests(new.entries.values())
    for lock in locks.still_binding(enforced(at_tip), now, known, held):
        already = {problem.key for problem in locks.holdout_changes(name, old.entries, lock)}
        yield from (p for p in locks.holdout_changes(name, new.entries, lock) if p.key not in already)
    if any(_is_new_lock(release, known, held) for release in now):
        yield from _unfit(comparison, policy)


def _is_new_lock(release: Release, known: set[str], held: dict[str, str]) -> bool:
    return release.id not in known and release.items == held


def _unfit(comparison: TestsetChange, policy: Policy) -> Iterator[Problem]:
    """What `lock` would have refused under the base's policy."""
    held = [e for e in comparison.new.entries.values() if e.split == "holdout" and e.item.status == "ready"]
    if not policy.release.allow_model_labels:
        yield from locks.unconfirmed_labels(held)
    for judged in comparison.revisions.new.of(held):
        if judged.state == "review":
            yield locks.under_review(judged.entry)
