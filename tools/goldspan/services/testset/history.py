"""Finding, in git, the repository as it was when a release was locked."""

from collections.abc import Iterator
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.release import Release, ReleaseDifference, release_path
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.repository.revision import at_commit
from goldspan.services.testset.files import DEFAULT_TESTSET, read_entries
from goldspan.services.testset.releases import document_digests


class Released(NamedTuple):
    """The repository as it was at a release, and the documents that differ from the release's."""

    project: Project
    documents: list[ReleaseDifference]
    """Empty, unless the commit that the release was made on is gone, as after a rebase."""


def tag_name(testset: str, version: str) -> str:
    """Returns the name of a release's git tag."""
    return version if testset == DEFAULT_TESTSET else f"{testset}/{version}"


def revisions_with_holdout(project: Project, testset: str, release: Release) -> Iterator[Project]:
    """Yields the revisions whose holdout is the release's.

    It tries the release's tag, then the commits that touch its file, then the working tree.
    """
    tagged = git.commit_of(project.root, f"refs/tags/{tag_name(testset, release.id)}")
    commits = [
        *filter(None, [tagged]),
        *git.commits_touching(project.root, release_path(testset, release.id)),
    ]
    for revision in (*(at_commit(project, commit) for commit in dict.fromkeys(commits)), project):
        if not release.item_differences(read_entries(revision, testset)[0]):
            yield revision


def as_released(project: Project, testset: str, release: Release) -> Released:
    """Finds the revision that has the release's holdout, and its documents or the nearest to them."""
    nearest: list[Released] = []
    for revision in revisions_with_holdout(project, testset, release):
        nearest.append(Released(revision, release.document_differences(document_digests(revision))))
        if not nearest[-1].documents:
            return nearest[-1]
    if git.is_shallow(project.root):
        raise git.too_shallow(f"the commit of release {release.id}")
    if not nearest:
        cause = f"no commit here has the holdout of release {release.id}"
        raise InputError.of("unknown-revision", cause, "Run `git fetch --tags origin`.")
    return min(nearest, key=lambda released: len(released.documents))
