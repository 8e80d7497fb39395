"""Wilson's interval and McNemar's test agree with SciPy."""

import numpy as np
import pytest
from scipy import stats

import evalkit as ek
from tests.metrics.helpers import assert_close, parametrize_seed


@parametrize_seed
def test_wilson_and_mcnemar_match_scipy(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 400))
    k = [0, n, *rng.integers(0, n + 1, 18)][seed]
    test = stats.binomtest(k, n)
    assert_close(ek.wilson_interval(k, n, level=0.9), test.proportion_ci(0.9, "wilson"))
    a = np.arange(n) < k
    assert_close(ek.mcnemar(np.ones(n, dtype=int), a, ~a).p_value, test.pvalue)


def test_mcnemar_handles_extreme_counts():
    assert ek.mcnemar([0, 1], [0, 1], [0, 1]).p_value == 1
    a = np.arange(1_000_000) < 499_000
    assert ek.mcnemar(a | True, a, ~a).p_value == pytest.approx(stats.binomtest(499_000, len(a)).pvalue, rel=1e-7)
