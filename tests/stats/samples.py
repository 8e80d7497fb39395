"""Small samples with known counts, and reference intervals."""

import numpy as np
from scipy import stats


def create_scores(tp, fp, fn, tn):
    """Return actual labels, and scores that give these counts at a threshold of 0.5."""
    actual, predicted = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [tp, fp, fn, tn], axis=0).T
    return actual, (predicted + np.random.default_rng(0).random(len(actual))) / 2


def compute_reference_interval(successes, n, level=0.95):
    return np.array(stats.binomtest(successes, n).proportion_ci(level, "wilsoncc" if n < 30 else "wilson"))


def create_grouped_scores(group_count, group_size=10, seed=0):
    """Return labels, two models' probabilities and the groups. A group's rows share part of their noise."""
    rng = np.random.default_rng(seed)
    groups = np.arange(group_count).repeat(group_size)
    actual = (rng.random(len(groups)) < 0.4).astype(int)
    margins = 1 + rng.normal(size=(2, group_count))[:, groups] + rng.normal(size=(2, len(groups)))
    a, b = 1 / (1 + np.exp(margins * (1 - 2 * actual)))
    return actual, a, b, groups
