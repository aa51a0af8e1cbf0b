"""A judge that was fitted to a team's labels, as it is stored, and what it is shown."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import Field

from goldspan.core.model.record import Record, digest_of
from goldspan.core.text.keywords import question_key
from goldspan.core.text.language import is_chinese

FittedMetric = Literal["correctness", "faithfulness"]
Language = Literal["English", "Chinese"]
_KEY_LENGTH = 12


class JudgedAnswer(NamedTuple):
    """An answer, and what it is held against: the reference, or the retrieved passages."""

    question: str
    answer: str
    sources: tuple[str, ...]

    @property
    def language(self) -> Language:
        """The language of the question."""
        return "Chinese" if is_chinese(self.question) else "English"

    @property
    def question_digest(self) -> str:
        """Names the question without giving its text away."""
        return digest_of(question_key(self.question))[:_KEY_LENGTH]

    @property
    def digest(self) -> str:
        """Names this answer to this question."""
        return digest_of([self.question_digest, " ".join(self.answer.split())])[:_KEY_LENGTH]


class LinearModel(Record):
    """A logistic regression, which says yes from a score of 0.5."""

    bias: float
    weights: dict[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        """Scores an answer's features, from 0 to 1."""
        logit = self.bias + sum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2


class Fold(Record):
    """Some of the labelled questions, and a model that was fitted without them."""

    model: LinearModel
    questions: tuple[str, ...]


class LexicalJudge(Record):
    """A model over measures of shared words, and the models that judge the questions it learned from."""

    model: LinearModel
    folds: tuple[Fold, ...]

    def model_for(self, judged: JudgedAnswer) -> LinearModel:
        """Chooses a model that has seen no label on this question."""
        question = judged.question_digest
        return next((fold.model for fold in self.folds if question in fold.questions), self.model)


class TunedEncoder(Record):
    """An encoder that was fine-tuned. Its weights lie beside the judge's file."""

    base: str
    max_tokens: int = Field(ge=8)
    made_examples: int
    weights_digest: str
    trained_on: tuple[str, ...]
    """The digests of the labelled answers that it learned from."""


class UnseenAgreement(Record):
    """How well a judge agrees with people on labelled answers that it did not learn from."""

    n: int
    observed: float
    kappa: float | None


class FittedJudge(Record):
    """The content of `judges/NAME/judge.json`."""

    judge_format: Literal[1]
    metric: FittedMetric
    labels: int
    languages: tuple[Language, ...]
    agreement: UnseenAgreement
    model: LexicalJudge | TunedEncoder
