"""A change that upgrades the format, and the map of digests that only such a change may write."""

from collections.abc import Iterator

from goldspan.core.model.carried import CarriedDigest
from goldspan.core.model.errors import Finding
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.progress import Progress
from goldspan.core.model.reviews import REVIEWS_FILE, Review
from goldspan.features.check.comparison import TestsetChange, unless_broken
from goldspan.features.check.rules.problem import Problem
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.testset.carried import CARRIED_FILE, carried_digests
from goldspan.services.testset.files import testset_file
from goldspan.services.testset.releases import read_releases

_REMEDY = (
    "Restore the file; only `goldspan upgrade` writes it. "
    "Upgrade in a change of its own, with the goldspan that the base pins."
)


def in_format_of(base: Project, project: Project, progress: Progress) -> Project:
    """Returns the base, as `upgrade` would leave it if the change raises the format."""
    if base.format_version < project.format_version and base.files.read(PARAMS) is not None:
        from goldspan.features.upgrade import as_upgraded

        with unless_broken():
            return as_upgraded(base, progress).project
    return base


def forged_digests(comparison: TestsetChange, *, upgrades: bool) -> Iterator[Problem]:
    """Finds the rows of the map that the base does not have, or its upgrade does not give."""
    name, new = comparison.new.name, comparison.new.project
    path, known = testset_file(name, CARRIED_FILE), set(carried_digests(comparison.old.project, name))
    rows = parse_records(CarriedDigest, new.files.read(path) or b"", path)[0]
    if unknown := [(line, row) for line, row in rows if row not in known]:
        own = _OwnWork(comparison)
        for line, row in (pair for pair in unknown if not (upgrades and pair[1] in own)):
            cause = f"the digest of the {row.kind} `{row.name}` is not one that upgrading the base gives"
            yield Problem(Finding("digest-map-changed", cause, _REMEDY, path, line))


class _OwnWork:
    """The rows about a release or task that the change itself brings. They unlock nothing of the base."""

    def __init__(self, comparison: TestsetChange) -> None:
        old, new = comparison.old, comparison.new
        before, after = ({one.id for one in read_releases(s.project, s.name)[0]} for s in (old, new))
        self._releases, self._items = after - before, comparison.touched
        path = testset_file(old.name, REVIEWS_FILE)
        reviews = parse_records(Review, old.project.files.read(path) or b"", path)[0]
        self._stored = {digest for _, row in reviews for digest in (row.seen, row.after)}
        self._stored |= {row.old for row in carried_digests(old.project, old.name)}

    def __contains__(self, row: CarriedDigest) -> bool:
        if row.release:
            return row.release in self._releases
        return row.name in self._items and row.old not in self._stored
