"""Which system is run, how its replies are scored, and which scores are good enough."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.item import JsonObject
from goldspan.core.model.record import digest_of
from goldspan.core.model.run import UsageName
from goldspan.core.model.settings import Settings, Share
from goldspan.features.evaluate.presets import PRESETS, PresetName
from goldspan.features.evaluate.rules.metrics import (
    EVERY_ITEM,
    JUDGED,
    JudgedMetric,
    MetricName,
    TeamMetricName,
    checked_slice,
)

Rank = Annotated[int, Field(ge=1, le=10_000)]
Floors = dict[MetricName, Share]
Amount = Annotated[float, Field(ge=0)]
Statistic = Literal["mean", "median", "p95", "max", "total"]
ReplyField = Literal["retrieved", "answer", "behavior", "citations"] | UsageName
HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")]
SliceOrAll = Annotated[str, AfterValidator(lambda name: name if name == EVERY_ITEM else checked_slice(name))]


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
    preset: PresetName | None = Field(
        None, description="The request and reply of a known application. The next two settings add to it."
    )
    request: JsonObject | None = Field(
        None, description='The body that an endpoint takes, if it has its own: `{query: "{question}"}`.'
    )
    reply: dict[ReplyField, Text] = Field(
        {}, description='The JMESPath of each field in an endpoint\'s reply: `{retrieved: "sources[].text"}`.'
    )
    headers: dict[HeaderName, Text] = Field(
        {},
        description="For each header, the environment variable with its value: `{api-key: RAG_KEY}`.",
    )

    @property
    def with_preset(self) -> Self:
        """The same settings, with the preset's fields where `request` and `reply` give none."""
        if self.preset is None:
            return self
        request, reply = PRESETS[self.preset]
        return self.model_copy(
            update={"request": request | (self.request or {}), "reply": {**reply, **self.reply}}
        )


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
    metrics: dict[TeamMetricName, Text] = Field(
        {}, description="Your own metrics: `{polite: my_metrics:polite}` is scored as `team.polite`."
    )

    @property
    def by_rules_alone(self) -> Self:
        """The same settings with no judge, and with none of the team's code."""
        return self.model_copy(update={"judges": (), "metrics": {}})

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
        "mean", description="With `low`, the lower end of the interval must reach those values."
    )
    high_risk_failures: int | None = Field(None, ge=0, description="The most high-risk items that may fail.")
    stale_share: Share | None = Field(0.1, description="The largest share of items that may be set aside.")
    stale_high_risk: int | None = Field(
        0, ge=0, description="The most high-risk items that may be set aside."
    )
    min_measured: Share = Field(
        0.9, description="A gate fails if a smaller share of its items got a value, as when a judge fails."
    )
    usage: dict[UsageName, dict[Statistic, Amount]] = Field(
        {}, description="Ceilings on latency, tokens and cost: `{latency_ms: {p95: 3000}, cost: {total: 2}}`."
    )
    baseline: Text | None = Field(
        None, description="The saved result that the next three gates compare dev with."
    )
    new_failures: dict[SliceOrAll, Annotated[int, Field(ge=0)]] = Field(
        {}, description="How many items that passed before may fail now: `{all: 3, tag=billing: 0}`."
    )
    regression: Floors = Field(
        {}, description="The largest real drop that each metric may show: `{pass: 0}`."
    )
    usage_growth: dict[UsageName, Amount] = Field(
        {}, description="The largest real rise of the mean, as a share of it: `{cost: 0.2}`."
    )

    @property
    def digest(self) -> str:
        """Changes whenever a gate does."""
        return digest_of(self.model_dump(mode="json", exclude_defaults=True))[:16]
