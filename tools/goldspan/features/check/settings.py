"""The policy that `check` applies."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from goldspan.core.model.evidence import Text
from goldspan.core.model.item import AnyCase, Behavior, DataSource, Difficulty, IsoDate, QueryType, Risk
from goldspan.core.model.record import Record, did_you_mean
from goldspan.core.model.settings import Settings, Share
from goldspan.features.check.rules.codes import CODES

# YAML reads a bare `off` as false, and a bare date as a date.
Level = Annotated[
    Literal["error", "warning", "off"], AnyCase, BeforeValidator(lambda v: "off" if v is False else v)
]
YamlDate = Annotated[IsoDate, BeforeValidator(lambda v: str(v) if isinstance(v, datetime.date) else v)]


class Target(Record):
    """A share of the ready items. A bare number is `min`, and a list of two is `min` and `max`."""

    min: Share = Field(0, description="The least share.")
    max: Share = Field(1, description="The greatest share.")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: object) -> object:
        if isinstance(value, list | tuple) and len(value) == 2:
            return {"min": value[0], "max": value[1]}
        return {"min": value} if isinstance(value, int | float) else value

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"min ({self.min}) must not be above max ({self.max})")
        return self


class CoverageTargets(Record):
    """The shares that the ready items should have."""

    query_type: dict[QueryType, Target] = Field({}, description="Such as `{multi_hop: 0.1}`.")
    difficulty: dict[Difficulty, Target] = Field({}, description="Such as `{easy: [0.2, 0.5]}`.")
    expected_behavior: dict[Behavior, Target] = Field({}, description="Such as `{abstain: 0.05}`.")
    hallucination_risk: dict[Risk, Target] = Field({}, description="Such as `{high: 0.1}`.")
    data_source: dict[DataSource, Target] = Field({}, description="Such as `{synthetic: {max: 0.5}}`.")
    adversarial: Target = Field(
        Target(min=0.1, max=0.2),
        description="Items of `adversarial` difficulty, or with an `attack`.",
    )
    documents: Share = Field(1, description="The least share of documents that some item cites.")


class LeakageSettings(Record):
    """Leaks that are looked for only on request. `split` avoids them too."""

    training_files: tuple[Text, ...] = Field(
        (), description="Training or tuning data in the repository: JSONL, JSON, CSV, TSV or plain lines."
    )
    separate_documents: bool = Field(
        False, description="No document may be cited from both dev and the holdout."
    )
    cutoff: YamlDate | None = Field(None, description="No holdout item may have an earlier `created_at`.")


class CheckSettings(Settings):
    """The policy of `check`. With `--base`, it is read from the base."""

    section = "check"

    severity: dict[str, Level] = Field(
        {}, description="Code to `error`, `warning` or `off`: `{ready-in-inbox: error}`."
    )
    allow_queued: bool = Field(
        False, description="With `--base`, let a corpus update merge although it sends items to review."
    )
    metadata_schema: Text | None = Field(
        None, description="The path of a JSON Schema that every item's `metadata` must fit."
    )
    allowed_personal_data: tuple[Text, ...] = Field(
        (), description="Values that only look personal, such as the company's hotline."
    )
    coverage: CoverageTargets = Field(default_factory=CoverageTargets, description="Target shares.")
    leakage: LeakageSettings = Field(default_factory=LeakageSettings, description="Further kinds of leak.")

    @field_validator("severity")
    @classmethod
    def _known_codes(cls, severity: dict[str, Level]) -> dict[str, Level]:
        for code in severity:
            if code not in CODES:
                raise ValueError(f"`{code}` is not a check's code. {did_you_mean(code, list(CODES))}".strip())
        return severity
