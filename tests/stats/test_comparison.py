"""`ek.compare` against SciPy and scikit-learn. How often it finds a false winner is in `simulations.py`."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics as sk

import evalkit as ek

from .samples import create_scores

rng = np.random.default_rng(0)
ROW_COUNT = 1200
ACTUAL = (rng.random(ROW_COUNT) < 0.3).astype(int)
SHARED = rng.normal(size=ROW_COUNT)
A, B = (1 / (1 + np.exp(1.5 - separation * ACTUAL - SHARED - rng.normal(size=ROW_COUNT))) for separation in (2.5, 1.8))
MULTICLASS = rng.choice(4, ROW_COUNT, p=[0.5, 0.25, 0.15, 0.1])
MULTICLASS_A, MULTICLASS_B = (
    np.where(rng.random(ROW_COUNT) < recall, MULTICLASS, rng.integers(4, size=ROW_COUNT)) for recall in (0.8, 0.6)
)
SETS, SETS_A, SETS_B = (
    [{x, (x + row) % 4} for row, x in enumerate(labels.tolist())] for labels in (MULTICLASS, MULTICLASS_A, MULTICLASS_B)
)
LABELS, SCORES, CLASSES = (ACTUAL, A >= 0.5, B >= 0.5), (ACTUAL, A, B), (MULTICLASS, MULTICLASS_A, MULTICLASS_B)


@pytest.mark.parametrize(
    ("metric", "columns"),
    [
        *((metric, LABELS) for metric in (ek.accuracy, ek.balanced_accuracy, ek.precision, ek.recall, ek.specificity)),
        *((metric, LABELS) for metric in (ek.f1, partial(ek.fbeta, beta=2, positive=0), ek.mcc, ek.kappa)),
        *((metric, SCORES) for metric in (ek.roc_auc, ek.average_precision, ek.brier, ek.log_loss)),
        *((partial(ek.f1, average=average), CLASSES) for average in ("macro", "weighted", "micro")),
        (partial(ek.precision, positive=2), CLASSES),
        (ek.mcc, CLASSES),
        *((partial(ek.f1, average=average), (SETS, SETS_A, SETS_B)) for average in ("macro", "samples")),
        (ek.accuracy, (SETS, SETS_A, SETS_B)),
    ],
)
def test_interval_matches_paired_bootstrap(metric, columns):
    actual, a, b = map(np.array, columns)

    def compute_difference(rows):
        return metric(actual[rows], a[rows]) - metric(actual[rows], b[rows])

    expected = stats.bootstrap((np.arange(ROW_COUNT),), compute_difference, n_resamples=400, method="percentile", rng=0)
    comparison = ek.compare(*columns, metric=metric)
    assert (
        comparison.difference
        == pytest.approx(compute_difference(np.arange(ROW_COUNT)))
        == (comparison.low + comparison.high) / 2
    )
    assert (comparison.high - comparison.low) / (2 * 1.96 * expected.standard_error) == pytest.approx(1.02, abs=0.1)


def test_loss_gets_paired_t_interval_and_lower_wins():
    a, b = np.random.default_rng(0).random((2, 20)) ** 3
    comparison = ek.compare(np.ones(20), a, b, ek.log_loss, level=0.8)
    assert (comparison.low, comparison.high) == pytest.approx(
        tuple(stats.ttest_rel(-np.log(a), -np.log(b)).confidence_interval(0.8)), abs=0.001
    )
    comparison = ek.compare(*SCORES, ek.log_loss)
    assert (comparison.a, comparison.b) == pytest.approx((sk.log_loss(ACTUAL, A), sk.log_loss(ACTUAL, B)))
    assert comparison.difference < 0 and comparison.winner == "A" and "lower is better" in repr(comparison)


@pytest.mark.parametrize(("only_a", "only_b"), [(11, 1), (25, 15), (6, 0), (5, 0), (1, 11), (30, 15), (27, 15)])
def test_accuracy_verdict_agrees_with_mcnemar(only_a, only_b):
    a, b = np.repeat([[1, 0], [0, 1], [1, 1]], [only_a, only_b, 150], axis=0).T
    comparison, is_significant = (
        ek.compare(np.ones(len(a)), a, b),
        stats.binomtest(only_a, only_a + only_b).pvalue < 0.05,
    )
    assert comparison.winner == (None if not is_significant else "A" if only_a > only_b else "B")
    assert (f"{comparison.winner} is better" if is_significant else "cannot tell them apart") in repr(comparison)


@pytest.mark.parametrize("metric", [ek.accuracy, ek.precision, ek.recall, ek.f1, ek.mcc, ek.roc_auc, ek.brier])
def test_two_perfect_models_get_wide_interval(metric):
    perfect = np.array([0, 1] * 10)
    outputs = 0.999 * perfect if metric in (ek.roc_auc, ek.brier) else perfect
    comparison = ek.compare(perfect, outputs, outputs, metric)
    assert comparison.low < -0.1 and comparison.high > 0.1 and comparison.winner is None


def test_stand_in_value_gives_no_winner():
    comparison = ek.compare([0, 1] * 20, [0, 1] * 20, [0] * 40, ek.precision, undefined=0.0)
    assert (comparison.difference, comparison.low, comparison.high, comparison.winner) == (1, -1, 1, None)


def test_invalid_comparisons_are_explained():
    with pytest.warns(ek.UndefinedWarning):
        assert "precision is undefined" in repr(ek.compare([0, 1], [0, 1], [0, 0], ek.precision))
    for arguments, options, message in [
        (([0, 1], [0.2, 0.9], [1.0, 0.9], ek.log_loss), {}, "b gives a probability of 0"),
        (([0, 1], [0, 1], [0, 1], sk.f1_score), {}, "evalkit's own"),
        (([0, 1], [0, 1], [0], ek.f1), {}, "b has 1"),
        (([0, 1], pd.Series([0, 1]), pd.Series([0, 1], [1, 0])), {}, "indexes of a and b"),
        (([0, 1], [0, 1], [0, 1]), {"positive": 1}, "takes no positive="),
        (SCORES, {"metric": ek.f1}, "looks like scores"),
    ]:
        with pytest.raises(ValueError, match=message):
            ek.compare(*arguments, **options)


def test_auc_gets_delongs_test_with_welchs_t():
    actual, a = create_scores(14, 25, 11, 50)
    b = np.roll(a, 4).round(1)
    a = a.round(1)
    on_a, on_b = ((np.sign(scores[actual == 1, None] - scores[actual == 0]) + 1) / 2 for scores in (a, b))
    differences = on_a - on_b
    error = np.hypot(*(stats.sem(differences.mean(axis)) for axis in (0, 1)))
    welch = stats.ttest_ind(differences.mean(axis=0), differences.mean(axis=1), equal_var=False)
    expected = stats.t.interval(0.9, welch.df, differences.mean(), error)
    for comparison in (
        ek.compare(actual, a, b, ek.roc_auc, level=0.9),
        ek.compare(actual, -a, -b, ek.roc_auc, positive=0, level=0.9),
    ):
        assert (comparison.low, comparison.high) == pytest.approx(expected, abs=0.002)  # the allowance for one error
    assert "90% interval" in repr(comparison) and f"{comparison.low:.3f} to {comparison.high:.3f}" in repr(comparison)


def test_average_precision_has_jackknife_standard_error():
    actual = np.arange(400) < 200
    a, b = special.expit(np.random.default_rng(0).normal(size=(2, 400)) + [[1.0], [0.5]] * actual[None])
    differences = [
        ek.average_precision(actual[rows], a[rows]) - ek.average_precision(actual[rows], b[rows])
        for rows in ~np.eye(400, dtype=bool)
    ]
    comparison = ek.compare(actual, a, b, ek.average_precision)
    assert comparison.high - comparison.difference == pytest.approx(1.97 * np.std(differences) * 399**0.5, rel=0.06)


def test_swapping_models_mirrors_interval():
    actual, a = create_scores(10, 1, 1, 20)
    b = np.roll(a, 5)
    for metric, first, second in ((ek.roc_auc, a, b), (ek.precision, a >= 0.5, b >= 0.9)):
        forward = ek.compare(actual, first, second, metric)
        backward = ek.compare(actual, second, first, metric)
        assert (forward.low, forward.high) == pytest.approx((-backward.high, -backward.low))


@pytest.mark.parametrize("wrong_set", [set(), {"art"}, {"tax", "art"}])
def test_any_other_set_is_an_error(wrong_set):
    a, b = np.repeat([[1, 1], [1, 0], [0, 1]], [70, 20, 10], axis=0).T
    sets = ek.compare(
        [{"tax"}] * 100, *([{"tax"} if is_correct else wrong_set for is_correct in rows] for rows in (a, b))
    )
    labels = ek.compare([1] * 100, a, b)
    assert (sets.low, sets.high) == pytest.approx((labels.low, labels.high), abs=0.002)


@pytest.mark.parametrize("labels", [None, list("abcdz")])
def test_models_are_averaged_over_the_same_classes(labels):
    actual = list("abcd") * 50
    better = ["z", *actual[1:]]
    worse = [*actual[1:21], *actual[20:]]
    comparison = ek.compare(actual, better, worse, ek.f1, average="macro", labels=labels)
    expected = [sk.f1_score(actual, predicted, labels=list("abcd"), average="macro") for predicted in (better, worse)]
    assert [comparison.a, comparison.b] == pytest.approx(expected) and comparison.winner == "A"


def test_lower_cost_wins_and_interval_scales_with_the_costs():
    predicted = A >= 0.2, B >= 0.7
    comparison = ek.compare(ACTUAL, *predicted, ek.compute_mean_cost, fp=1, fn=20)
    in_cents = ek.compare(ACTUAL, *predicted, ek.compute_mean_cost, fp=100, fn=np.full(ROW_COUNT, 2000))
    assert comparison.difference < 0 and comparison.winner == "A"
    assert (in_cents.low, in_cents.high) == pytest.approx((100 * comparison.low, 100 * comparison.high))


@pytest.mark.parametrize("row_count", [2, 3, 4, 5])
def test_no_model_wins_on_too_few_rows_for_a_sign_test(row_count):
    actual = np.arange(row_count) % 2
    assert ek.compare(actual, actual, 1 - actual, ek.f1, average="macro").winner is None
