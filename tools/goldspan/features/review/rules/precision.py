"""The measured precision of pre-label judges, from the spot checks that people settled."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from goldspan.core.statistics.rates import Rate, rate
from goldspan.features.review.rules.ledger import OUTCOMES, Ledger


@dataclass(frozen=True)
class JudgePrecision:
    """How often people confirmed one judge's passages."""

    judge: str
    precision: Rate
    """Of the passages that it accepted, those that people cited."""


def judge_precision(ledgers: Iterable[Ledger]) -> list[JudgePrecision]:
    """Measures each judge's precision from the settled spot checks."""
    right: Counter[str] = Counter()
    accepted: Counter[str] = Counter()
    for ledger in ledgers:
        # A round's last outcome counts: an auditor's correction, or nothing once the batch was returned.
        outcomes = {(row.item_id, row.round): row for row in ledger if row.event in OUTCOMES}
        for row in outcomes.values():
            if row.confirmed and row.prelabel:
                judge = row.prelabel.judge or "unnamed"
                right[judge] += row.confirmed[0]
                accepted[judge] += row.confirmed[1]
    return [
        JudgePrecision(judge, rate(right[judge], total)) for judge, total in sorted(accepted.items()) if total
    ]
