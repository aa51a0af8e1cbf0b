"""`split`: ready items from the inbox to dev or the holdout."""

from dataclasses import dataclass

from goldspan.core.model.errors import Finding
from goldspan.core.model.release import enforced
from goldspan.core.splitting.plan import plan_split
from goldspan.features.check import Policy
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.releases import load_releases
from goldspan.services.testset.snapshots import Snapshots

_UNTIE = "Reword or retire it, fix its `group` or `derived_from`, or list a lookalike in its `distinct_from`."


@dataclass(frozen=True)
class SplitResult:
    """The ids of the inbox's ready items, by where they went."""

    testset: str
    dev: list[str]
    holdout: list[str]
    waiting: list[str]
    """Bound for the holdout, and left in the inbox because that is locked."""
    findings: list[Finding]
    """Items that bridge the two sides, and were left in the inbox."""
    locked_by: list[str]
    holdout_share: float


def split(project: Project, name: str, *, next_release: bool = False, write: bool = True) -> SplitResult:
    """Moves the inbox's ready items to dev or the holdout."""
    with editing(project) as edit:
        testset = load_testset(project, name)
        locks = [release.id for release in enforced(load_releases(project, name))]
        rules = Policy(project).split_rules(list(testset), locked=bool(locks) and not next_release)
        plan = plan_split(testset, rules)
        for key in plan.dev:
            testset.put(testset.entries[key].item, "dev")
        for key in plan.holdout:
            testset.put(testset.entries[key].item, "holdout")
        if write:
            edit.save(testset)
            Snapshots(project, name).save(edit, testset)
    inbox = sorted(entry.item.id for entry in testset if entry.split == "inbox")
    lines = {key: line for line, key in enumerate(inbox, 1)} if edit.changed else {}
    findings = []
    for bridge in plan.bridges:
        cause = f"is a bridge: it is tied to dev by {bridge.dev} and to the holdout by {bridge.holdout}"
        entry = testset.entries[bridge.id]
        findings.append(
            Finding("bridge", cause, _UNTIE, entry.file, lines.get(bridge.id, entry.line), bridge.id)
        )
    sides = [entry.split for entry in testset if entry.split != "inbox" and entry.item.status == "ready"]
    share = sides.count("holdout") / (len(sides) or 1)
    return SplitResult(name, plan.dev, plan.holdout, plan.waiting, findings, locks, share)
