"""Rank metrics against graded judgments, as trec_eval defines them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, count
from math import log2


def rank_metrics(
    ranking: Sequence[str | None], grades: Mapping[str, int], cutoffs: Sequence[int], relevant: int = 1
) -> dict[str, float]:
    """Scores one query's ranking against its grades, at each cutoff.

    A null or a repeat keeps its rank and earns nothing. nDCG gains each grade, whatever `relevant` is.
    """
    waiting: dict[str | None, int] = {name: grade for name, grade in grades.items() if grade > 0}
    best = sorted(waiting.values(), reverse=True)
    gained = [(rank, waiting.pop(name)) for rank, name in enumerate(ranking, 1) if name in waiting]
    ranks = [rank for rank, _ in gained]
    hits = [rank for rank, grade in gained if grade >= relevant]
    wanted = sum(grade >= relevant for grade in best) or 1
    gain, ideal = discounted(ranks, [grade for _, grade in gained]), discounted(range(1, len(best) + 1), best)
    metrics = {}
    for k in cutoffs:
        found = bisect_right(hits, k)
        metrics[f"recall@{k}"] = found / wanted
        metrics[f"precision@{k}"] = found / k
        metrics[f"hit_rate@{k}"] = float(found > 0)
        metrics[f"ndcg@{k}"] = gain[bisect_right(ranks, k)] / (ideal[min(k, len(best))] or 1)
    metrics["mrr"] = 1 / hits[0] if hits else 0.0
    metrics["map"] = sum(found / rank for found, rank in zip(count(1), hits)) / wanted
    return metrics


def discounted(ranks: Sequence[int], gains: Sequence[float]) -> list[float]:
    """The discounted gain of the first 0, 1, 2... of these."""
    steps = (gain / log2(rank + 1) for rank, gain in zip(ranks, gains, strict=True))
    return list(accumulate(steps, initial=0.0))
