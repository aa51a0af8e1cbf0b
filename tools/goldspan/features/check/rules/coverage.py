"""A testset's make-up against its targets: kinds of item, documents, and the holdout's share."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import Finding
from goldspan.core.model.item import Item
from goldspan.core.splitting.groups import cited_documents
from goldspan.core.splitting.settings import SplitSettings
from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.core.text.messages import counted, first_few
from goldspan.features.check.rules.problem import Problem
from goldspan.features.check.settings import CoverageTargets, Target

UNSET = "unset"
# Keeps 0.1 * 30 from counting as more than 3.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Gap:
    """A kind of item whose share is outside its target."""

    field: str
    """One of DIMENSIONS, or `adversarial`."""
    value: str
    count: int
    total: int
    target: Target

    @property
    def missing(self) -> int:
        """How many items of this kind to add to reach the least share; 0 where there are too many."""
        short = self.target.min * self.total - self.count
        return max(0, math.ceil(short / ((1 - self.target.min) or 1) - _ROUNDING))


@dataclass(frozen=True)
class Coverage:
    """The make-up of the ready items, and where it misses its targets."""

    items: int
    counts: dict[str, dict[str, int]]
    """For each of DIMENSIONS, the ready items by value."""
    gaps: list[Gap]
    uncited: list[str]
    """The documents with no question."""


def coverage(
    items: Iterable[Item], doc_ids: Sequence[str], targets: CoverageTargets, cited: Collection[str] = ()
) -> Coverage:
    """Compares the items' make-up with the targets.

    Only ready items count. `cited` adds documents to which evidence has moved since it was pinned.
    """
    ready = [item for item in items if item.status == "ready"]
    counts = distribution(ready)
    asked = {doc_id for item in ready for doc_id in cited_documents(item)}
    uncited = [doc_id for doc_id in doc_ids if doc_id not in asked and doc_id not in cited]
    return Coverage(len(ready), counts, list(_gaps(ready, counts, targets)), uncited)


def distribution(items: Collection[Item]) -> dict[str, dict[str, int]]:
    """Counts the items by value, for each of DIMENSIONS."""
    return {
        field: dict(sorted(Counter(getattr(item, field) or UNSET for item in items).items()))
        for field in DIMENSIONS
    }


def _gaps(items: list[Item], counts: dict[str, dict[str, int]], targets: CoverageTargets) -> Iterator[Gap]:
    adversarial = sum(item.difficulty == "adversarial" or item.attack is not None for item in items)
    measured = [("adversarial", "adversarial", adversarial, targets.adversarial)]
    for field in DIMENSIONS:
        wanted: dict[str, Target] = getattr(targets, field)
        measured += [(field, value, counts[field].get(value, 0), target) for value, target in wanted.items()]
    for field, value, count, target in measured:
        if items and not target.min - _ROUNDING <= count / len(items) <= target.max + _ROUNDING:
            yield Gap(field, value, count, len(items), target)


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
        cause = f"has {held:,} of {len(sides):,} items ({held / len(sides):.0%})"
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
