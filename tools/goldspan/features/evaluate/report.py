"""`report`: a result, with the text that its failures point to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.run import Retrieved
from goldspan.features.evaluate.compare import ResultLoader, project_if_any
from goldspan.features.evaluate.results import RESULTS, saved_result
from goldspan.features.evaluate.rules.result import ItemScore, Result
from goldspan.features.evaluate.stage import score_bm25
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.project import Project

# Bounds on the page's size. Further failures are listed without their passages.
MOST_WITH_PASSAGES = 300
_LONGEST_PASSAGE = 2000
_LEAD = 200


class ShownPassage(NamedTuple):
    """A passage as the report shows it."""

    passage: Retrieved
    pieces: list[tuple[str, bool]]
    """Its text, cut where evidence starts and ends; True marks evidence."""
    absent: str = ""
    """Why there is no text."""


class FailedItem(NamedTuple):
    """An item that failed, with its evidence and what was retrieved."""

    item: ItemScore
    evidence: list[list[ShownPassage]]
    retrieved: list[ShownPassage]
    confidential: bool


@dataclass(frozen=True)
class Report:
    """All that the HTML page shows."""

    result: Result
    source: str
    default_path: Path
    failures: list[FailedItem]
    """High-risk ones first."""


def prepare_report(
    source: Path | None, testset: str, split: Split, progress: Progress = no_progress
) -> Report:
    """Gathers the report on `source`, or else on the latest result, or else on BM25 for dev."""
    sources = ResultLoader(testset, split, None, progress)
    if source:
        name, result = str(source), sources.result(source, "report")
    elif latest := _latest(Project.open(), testset, split):
        name, result = latest
    elif split == "dev":
        name, result = "a run made just now", score_bm25(sources.scoring_set)
    else:
        raise InputError.of(
            "no-result", f"{split} has not been scored", f"Run `goldspan score RUN --split {split}`."
        )
    project = project_if_any()
    texts = _Texts(project, result)
    failed = sorted((item for item in result.items if item.blame), key=lambda item: not item.high_risk)
    failures = [_failure(item, texts, result.k, at < MOST_WITH_PASSAGES) for at, item in enumerate(failed)]
    return Report(
        result,
        name,
        project.tree.locate("manifests/report.html") if project else Path("report.html"),
        failures,
    )


def _latest(project: Project, testset: str, split: Split) -> tuple[str, Result] | None:
    """Not the score stage's, which may be of yesterday's items, and would hide the team's own system."""
    paths = project.tree.locate(RESULTS).glob("*.json")
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns):
        if (result := saved_result(path)) and (result.testset, result.split) == (testset, split):
            return str(path), result
    return None


class _Texts:
    def __init__(self, project: Project | None, result: Result) -> None:
        self._corpus = project.corpus if project else None
        self._digests = result.documents
        self._unchanged: dict[str, bool] = {}

    def is_confidential(self, doc_id: str | None) -> bool:
        return bool(self._corpus and doc_id and self._corpus.is_confidential(doc_id))

    def excerpt(self, passage: Retrieved, gold: Sequence[Place]) -> ShownPassage:
        corpus, place = self._corpus, passage.place
        if place is None:
            return ShownPassage(passage, [], "It has no place in the corpus.")
        if corpus is None:
            return ShownPassage(passage, [], "Its text is shown in a report made in the repository.")
        if self.is_confidential(doc_id := place.doc_id):
            return ShownPassage(passage, [], "Its text is confidential.")
        if doc_id not in self._unchanged:
            today = text_digest(corpus.text(doc_id)) if doc_id in corpus else ""
            self._unchanged[doc_id] = today.startswith(self._digests.get(doc_id, "unknown"))
        if not self._unchanged[doc_id]:
            return ShownPassage(passage, [], "The document has changed since this was scored.")
        return ShownPassage(passage, _marked(corpus.text(doc_id), place, gold))


def _failure(item: ItemScore, texts: _Texts, k: int, with_passages: bool) -> FailedItem:
    spans = (*item.retrieved, *(span for entry in item.evidence for span in entry))
    confidential = any(map(texts.is_confidential, {doc_id for span in spans for doc_id in span.doc_ids}))
    if not with_passages:
        return FailedItem(item, [], [], confidential)
    gold = item.gold_places
    return FailedItem(
        item,
        [[texts.excerpt(span, gold) for span in entry] for entry in item.evidence],
        [texts.excerpt(passage, gold) for passage in item.retrieved[:k]],
        confidential,
    )


def _marked(text: str, passage: Place, gold: Sequence[Place]) -> list[tuple[str, bool]]:
    """A long passage is cut down to the stretch in which its evidence starts."""
    doc_id, start, end = passage
    marks = [(first, last) for name, first, last in gold if name == doc_id and first < end and last > start]
    if end - start > _LONGEST_PASSAGE:
        start = max(start, min(marks, default=(start,))[0] - _LEAD)
        end = min(end, start + _LONGEST_PASSAGE)
    cuts = sorted({start, end, *(edge for mark in marks for edge in mark if start < edge < end)})
    pieces = [(text[a:b], any(first <= a < last for first, last in marks)) for a, b in pairwise(cuts)]
    before = [("… ", False)] if start > passage.start_char else []
    after = [(" …", False)] if end < passage.end_char else []
    return before + pieces + after
