"""Cohen's kappa for each pair of people, and Krippendorff's alpha for all. Categories are nominal."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

Unit = Mapping[str, Hashable]
"""One thing that was judged: from each person to their category."""


@dataclass(frozen=True)
class Pair:
    """How well two people agree on the units that both judged."""

    people: tuple[str, str]
    units: int
    observed: float
    kappa: float | None
    """None where both only ever gave one and the same category."""


@dataclass(frozen=True)
class Agreement:
    """How well people agree, overall and pair by pair."""

    units: int
    """Those that two or more people judged."""
    alpha: float | None
    pairs: list[Pair]


def agreement(units: Iterable[Unit]) -> Agreement:
    """Measures agreement on the units that two or more people judged."""
    shared = [unit for unit in units if len(unit) > 1]
    answers: defaultdict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    for unit in shared:
        for one, other in combinations(sorted(unit), 2):
            answers[one, other].append((unit[one], unit[other]))
    pairs = [_pair(people, answers[people]) for people in sorted(answers)]
    return Agreement(len(shared), _alpha(shared), pairs)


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
