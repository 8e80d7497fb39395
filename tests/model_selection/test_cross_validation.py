"""The result of cross-validation: its columns, intervals, comparisons and reports."""

import pickle

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import (
    GroupShuffleSplit,
    RepeatedKFold,
    ShuffleSplit,
)

import evalkit as ek
from evalkit.stats.design import CROSS_VALIDATION_COMPARISON_FACTOR, CROSS_VALIDATION_VARIANCE_FACTOR
from tests.model_selection.helpers import NAIVE_BAYES, NEAREST_NEIGHBOR, X, Y, cross_validate_repeatedly


def test_compare_refuses_different_test_rows():
    y = [0, 1] * 4
    a, b = (ek.cross_validate(ek.models.Majority(), y, y, [([0, 1], test)]) for test in ([2, 3], [4, 5]))
    with pytest.raises(ValueError, match="same rows"):
        a.compare(b)


def test_row_tested_twice_is_one_case():
    y = [0, 1] * 4
    cv = ek.cross_validate(ek.models.Majority(), y, y, [([0, 1], [2, 3, 4]), ([0, 1], [4, 5, 6, 7])])
    assert ek.report(cv.actual, cv.predicted).to_dict()["groups"] == 6


def test_rows_sorted_by_class_are_stratified():
    cv = ek.cross_validate(NEAREST_NEIGHBOR, [0, 1, 2, 10, 11, 12, 20, 21, 22], np.repeat([0, 1, 2], 3), folds=3)
    assert cv.per_fold(ek.accuracy).tolist() == [1, 1, 1]


def test_leave_one_out_report_omits_ranking():
    report = ek.cross_validate(ek.models.Majority(), X, Y, 200).report()
    assert report.sweep is None and "pooled ranking is biased" in " ".join(report.notes)


def test_repeats_are_not_counted_as_new_cases():
    cv, other = map(cross_validate_repeatedly, (NAIVE_BAYES, NEAREST_NEIGHBOR))
    expected = ek.wilson_interval(round(200 * cv.pooled(ek.accuracy)), 200)
    for columns in [(cv.actual, cv.predicted), (Y[cv.rows], cv.predicted)]:
        report = ek.report(*columns)
        assert (report.cases, report.rows) == (200, 2000)
        assert report.measures["accuracy"].estimate[1:] == approx(expected, abs=0.004)
    assert np.ptp(ek.bootstrap_interval(ek.accuracy, cv.actual, cv.predicted)) > 0.1
    assert ek.report(cv.actual, scores=cv.scores()).cases == ek.report(Y[cv.rows], scores=cv.probabilities).cases == 200
    first_repeat = ek.report(cv.actual[cv.fold < 5], cv.predicted[cv.fold < 5])
    assert (first_repeat.cases, first_repeat.rows) == (200, 200)
    with pytest.raises(ValueError, match="groups="):
        ek.mcnemar(cv.actual, cv.predicted, other.predicted)
    assert ek.compare(cv.actual, cv.predicted, other.predicted).cases == 200
    assert "2,000 tests of 200 cases" in repr(cv)
    assert isinstance((cv.actual == cv.predicted).mean(), float)


def test_unequal_repeats_reduce_effective_sample_size():
    cv = ek.cross_validate(NAIVE_BAYES, X, Y, ShuffleSplit(10, test_size=0.2, random_state=0))
    test_counts, report = np.bincount(cv.rows), ek.report(cv.actual, cv.predicted)
    assert report.cases == np.count_nonzero(test_counts)
    effective_size = round(400**2 / (test_counts**2).sum())
    value, low, high = report.measures["accuracy"].estimate
    assert high - low == approx(np.ptp(ek.wilson_interval(round(value * effective_size), effective_size)), rel=0.1)


def test_intervals_are_widened_by_variance_factor():
    cv, other = map(cross_validate_repeatedly, (NAIVE_BAYES, ek.models.NearestNeighbors(5)))
    report = cv.report()
    effective_size = round(200 / CROSS_VALIDATION_VARIANCE_FACTOR)
    expected = ek.wilson_interval(round(effective_size * cv.pooled(ek.accuracy)), effective_size)
    assert cv.interval() == approx(expected, abs=0.006)
    for metric in (ek.accuracy, ek.f1, ek.mcc, ek.roc_auc, ek.average_precision):
        is_ranking = metric in (ek.roc_auc, ek.average_precision)
        value, other_value = (run.per_fold(metric).mean() if is_ranking else run.pooled(metric) for run in (cv, other))
        assert report.measures[metric.__name__].estimate == approx((value, *cv.interval(metric)))
        assert np.ptp(cv.interval(metric, level=0.5)) < np.ptp(cv.interval(metric)) / 2
        assert cv.compare(other, metric).difference == approx(value - other_value)
    widened, plain = cv.compare(other, ek.brier), ek.compare(cv.actual, cv.scores(), other.scores(), ek.brier)
    assert (widened.high - widened.low) / (plain.high - plain.low) == approx(
        CROSS_VALIDATION_COMPARISON_FACTOR**0.5, abs=0.05
    )
    with pytest.raises(ValueError, match="same y and folds"):
        cv.compare(ek.cross_validate(NEAREST_NEIGHBOR, X, Y, 5))


def test_constant_model_has_chance_auc_in_unstratified_folds():
    cv = ek.cross_validate(ek.models.Majority(), X, Y, ek.kfold(Y, 10, stratify=False))
    assert cv.report().measures["roc_auc"].estimate.value == approx(0.5)
    assert cv.pooled(ek.roc_auc) < 0.48


def test_repeats_are_listed_consecutively_in_row_order():
    cv = cross_validate_repeatedly(NAIVE_BAYES, 3)
    assert cv.rows.tolist() == cv.groups.tolist() == list(range(200)) * 3
    assert cv.repeat.tolist() == (cv.fold // 5).tolist() == np.repeat(range(3), 200).tolist()
    assert cv.actual.tolist() == Y.tolist() * 3


def test_unpickled_result_keeps_groups():
    cv = cross_validate_repeatedly(NAIVE_BAYES, 2)
    restored = pickle.loads(pickle.dumps(cv))
    assert ek.report(restored.actual, restored.predicted).cases == 200
    assert restored.report().to_dict() == cv.report().to_dict()


@pytest.mark.parametrize("model", [NAIVE_BAYES, RidgeClassifier()])
@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize(
    ("splitter", "groups"),
    [
        (4, None),
        (4, np.arange(200) // 5),
        (4, np.arange(200) // 25),
        (RepeatedKFold(n_splits=4, n_repeats=3, random_state=0), None),
        (ShuffleSplit(6, test_size=0.3, random_state=0), None),
        (GroupShuffleSplit(6, test_size=0.3, random_state=0), np.arange(200) // 5),
    ],
)
def test_frame_round_trips_through_read_predictions(model, class_count, splitter, groups):
    class_indices = np.where(X[:, 1] > 0.5, class_count - 1, Y)
    cv = ek.cross_validate(model, X, np.array(["new", "used", "worn"])[class_indices], splitter, groups=groups)
    frame = cv.to_frame()
    assert frame["id"].tolist() == cv.rows.tolist()
    assert frame.filter(like="_used").squeeze().tolist() == cv.scores("used").tolist()
    for reordered in (frame, frame.sample(frac=1, random_state=0)):
        for positive in ("used", None):
            report = ek.report(ek.read_predictions(reordered), positive=positive).to_dict()
            expected = cv.report(positive).to_dict()
            for key in ("cases", "rows", "groups", "matrix", "verdict"):
                assert report[key] == expected[key]
            assert report["metrics"] == {name: approx(values) for name, values in expected["metrics"].items()}


def test_frame_has_group_column():
    groups = np.arange(200) // 5
    frame = ek.cross_validate(NAIVE_BAYES, X, Y, 4, groups=groups).to_frame()
    assert list(frame) == ["id", "repeat", "fold", "group", "actual", "predicted", "prob_0", "prob_1"]
    assert frame["group"].tolist() == groups.tolist()


def test_frame_keeps_groups_through_read_predictions():
    frame = ek.cross_validate(NAIVE_BAYES, X, Y, 4, groups=np.arange(200) // 5).to_frame()
    assert ek.report(ek.read_predictions(frame)).groups == 40
