"""`fmt`: pin new evidence, and write the files in canonical form."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding, InputError, Severity, raise_if_any
from goldspan.core.model.item import SPLITS, Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.check import edited_quote
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testsets
from goldspan.services.testset.pin import Pinned, pin_items, unpinned
from goldspan.services.testset.recording import record_testset


@dataclass(frozen=True)
class FmtResult:
    """What `fmt` pinned, and which files it changed or would change."""

    pinned: int
    """Items that had evidence pinned."""
    changed: list[str]
    warnings: list[Finding]


def fmt(
    project: Project, repin: Collection[str] = (), *, write: bool = True, progress: Progress = no_progress
) -> FmtResult:
    """Pins new evidence, records new items' snapshots, and writes every testset in canonical form.

    Writes nothing unless every ready item is sound. `repin` names items whose edited quotes are meant.
    """
    with editing(project) as edit:
        testsets = {testset.name: testset for testset in load_testsets(project)}
        entries = [entry for testset in testsets.values() for entry in testset]
        if unknown := set(repin) - {entry.item.id for entry in entries}:
            raise InputError.of("unknown-item", f"no item has the id `{min(unknown)}`", "Check its spelling.")
        items = [_unpin_edited(one.item) if one.item.id in repin else one.item for one in entries]
        results = pin_items(project, items, progress)
        findings = [found for pair in zip(entries, results, strict=True) for found in _findings(*pair)]
        raise_if_any([finding for finding in findings if finding.severity == "error"])
        for entry, result in zip(entries, results, strict=True):
            testsets[entry.testset].put(result.item)
        changed = []
        for testset in testsets.values():
            testset.changed.update(SPLITS)
            snapshots = record_testset(project, testset.name, list(testset), progress)
            for path, content in (testset.changed_files() | snapshots).items():
                if content.encode() != (project.files.read(path) or b""):
                    changed.append(path)
                    if write:
                        edit.write(path, content)
    pinned = sum(entry.item is not result.item for entry, result in zip(entries, results, strict=True))
    return FmtResult(pinned, changed, findings)


def _unpin_edited(item: Item) -> Item:
    return item.with_spans(lambda span: unpinned(span) if span.edited_by_hand else span)


def _findings(entry: Entry, result: Pinned) -> Iterator[Finding]:
    if any(span.edited_by_hand for span in result.item.spans()):
        yield edited_quote(entry)
    for _, failure in result.failures:
        severity: Severity = "error" if entry.item.status == "ready" else "warning"
        yield entry.finding(failure.code, failure.message, failure.remedy, severity)
