"""Fitting a lexical judge to people's labels, and measuring a judge on labels that it did not see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from goldspan.core.splitting.groups import Groups
from goldspan.core.statistics.agreement import agreement
from goldspan.features.evaluate.rules.fitted import (
    FittedMetric,
    Fold,
    JudgedAnswer,
    LexicalJudge,
    LinearModel,
    UnseenAgreement,
)
from goldspan.features.evaluate.rules.lexical import Features

FOLDS = 5
_NEWTON_STEPS = 25
_DECIMALS = 6
# The rules' verdict is a good guess before any label is seen, so its weight is held back less.
_SHARE_OF_PENALTY = {"rules_pass": 0.25}


class LabelledAnswer(NamedTuple):
    """An answer, and whether it is good."""

    judged: JudgedAnswer
    good: bool
    group: str | None = None


class _Restraint(NamedTuple):
    penalty: float
    """The weight of the L2 penalty, for each label."""
    balance: float
    """How much of the prior is taken out of the bias. A strong penalty would else favour the usual label."""


# The measures of correctness are much alike, and all answers to one question share its reference's quirks.
_RESTRAINTS: dict[FittedMetric, _Restraint] = {
    "correctness": _Restraint(0.25, 0.5),
    "faithfulness": _Restraint(0.02, 0),
}


def folds_of(labelled: Sequence[LabelledAnswer]) -> list[int]:
    """Gives each answer a fold. Those to one question, or to one group of questions, share theirs."""
    together, first = Groups[str](), dict[str, str]()
    questions = [one.judged.question_digest for one in labelled]
    for one, question in zip(labelled, questions, strict=True):
        if one.group:
            together.join(first.setdefault(one.group, question), question)
    sets = sorted(map(sorted, together.sets(dict.fromkeys(questions)).values()))
    fold = {question: number % FOLDS for number, members in enumerate(sets) for question in members}
    return [fold[question] for question in questions]


def fit_lexical(
    metric: FittedMetric, labelled: Sequence[LabelledAnswer], features: Sequence[Features]
) -> LexicalJudge:
    """Fits a model to all the labels, and one more without each fold."""
    folds = folds_of(labelled)

    def fitted_without(fold: int | None) -> LinearModel:
        rows = [row for row, own in enumerate(folds) if own != fold]
        return _regression(
            [features[row] for row in rows], [labelled[row].good for row in rows], _RESTRAINTS[metric]
        )

    def questions_of(fold: int) -> tuple[str, ...]:
        return tuple(
            sorted(
                {one.judged.question_digest for one, own in zip(labelled, folds, strict=True) if own == fold}
            )
        )

    return LexicalJudge(
        model=fitted_without(None),
        folds=tuple(
            Fold(model=fitted_without(fold), questions=questions_of(fold)) for fold in sorted(set(folds))
        ),
    )


def agreement_of(verdicts: Sequence[bool], labelled: Sequence[LabelledAnswer]) -> UnseenAgreement:
    """Measures verdicts against the labels."""
    (pair,) = agreement(
        {"judge": verdict, "people": one.good} for verdict, one in zip(verdicts, labelled, strict=True)
    ).pairs
    return UnseenAgreement(
        n=pair.units, observed=round(pair.observed, 4), kappa=pair.kappa and round(pair.kappa, 4)
    )


def _regression(features: Sequence[Features], good: Sequence[bool], restraint: _Restraint) -> LinearModel:
    """Logistic regression on standardised features, by Newton's method."""
    names, labels = list(features[0]), numpy.array(good, float)
    values = numpy.array([[row[name] for name in names] for row in features], float)
    centre, spread = values.mean(axis=0), values.std(axis=0)
    spread[spread < 1e-9] = 1
    design = numpy.column_stack([(values - centre) / spread, numpy.ones(len(labels))])
    strength = max(restraint.penalty * len(labels), 1)
    # The slight penalty on the bias keeps it finite where a fold leaves labels of one kind only.
    penalty = numpy.diag([*(strength * _SHARE_OF_PENALTY.get(name, 1) for name in names), 0.01])
    weights = numpy.zeros(len(names) + 1)
    for _ in range(_NEWTON_STEPS):
        chance = (1 + numpy.tanh(design @ weights / 2)) / 2
        curvature = (design.T * chance * (1 - chance)) @ design + penalty
        weights -= numpy.linalg.solve(curvature, design.T @ (chance - labels) + penalty @ weights)
    prior = numpy.log((labels.sum() + 1) / (len(labels) - labels.sum() + 1))
    slopes = weights[:-1] / spread
    bias = weights[-1] - slopes @ centre - restraint.balance * prior
    return LinearModel(
        bias=round(bias, _DECIMALS), weights=dict(zip(names, slopes.round(_DECIMALS).tolist(), strict=True))
    )
