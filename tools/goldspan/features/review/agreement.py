"""`review agreement`: of a repository's batches, or of qrels files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import did_you_mean
from goldspan.core.model.reviews import Review
from goldspan.core.statistics.agreement import Pair, agreement
from goldspan.features.review.rules.agreement import BatchAgreement, JudgePrecision, judge_precision
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.testset_review import open_reviews
from goldspan.services.repository.files import read_whole
from goldspan.services.repository.project import Project
from goldspan.services.tables.trec import parse_qrels


@dataclass(frozen=True)
class Agreements:
    """How well people agreed in each batch, and how precise the judges proved."""

    min_agreement: float
    batches: list[BatchAgreement]
    judges: list[JudgePrecision]


@dataclass(frozen=True)
class QrelsAgreement:
    """How well several people's qrels files agree."""

    kappa: float | None
    """For two files."""
    alpha: float | None
    flagged: bool
    units: int
    """Pairs of query and document that two or more files judge."""
    judged_once: int
    pairs: list[Pair]


def review_agreement(project: Project, testset: str | None = None, batch: str | None = None) -> Agreements:
    """Measures agreement in every batch, or in the one that is named."""
    reviews = open_reviews(project, testset)
    require_batch(batch, (row for review in reviews for row in review.ledger))
    batches = [one for review in reviews for one in review.agreements() if batch in (None, one.batch)]
    judges = judge_precision(review.ledger for review in reviews)
    return Agreements(reviews[0].settings.min_agreement, batches, judges)


def require_batch(batch: str | None, rows: Iterable[Review]) -> None:
    """Refuses a named batch that none of the rows belongs to."""
    if batch is not None and batch not in (known := sorted({row.batch for row in rows})):
        remedy = f"{did_you_mean(batch, known)}Known: {', '.join(known) or 'none'}."
        raise InputError.of("unknown-batch", f"reviews.jsonl has no batch `{batch}`", remedy)


def qrels_agreement(paths: Sequence[Path]) -> QrelsAgreement:
    """Measures agreement between qrels files, each of which holds one person's judgments."""
    if len(paths) < 2:
        raise InputError.of("usage", "agreement needs two or more qrels files", "Give one for each person.")
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [f"{number}:{path}" for number, path in enumerate(paths, 1)]
    units: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for name, path in zip(names, paths, strict=True):
        for query, grades in parse_qrels(read_whole(path), path).items():
            for document, grade in grades.items():
                units[query, document][name] = grade
    found = agreement(units.values())
    if not found.units:
        remedy = "Check that they name queries and documents alike."
        raise InputError.of("qrels", "no two of the files judge the same query and document", remedy)
    kappa = found.pairs[0].kappa if len(paths) == 2 else None
    flagged = found.alpha is not None and found.alpha < ReviewSettings().min_agreement
    return QrelsAgreement(kappa, found.alpha, flagged, found.units, len(units) - found.units, found.pairs)
