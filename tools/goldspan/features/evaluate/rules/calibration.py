"""A judge against people's labels, and the estimate that both give together (PPI++).

PPI++ is from Angelopoulos, Duchi and Zrnic, "PPI++: Efficient Prediction-Powered Inference", 2023.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from goldspan.core.statistics.agreement import agreement
from goldspan.core.statistics.student import t_critical
from goldspan.features.evaluate.rules.intervals import Floats, estimates, table
from goldspan.features.evaluate.rules.result import Estimate

# Below this many groups labelled by people, a variance is not to be trusted.
_FEWEST_GROUPS = 20


class LabelPair(NamedTuple):
    """The judge's label on one item, and a person's if there is one. Values run from 0 to 1."""

    judge: float
    human: float | None
    group: Hashable


@dataclass(frozen=True)
class Calibration:
    """How well a judge agrees with people, and the mean by each of them and by both."""

    judged: int
    labelled: int
    judge_only: Estimate
    human_only: Estimate | None = None
    ppi: Estimate | None = None
    judge_weight: float = 0
    """How much PPI++ leans on the judge, from 0 to 1."""
    bias: float | None = None
    """The judge's mean less the people's, on the labelled items."""
    agreement: Estimate | None = None
    kappa: float | None = None
    precision: float | None = None
    recall: float | None = None


def calibration(labels: Sequence[LabelPair]) -> Calibration:
    """Measures a judge against people, who must have labelled a random sample of what it did."""
    groups = [label.group for label in labels]
    rows = [
        {"judge": judge}
        | ({} if human is None else {"human": human, "agree": (judge >= 0.5) == (human >= 0.5)})
        for judge, human, _ in labels
    ]
    scores = table(rows, groups, ["judge", "human", "agree"])
    found, judge, human = estimates(scores), scores.values[:, 0], scores.values[:, 1]
    known = ~numpy.isnan(human)
    if not known.any():
        return Calibration(len(labels), 0, found["judge"])
    weight, ppi = prediction_powered(judge, human, scores.groups)
    says, truth = judge[known] >= 0.5, human[known] >= 0.5
    (pair,) = agreement(
        [{"judge": a, "people": b} for a, b in zip(says.tolist(), truth.tolist(), strict=True)]
    ).pairs
    return Calibration(
        len(labels),
        int(known.sum()),
        found["judge"],
        found["human"],
        ppi or found["human"],
        round(weight, 4),
        float((judge - human)[known].mean()),
        found["agree"],
        pair.kappa,
        _ratio((says & truth).sum(), says.sum()),
        _ratio((says & truth).sum(), truth.sum()),
    )


def prediction_powered(
    judge: Floats, human: Floats, groups: NDArray[numpy.intp]
) -> tuple[float, Estimate | None]:
    """Returns the judge's weight and the PPI++ estimate, or None if the judge can add nothing.

    NaN marks an item with no human label.
    """
    known = ~numpy.isnan(human)
    labelled, rest = int(known.sum()), int((~known).sum())
    labelled_groups = len(numpy.unique(groups[known]))
    if labelled_groups < _FEWEST_GROUPS or rest < 2 or not judge.var() or not human[known].var():
        return 0, None
    covariance = numpy.cov(human[known], judge[known], bias=True)[0, 1]
    weight = float(numpy.clip(covariance / ((1 + labelled / rest) * judge.var(ddof=1)), 0, 1))
    correction, predicted = human[known] - weight * judge[known], weight * judge[~known]
    influence = numpy.empty(len(judge))
    influence[known] = (correction - correction.mean()) / labelled
    influence[~known] = (predicted - predicted.mean()) / rest
    error = numpy.sqrt((numpy.bincount(groups, influence) ** 2).sum())
    mean, reach = correction.mean() + predicted.mean(), t_critical(labelled_groups - 1) * error
    low, mean, high = numpy.clip([mean - reach, mean, mean + reach], 0, 1).round(6).tolist()
    return weight, Estimate(mean=mean, n=len(judge), interval=(low, high))


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
