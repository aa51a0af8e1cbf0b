"""The snapshots by which a change is judged: the base's, so that a change cannot hide its own new text."""

from collections.abc import Sequence
from functools import cache

from goldspan.core.model.entry import Entry
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.progress import no_progress
from goldspan.core.model.reviews import REVIEWS_FILE, Review
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import Judged
from goldspan.services.repository.project import Project
from goldspan.services.search.corpus_words import corpus_words
from goldspan.services.testset.files import testset_file
from goldspan.services.testset.new_text import with_new_text
from goldspan.services.testset.recording import first_snapshots
from goldspan.services.testset.snapshots import SnapshotOf, stored_snapshots
from goldspan.services.testset.watching import WatchedItem

_REPLACING = ("applied", "corrected", "returned", "dismissed")


def base_unless_reviewed(base: Project, project: Project) -> SnapshotOf:
    """Looks up the base's snapshot, unless the base has none or a review in the change replaced it."""
    in_base, in_change = (stored_snapshots(side, skip_faults=True) for side in (base, project))

    @cache
    def reviewed(name: str) -> set[str]:
        return {item_id for item_id, _ in _replacements(project, name) - _replacements(base, name)}

    def snapshot_of(entry: Entry) -> Snapshot | None:
        old, new = in_base(entry), in_change(entry)
        if not (old and new):
            return old or new
        if entry.item.id in reviewed(entry.testset):
            return new
        # Evidence that the change adds was recorded by the change.
        superseded = {*old.superseded, *(key for key in new.superseded if key not in old.copies)}
        return old.but(copies=new.copies | old.copies, superseded=sorted(superseded))

    return snapshot_of


def _replacements(project: Project, name: str) -> set[tuple[str, object]]:
    path = testset_file(name, REVIEWS_FILE)
    rows = (row for _, row in parse_records(Review, project.files.read(path) or b"", path)[0])
    return {(row.item_id, (row.event, row.round, row.at)) for row in rows if row.event in _REPLACING}


def answered_since(base: Project, project: Project, entries: Sequence[Entry]) -> list[Judged]:
    """Finds the leads of `abstain` items that have no snapshot, as in format 1, from the base's corpus."""
    judged = [Judged(entry, ()) for entry in entries]
    made = first_snapshots([WatchedItem(corpus_words(base), one) for one in judged], no_progress)
    snapshots = {snapshot.id: snapshot for snapshot in made}
    return with_new_text(project, judged, lambda entry: snapshots[entry.item.id], no_progress)
