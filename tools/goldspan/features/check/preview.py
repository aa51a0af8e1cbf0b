"""`corpus preview`: what a change in the documents' own repository would do to the items."""

from dataclasses import dataclass, replace
from pathlib import Path

from goldspan.core.model.errors import InputError, raise_if_any
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.verdict import Judged
from goldspan.core.splitting.groups import cited_documents
from goldspan.features.check.comparison import Revisions, TestsetChange
from goldspan.features.check.policy import Policy
from goldspan.features.check.summary import Summary, summarise
from goldspan.features.check.withheld import WithheldItems
from goldspan.services.repository import git
from goldspan.services.repository.corpus import is_litter
from goldspan.services.repository.files import Files, WorkingFiles
from goldspan.services.repository.project import Project
from goldspan.services.repository.revision import RevisionFiles
from goldspan.services.testset.files import testset_names
from goldspan.services.testset.resolve import Verdicts
from goldspan.services.testset.snapshots import stored_snapshots


@dataclass(frozen=True)
class Preview:
    """What a change to the documents would do."""

    broken: list[str]
    """The items that hold before it and need review after it, each as `testset/id`."""
    changes: list[Summary]


@dataclass(frozen=True)
class _WithOtherCorpus:
    """A repository's `Files`, with a folder of other files in place of its corpus."""

    own: Files
    other: Files
    folder: str

    def read(self, path: str) -> bytes | None:
        top, _, name = path.partition("/")
        return (
            self.other.read(f"{self.folder}/{name}".lstrip("/")) if top == "corpus" else self.own.read(path)
        )

    def under(self, folder: str) -> list[str]:
        if folder != "corpus":
            return self.own.under(folder)
        return [name for name in self.other.under(self.folder) if not is_litter(name)]


def preview(
    project: Project, folder: Path, base: str, *, reveal: bool = False, progress: Progress = no_progress
) -> Preview:
    """Compares a folder of documents as it is now with where its repository's history left `base`.

    The corpus that the testset has is not read, so the change is not blamed for what others merged before it.
    """
    folder = folder.resolve()
    if (top := git.top_level(folder)) is None:
        remedy = "Name the documents' folder in a clone of their repository."
        raise InputError.of("no-git", "is in no git repository", remedy, file=folder)
    commit = git.fork_point(folder, git.require_commit(folder, base))
    before = _WithOtherCorpus(project.files, RevisionFiles(top, commit), git.prefix(folder).rstrip("/"))
    after = _WithOtherCorpus(project.files, WorkingFiles(folder.parent), folder.name)
    snapshots = stored_snapshots(project)
    revisions = Revisions(
        *(Verdicts(Project(project.root, side), progress, snapshots) for side in (before, after))
    )
    comparisons = [revisions.testset(name) for name in testset_names(project)]
    _require_cited_documents(comparisons, revisions, folder)
    result = Preview([], [])
    for comparison in comparisons:
        raise_if_any(comparison.new.faults)
        sides = [comparison.old, comparison.new]
        withheld = WithheldItems(sides, revisions.new, Policy(revisions.new.project), reveal=reveal)
        _add(result, comparison, summarise(comparison, withheld))
    return result


def _require_cited_documents(comparisons: list[TestsetChange], revisions: Revisions, folder: Path) -> None:
    """In the wrong folder, all evidence is missing before and after, and so nothing would seem to break."""
    entries = (entry for comparison in comparisons for entry in comparison.new.entries.values())
    cited = {doc_id for entry in entries for doc_id in cited_documents(entry.item)}
    if cited and not any(doc_id in revisions.old.project.corpus for doc_id in cited):
        cause = f"has none of the documents that items cite, such as {min(cited)}"
        raise InputError.of("usage", cause, "Name the folder that becomes corpus/.", file=folder)


def _add(result: Preview, comparison: TestsetChange, summary: Summary) -> None:
    named = {one.id for one in summary.effects} | {one.id for one in summary.new_text}
    entries = [comparison.new.entries[key] for key in sorted(named)]
    before, after = (
        {one.entry.item.id: _texts(one) for one in side.of(entries) if one.state == "review"}
        for side in (comparison.revisions.old, comparison.revisions.new)
    )
    result.broken.extend(f"{summary.testset}/{key}" for key in sorted(after.keys() - before.keys()))
    # An item that an earlier change sent to review is news only if this one edits its evidence again.
    effects = [one for one in summary.effects if one.id not in before or before[one.id] != after.get(one.id)]
    result.changes.extend(filter(None, [replace(summary, effects=effects)]))


def _texts(judged: Judged) -> list[str]:
    return [anchor.text for anchors in judged.anchors for anchor in anchors]
