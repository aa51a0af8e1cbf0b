"""The files that hold the items' snapshots. The holdout's have a file of their own, for CODEOWNERS."""

from collections.abc import Callable, Iterable
from functools import cache

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import raise_if_any
from goldspan.core.model.item import Item
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.record import json_line
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text.leads import fits
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import Edit
from goldspan.services.testset.files import testset_file

SNAPSHOT_FILES = ("snapshots.jsonl", "holdout-snapshots.jsonl")
SnapshotOf = Callable[[Entry], Snapshot | None]


class Snapshots:
    """One testset's snapshots, changed in memory until they are saved. Format 1 has none."""

    def __init__(self, project: Project, name: str, *, skip_faults: bool = False) -> None:
        self._project = project
        self._paths = [testset_file(name, file) for file in SNAPSHOT_FILES if project.format_version > 1]
        self.rows: dict[str, Snapshot] = {}
        for path in self._paths:
            records, faults = parse_records(Snapshot, project.files.read(path) or b"", path)
            raise_if_any([] if skip_faults else faults)
            self.rows |= {row.id: row for _, row in records}

    def of(self, item: Item) -> Snapshot | None:
        """Returns an item's snapshot, unless it has none or that is of another question."""
        snapshot = self.rows.get(item.id)
        return snapshot if snapshot and fits(snapshot, item) else None

    def changed_files(self, entries: Iterable[Entry]) -> dict[str, str]:
        """Returns the new text of each file that differs. `entries` are all that the testset has."""
        lines: dict[str, list[str]] = {path: [] for path in self._paths}
        for entry in sorted(entries, key=lambda entry: entry.item.id):
            if self._paths and (row := self.rows.get(entry.item.id)):
                lines[self._paths[entry.split == "holdout"]].append(json_line(row.stored()))
        texts = {path: "".join(own) for path, own in lines.items()}
        return {p: text for p, text in texts.items() if text.encode() != (self._project.files.read(p) or b"")}

    def save(self, edit: Edit, entries: Iterable[Entry]) -> None:
        """Adds the files that differ to the edit. `entries` are all that the testset has."""
        for path, content in self.changed_files(entries).items():
            edit.write(path, content)


def stored_snapshots(project: Project, *, skip_faults: bool = False) -> SnapshotOf:
    """Looks up snapshots in a revision's files, each of which is read once."""
    load = cache(lambda name: Snapshots(project, name, skip_faults=skip_faults))
    return lambda entry: load(entry.testset).of(entry.item)
