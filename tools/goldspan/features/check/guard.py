"""A change against the base's locks, so that it cannot approve itself."""

from collections.abc import Iterator

from goldspan.core.model.release import enforced, holdout_digests, release_path
from goldspan.features.check.comparison import TestsetChange
from goldspan.features.check.policy import Policy
from goldspan.features.check.rules import locks
from goldspan.features.check.rules.problem import Problem
from goldspan.services.repository.project import Project
from goldspan.services.testset.releases import read_releases


def base_locks(comparison: TestsetChange, tip: Project, policy: Policy) -> Iterator[Problem]:
    """Finds what the change does against the releases at its fork point, and at the base's `tip`."""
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
    if any(release.id not in known and release.items == held for release in now):
        ready = (e for e in new.entries.values() if e.split == "holdout" and e.item.status == "ready")
        judged = comparison.revisions.new.of(ready)
        yield from locks.unfit_for_release(judged, allow_model_labels=policy.release.allow_model_labels)
