"""A result in short and without text, as `score --save` tracks it and as the history lists it."""

from collections.abc import Collection
from typing import Literal

from pydantic import AwareDatetime, Field

from goldspan.core.model.item import Split
from goldspan.core.model.record import Record
from goldspan.core.model.run import UsageName
from goldspan.features.evaluate.rules.metrics import MetricName, metric_order
from goldspan.features.evaluate.rules.result import (
    DECIMALS,
    Blame,
    Estimate,
    ItemScore,
    Measured,
    Result,
    Spread,
    Standing,
    Versions,
)

SUMMARY_FORMAT = 1
_ITEM_FIELDS = ("id", "digest", "meaning", "group", "slices", "blame", "unmeasured")


class ItemOutcome(Record):
    """One item's scores, with no question, answer or reason."""

    id: str
    digest: str
    meaning: str | None = None
    group: str | None = None
    slices: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    blame: Blame | None = None
    metrics: dict[MetricName, float]
    unmeasured: tuple[str, ...] = ()


class ResultSummary(Record):
    """When a system was scored, on what, and how well it did."""

    summary_format: Literal[1]
    scored_at: AwareDatetime
    commit: str | None = None
    system: str
    testset: str
    split: Split
    release: str | None = None
    """For the holdout, the release that it matched."""
    k: int
    versions: Versions
    scored: int
    """The number of items."""
    standing: Standing
    failed_gates: tuple[str, ...] = ()
    main_metric: MetricName
    metrics: dict[MetricName, Estimate]
    usage: dict[UsageName, Spread] = Field(default_factory=dict)
    judged: dict[str, Measured] = Field(default_factory=dict)
    items: tuple[ItemOutcome, ...] = ()
    """Empty for the holdout, and in the history, which has the whole result."""
    item_usage: dict[UsageName, dict[str, float]] = Field(default_factory=dict)
    """By id. It differs on every run, so it stands apart from the items and leaves their diff readable."""

    def as_result(self) -> Result:
        """Gives as much of the result as a comparison needs."""
        shared = ("system", "testset", "split", "k", "versions", "metrics", "usage", "judged")
        items = tuple(
            ItemScore.model_construct(
                usage={name: given[item.id] for name, given in self.item_usage.items() if item.id in given},
                **dict(item),
            )
            for item in self.items
        )
        return Result(result_format=1, items=items, **{name: getattr(self, name) for name in shared})


def summarised(result: Result, scored_at: AwareDatetime, commit: str | None) -> ResultSummary:
    """Gives the means of a result of a repository's split."""
    return ResultSummary(
        summary_format=1,
        scored_at=scored_at,
        commit=commit,
        system=result.system,
        testset=result.testset,
        split=result.split or "dev",
        release=result.holdout.release if result.holdout else None,
        k=result.k,
        versions=result.versions,
        scored=len(result.items),
        standing=result.standing,
        failed_gates=tuple(gate.name for gate in result.failed_gates),
        main_metric=result.main_metric,
        metrics=result.metrics,
        usage=result.usage,
        judged=result.judged,
    )


def to_track(summary: ResultSummary, result: Result, gated: Collection[str]) -> ResultSummary:
    """Keeps the metrics at rank k and those that gates name, and adds the items unless they are held out."""
    names = sorted({*result.headline, *(name for name in gated if name in result.metrics)}, key=metric_order)
    tracked = () if result.split == "holdout" else result.items
    items = tuple(
        ItemOutcome(
            metrics={name: round(item.metrics[name], DECIMALS) for name in names if name in item.metrics},
            **{name: getattr(item, name) for name in _ITEM_FIELDS},
        )
        for item in tracked
    )
    usage = {
        name: {item.id: item.usage[name] for item in tracked if name in item.usage} for name in result.usage
    }
    metrics = {name: result.metrics[name] for name in names}
    return summary.model_copy(
        update={"metrics": metrics, "items": items, "item_usage": usage if tracked else {}}
    )
