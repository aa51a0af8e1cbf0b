"""Two revisions side by side, with nothing read or judged twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.verdict import Judged
from goldspan.core.splitting.groups import cited_documents
from goldspan.features.check.base_snapshots import answered_since
from goldspan.features.check.rules.changes import changed_ids
from goldspan.services.repository.files import PlannedFiles
from goldspan.services.repository.revision import RevisionFiles
from goldspan.services.testset.contents import TestsetContents
from goldspan.services.testset.resolve import Verdicts


@dataclass(frozen=True)
class Revisions:
    """The repository before and after a change."""

    old: Verdicts
    new: Verdicts

    def testset(self, name: str) -> "TestsetChange":
        """Reads one testset in both revisions."""
        new = TestsetContents(self.new.project, name)
        return TestsetChange(self, TestsetContents(self.old.project, name, like=new), new)

    def differ_in(self, section: str) -> bool:
        """Whether a section of `params.yaml` differs."""
        return self.old.project.params.get(section) != self.new.project.params.get(section)

    def differing_files(self, folder: str) -> set[str]:
        """The paths under a folder whose content differs."""
        old, new = self.old.project.files, self.new.project.files
        old = old.base if isinstance(old, PlannedFiles) else old  # An upgrade changes no document or chunk.
        if isinstance(old, RevisionFiles):
            return old.differing(new, folder)
        if isinstance(new, RevisionFiles):
            return new.differing(old, folder)
        names = () if old is new else {*old.under(folder), *new.under(folder)}
        return {path for name in names if old.read(path := f"{folder}/{name}") != new.read(path)}

    @cached_property
    def documents(self) -> set[str]:
        """The documents that were added, removed or edited, or that other people may now read."""
        old, new = self.old.project.corpus, self.new.project.corpus
        files = self.differing_files("corpus")
        # Moving the corpus from git to DVC, or back, changes no document.
        same = (
            path for path in map(new.path, new.doc_ids) if path in files and path[len("corpus/") :] in old
        )
        files -= {
            path for path in same if self.old.project.files.read(path) == self.new.project.files.read(path)
        }
        described = {path.rpartition(".meta.")[0] for path in files}
        kept = set(old.doc_ids) & set(new.doc_ids)
        changed = {doc_id for doc_id in kept if new.path(doc_id) in files or new.path(doc_id) in described}
        if self.differ_in("corpus") or self.differ_in("access"):
            facts = (
                {(d, corpus.encoding(d), corpus.scopes(d)) for d in kept - changed} for corpus in (old, new)
            )
            changed |= {doc_id for doc_id, *_ in set.symmetric_difference(*facts)}
        return changed | (set(old.doc_ids) ^ set(new.doc_ids))

    def may_affect(self, entry: Entry) -> bool:
        """Whether the change of the corpus may alter this item's verdicts.

        Evidence whose document is gone may have been followed into any other.
        """
        cited = cited_documents(entry.item) if self.documents else ()
        return any(doc_id in self.documents or doc_id not in self.new.project.corpus for doc_id in cited)


@dataclass(frozen=True)
class TestsetChange:
    """One testset before and after a change."""

    revisions: Revisions
    old: TestsetContents
    new: TestsetContents

    @cached_property
    def changed(self) -> list[str]:
        """The ids of the items that were added, edited, moved or removed."""
        return changed_ids(self.old.entries, self.new.entries)

    @cached_property
    def touched(self) -> set[str]:
        """The ids of all items that may fare differently now, rewritten lines included."""
        revisions, old = self.revisions, self.old.entries
        if revisions.differ_in("chunking") or revisions.differing_files("chunks"):
            return set(self.new.entries)
        return {
            key
            for key, entry in self.new.entries.items()
            if key not in old or old[key].item is not entry.item or revisions.may_affect(entry)
        }.union(self.changed, (one.entry.item.id for one in self.waiting))

    @cached_property
    def waiting(self) -> list[Judged]:
        """Where documents changed, the ready items that wait in the queue. New text may bear on any item."""
        if not self.revisions.documents or self.new.project.format_version == 1:
            return []
        ready = (entry for entry in self.new.entries.values() if entry.item.status == "ready")
        return [one for one in self.revisions.new.of(ready) if one.waits]

    @cached_property
    def answered(self) -> list[Judged]:
        """The `abstain` items that have no snapshot, with the leads that the changed documents give them."""
        asking = [
            entry
            for entry in self.new.entries.values()
            if (entry.item.expected_behavior, entry.item.status) == ("abstain", "ready")
            and self.revisions.documents
            and not self.revisions.new.snapshot_of(entry)
        ]
        with unless_broken():
            return answered_since(self.old.project, self.new.project, asking) if asking else []
        return []


@contextmanager
def unless_broken() -> Iterator[None]:
    """Leaves the block if an old revision is faulty, which the change may mend. An absent one is an error."""
    try:
        yield
    except InputError as error:
        if any(finding.code in ("not-fetched", "git") for finding in error.findings):
            raise
