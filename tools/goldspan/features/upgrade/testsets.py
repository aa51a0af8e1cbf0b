"""The upgrade of the testsets, worked out in memory. `check --base` does the same to a base of format 1."""

from dataclasses import dataclass

from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.review import TestsetReview
from goldspan.features.upgrade import digests
from goldspan.features.upgrade.evidence import as_confirmed, pinned_again
from goldspan.features.upgrade.format_line import raised_params
from goldspan.services.repository.files import PlannedFiles
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.testset.carried import CARRIED_FILE
from goldspan.services.testset.edit import Edit
from goldspan.services.testset.files import Testset, testset_file, testset_names
from goldspan.services.testset.recording import record_testset
from goldspan.services.testset.releases import load_releases
from goldspan.services.testset.resolve import judge_items


@dataclass(frozen=True)
class UpgradedTestset:
    """What the upgrade does to one testset."""

    pinned_again: int
    """Items whose evidence gets new pins."""
    under_review: list[str]
    """Items that were under review. They keep their old pins."""
    newly_under_review: list[str]
    """Items whose evidence today's readers do not show, such as hidden text."""
    answers_lost: list[str]
    """Items whose task offers other passages now, so that people must answer it again."""
    digests_carried: int


@dataclass(frozen=True)
class Upgraded:
    """The repository as the upgrade leaves it, before anything is written."""

    project: Project
    contents: dict[str, bytes]
    """The new content of `params.yaml` and of the testsets' files."""
    texts: dict[str, digests.TextDigests]
    testsets: dict[str, UpgradedTestset]


def as_upgraded(old: Project, progress: Progress = no_progress) -> Upgraded:
    """Upgrades any revision of format 1 in memory. The result depends only on that revision's files."""
    edit = Edit()
    edit.write(PARAMS, raised_params(old))
    new = Project(old.root, PlannedFiles(old.files, edit.contents))
    texts = digests.changed_texts(old.corpus, new.corpus)
    testsets = {name: _testset(old, new, name, texts, edit, progress) for name in testset_names(old)}
    return Upgraded(new, edit.contents, texts, testsets)


def _testset(
    old: Project,
    new: Project,
    name: str,
    texts: dict[str, digests.TextDigests],
    edit: Edit,
    progress: Progress,
) -> UpgradedTestset:
    """`new` reads what the edit holds, so each step sees those before it."""
    before = TestsetReview(old, name, progress)
    judged, testset = judge_items(old, before.testset, progress), Testset(name, before.testset)
    items = zip(judged, pinned_again(judged, new.corpus, progress), strict=True)
    changed = [item for one, item in items if item != one.entry.item]
    for item in changed:
        testset.put(item)
    edit.save(testset)
    for path, content in record_testset(new, name, list(testset), progress).items():
        edit.write(path, content)

    rows = list(digests.label_digests(before, testset))
    # Accepting a locked item whose words stand needs no new release, before the upgrade or after it.
    confirmed = [as_confirmed(one, new.corpus) for one in judged if one.state == "review"]
    for release in load_releases(old, name):
        rows += digests.release_digests(release, before.testset, [*changed, *confirmed], texts)
    after = TestsetReview(new, name, progress, carried=rows)
    tasks, lost = digests.task_digests(before, after)
    if (rows := [*rows, *tasks]) or old.files.read(testset_file(name, CARRIED_FILE)):
        rows.sort(key=lambda row: (row.name, row.kind, row.release or "", row.new))
        edit.write_records(testset_file(name, CARRIED_FILE), rows)

    was, now = (
        {one.entry.item.id for one in side if one.state == "review"} for side in (judged, after.judged())
    )
    return UpgradedTestset(len(changed), sorted(was & now), sorted(now - was), lost, len(rows))
