"""Tests and intervals, on scipy.stats."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

_RESAMPLES = 4999


@dataclass(frozen=True)
class Comparison:
    """A difference with its 95% interval and its p-value."""

    difference: float
    low: float
    high: float
    p: float


def welch(a: Sequence[float], b: Sequence[float]) -> Comparison:
    """mean(b) - mean(a) for two independent samples, with a two-sided p-value."""
    difference = float(np.mean(b) - np.mean(a))
    if min(len(a), len(b)) < 2:
        return Comparison(difference, -math.inf, math.inf, 1.0)
    if np.ptp(a) == 0 and np.ptp(b) == 0:
        return Comparison(difference, difference, difference, float(difference == 0))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # One sample may be constant.
        result = stats.ttest_ind(b, a, equal_var=False)
        low, high = result.confidence_interval()
    return Comparison(difference, float(low), float(high), float(result.pvalue))


def t_critical(df: float) -> float:
    """The value of Student's t that bounds a two-sided 95% interval."""
    return float(stats.t.ppf(0.975, df))


def welch_summaries(a: tuple[float, float, int], b: tuple[float, float, int]) -> Comparison:
    """As `welch`, for samples that are known only by their mean, variance and size."""
    (mean_a, variance_a, size_a), (mean_b, variance_b, size_b) = a, b
    difference = mean_b - mean_a
    if min(size_a, size_b) < 2:
        return Comparison(difference, -math.inf, math.inf, 1.0)
    spread = variance_a / size_a + variance_b / size_b
    if spread == 0:
        return Comparison(difference, difference, difference, float(difference == 0))
    share = variance_a / size_a / spread
    df = 1 / (share**2 / (size_a - 1) + (1 - share) ** 2 / (size_b - 1))
    margin = t_critical(df) * math.sqrt(spread)
    p = 2 * float(stats.t.sf(abs(difference) / math.sqrt(spread), df))
    return Comparison(difference, difference - margin, difference + margin, p)


def paired(differences: Sequence[float]) -> Comparison:
    """The mean of paired differences, with a one-sided p-value for "it is above zero".

    The p-value comes from flipping signs, which is exact for scores of any distribution when the two
    sides do not differ. A t-test is not: it calls three wins and seventeen ties significant.
    """
    values = np.asarray(differences, dtype=float)
    mean = float(values.mean())
    margin = math.inf
    if len(values) > 1:
        margin = float(stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / math.sqrt(len(values)))
    return Comparison(mean, mean - margin, mean + margin, _sign_flip(values[np.abs(values) > 1e-12]))


def _sign_flip(values: np.ndarray) -> float:
    if len(values) == 0:
        return 1.0
    if np.ptp(np.abs(values)) < 1e-12:
        return float(stats.binom.sf(np.sum(values > 0) - 1, len(values), 0.5))
    if len(values) > 200:
        return float(stats.norm.sf(values.sum() / math.sqrt(np.sum(values**2))))
    rng = np.random.default_rng(0)
    flipped = stats.monte_carlo_test(
        values,
        lambda size: rng.choice((-1.0, 1.0), size) * values,
        np.sum,
        n_resamples=_RESAMPLES,
        alternative="greater",
    )
    return float(flipped.pvalue)


def dropped(before: Sequence[float], after: Sequence[float]) -> float:
    """One-sided p-value for "repeats of one case score lower after than before"."""
    if not before or not after or np.mean(after) >= np.mean(before):
        return 1.0
    pooled = [*before, *after]
    if len(set(pooled)) == 2:
        best = max(pooled)
        # Fisher's exact test.
        return float(
            stats.hypergeom.cdf(list(after).count(best), len(pooled), pooled.count(best), len(after))
        )
    return float(stats.mannwhitneyu(after, before, alternative="less").pvalue)


def units_needed(gain: float, spread: float, risk: float = 0.05, power: float = 0.8) -> int:
    """How many paired units show a true `gain`, when their differences have this standard deviation."""
    z_risk, z_power = float(stats.norm.isf(risk)), float(stats.norm.ppf(power))
    return math.ceil(((z_risk + z_power) * spread / gain) ** 2 + z_risk**2 / 2)
