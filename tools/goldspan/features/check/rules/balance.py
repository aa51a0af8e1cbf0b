"""Findings on a testset as a whole: its inbox, its holdout's share and its coverage."""

from collections.abc import Collection, Iterator

from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import Finding
from goldspan.core.splitting.settings import SplitSettings
from goldspan.core.text.messages import counted, first_few
from goldspan.features.check.rules.coverage import Coverage, Gap
from goldspan.features.check.rules.problem import Problem


def ready_in_inbox(entries: Collection[Entry], *, locked: bool) -> Iterator[Problem]:
    """Reports the ready items that have no split yet."""
    remedy = "Run `goldspan split`."
    if locked:
        remedy += " Items bound for the locked holdout wait here for `goldspan split --next-release`."
    for entry in entries:
        if entry.split == "inbox" and entry.item.status == "ready":
            yield Problem(entry.finding("ready-in-inbox", "is ready, and still in the inbox", remedy))


def holdout_share(name: str, entries: Collection[Entry], settings: SplitSettings) -> Iterator[Problem]:
    """Reports a holdout whose share is off its target."""
    sides = [entry.split for entry in entries if entry.split != "inbox" and entry.item.status == "ready"]
    held = sides.count("holdout")
    # No set can be nearer to its share than one item.
    if abs(held - settings.holdout * len(sides)) > max(1, settings.tolerance * len(sides)):
        cause = f"holds {held:,} of {len(sides):,} items ({held / len(sides):.0%})"
        remedy = "Add items and run `goldspan split`, which evens it out, or change `split.holdout`."
        message = f"the holdout {cause}, and its target is {settings.holdout:.0%}"
        yield Problem(Finding("holdout-share", message, remedy, split_path(name, "holdout"), 1))


def coverage_problems(name: str, found: Coverage, documents: int, least: float) -> Iterator[Problem]:
    """Reports the kinds of item that are off target, and documents with no question."""
    file = split_path(name, "dev")
    for gap in found.gaps:
        yield _gap(gap, file)
    if found.items and found.uncited and 1 - len(found.uncited) / documents < least:
        cause = f"{counted(len(found.uncited), 'document')} with no question: {first_few(found.uncited)}"
        remedy = (
            "Add items that cite them (`goldspan synth` drafts some), or lower `check.coverage.documents`."
        )
        yield Problem(Finding("coverage-documents", cause, remedy, file, 1))


def _gap(gap: Gap, file: str) -> Problem:
    overall = gap.field == "adversarial"
    kind = "adversarial items" if overall else f"items of {gap.field} `{gap.value}`"
    target = f"{gap.target.min:.0%} to {gap.target.max:.0%}"
    cause = f"{kind} are {gap.count:,} of {gap.total:,} ({gap.count / gap.total:.1%}); the target is {target}"
    step = f"Add {gap.missing:,} more" if gap.missing else "Add items of other kinds"
    remedy = f"{step}, or change `check.coverage.{gap.field}` in params.yaml."
    finding = Finding("coverage-adversarial" if overall else "coverage", cause, remedy, file, 1)
    return Problem(finding, (gap.field, gap.value, bool(gap.missing)))
