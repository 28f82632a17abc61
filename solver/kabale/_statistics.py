"""Intervals and tests, all at 95%. docs/statistics.md says what each one means."""

import math
from collections.abc import Sequence
from statistics import NormalDist

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
_FEWEST_FOR_STUDENT = 5
CONTINUITY = 0.5
"""The correction that keeps an interval's coverage when a run stops on what it has seen."""


def wilson(won: float, deals: int, unknown: int = 0, correction: float = 0) -> Interval:
    """Wilson's interval. Its low end counts the unknown deals as lost, and its high end as won.

    Each end supposes a result that is more extreme by `correction` wins.
    """
    lost = deals - won - unknown
    return _wilson_low(won - correction, deals), 1 - _wilson_low(lost - correction, deals)


def _wilson_low(won: float, deals: int) -> float:
    if won <= 0:
        return 0.0
    spread = Z * math.sqrt(won * (deals - won) / deals + Z**2 / 4)
    return (won + Z**2 / 2 - spread) / (deals + Z**2)


def tango(only_a: int, only_b: int, deals: int, correction: float = 0) -> Interval:
    """Tango's score interval for the rate of a less that of b, on the same deals."""
    low = _tango_low(only_a, only_b, deals, correction)
    return low, -_tango_low(only_b, only_a, deals, correction)


def _tango_low(only_a: int, only_b: int, deals: int, correction: float) -> float:
    """The least difference that the score test does not reject, found by bisection."""
    if only_b == deals:
        return -1.0
    low = -1.0
    high = (only_a - only_b) / deals
    for _ in range(60):
        difference = (low + high) / 2
        excess = only_a - only_b - correction - deals * difference
        if excess > Z * math.sqrt(deals * _variance(difference, only_a, only_b, deals)):
            low = difference
        else:
            high = difference
    return low


def _variance(difference: float, only_a: int, only_b: int, deals: int) -> float:
    """The variance of one deal's outcome (-1, 0 or 1), if this were the true difference."""
    # The likeliest chance that only b wins is the greater root of a quadratic.
    linear = (2 * deals - only_a + only_b) * difference - only_a - only_b
    constant = -only_b * difference * (1 - difference)
    chance = (math.sqrt(max(0, linear**2 - 8 * deals * constant)) - linear) / (4 * deals)
    return max(0, 2 * chance + difference * (1 - difference))


def mean_interval(total: int, squares: int, deals: int, low: int, high: int) -> Interval:
    """For the mean of scores from `low` to `high`, given their sum and the sum of their squares.

    A rare win can outweigh many losses, and a small sample may have none. So, as Agresti and Coull
    do for a rate, this adds about two made-up deals at each end before the normal approximation.
    """
    weight = Z**2 / 2
    size = deals + 2 * weight
    mean = (total + weight * (low + high)) / size
    variance = (squares + weight * (low**2 + high**2)) / size - mean**2
    margin = Z * math.sqrt(variance / size)
    return max(low, mean - margin), min(high, mean + margin)


def student(total: float, squares: float, count: int) -> Interval:
    """Student's interval for a mean, given the sum of the values and that of their squares."""
    if count < _FEWEST_FOR_STUDENT:
        return -math.inf, math.inf
    mean = total / count
    freedom = count - 1
    terms = Z, (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96, 3.5  # Cornish and Fisher's
    quantile = sum(term / freedom**power for power, term in enumerate(terms))
    margin = quantile * math.sqrt(max(squares / count - mean**2, 0) / freedom)
    return mean - margin, mean + margin


def mcnemar(only_a: int, only_b: int) -> float:
    """McNemar's exact test: the chance that a fair coin splits these deals at least so unevenly."""
    total = only_a + only_b
    fewer = min(only_a, only_b)
    if total - 2 * fewer <= 1:
        return 1.0
    # Sum the binomial tail outwards, in units of its largest term, until nothing is left to add.
    tail = term = 1.0
    for heads in range(fewer, 0, -1):
        term *= heads / (total - heads + 1)
        tail += term
        if term < 1e-17:
            break
    ways = math.lgamma(total + 1) - math.lgamma(fewer + 1) - math.lgamma(total - fewer + 1)
    return min(1.0, math.exp(ways - total * math.log(2) + math.log(2 * tail)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(1.0, highest)
    return adjusted
