import numpy as np
import pytest
from scipy import stats

import evalkit as ek


@pytest.mark.parametrize("n", [30, 50, 100, 1000])
def test_exact_coverage_averaged_over_nearby_proportions(n):
    low, high = np.array([ek.wilson_interval(successes, n) for successes in range(n + 1)]).T
    for centre in (0.03, 0.1, 0.5, 0.8, 0.9, 0.97):
        truths = np.linspace(centre - 0.01, centre + 0.01, 21)[:, None]
        covered = stats.binom.pmf(np.arange(n + 1), n, truths) * ((low <= truths) & (truths <= high))
        assert covered.sum(axis=1).mean() >= 0.92


def test_perfect_sample():
    assert ek.wilson_interval(12, 12) == pytest.approx((0.757505993345, 1), abs=1e-9)
