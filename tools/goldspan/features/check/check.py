"""`check`: the working tree as it is, alone or against a base. It writes no tracked file.

Alone, every family of checks in `inspection` runs on every item. Against a base, a family that finds problems
runs on the fork point too, and those that were there already do not fail the check. The policy and the locks
come from the base. Last, text of the holdout is withheld, and the policy gives each problem its severity.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.release import enforced, release_path
from goldspan.features.check import documents
from goldspan.features.check.base_snapshots import base_unless_reviewed
from goldspan.features.check.comparison import Revisions, TestsetChange, unless_broken
from goldspan.features.check.inspection import FAMILIES, Family, Inspection
from goldspan.features.check.policy import Policy
from goldspan.features.check.rules import locks
from goldspan.features.check.rules.evidence import QUEUED, new_text_problems
from goldspan.features.check.rules.problem import Problem
from goldspan.features.check.setup_checks import setup_findings
from goldspan.features.check.summary import Summary, summarise
from goldspan.features.check.upgrading import forged_digests, in_format_of
from goldspan.features.check.withheld import WithheldItems
from goldspan.features.sections import require_sound_settings
from goldspan.services.repository import git
from goldspan.services.repository.project import PARAMS, Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.repository.revision import at_commit
from goldspan.services.testset.contents import TestsetContents
from goldspan.services.testset.files import testset_names
from goldspan.services.testset.releases import read_releases
from goldspan.services.testset.resolve import Verdicts
from goldspan.services.testset.snapshots import stored_snapshots

MOST_UNTOUCHED = 500
"""Items that a change cannot affect cannot fail it. Up to so many are examined all the same."""
# One command mends all of these in a file, so past a few they are counted and not listed.
_MENDED_AT_ONCE = ("unformatted", "unpinned", "ready-in-inbox")
_LISTED = 10
_BY_RECHUNKING = ("multi-hop-one-chunk",)


@dataclass
class CheckResult:
    """What `check` found, and what the change did."""

    passed: bool = True
    items: int = 0
    findings: list[Finding] = field(default_factory=list)
    on_base: list[Finding] = field(default_factory=list)
    """Findings that the base has too. They do not fail the check."""
    not_examined: int = 0
    changes: list[Summary] = field(default_factory=list)
    upgrades: bool = False
    """The change raises the format, and is compared with the base as `upgrade` would leave that."""


def check(
    project: Project, base: str | None = None, *, reveal: bool = False, progress: Progress = no_progress
) -> CheckResult:
    """Checks every testset. Against a `base`, only what the change brings can fail it."""
    require_sound_settings(project)
    require_whole_corpus(project)
    result = CheckResult()
    # A hook passes HEAD, and must work before the first commit.
    if base is None or (base == "HEAD" and git.commit_of(project.root, base) is None):
        verdicts = Verdicts(project, progress, stored_snapshots(project, skip_faults=True))
        testsets, policy = (
            [TestsetContents(project, name) for name in testset_names(project)],
            Policy(project),
        )
        result.findings += setup_findings(policy)
        for testset in testsets:
            _check_alone(result, testset, verdicts, reveal)
        withheld = WithheldItems(testsets, verdicts, policy, reveal=reveal)
        result.findings += _document_findings(documents.of_corpus(verdicts, testsets), policy, withheld)
    else:
        _check_against_base(result, project, git.require_commit(project.root, base), reveal, progress)
    result.findings, result.on_base = _tidied(result.findings), _tidied(result.on_base)
    result.passed = all(finding.severity != "error" for finding in result.findings)
    return result


def _check_alone(result: CheckResult, testset: TestsetContents, verdicts: Verdicts, reveal: bool) -> None:
    policy = Policy(testset.project)
    inspection = Inspection(testset, verdicts, policy, testset.entries)
    problems = [problem for family in FAMILIES for problem in family(inspection)]
    result.findings += _findings(problems, policy, WithheldItems([testset], verdicts, policy, reveal=reveal))
    result.items += len(testset.entries)


def _check_against_base(
    result: CheckResult, project: Project, commit: str, reveal: bool, progress: Progress
) -> None:
    # The change is measured from where it left the base; the locks and the policy are today's.
    tip, fork_point = at_commit(project, commit), git.fork_point(project.root, commit)
    fork = Project(project.root, tip.files) if fork_point == commit else at_commit(project, fork_point)
    if not _has_corpus_settings(fork):  # The change may be the one that mends params.yaml.
        fork = Project(project.root, fork.files, params_from=project.files)
    format_at_fork, fork = fork.format_version, in_format_of(fork, project, progress)
    result.upgrades = fork.format_version > format_at_fork
    verdicts = Verdicts(project, progress, base_unless_reviewed(fork, project))
    before = Verdicts(fork, progress, stored_snapshots(fork, skip_faults=True))
    policy, revisions = Policy(project, tip), Revisions(before, verdicts)
    result.findings += setup_findings(policy, fork)
    comparisons = [
        revisions.testset(name) for name in sorted({*testset_names(project), *testset_names(fork)})
    ]
    sides = [side for comparison in comparisons for side in (comparison.old, comparison.new)]
    about_documents = documents.of_change(revisions, comparisons, upgrades=result.upgrades)
    result.findings += _document_findings(
        about_documents, policy, WithheldItems(sides, verdicts, policy, reveal=reveal)
    )
    for comparison in comparisons:
        withheld = WithheldItems([comparison.old, comparison.new], verdicts, policy, reveal=reveal)
        untouched = len(comparison.new.entries.keys() - comparison.touched)
        skipped = untouched if untouched > MOST_UNTOUCHED else 0
        brought, inherited = _new_and_inherited(
            comparison, policy, comparison.touched if skipped else comparison.new.entries
        )
        summary = summarise(comparison, withheld)
        brought += base_locks(comparison, tip, policy)
        brought += forged_digests(comparison, upgrades=result.upgrades)
        brought += (problem for one in comparison.answered for problem in new_text_problems(one))
        result.findings += _findings(brought, policy, withheld)
        result.on_base += _findings(inherited, policy, withheld)
        result.items += len(comparison.new.entries)
        result.not_examined += skipped
        result.changes += [summary] if summary else []
    for section in filter(revisions.differ_in, policy.edited_sections()):
        cause = f"this change edits `{section}`, but is judged by the base's"
        found = Finding("policy-changed", cause, "Merge a change of policy first, and by itself.", PARAMS, 1)
        result.findings += filter(None, [Problem(found).graded(policy.check)])


def _has_corpus_settings(revision: Project) -> bool:
    try:
        return revision.params is not None and revision.corpus is not None
    except InputError:
        return False


def _new_and_inherited(
    comparison: TestsetChange, policy: Policy, ids: Collection[str]
) -> tuple[list[Problem], list[Problem]]:
    """The problems that the change brings, and those that it inherits. The base is asked only about these."""
    revisions, fresh = comparison.revisions, set(comparison.changed)
    new = Inspection(comparison.new, revisions.new, policy, ids, fresh)
    old = replace(new, testset=comparison.old, verdicts=revisions.old)
    excused = {*_BY_RECHUNKING, *(QUEUED if policy.check.allow_queued else ())}
    brought: list[Problem] = []
    inherited: list[Problem] = []
    for family in FAMILIES:
        if not (problems := list(family(new))):
            continue
        known = _keys(family, replace(old, ids={problem.finding.item_id or "" for problem in problems}))
        for problem in problems:
            code, by_change = problem.finding.code, problem.finding.item_id in fresh
            known[problem.key] -= 1
            if known[problem.key] >= 0 or (code == "leak-question" and not by_change):
                inherited.append(problem)
            else:
                brought.append(
                    replace(problem, lenient=True) if code in excused and not by_change else problem
                )
    return brought, inherited


def _keys(family: Family, base: Inspection) -> Counter[object]:
    with unless_broken():
        return Counter(problem.key for problem in family(base))
    return Counter()


def _findings(problems: list[Problem], policy: Policy, withheld: WithheldItems) -> Iterator[Finding]:
    hidden = withheld.items([p.finding.item_id for p in problems if p.quotes and p.finding.item_id])
    for problem in problems:
        secret = problem.finding.item_id in hidden or withheld.file(problem.finding.file)
        if finding := (problem.withheld() if secret else problem).graded(policy.check):
            yield finding


def _document_findings(
    found: Iterable[Finding], policy: Policy, withheld: WithheldItems
) -> Iterator[Finding]:
    for finding in found:
        problem, secret = (
            Problem(finding, quotes=True),
            withheld.document((finding.file or "").removeprefix("corpus/")),
        )
        if graded := (problem.withheld() if secret else problem).graded(policy.check):
            yield graded


def _tidied(findings: Iterable[Finding]) -> list[Finding]:
    """Errors first, then by place, each once."""
    ordered = sorted(dict.fromkeys(findings), key=lambda f: (f.severity, f.file or "", f.line or 0, f.code))
    counts = Counter((finding.code, finding.file) for finding in ordered if finding.code in _MENDED_AT_ONCE)
    listed, seen = [], Counter[object]()
    for finding in ordered:
        seen[kind := (finding.code, finding.file)] += 1
        if (more := counts[kind] - _LISTED) <= 0 or seen[kind] < _LISTED:
            listed.append(finding)
        elif seen[kind] == _LISTED:
            listed.append(replace(finding, message=f"{finding.message} (and {more:,} more in this file)"))
    return listed


def base_locks(comparison: TestsetChange, tip: Project, policy: Policy) -> Iterator[Problem]:
    """Finds what the change does against the releases at its fork point, and at the base's `tip`."""
    old, new, name = comparison.old, comparison.new, comparison.new.name
    at_fork = read_releases(old.project, name)[0]
    at_tip = at_fork if tip.files is old.project.files else read_releases(tip, name)[0]
    now = read_releases(new.project, name)[0]
    for release in at_fork:
        if new.project.files.read(release_path(name, release.id)) is None:
            yield locks.release_deleted(name, release.id)
    yield from locks.release_changes(name, [*at_tip, *at_fork], now)
    if not (now or at_tip):
        return
    known, corpus = {release.id for release in (*at_fork, *at_tip)}, new.project.corpus
    fitting = [r for r in now if r.id not in known and not r.item_differences(new.entries.values(), corpus)]
    for lock in locks.still_binding(enforced(at_tip), now, fitting):
        lock = lock.citing_as(old.entries.values())
        already = {problem.key for problem in locks.holdout_changes(name, old.entries, lock, corpus)}
        yield from (p for p in locks.holdout_changes(name, new.entries, lock, corpus) if p.key not in already)
    if fitting:
        ready = (e for e in new.entries.values() if e.split == "holdout" and e.item.status == "ready")
        judged = comparison.revisions.new.of(ready)
        yield from locks.unfit_for_release(judged, allow_model_labels=policy.release.allow_model_labels)
