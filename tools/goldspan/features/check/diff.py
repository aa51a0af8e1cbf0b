"""`diff`: the summary of a change, between any two revisions or releases."""

from goldspan.core.model.errors import InputError, raise_if_any
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.check.comparison import Revisions
from goldspan.features.check.policy import Policy
from goldspan.features.check.summary import Summary, summarise
from goldspan.features.check.withheld import WithheldItems
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.repository.revision import at_commit
from goldspan.services.testset.files import DEFAULT_TESTSET, testset_names
from goldspan.services.testset.history import as_released
from goldspan.services.testset.releases import read_releases
from goldspan.services.testset.resolve import Verdicts


def diff(
    project: Project,
    old: str,
    new: str | None = None,
    testset: str | None = None,
    *,
    reveal: bool = False,
    progress: Progress = no_progress,
) -> list[Summary]:
    """Summarises what changed from one revision or release to another.

    Without `new`, up to the working tree. Without `testset`, of all, and releases are those of `main`.
    """
    sides = [_revision(project, name, testset or DEFAULT_TESTSET) for name in (old, new)]
    if project in sides:
        require_whole_corpus(project)
    revisions = Revisions(*(Verdicts(side, progress) for side in sides))
    known, summaries = sorted({name for side in sides for name in testset_names(side)}), []
    if testset and testset not in known:
        raise InputError.of(
            "unknown-testset", f"no testset is named `{testset}`", f"Known: {', '.join(known)}."
        )
    for name in [testset] if testset else known:
        comparison = revisions.testset(name)
        raise_if_any(comparison.new.faults)
        withheld = WithheldItems(
            [comparison.old, comparison.new], revisions.new, Policy(sides[1]), reveal=reveal
        )
        summaries.append(summarise(comparison, withheld))
    return list(filter(None, summaries))


def _revision(project: Project, name: str | None, testset: str) -> Project:
    """A release goes before a branch or tag of the same name."""
    if name is None:
        return project
    for release in read_releases(project, testset)[0]:
        if release.id == name:
            return as_released(project, testset, release).project
    return at_commit(project, git.require_commit(project.root, name))
