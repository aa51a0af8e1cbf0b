"""How well people agree in each batch, and how often they confirm a judge."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from goldspan.core.model.reviews import Review
from goldspan.core.statistics.agreement import Agreement, Unit, agreement
from goldspan.core.statistics.rates import Rate, rate
from goldspan.features.review.rules.correction import ANSWERING
from goldspan.features.review.rules.ledger import OUTCOMES, Ledger, latest
from goldspan.features.review.settings import ReviewSettings

Question = str


@dataclass(frozen=True)
class BatchAgreement:
    """How well the people of one batch agreed."""

    testset: str
    batch: str
    tasks: int
    alpha: float | None
    """The lowest of the questions'. Pooling them would let an easy question hide a hard one."""
    flagged: bool
    questions: dict[Question, Agreement]


def batch_agreements(testset: str, ledger: Ledger, settings: ReviewSettings) -> list[BatchAgreement]:
    """Measures each batch's agreement from the independent labels, leaving out arbiters and auditors."""
    tasks: defaultdict[tuple[str, int, str], list[Review]] = defaultdict(list)
    for row in ledger:
        tasks[row.item_id, row.round, row.seen].append(row)
    batches: defaultdict[str, list[dict[str, Review]]] = defaultdict(list)
    for rows in tasks.values():
        if len(labels := latest(rows, "label", settings)) > 1:
            batches[rows[0].batch].append(labels)
    results = []
    for batch, labelled in sorted(batches.items()):
        questions = {question: agreement(units) for question, units in _units(labelled).items()}
        alpha = min((one.alpha for one in questions.values() if one.alpha is not None), default=None)
        flagged = alpha is not None and alpha < settings.min_agreement
        results.append(BatchAgreement(testset, batch, len(labelled), alpha, flagged, questions))
    return results


def _units(tasks: Iterable[Mapping[str, Review]]) -> dict[Question, list[Unit]]:
    units: dict[Question, list[Unit]] = {"passages": [], "behavior": [], "answer": []}
    for rows in tasks:
        labels = {person: row.label for person, row in rows.items() if row.label}
        kept = {person: label for person, label in labels.items() if not label.retire}
        numbers = range(1, max(row.passages for row in rows.values()) + 1)
        units["passages"] += ({person: n in label.cited for person, label in kept.items()} for n in numbers)
        units["behavior"].append(
            {p: label.expected_behavior if p in kept else "retire" for p, label in labels.items()}
        )
        # Whether an answer holds is no question where there is none, or none is expected.
        asked = (
            p for p, label in kept.items() if label.expected_behavior in ANSWERING and not rows[p].answerless
        )
        units["answer"].append({person: kept[person].answer_holds for person in asked})
    return units


@dataclass(frozen=True)
class JudgePrecision:
    """How often people confirmed one judge's passages."""

    judge: str
    precision: Rate
    """Of the passages that it accepted, those that people cited."""


def judge_precision(ledgers: Iterable[Ledger]) -> list[JudgePrecision]:
    """Measures each judge's precision from the settled spot checks."""
    right: Counter[str] = Counter()
    accepted: Counter[str] = Counter()
    for ledger in ledgers:
        # A round's last outcome counts: an auditor's correction, or nothing once the batch was returned.
        outcomes = {(row.item_id, row.round): row for row in ledger if row.event in OUTCOMES}
        for row in outcomes.values():
            if row.confirmed and row.prelabel:
                judge = row.prelabel.judge or "unnamed"
                right[judge] += row.confirmed[0]
                accepted[judge] += row.confirmed[1]
    return [
        JudgePrecision(judge, rate(right[judge], total)) for judge, total in sorted(accepted.items()) if total
    ]
