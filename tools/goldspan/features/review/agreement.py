"""`review agreement`: of a repository's batches, or of qrels files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import did_you_mean
from goldspan.core.statistics.agreement import Pair, agreement
from goldspan.features.review.rules.agreement import BatchAgreement, batch_agreements
from goldspan.features.review.rules.precision import JudgePrecision, judge_precision
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.testset_review import open_desks
from goldspan.services.repository.files import read_whole
from goldspan.services.repository.project import Project
from goldspan.services.tables.trec import parse_qrels


@dataclass(frozen=True)
class Agreements:
    min_agreement: float
    batches: list[BatchAgreement]
    judges: list[JudgePrecision]


@dataclass(frozen=True)
class QrelsAgreement:
    kappa: float | None
    """For two files."""
    alpha: float | None
    flagged: bool
    units: int
    """Pairs of query and document that two or more files judge."""
    judged_once: int
    pairs: list[Pair]


def review_agreement(project: Project, testset: str | None = None, batch: str | None = None) -> Agreements:
    desks = open_desks(project, testset)
    known = sorted({row.batch for desk in desks for row in desk.ledger})
    if batch is not None and batch not in known:
        raise unknown_batch(batch, known)
    batches = [one for desk in desks for one in batch_agreements(desk.name, desk.ledger, desk.settings)]
    chosen = [one for one in batches if batch in (None, one.batch)]
    return Agreements(desks[0].settings.min_agreement, chosen, judge_precision(desk.ledger for desk in desks))


def unknown_batch(batch: str, known: Sequence[str]) -> InputError:
    remedy = f"{did_you_mean(batch, known)}Known: {', '.join(known) or 'none'}."
    return InputError.of("unknown-batch", f"reviews.jsonl has no batch `{batch}`", remedy)


def qrels_agreement(paths: Sequence[Path]) -> QrelsAgreement:
    """Each file is one person's judgments."""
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
