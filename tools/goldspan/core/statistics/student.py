"""Student's t distribution, for intervals from few groups."""

import math


def t_critical(degrees: int, confidence: float = 0.95) -> float:
    """Returns the t for which the range from -t to t has the probability `confidence`."""
    # With t = sqrt(degrees) * tan(angle), the density is proportional to cos(angle) ** (degrees - 1).
    scale = 2 * math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(math.pi)
    angle, step = 0.0, 1.0
    # Newton's method. The probability is concave in the angle, so no step goes too far.
    while step > 1e-12:
        step = (confidence - _probability(angle, degrees)) / (scale * math.cos(angle) ** (degrees - 1))
        angle += step
    return math.sqrt(degrees) * math.tan(angle)


def _probability(angle: float, degrees: int) -> float:
    """Sums the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd, cosine = degrees % 2, math.cos(angle)
    total, term = 0.0, cosine**odd
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
