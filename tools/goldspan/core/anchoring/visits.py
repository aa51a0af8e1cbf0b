"""Doing something for many spans on many pages, with each page read once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from goldspan.core.anchoring.page import Documents, Page
from goldspan.core.model.evidence import Reading, Span

T = TypeVar("T")
# Enough work to be worth sending to another process.
_PAGES_IN_A_BATCH = 32


class _Visit(NamedTuple):
    doc_id: str
    reading: Reading | None
    spans: dict[int, Span]


def on_pages(
    work: Callable[[Documents, Page, list[Span]], list[T]],
    spans: Sequence[Span],
    wanted: Sequence[Sequence[str]],
    documents: Documents,
    report: Callable[[int, int], None],
) -> Iterator[tuple[int, T]]:
    """Yields each span's position with its result on each page that it wants, in the order of the pages.

    `work` gives a result for each span of one page, and may run in another process. A pin keeps its own
    reading. `report` is told how many results are done, and how many there are.
    """
    grouped: defaultdict[str, dict[Reading | None, dict[int, Span]]] = defaultdict(dict)
    for number, (span, doc_ids) in enumerate(zip(spans, wanted, strict=True)):
        reading = span.context.reading if span.context else documents.reading
        for doc_id in doc_ids:
            grouped[doc_id].setdefault(reading, {})[number] = span
    present = filter(documents.__contains__, sorted(grouped))
    visits = [_Visit(doc_id, *own) for doc_id in present for own in grouped[doc_id].items()]
    batches = [visits[at : at + _PAGES_IN_A_BATCH] for at in range(0, len(visits), _PAGES_IN_A_BATCH)]
    done, total = 0, sum(len(visit.spans) for visit in visits)
    for results in documents.spread(partial(_visit, work), batches, len(batches)):
        yield from results
        report(done := done + len(results), total)


def _visit(
    work: Callable[[Documents, Page, list[Span]], list[T]], documents: Documents, visits: list[_Visit]
) -> list[tuple[int, T]]:
    results: list[tuple[int, T]] = []
    for doc_id, reading, spans in visits:
        own = work(documents, documents.page(doc_id, reading), list(spans.values()))
        results += zip(spans, own, strict=True)
    return results
