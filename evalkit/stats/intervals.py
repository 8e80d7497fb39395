"""Wilson's confidence interval for a proportion."""

import math
from typing import NamedTuple

from evalkit._validation.arrays import check_integer
from evalkit.metrics.counts import Counts

from .variance import get_critical_value

SMALL_SAMPLE_SIZE = 30


class Interval(NamedTuple):
    low: float
    high: float


NO_INTERVAL = Interval(math.nan, math.nan)


def wilson_interval(successes: int, n: int, level: float = 0.95) -> Interval:
    """Return Wilson's confidence interval for a proportion.

    Args:
        successes: The number of successes.
        n: The number of independent trials.
        level: The confidence level, between 0 and 1.

    >>> wilson_interval(81, 263)
    Interval(low=0.2552..., high=0.3662...)
    """
    n = check_integer("n", n, 1)
    successes = check_integer("successes", successes, 0)
    if successes > n:
        raise ValueError(f"successes ({successes}) cannot be more than n ({n}). Pass the successes first.")
    return compute_wilson_interval(successes / n, n, level)


def compute_wilson_interval(p: float, n: float, level: float) -> Interval:
    z = get_critical_value(level)
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * math.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return Interval(centre - margin if p > 0 else 0.0, centre + margin if p < 1 else 1.0)


def compute_proportion_interval(p: float, n: float, level: float) -> Interval:
    """Return Wilson's interval, with a continuity correction below `SMALL_SAMPLE_SIZE`, where it covers too rarely."""
    if math.isnan(p):
        return NO_INTERVAL
    correction = 0.5 / n if n < SMALL_SAMPLE_SIZE else 0
    low = compute_wilson_interval(max(p - correction, 0), n, level).low
    return Interval(low, compute_wilson_interval(min(p + correction, 1), n, level).high)


def compute_class_interval(name: str, counts: Counts, variance_factor: float, level: float) -> Interval:
    """Return the interval of one class's "precision", "recall", "specificity" or "f1"."""
    if name == "f1":  # F1 is 2J / (1 + J), where the Jaccard index J is a proportion: TP / (TP + FP + FN)
        row_count = counts.tp + counts.fp + counts.fn
        low, high = compute_proportion_interval(counts.f1 / (2 - counts.f1), row_count / variance_factor, level)
        return Interval(2 * low / (1 + low), 2 * high / (1 + high))
    positives = counts.tp + counts.fn
    row_count = {"precision": counts.tp + counts.fp, "recall": positives, "specificity": counts.total - positives}[name]
    return compute_proportion_interval(getattr(counts, name), row_count / variance_factor, level)
