"""`score --qrels`: a run against plain judgments, with no repository."""

from collections.abc import Sequence
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import digest_of
from goldspan.core.model.run import Passage, Run
from goldspan.features.evaluate.rules.cautions import caution, idle_passages
from goldspan.features.evaluate.rules.ranking import rank_metrics
from goldspan.features.evaluate.rules.result import ItemScore, Result, Versions
from goldspan.features.evaluate.rules.summary import summary
from goldspan.services.repository.files import read_whole
from goldspan.services.search.run_files import parse_run
from goldspan.services.tables.trec import parse_qrels
from goldspan.version import __version__

CUTOFFS = (1, 3, 5, 10, 20, 100)
_K = 10


def score_qrels(run_path: Path, qrels_path: Path, ranks: Sequence[int] = (), relevant: int = 1) -> Result:
    """Scores a run against qrels.

    As `trec_eval -c`: every judged query counts, and one that the run omits scores zero.
    """
    qrels, run = parse_qrels(read_whole(qrels_path), qrels_path), parse_run(read_whole(run_path), run_path)
    if qrels.keys().isdisjoint(run.replies):
        cause = f"has no query of {qrels_path}: its first is `{next(iter(run.replies))}`"
        raise InputError.of("unknown-item", cause, "Check that the two belong together.", file=run_path)
    cutoffs = sorted({*CUTOFFS, *ranks})
    items = [
        ItemScore(
            id=query,
            digest=digest_of(grades)[:16],
            metrics=rank_metrics(_ranking(run, query), grades, cutoffs, relevant),
            usage=run.replies[query].usage if query in run.replies else {},
        )
        for query, grades in sorted(qrels.items())
    ]
    omitted = [item.id for item in items if item.id not in run.replies]
    unjudged = [query for query in run.replies if query not in qrels]
    no_relevant = [query for query, grades in qrels.items() if max(grades.values()) < relevant]
    return Result(
        result_format=1,
        system=run.system,
        testset=qrels_path.name,
        k=ranks[0] if ranks else _K,
        versions=Versions(
            testset=digest_of([relevant, [(i.id, i.digest) for i in items]]), goldspan=__version__
        ),
        omitted=tuple(omitted),
        warnings=(
            *idle_passages([run.replies[query] for query in run.lines if query in qrels]),
            *caution("omitted", "omitted by the run", omitted, "They score zero.", "query id"),
            *caution("unknown-item", "not in the qrels", unjudged, "They are left out.", "query id"),
            *caution(
                "no-relevant",
                "no relevant document",
                no_relevant,
                "They score zero, as in trec_eval.",
                "query id",
            ),
        ),
        **summary(items),
    )


def _ranking(run: Run, query: str) -> Sequence[str | None]:
    given = run.replies[query].retrieved if query in run.replies else []
    if not run.lines:
        return given  # type: ignore[return-value]  # A TREC run holds only names.
    if any(isinstance(one, Passage) and one.chunk_id is None for one in given):
        cause, remedy = "a passage has no id", "Spans and texts are scored in a repository, without --qrels."
        raise InputError.of("run", cause, remedy, file=run.file, line=run.lines[query], item_id=query)
    return [one.chunk_id if isinstance(one, Passage) else one for one in given]
