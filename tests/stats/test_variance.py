"""Intervals for grouped and weighted rows. Their coverage is measured in `simulations.py`."""

import math

import numpy as np
import pytest
from scipy import stats

import evalkit as ek
from evalkit.stats.variance import get_critical_value

from .samples import compute_reference_interval, create_grouped_scores, create_scores

METRICS = [ek.accuracy, ek.recall, ek.precision, ek.f1, ek.mcc, ek.roc_auc, ek.average_precision, ek.brier]


def get_outputs(metric, scores):
    return scores if metric in (ek.roc_auc, ek.average_precision, ek.brier) else scores >= 0.5


@pytest.mark.parametrize(("degrees_of_freedom", "expected"), [(1, 12.706), (4, 2.776), (30, 2.042), (math.inf, 1.960)])
def test_critical_value_matches_published_table(degrees_of_freedom, expected):
    assert get_critical_value(0.95, degrees_of_freedom) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("metric", METRICS)
def test_many_groups_match_bootstrap_of_groups(metric):
    actual, scores, _, groups = create_grouped_scores(300)
    outputs = get_outputs(metric, scores)
    rows_by_group = np.arange(len(groups)).reshape(300, -1)

    def compute_metric(sampled_groups):
        rows = rows_by_group[sampled_groups].ravel()
        return metric(actual[rows], outputs[rows])

    expected = stats.bootstrap((np.arange(300),), compute_metric, n_resamples=500, method="percentile", rng=0)
    low, high = ek.bootstrap_interval(metric, actual, outputs, groups=groups)
    assert (high - low) / (2 * 1.96 * expected.standard_error) == pytest.approx(1, abs=0.1)
    assert low < metric(actual, outputs) < high


@pytest.mark.parametrize("metric", METRICS)
def test_interval_ignores_row_order_group_names_and_weight_scale(metric):
    actual, scores, _, groups = create_grouped_scores(20)
    outputs = get_outputs(metric, scores)
    rng = np.random.default_rng(0)
    weights = rng.lognormal(size=len(actual))
    order = rng.permutation(len(actual))
    names = [f"patient {group}" for group in groups[order]]
    expected = ek.bootstrap_interval(metric, actual, outputs, groups=groups, sample_weight=weights)
    interval = ek.bootstrap_interval(
        metric, actual[order], outputs[order], groups=names, sample_weight=1e-7 * weights[order]
    )
    assert interval == pytest.approx(expected)


@pytest.mark.parametrize("metric", METRICS)
def test_trivial_groups_and_weights_change_nothing(metric):
    actual, scores = create_scores(30, 10, 12, 50)
    outputs = get_outputs(metric, scores)
    interval = ek.bootstrap_interval(metric, actual, outputs, groups=range(102), sample_weight=np.full(102, 7.5))
    assert interval == pytest.approx(ek.bootstrap_interval(metric, actual, outputs))


def test_group_of_copies_counts_as_one_case():
    actual, scores = create_scores(60, 20, 20, 100)
    groups = np.arange(200).repeat(5)
    interval = ek.bootstrap_interval(ek.accuracy, actual[groups], scores[groups] >= 0.5, groups=groups)
    assert interval == pytest.approx(compute_reference_interval(160, 200), abs=0.001)


def test_perfect_sample_rests_on_the_groups_of_the_metrics_class():
    groups = np.repeat(np.arange(112), [15] * 12 + [1] * 100)
    actual = groups < 12
    interval = ek.bootstrap_interval(ek.recall, actual, actual, groups=groups)
    assert interval == pytest.approx(ek.wilson_interval(12, 12), abs=0.002)


def test_groups_never_narrow_an_interval():
    actual, scores = create_scores(60, 20, 20, 100)
    low, high = ek.bootstrap_interval(ek.accuracy, actual, scores >= 0.5, groups=np.arange(200) % 20)
    expected_low, expected_high = compute_reference_interval(160, 200)
    assert low <= expected_low and high >= expected_high


def test_downsampled_negatives_do_not_make_precision_look_certain():
    """No false positive is seen, but each negative row stands for 100."""
    actual = np.arange(400) < 200
    low, _ = ek.bootstrap_interval(ek.precision, actual, actual, sample_weight=np.where(actual, 1, 100))
    assert low < 200 / (200 + 100)


@pytest.mark.parametrize(
    "groups",
    [np.arange(200) % 4, np.where(np.arange(200) < 80, np.arange(200) % 2, np.arange(200)), np.arange(200).clip(190)],
    ids=["four groups", "two positive groups", "one dominant group"],
)
def test_too_few_groups_give_no_interval_and_a_reason(groups):
    actual = np.arange(200) < 80
    predicted = actual ^ (np.arange(200) % 7 == 0)
    with pytest.warns(ek.UndefinedWarning, match="fewer than 5 independent groups"):
        assert np.isnan(ek.bootstrap_interval(ek.recall, actual, predicted, groups=groups)).all()
    comparison = ek.compare(actual, actual, ~actual, ek.recall, groups=groups)
    assert comparison.winner is None and "fewer than 5 independent groups" in comparison.verdict
    report = ek.report(actual, predicted, groups=groups)
    assert report.to_dict()["metrics"]["recall"]["low"] is None
    assert any("fewer than 5 independent groups" in note for note in report.notes)


def test_variance_shared_by_two_models_cancels():
    actual = np.arange(400) % 2
    groups = np.arange(20).repeat(20)
    a = np.where(groups < 15, actual, 1 - actual)
    b = np.where((np.arange(400) % 20 < 2) & (groups < 15), 1 - a, a)
    comparison = ek.compare(actual, a, b, groups=groups)
    assert comparison.winner == "A"
    assert comparison.high - comparison.low < np.ptp(ek.bootstrap_interval(ek.accuracy, actual, a, groups=groups)) / 4
