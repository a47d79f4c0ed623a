"""Tests and intervals. Student's t comes from mpmath, and the normal from the standard library."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean, variance

_RESAMPLES = 4999
_TINY = 1e-12


@dataclass(frozen=True)
class Difference:
    """A difference with its 95% interval and its p-value."""

    difference: float
    low: float
    high: float
    p: float


def welch(a: Sequence[float], b: Sequence[float]) -> Difference:
    """mean(b) - mean(a) for two independent samples, with a two-sided p-value."""
    return welch_summaries(_summary(a), _summary(b))


def welch_summaries(a: tuple[float, float, int], b: tuple[float, float, int]) -> Difference:
    """As `welch`, for samples that are known only by their mean, variance and size."""
    (mean_a, variance_a, size_a), (mean_b, variance_b, size_b) = a, b
    difference = mean_b - mean_a
    if min(size_a, size_b) < 2:
        return Difference(difference, -math.inf, math.inf, 1.0)
    spread = variance_a / size_a + variance_b / size_b
    if spread == 0:
        return Difference(difference, difference, difference, float(difference == 0))
    share = variance_a / size_a / spread
    df = 1 / (share**2 / (size_a - 1) + (1 - share) ** 2 / (size_b - 1))
    margin = t_critical(df) * math.sqrt(spread)
    p = _t_tails(difference / math.sqrt(spread), df)
    return Difference(difference, difference - margin, difference + margin, p)


@lru_cache
def t_critical(df: float) -> float:
    """The value of Student's t that bounds a two-sided 95% interval."""
    import mpmath

    def excess(t: float) -> float:
        return math.log(_t_tails(float(t), df) / 0.05)

    # It falls from 12.71 at one degree of freedom towards the normal's 1.96.
    return float(mpmath.findroot(excess, (1.9, 2.1 + 11 / df), solver="anderson", tol=1e-16))


def paired(differences: Sequence[float]) -> Difference:
    """The mean of paired differences of scores, with the p-value of `sign_flip`.

    The t interval gets one more squared deviation, as large as the largest difference. Without it, four
    cases that all gain 100 points would promise exactly that on every other task.
    """
    mean, size = fmean(differences), len(differences)
    squares = sum((each - mean) ** 2 for each in differences) + (max(map(abs, differences)) or 1) ** 2
    margin = t_critical(size - 1) * math.sqrt(squares / (size - 1) / size) if size > 1 else math.inf
    return Difference(mean, mean - margin, mean + margin, sign_flip(differences))


def sign_flip(differences: Sequence[float]) -> float:
    """The one-sided p-value for "their mean is above zero".

    Flipping signs is exact for scores of any distribution when the two sides do not differ. A t-test is
    not: it calls three wins and seventeen ties significant.
    """
    values = [value for value in differences if abs(value) > _TINY]
    size, total = len(values), sum(values)
    if size > 200:
        return NormalDist().cdf(-total / math.hypot(*values))
    if not values or max(map(abs, values)) - min(map(abs, values)) < _TINY:
        wins = sum(value > 0 for value in values)
        return float(sum(math.comb(size, count) for count in range(wins, size + 1)) / 2**size)
    import numpy as np

    flipped = np.random.default_rng(0).choice((-1.0, 1.0), (_RESAMPLES, size)) @ values
    return float((np.sum(flipped >= total - _TINY) + 1) / (_RESAMPLES + 1))


def _summary(sample: Sequence[float]) -> tuple[float, float, int]:
    values = [float(value) for value in sample]
    return fmean(values), variance(values) if len(values) > 1 else 0, len(values)


def _t_tails(t: float, df: float) -> float:
    import mpmath

    if df > 2000:  # The normal is within a thousandth here, and the series would be slow.
        return 2 * NormalDist().cdf(-abs(t))
    return float(mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True))
