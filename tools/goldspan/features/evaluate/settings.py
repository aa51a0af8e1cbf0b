"""Which system is run, how its replies are scored, and which scores are good enough."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.settings import Settings, Share
from goldspan.features.evaluate.rules.metrics import JUDGED, JudgedMetric, MetricName, checked_slice

Rank = Annotated[int, Field(ge=1, le=10_000)]
Floors = dict[MetricName, Share]


class RunSettings(Settings):
    """The system that `run` asks. No other command calls it."""

    section = "run"

    system: Text = Field(
        "bm25",
        description="`bm25`, `MODULE:FUNCTION`, or `http` for the endpoint at `GOLDSPAN_SYSTEM_URL`.",
    )
    concurrency: int = Field(4, ge=1, le=256, description="Questions under way at once.")
    timeout: float = Field(120, gt=0, le=86400, description="Seconds to wait for an endpoint's reply.")
    retries: int = Field(2, ge=0, le=10, description="Further tries when an endpoint is busy or fails.")


class ScoringSettings(Settings):
    """How a run is scored."""

    section = "scoring"

    k: Rank = Field(10, description="How many passages the generator sees. Blame and judges use these.")
    cutoffs: tuple[Rank, ...] = Field((1, 3, 5, 10, 20), description="More ranks to report metrics at.")
    min_overlap: Share = Field(
        0.5,
        description="The share of the reference's words, less the question's, that a right answer has, "
        "where no key point, amount, date or judge decides.",
    )
    judges: tuple[Text, ...] = Field(
        (), description="Fitted judges or LLMs that `score` asks. Several form a panel."
    )
    judged: tuple[JudgedMetric, ...] = Field(JUDGED, description="What LLM judges measure.")
    min_judged: Share = Field(0.75, description="An answer fails below this correctness or faithfulness.")

    @property
    def ranks(self) -> list[int]:
        """Every rank to score at."""
        return sorted({self.k, *self.cutoffs})


class GateSettings(Settings):
    """What makes `score` and `compare` exit 1. `null` turns a gate off."""

    section = "gates"

    overall: Floors = Field({}, description="The lowest mean of each metric: `{recall@10: 0.8}`.")
    slices: dict[Annotated[str, AfterValidator(checked_slice)], Floors] = Field(
        {}, description="The same within a slice: `{difficulty=hard: {pass: 0.6}}`."
    )
    bound: Literal["mean", "low"] = Field(
        "mean", description="`low` holds the lower end of the interval to those floors."
    )
    high_risk_failures: int | None = Field(None, ge=0, description="The most high-risk items that may fail.")
    stale_share: Share | None = Field(0.1, description="The largest share of items that may be set aside.")
    stale_high_risk: int | None = Field(
        0, ge=0, description="The most high-risk items that may be set aside."
    )
    regression: Floors = Field(
        {}, description="For `compare`: the largest real drop that each metric may show: `{pass: 0}`."
    )
