"""Metrics of predicted probabilities."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

import evalkit as ek
from tests.metrics.helpers import assert_close, generate_weights

ACTUAL, SCORES = ek.simulate.scores(200)

NAMES, PROBABILITIES = np.array(["ham", "spam"])[ACTUAL], np.column_stack([1 - SCORES, SCORES])


def test_log_loss_matches_sklearn():
    rng = np.random.default_rng(0)
    actual, probabilities = rng.choice(list("cab"), 50), rng.dirichlet([1, 1, 1], 50)
    assert ek.log_loss(actual, probabilities) == pytest.approx(sk.log_loss(actual, probabilities))
    assert ek.log_loss(actual, probabilities, positive="b") == pytest.approx(
        sk.log_loss(actual == "b", probabilities[:, 1])
    )
    assert ek.log_loss(NAMES, SCORES, positive="spam") == pytest.approx(sk.log_loss(ACTUAL, SCORES))
    assert (ek.log_loss([0, 1], [0, 1]), ek.log_loss([0, 1], [0, 0])) == (0, np.inf)


@pytest.mark.parametrize("seed", range(4))
def test_weighted_losses_match_sklearn(seed):
    actual, scores = ek.simulate.scores(90, prevalence=0.3, seed=seed)
    weights = {"sample_weight": generate_weights(90, seed)}
    assert_close(ek.brier(actual, scores, **weights), sk.brier_score_loss(actual, scores, **weights))
    assert_close(ek.log_loss(actual, scores, **weights), sk.log_loss(actual, scores, **weights))
    actual, probabilities = np.arange(90) % 3, np.random.default_rng(seed).dirichlet([1, 1, 1], 90)
    assert_close(ek.log_loss(actual, probabilities, **weights), sk.log_loss(actual, probabilities, **weights))


def test_infinite_loss_with_zero_weight_is_ignored():
    assert ek.log_loss([1, 1, 0], [0, 0.5, 0.5], sample_weight=[0, 1, 1]) == approx(math.log(2))


def test_weighted_calibration_curve_equals_repeated_rows():
    actual, scores = ek.simulate.scores(200, prevalence=0.4)
    weights = np.arange(200) % 4 * (scores > 0.2)
    curve = ek.calibration_curve(actual, scores, sample_weight=weights)
    reference = calibration_curve(actual.repeat(weights), scores.repeat(weights), n_bins=10, strategy="uniform")
    assert_close([curve.observed, curve.predicted], reference)
    assert curve.cases.sum() == weights.sum()
