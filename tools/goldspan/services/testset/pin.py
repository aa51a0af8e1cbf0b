"""Pinning the evidence of many items in one pass over the corpus."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from goldspan.core.anchoring.pinning import Unpinnable, pin_spans
from goldspan.core.model.evidence import Span
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.services.repository.project import Project
from goldspan.services.search.claimants import claimants

# For more, so many documents would have to be read that it is quicker to read them all.
_FEW_SPANS = 20


class Pinned(NamedTuple):
    """An item after pinning, with the spans that could not be pinned and why."""

    item: Item
    """Spans that could not be pinned are left as they were."""
    failures: list[tuple[Span, Unpinnable]]


def pin_items(project: Project, items: Sequence[Item], progress: Progress = no_progress) -> list[Pinned]:
    """Pins the spans that have no `context`, and never one that has: that would hide a change."""
    waiting = list(dict.fromkeys(span for item in items for span in item.spans() if span.context is None))
    narrowing = partial(claimants, project, progress=progress) if len(waiting) <= _FEW_SPANS else None
    pinned = pin_spans(waiting, project.corpus, progress, narrowing) if waiting else []
    results = dict(zip(waiting, pinned, strict=True))
    return [_apply(item, results) for item in items]


def unpinned(span: Span) -> Span:
    """Returns the span without its context, ready to be pinned again. Its offsets remain as a hint."""
    return span.model_copy(update={"context": None})


def _apply(item: Item, results: dict[Span, Span | Unpinnable]) -> Pinned:
    own = [(span, results[span]) for span in item.spans() if span.context is None]
    pinned = {span: result for span, result in own if isinstance(result, Span)}
    failures = [(span, result) for span, result in own if isinstance(result, Unpinnable)]
    return Pinned(item.with_spans(lambda span: pinned.get(span, span)) if pinned else item, failures)
