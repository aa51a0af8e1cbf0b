"""Cohen's kappa for each pair of people, and Krippendorff's alpha for all. Categories are nominal."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from goldspan.model.reviews import Review
from goldspan.model.settings.review import ReviewSettings
from goldspan.review.ledger import Ledger, latest

Unit = Mapping[str, Hashable]
"""One thing that was judged: from each person to their category."""
Question = str


@dataclass(frozen=True)
class Pair:
    people: tuple[str, str]
    units: int
    observed: float
    kappa: float | None
    """None where both only ever gave one and the same category."""


@dataclass(frozen=True)
class Agreement:
    units: int
    """Those that two or more people judged."""
    alpha: float | None
    pairs: list[Pair]


@dataclass(frozen=True)
class BatchAgreement:
    testset: str
    batch: str
    tasks: int
    alpha: float | None
    """The lowest of the questions'. Pooling them would let an easy question hide a hard one."""
    flagged: bool
    questions: dict[Question, Agreement]


def agreement(units: Iterable[Unit]) -> Agreement:
    shared = [unit for unit in units if len(unit) > 1]
    answers: defaultdict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for unit in shared:
        for one, other in combinations(sorted(unit), 2):
            answers[one, other].append((unit[one], unit[other]))
    return Agreement(
        len(shared), _alpha(shared), [_pair(people, answers[people]) for people in sorted(answers)]
    )


def _pair(people: tuple[str, str], answers: Sequence[tuple[Hashable, Hashable]]) -> Pair:
    total, same = len(answers), sum(one == other for one, other in answers)
    first, second = (Counter(column) for column in zip(*answers, strict=True))
    chance = sum(count * second[category] for category, count in first.items())
    kappa = (same * total - chance) / (total**2 - chance) if chance < total**2 else None
    return Pair(people, total, same / total, kappa)


def _alpha(units: Sequence[Unit]) -> float | None:
    overall = Counter(category for unit in units for category in unit.values())
    within = sum(_unequal_pairs(Counter(unit.values())) / (len(unit) - 1) for unit in units)
    return 1 - (overall.total() - 1) * within / _unequal_pairs(overall) if len(overall) > 1 else None


def _unequal_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())


def batch_agreements(testset: str, ledger: Ledger, settings: ReviewSettings) -> list[BatchAgreement]:
    """From the second layer's independent labels; arbiters and auditors are left out."""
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
        units["answer"].append({person: label.answer_holds for person, label in kept.items()})
    return units
