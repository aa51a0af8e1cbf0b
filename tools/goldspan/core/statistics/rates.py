"""A share with its interval."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    count: int
    total: int
    value: float
    interval: tuple[float, float]
    """Wilson's, at 95%."""

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({self.count:,} of {self.total:,}; 95% interval {low:.1%} to {high:.1%})"


def rate(count: int, total: int) -> Rate:
    from scipy.stats import binomtest

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return Rate(count, total, count / total, (float(low), float(high)))
