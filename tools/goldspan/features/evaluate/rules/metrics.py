"""The names of metrics and slices. Every metric runs from 0 to 1, and higher is better."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from goldspan.core.model.record import did_you_mean

JudgedMetric = Literal[
    "faithfulness", "answer_relevancy", "completeness", "correctness", "context_precision", "context_recall"
]
JUDGED: tuple[JudgedMetric, ...] = get_args(JudgedMetric)
DECIDING = ("correctness", "faithfulness")
"""The judged metrics that can fail an answer."""
AT_RANK = (
    "recall",
    "precision",
    "hit_rate",
    "ndcg",
    "all_evidence",
    "char_recall",
    "char_precision",
    "char_iou",
)
RETRIEVAL = (*AT_RANK, "mrr", "map", "no_leak")
BY_RULE = (
    "behavior",
    "key_points",
    "quantities",
    "grounded_quantities",
    "no_forbidden_claim",
    "citation_precision",
    "citation_recall",
    "exact_match",
    "f1",
)
METRICS = ("pass", *RETRIEVAL, *BY_RULE, *JUDGED)
TEAM = "team."
"""What starts the name of a team's own metric, so that it never clashes with one of ours."""
EVERY_ITEM = "all"
"""What a gate names instead of a slice."""
SLICES = (
    "query_type",
    "difficulty",
    "hallucination_risk",
    "expected_behavior",
    "data_source",
    "attack",
    "tag",
)


def metric_order(name: str) -> tuple[int, int, str]:
    """Returns the key that sorts metrics as reports list them."""
    family, _, rank = name.partition("@")
    return METRICS.index(family) if family in METRICS else len(METRICS), int(rank or 0), name


@lru_cache(1024)
def checked_metric(name: str) -> str:
    """The name in lower case, or a ValueError that says what is wrong with it."""
    name = name.strip().lower()
    if re.fullmatch(re.escape(TEAM) + r"\w+", name):
        return name
    family, at, rank = name.partition("@")
    if family not in METRICS:
        hint = did_you_mean(family, METRICS) or f"One of your own is written as `{TEAM}NAME`."
        raise ValueError(f"`{name}` is no metric. {hint}".strip())
    if family in AT_RANK and not re.fullmatch(r"[1-9][0-9]{0,3}|10000", rank):
        raise ValueError(f"`{name}` needs a rank, as in `{family}@10`")
    if at and family not in AT_RANK:
        raise ValueError(f"`{family}` takes no rank")
    return name


MetricName = Annotated[str, AfterValidator(checked_metric)]


def _team_name(name: str) -> str:
    name = name.strip().lower().removeprefix(TEAM)
    if not re.fullmatch(r"\w+", name):
        raise ValueError("the name of a metric has only letters, digits and underscores")
    return name


TeamMetricName = Annotated[str, AfterValidator(_team_name)]


def usage_text(value: float, sign: str = "") -> str:
    """Spells a latency, a number of tokens or a cost, which may be thousands or a small part of a cent."""
    return (
        f"{value:{sign},.0f}"
        if abs(value) >= 100
        else f"{value:{sign}.3g}"
        if abs(value) >= 1e-4 or not value
        else f"{value:{sign}.7f}"
    )


def checked_slice(name: str) -> str:
    """Returns the name of a slice, or raises a ValueError that says what is wrong with it."""
    field, _, value = (part.strip() for part in name.partition("="))
    if field not in SLICES or not value:
        raise ValueError(f"write a slice as FIELD=VALUE, where FIELD is one of {', '.join(SLICES)}")
    return f"{field}={value if field == 'tag' else value.lower()}"


def headline(k: int, measured: Collection[str]) -> list[str]:
    """Lists the metrics that were measured, in order. Those that have a rank are listed at rank `k` only."""
    return sorted((name for name in measured if name.partition("@")[2] in ("", str(k))), key=metric_order)
