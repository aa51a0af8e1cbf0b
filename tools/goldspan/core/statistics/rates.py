"""A share with its interval."""

from dataclasses import dataclass
from math import sqrt

# The normal distribution's quantile at 97.5%.
_Z = 1.959963984540054


@dataclass(frozen=True)
class Rate:
    """A count out of a total, as a share with its interval."""

    count: int
    total: int
    value: float
    interval: tuple[float, float]
    """Wilson's, at 95%."""

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({self.count:,} of {self.total:,}; 95% interval {low:.1%} to {high:.1%})"


def rate(count: int, total: int) -> Rate:
    """Returns the share `count / total` with Wilson's 95% interval."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    low, high = centre - reach if count else 0.0, centre + reach if count < total else 1.0
    return Rate(count, total, count / total, (low, high))
