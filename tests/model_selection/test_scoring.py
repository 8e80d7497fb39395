"""Each metric receives the correct columns of a cross-validation."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.metrics import average_precision_score, f1_score, log_loss, roc_auc_score
from sklearn.model_selection import (
    ShuffleSplit,
)
from sklearn.naive_bayes import GaussianNB

import evalkit as ek
from tests.metrics.helpers import generate_weights
from tests.model_selection.helpers import NAIVE_BAYES, NEAREST_NEIGHBOR, X, Y


def test_pooled_log_loss_matches_sklearn():
    X, y = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) % 3
    cv = ek.cross_validate(ek.models.NaiveBayes(), X, y, 3)
    assert cv.pooled(ek.log_loss) == pytest.approx(sk.log_loss(y, cv.probabilities))
    assert cv.pooled(ek.log_loss, positive=2) == pytest.approx(sk.log_loss(y == 2, cv.probabilities[:, 2]))


def test_leave_one_out_is_defined_only_when_pooled():
    cv = ek.cross_validate(NEAREST_NEIGHBOR, [0, 1, 3, 6, 30, 32], list("nnnnyy"), folds=6)
    assert cv.predicted.tolist() == list("nnnnyy") and cv.pooled(ek.f1, positive="y") == 1
    with pytest.warns(ek.UndefinedWarning):
        np.testing.assert_array_equal(cv.per_fold(ek.f1, positive="y"), [np.nan] * 4 + [1, 1])


def test_ranking_metric_receives_scores():
    X, y = ek.simulate.clouds(100, separation=1)
    cv = ek.cross_validate(ek.models.NaiveBayes(), X, y, 4)
    reference = [roc_auc_score(y[test], cv.scores()[test]) for _, test in ek.kfold(y, 4)]
    assert cv.per_fold(ek.roc_auc) == pytest.approx(reference)
    assert cv.per_fold(roc_auc_score) == pytest.approx(reference)


def test_unknown_function_requires_input_type():
    cv = ek.cross_validate(NAIVE_BAYES, X, Y, 5)
    auc = roc_auc_score(Y, cv.probabilities[:, 1])
    for unknown in (lambda a, b: roc_auc_score(a, b), lambda actual, y_score: 0):
        with pytest.raises(ValueError, match='on="predicted".*on="scores"'):
            cv.pooled(unknown)
    assert cv.pooled(lambda a, b: roc_auc_score(a, b), on="scores") == auc
    assert cv.pooled(lambda a, b: roc_auc_score(a, b), on="scores", positive=0) == pytest.approx(auc)
    assert cv.pooled(lambda a, scores: f1_score(a, scores), on="predicted") == cv.pooled(f1_score) == cv.pooled(ek.f1)
    assert cv.pooled(partial(ek.roc_auc, positive=0)) == pytest.approx(auc)
    class_zero_value = average_precision_score(Y == 0, cv.probabilities[:, 0])
    assert cv.pooled(partial(average_precision_score, pos_label=0)) == class_zero_value


def test_multiclass_log_loss_handles_ordered_categorical():
    y = pd.Series(pd.Categorical.from_codes(Y + (X[:, 0] > 1), ["low", "middle", "high"], ordered=True))
    cv = ek.cross_validate(NAIVE_BAYES, X, y, 5)
    reference = -np.log(np.choose(y.cat.codes, [cv.scores(label) for label in y.cat.categories])).mean()
    assert [cv.pooled(ek.log_loss), cv.pooled(log_loss)] == pytest.approx([reference] * 2) and reference < 1
    assert ek.log_loss(cv.actual, cv.probabilities) == pytest.approx(reference)


def test_leave_one_out_refuses_pooled_ranking():
    cv = ek.cross_validate(ek.models.Majority(), X[:40], Y[:40], 40)
    for method in (cv.pooled, cv.interval, partial(cv.compare, cv)):
        for metric in (ek.roc_auc, ek.average_precision):
            with pytest.raises(ValueError, match="pooled ranking is biased"):
                method(metric)
    with pytest.raises(ValueError, match="pooled ranking is biased"):
        cv.pooled(roc_auc_score)


def test_row_options_follow_their_rows():
    folds = list(ShuffleSplit(4, test_size=0.4, random_state=0).split(X))
    cv = ek.cross_validate(NAIVE_BAYES, X, Y, folds)
    weights, costs = generate_weights(200), generate_weights(200, 1)
    expected = [
        sk.f1_score(Y[test], GaussianNB().fit(X[train], Y[train]).predict(X[test]), sample_weight=weights[test])
        for train, test in folds
    ]
    assert cv.per_fold(ek.f1, sample_weight=weights) == approx(expected)
    assert cv.per_fold(partial(f1_score, sample_weight=weights.tolist())) == approx(expected)
    row_costs = np.where(cv.actual, costs[cv.rows], 2) * (cv.actual != cv.predicted)
    expected_cost = np.average(row_costs, weights=weights[cv.rows])
    options = {"fp": 2, "fn": costs, "sample_weight": weights}
    assert cv.pooled(ek.compute_mean_cost, **options) == approx(expected_cost)
    assert cv.compare(cv, ek.compute_mean_cost, **options).a == approx(expected_cost)
    report = cv.report(fp_cost=2, fn_cost=costs, sample_weight=weights, subgroups=np.arange(200) < 50)
    assert report.measures["mean_cost"].estimate == approx(
        (expected_cost, *cv.interval(ek.compute_mean_cost, **options))
    )
    assert report.subgroups[1].row_count == np.count_nonzero(cv.rows < 50)
    with pytest.raises(ValueError, match="y has 200 rows but sample_weight has 320"):
        cv.pooled(ek.f1, sample_weight=weights[cv.rows])


def test_row_option_with_different_pandas_index_is_refused():
    cv = ek.cross_validate(NAIVE_BAYES, X, pd.Series(Y), 3)
    weights = pd.Series(generate_weights(200))
    assert cv.pooled(ek.f1, sample_weight=weights) == approx(f1_score(Y, cv.predicted, sample_weight=weights))
    for method in (partial(cv.pooled, ek.f1), cv.interval, cv.report):
        with pytest.raises(ValueError, match="indexes of y and sample_weight differ in order"):
            method(sample_weight=weights[::-1])
