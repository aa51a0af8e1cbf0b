"""The holdout is scored only as a release locked it, and every use leaves a tracked file."""

import datetime
import json

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import digest_of
from goldspan.core.model.release import Release, differences
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.history import head_commit
from goldspan.features.evaluate.rules.result import Holdout, Result
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.testset import releases
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import Testset, testset_file


def require_release(project: Project, testset: Testset) -> Release:
    """Returns the release that the holdout matches, and raises if there is none."""
    if release := releases.matching_release(project, testset.name, testset):
        return release
    file = testset_file(testset.name, "holdout.jsonl")
    if not releases.load_releases(project, testset.name):
        cause = "has no release, and the holdout is scored only as one locked it"
        raise InputError.of("holdout-unlocked", cause, "Make one with `goldspan lock VERSION`.", file=file)
    latest = releases.find_release(project, testset.name)
    changed = counted(len(latest.item_differences(testset, project.corpus)), "item")
    raise InputError.of(
        "holdout-unlocked",
        f"matches no release; it differs from `{latest.id}` in {changed}",
        "See how with `goldspan verify`. Restore the holdout, or `goldspan lock` a new release.",
        file=file,
    )


def holdout_of(scoring_set: ScoringSet) -> Holdout:
    """Names the holdout's release, and says how the corpus and the chunking differ from it."""
    project, release = scoring_set.project, require_release(scoring_set.project, scoring_set.testset)
    changes = release.document_differences(scoring_set.manifest.text_digests)
    found = [f"corpus/{name} was {kind}" for name, kind in changes]
    old, new = release.chunking, releases.chunking_settings(project)
    settings = [
        f"chunking.{name} was {old.get(name)}, and is {new.get(name)}" for name, _ in differences(old, new)
    ]
    if not settings and releases.chunking_digest(project) != release.digests.chunking:
        settings = ["the files in chunks/ were changed"]
    return Holdout(release=release.id, differences=(*found, *settings))


def _who(project: Project) -> str | None:
    """A CI job often has no identity, and the commit will have one."""
    try:
        return git.identity(project.root)
    except InputError:
        return None


def log_use(project: Project, result: Result, purpose: str) -> None:
    """Records a score of the holdout in a file of its own, so that uses on two branches merge."""
    now = datetime.datetime.now(datetime.UTC)
    use = {
        "at": now.isoformat(timespec="seconds"),
        "by": _who(project),
        "commit": head_commit(project),
        "command": purpose,
        "system": result.system,
        **(result.holdout.model_dump(mode="json") if result.holdout else {}),
        "versions": result.versions.stored(),
        "means": {name: round(result.metrics[name].mean, 4) for name in result.headline},
    }
    name = f"holdout_uses/{now:%Y%m%d-%H%M%S}-{digest_of([use, now.microsecond])[:8]}.json"
    with editing(project) as edit:
        edit.write(testset_file(result.testset, name), json.dumps(use, ensure_ascii=False, indent=2) + "\n")
