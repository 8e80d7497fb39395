"""Threshold sweeps and ranking metrics."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

import evalkit as ek
from tests.metrics.helpers import assert_close, generate_weights, parametrize_seed


def test_ties_infinities_and_malformed_scores():
    tied = ek.sweep([1, 1, 0, 0, 0, 0, 0, 0], [0.4] * 8)
    assert (len(tied.thresholds), tied.roc_auc, tied.average_precision) == (1, 1 / 2, 1 / 4)
    curve = ek.sweep([0, 1, 1, 0], [0.9, 0.7, 0.6, 0.2])
    assert curve.precision.tolist() == [0, 1 / 2, 2 / 3, 1 / 2] and math.isnan(curve.at(0.95).precision)
    assert curve.average_precision == approx(7 / 12)
    assert ek.sweep([0, 1, 0, 1, 1], [0.1, 0.3, 0.3, 0.7, 0.2]).at(0.3) == ek.Counts(tp=2, fp=1, fn=1, tn=1)
    assert ek.sweep([0, 1], np.float32([0.1, 0.7])).at(0.7).tp == 1
    assert ek.roc_auc([0, 1, 1], [-math.inf, 3, math.inf]) == 1
    with pytest.raises(ValueError, match="scores.*NaN.*position 2"):
        ek.sweep([1, 0, 1], [0.8, 0.3, math.nan])
    with pytest.raises(ValueError, match="'0.3' at position 1"):
        ek.sweep([1, 0], [0.8, "0.3"])
    with pytest.warns(UserWarning, match="only 0 and 1"):
        ek.roc_auc([1, 0, 1], [1, 0, 0])
    with pytest.raises(ValueError, match="probabilities"):
        ek.brier([1, 0], [2.5, 0.1])


def test_threshold_type_does_not_change_counts():
    curve = ek.sweep([1, 0, 1], np.array([0.7, 0.1, 0.9], np.float32))
    assert (
        curve.at(0.7).tp
        == curve.at(np.float64(0.7)).tp
        == curve.at(np.float32(0.7)).tp
        == curve.at(np.array([0.7])).tp[0]
        == 2
    )
    assert curve.at(1e300).tp == 0


@pytest.mark.parametrize("seed", range(10))
def test_min_recall_gives_highest_sufficient_threshold(seed):
    actual, scores = ek.simulate.scores(50, prevalence=0.4, seed=seed)
    curve, scores = ek.sweep(actual, scores.round(1)), scores.round(1)
    for min_recall in (0, 0.5, 0.9, 1):
        assert curve.threshold_for_limit(min_recall=min_recall) == max(
            t for t in scores if sk.recall_score(actual, scores >= t) >= min_recall
        )
    with pytest.raises(ValueError, match="Relax"):
        curve.threshold_for_limit(min_recall=1, max_fpr=0)


@parametrize_seed
def test_curves_match_sklearn(seed):
    actual, scores = ek.simulate.scores(20 + 30 * seed, separation=1, prevalence=0.3, seed=seed)
    scores = scores.round(seed % 4 + 1)
    curve = ek.sweep(actual, scores)
    assert_close(
        [curve.fpr, curve.recall, curve.thresholds],
        np.array(sk.roc_curve(actual, scores, drop_intermediate=False))[:, 1:],
    )
    assert_close(curve.precision, sk.precision_recall_curve(actual, scores)[0][-2::-1])
    assert_close(ek.roc_auc(actual, scores), sk.roc_auc_score(actual, scores))
    assert_close(ek.average_precision(actual, scores), sk.average_precision_score(actual, scores))
    assert_close(ek.brier(actual, scores), sk.brier_score_loss(actual, scores))
    curve = ek.calibration_curve(actual, scores, bins=10)
    assert_close([curve.observed, curve.predicted], calibration_curve(actual, scores, n_bins=10, strategy="uniform"))


@parametrize_seed
def test_selected_thresholds_match_exhaustive_search(seed):
    actual, scores = ek.simulate.scores(60, separation=1, seed=seed)
    curve = ek.sweep(actual, scores := scores.round(2))
    candidates = [ek.confusion_matrix(actual, scores >= t).counts() for t in [*scores, math.inf]]
    cheapest = curve.at(curve.threshold_for_cost(fp=seed, fn=3))
    assert seed * cheapest.fp + 3 * cheapest.fn == min(seed * counts.fp + 3 * counts.fn for counts in candidates)
    limited = curve.at(curve.threshold_for_limit(max_fpr=0.1))
    assert (limited.tp, limited.fpr <= 0.1) == (max(counts.tp for counts in candidates if counts.fpr <= 0.1), True)
    precise = curve.at(curve.threshold_for_limit(min_precision=0.8))
    assert precise.tp == max([counts.tp for counts in candidates if counts.precision >= 0.8], default=0)


@pytest.mark.parametrize("seed", range(8))
def test_weighted_curves_match_sklearn(seed):
    actual, scores = ek.simulate.scores(120, separation=1, prevalence=0.3, seed=seed)
    scores = scores.round(seed % 3 + 1)
    weights = {"sample_weight": generate_weights(120, seed) * (np.arange(120) % 5 > 0)}
    curve = ek.sweep(actual, scores, **weights)
    reference = sk.roc_curve(actual, scores, drop_intermediate=False, **weights)
    assert_close([curve.fpr, curve.recall, curve.thresholds], np.array(reference)[:, 1:])
    assert_close(curve.precision, sk.precision_recall_curve(actual, scores, **weights)[0][-2::-1])
    assert_close(ek.roc_auc(actual, scores, **weights), sk.roc_auc_score(actual, scores, **weights))
    assert_close(ek.average_precision(actual, scores, **weights), sk.average_precision_score(actual, scores, **weights))


@pytest.mark.parametrize("seed", range(8))
def test_integer_weights_select_thresholds_of_repeated_rows(seed):
    actual, scores = ek.simulate.scores(60, separation=1, prevalence=0.4, seed=seed)
    weights = np.random.default_rng(seed).integers(4, size=60)
    weighted, repeated = (
        ek.sweep(actual, scores, sample_weight=weights),
        ek.sweep(actual.repeat(weights), scores.repeat(weights)),
    )
    assert weighted.at(0.5) == repeated.at(0.5)
    assert weighted.threshold_for_cost(fp=1, fn=3) == repeated.threshold_for_cost(fp=1, fn=3)
    assert weighted.threshold_for_limit(max_fpr=0.2) == repeated.threshold_for_limit(max_fpr=0.2)


def test_class_without_weight_makes_auc_undefined():
    with pytest.warns(ek.UndefinedWarning, match="both positive and negative"):
        assert math.isnan(ek.roc_auc([0, 1, 0], [0.1, 0.9, 0.4], sample_weight=[1, 0, 1]))


def test_thresholds_meet_limits_with_infinite_scores():
    curve = ek.sweep([1, 0, 1, 0], [math.inf, 2, 1, -math.inf])
    assert [curve.threshold_for_limit(max_fpr=limit) for limit in (0, 0.5)] == [math.inf, 1]
    assert curve.at(math.inf) == ek.Counts(tp=1, fp=0, fn=1, tn=2)
    curve = ek.sweep([0, 1, 0], [math.inf, 2, 1])
    with pytest.raises(ValueError, match="score of inf"):
        curve.threshold_for_limit(max_fpr=0)
    assert curve.threshold_for_cost(fp=1, fn=1) == 2
