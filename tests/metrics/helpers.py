"""Seeded inputs for comparisons with scikit-learn."""

import numpy as np
import pytest

parametrize_seed = pytest.mark.parametrize("seed", range(20))


def assert_close(result, reference):
    np.testing.assert_allclose(result, reference, rtol=0, atol=1e-12)


def generate_labels(seed):
    """Return actual and predicted labels. A class may be predicted without having an actual row."""
    rng = np.random.default_rng(seed)
    k, n = rng.integers(2, 7), rng.integers(5, 200)
    names = [np.arange(k), np.arange(k) * 7 - 9, np.arange(k) * 3 + 1, np.array(list("fbdace"))[:k]][seed % 4]
    actual = rng.choice(names, n, p=rng.dirichlet(np.ones(k)))
    actual[:2] = names[:2]
    return actual, np.where(rng.random(n) < 0.6, actual, rng.choice(names, n))


def generate_weights(row_count, seed=0):
    return np.random.default_rng([seed, 1]).lognormal(0, 0.7, row_count)
