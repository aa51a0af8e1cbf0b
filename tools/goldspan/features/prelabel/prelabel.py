"""`prelabel`: evidence for questions that have none, and a queue of those that need people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.chunking.pooling import PooledPassage, query_of
from goldspan.core.model.candidates import CANDIDATES_FILE, Prelabel
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Span
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.release import enforced
from goldspan.core.model.replies import Failure, Usage
from goldspan.core.model.reviews import REVIEWS_FILE, Review
from goldspan.features.prelabel.candidates import (
    Rankings,
    by_meaning,
    from_runs,
    open_embedder,
    open_judge,
    pools,
)
from goldspan.features.prelabel.rules.sorting import (
    SortedPassages,
    needs_evidence,
    sort_passages,
    spot_checks,
    with_evidence,
)
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.features.review import JudgePrecision, Ledger, judge_precision
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.grading import Rater
from goldspan.services.search.index import search_index
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_records, load_testset, testset_file
from goldspan.services.testset.recording import save_recorded
from goldspan.services.testset.releases import load_releases

# Bounds the passages that are in memory at once.
_QUESTIONS_AT_ONCE = 500


@dataclass
class Prelabelled:
    """Item ids, by what became of them."""

    judge: str | None = None
    labelled: list[str] = field(default_factory=list)
    queued: dict[str, list[str]] = field(default_factory=dict)
    """By reason. A labelled item may be here too."""
    waiting: list[str] = field(default_factory=list)
    """In the queue since an earlier run."""
    locked: list[str] = field(default_factory=list)
    """Left alone, as a release locks the holdout."""
    failed: dict[str, str] = field(default_factory=dict)
    """Why the judge gave no scores, or the result could not be kept."""
    usage: Usage | None = None
    precision: list[JudgePrecision] = field(default_factory=list)
    """From the spot checks that people have settled so far."""


def prelabel(
    project: Project,
    name: str,
    settings: PrelabelSettings,
    *,
    item_ids: Sequence[str] = (),
    runs: Sequence[Path] = (),
    again: bool = False,
    progress: Progress = no_progress,
) -> Prelabelled:
    """Proposes evidence for the items that lack it, keeps what the judge is sure of, and queues the rest."""
    reviews = Ledger(load_records(project, testset_file(name, REVIEWS_FILE), Review))
    result = Prelabelled(precision=judge_precision([reviews]))
    items = _without_evidence(project, name, item_ids, result)
    if not items:
        return result
    embedder = open_embedder(project, settings.embeddings) if settings.embeddings else None
    judge = open_judge(project, settings, embedder)
    result.judge, result.usage = judge.name, judge.usage
    queued = set() if again else _already_queued(project, name, judge.name, reviews)
    result.waiting = [item.id for item in items if item.id in queued]
    if items := [item for item in items if item.id not in queued]:
        manifest = current_manifest(project, progress)
        if not len(manifest):
            raise InputError.of("empty-corpus", "there is no text to search", "Put documents in corpus/.")
        rankings = from_runs(project, manifest, runs)
        if embedder:
            rankings["embeddings"] = by_meaning(project, manifest, embedder, items, settings.pool, progress)
        outcomes = {}
        for item, pool, scored in _judged(project, items, rankings, judge, settings.pool, progress):
            if isinstance(scored, Failure):
                result.failed[item.id] = str(scored)
            # After a passing fault the next run will do better; after any other, only people can.
            if not (isinstance(scored, Failure) and scored.passing):
                outcomes[item.id] = sort_passages(pool if isinstance(scored, Failure) else scored, settings)
        _save(project, name, items, _pinned(project, outcomes), settings.spot_check, result)
    return result


def _without_evidence(project: Project, name: str, ids: Sequence[str], result: Prelabelled) -> list[Item]:
    testset = load_testset(project, name)
    named = [testset.entry(item_id) for item_id in dict.fromkeys(ids)]
    remedy = "Only `answer` and `refuse` items that have no evidence and are not retired are pre-labelled."
    if unfit := [entry for entry in named if not needs_evidence(entry.item)]:
        raise InputError(entry.finding("usage", "needs no evidence", remedy) for entry in unfit)
    entries = [entry for entry in named or testset if needs_evidence(entry.item)]
    if enforced(load_releases(project, name)):
        result.locked = [entry.item.id for entry in entries if entry.split == "holdout"]
        entries = [entry for entry in entries if entry.split != "holdout"]
    return [entry.item for entry in entries]


def _rows(project: Project, name: str) -> dict[str, Prelabel]:
    rows = load_records(project, testset_file(name, CANDIDATES_FILE), Prelabel)
    return {row.item_id: row for row in rows}


def _already_queued(project: Project, name: str, judge: str | None, reviews: Ledger) -> set[str]:
    """The items that keep their row: no other judge has come, or a new row would void somebody's answer."""
    return {
        item_id
        for item_id, row in _rows(project, name).items()
        if (row.candidates and judge in (None, row.judge)) or reviews.of(item_id, reviews.round(item_id))
    }


def _judged(
    project: Project,
    items: list[Item],
    others: dict[str, Rankings],
    judge: Rater,
    size: int,
    progress: Progress,
) -> Iterator[tuple[Item, list[PooledPassage], list[PooledPassage] | Failure]]:
    index = search_index(project, current_manifest(project), progress)
    for start in range(0, len(items), _QUESTIONS_AT_ONCE):
        batch = items[start : start + _QUESTIONS_AT_ONCE]

        def overall(label: str, done: int, total: int, start: int = start, count: int = len(batch)) -> None:
            progress(label, start + count * done // total, len(items))

        pooled = pools(project.corpus, index, others, batch, size)
        yield from zip(batch, pooled, judge.score(list(map(query_of, batch)), pooled, overall), strict=True)
        overall("Pooling passages", 1, 1)


def _pinned(project: Project, outcomes: dict[str, SortedPassages]) -> dict[str, SortedPassages]:
    # Questions share passages, and each is pinned once, whoever proposed it.
    def bare(span: Span) -> Span:
        return span.model_copy(update={"proposed_by": ()})

    spans = list(dict.fromkeys(bare(c.span) for outcome in outcomes.values() for c in outcome.candidates))
    pinned = dict(zip(spans, pin_spans(spans, project.corpus), strict=True))
    return {
        item_id: outcome._replace(
            candidates=[
                c.model_copy(update={"span": span.model_copy(update={"proposed_by": c.span.proposed_by})})
                for c in outcome.candidates
                if isinstance(span := pinned[bare(c.span)], Span)
            ]
        )
        for item_id, outcome in outcomes.items()
    }


def _save(
    project: Project,
    name: str,
    items: list[Item],
    outcomes: dict[str, SortedPassages],
    share: float,
    result: Prelabelled,
) -> None:
    checked = spot_checks([item_id for item_id, outcome in outcomes.items() if outcome.accepted], share)
    with editing(project) as edit:
        testset, rows = load_testset(project, name), _rows(project, name)
        before = dict(rows)
        for item in (item for item in items if item.id in outcomes):
            if item.id not in testset.entries or testset.entry(item.id).item != item:
                result.failed[item.id] = "the item changed meanwhile; run this again"
                continue
            outcome, judge = outcomes[item.id], None if item.id in result.failed else result.judge
            if judge and outcome.accepted:
                testset.put(with_evidence(item, outcome.accepted, judge))
                result.labelled.append(item.id)
            rows.pop(item.id, None)
            if item.id in checked or outcome.doubtful:
                rows[item.id] = row = Prelabel(
                    item_id=item.id,
                    reason="spot_check" if item.id in checked else "doubtful" if judge else "unjudged",
                    judge=judge,
                    candidates=tuple(outcome.candidates),
                )
                result.queued.setdefault(row.reason, []).append(item.id)
        save_recorded(project, edit, testset, result.labelled)
        if rows != before:
            edit.write_records(testset_file(name, CANDIDATES_FILE), (rows[key] for key in sorted(rows)))
