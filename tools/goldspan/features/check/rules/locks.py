"""Whether a locked holdout, and the releases that lock it, are intact."""

import shlex
from collections.abc import Collection, Container, Iterable, Iterator, Mapping

from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import Finding
from goldspan.core.model.release import Release, differences, holdout_digests, holdout_documents, release_path
from goldspan.core.model.verdict import Judged
from goldspan.features.check.rules.problem import Problem

_ANEW = "Undo that, or run `goldspan lock NEW_VERSION` in the same change."
_KEEP = "Restore the file. To replace a release, run `goldspan lock NEW_VERSION`."


def still_binding(
    locks: Iterable[Release], releases: Collection[Release], fitting: Iterable[Release]
) -> list[Release]:
    """The locks, less those that are superseded. `fitting` are the new releases that match the holdout."""
    by_id = {release.id: release for release in releases}
    newer = [one for one in fitting if one.status == "active"]
    replaced: set[str] = set()
    while newer:  # One change may lock twice.
        names = set(newer.pop().supersedes) - replaced
        replaced |= names
        newer += [by_id[name] for name in names if name in by_id]
    return [lock for lock in locks if lock.id not in replaced]


def holdout_changes(
    name: str, entries: Mapping[str, Entry], lock: Release, corpus: Container[str]
) -> Iterator[Problem]:
    """Reports each item in which the holdout differs from a lock."""
    held, cited = holdout_digests(entries.values()), holdout_documents(entries.values())
    for key, kind in lock.item_differences(entries.values(), corpus):
        cause = f"was {kind}, but release {lock.id} locks the holdout"
        line = entries[key].line if key in held else 1
        finding = Finding("holdout-changed", cause, _ANEW, split_path(name, "holdout"), line, key)
        yield Problem(finding, (lock.id, held.get(key), cited.get(key)))


def release_changes(name: str, old: Iterable[Release], new: Iterable[Release]) -> Iterator[Problem]:
    """Reports each release that changed in more than its status."""
    before = {release.id: release for release in old}
    for release in (release for release in new if release.id in before):
        changed = [
            field for field, _ in differences(dict(before[release.id]), dict(release)) if field != "status"
        ]
        if changed:
            cause = f"only a release's status may change, and this changes {', '.join(changed)}"
            yield Problem(Finding("release-changed", cause, _KEEP, release_path(name, release.id), 1))


def release_deleted(name: str, version: str) -> Problem:
    """The problem of a release whose file is gone."""
    remedy = f"Restore the file; `goldspan releases {version} --status deprecated` keeps it as history."
    return Problem(
        Finding("release-deleted", f"release {version} was deleted", remedy, release_path(name, version), 1)
    )


def unfit_for_release(judged: Collection[Judged], *, allow_model_labels: bool) -> Iterator[Problem]:
    """Reports the ready items that are under review, or held out with a lead or only a model's label."""
    remedy = "Run `goldspan review start` to confirm, correct or retire it, and lock after that."
    for entry in (one.entry for one in judged if one.state == "review"):
        yield Problem(entry.finding("release-under-review", "is under review, so cannot be released", remedy))
    for one in (one for one in judged if one.state == "ok" and one.entry.split == "holdout"):
        if lead := next((lead for lead in one.new_text if not lead.by_embedding), None):
            cause = f"has a lead in corpus/{lead.place.doc_id} that nobody has read"
            command = f"goldspan review start {shlex.quote(one.entry.item.id)}"
            remedy = f"Adopt or dismiss it with `{command}`, then lock."
            yield Problem(one.entry.finding("release-new-text", cause, remedy))
    remedy = (
        "Have a person confirm it with `goldspan review start --model-labelled`, "
        "or set `release.allow_model_labels` in params.yaml."
    )
    for entry in (one.entry for one in judged):
        if entry.split == "holdout" and entry.item.labelled_by and not allow_model_labels:
            cause = f"was labelled by {entry.item.labelled_by}, and no person has confirmed it"
            yield Problem(entry.finding("release-model-label", cause, remedy))
