"""Each row's influence is the derivative of scikit-learn's weighted metric with respect to that row's weight."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics

import evalkit as ek
from evalkit.stats.design import Design
from evalkit.stats.influence import compute_influence
from evalkit.stats.metric_spec import resolve_metric

rng = np.random.default_rng(0)
ROW_COUNT = 40
WEIGHTS = rng.lognormal(size=ROW_COUNT)
BINARY = rng.integers(2, size=ROW_COUNT)
SCORES = (0.1 + 0.3 * BINARY + 0.5 * rng.random(ROW_COUNT)).round(1)  # with ties
CLASSES = rng.integers(3, size=ROW_COUNT)
PREDICTED = np.where(rng.random(ROW_COUNT) < 0.5, CLASSES, rng.choice([0, 1, 2, -9], ROW_COUNT))
INDICATORS = rng.random((2, ROW_COUNT, 4)) < 0.6
SETS = [[set(np.flatnonzero(row).tolist()) | {4} for row in table] for table in INDICATORS]
INDICATORS = np.pad(INDICATORS, ((0, 0), (0, 0), (0, 1)), constant_values=True)


def compute_reference_specificity(actual, predicted, sample_weight):
    return np.average((predicted != 2) & (predicted != -9), weights=sample_weight * (actual != 2))


CASES = [
    (ek.accuracy, {}, metrics.accuracy_score, (CLASSES, PREDICTED)),
    (ek.mcc, {}, metrics.matthews_corrcoef, (CLASSES, PREDICTED)),
    (ek.kappa, {}, metrics.cohen_kappa_score, (CLASSES, PREDICTED)),
    (ek.specificity, {"positive": 2}, compute_reference_specificity, (CLASSES, PREDICTED)),
    (ek.balanced_accuracy, {}, metrics.balanced_accuracy_score, (BINARY, SCORES > 0.5)),
    (ek.fbeta, {"beta": 2}, partial(metrics.fbeta_score, beta=2), (BINARY, SCORES > 0.5)),
    *(
        (function, {"average": average}, partial(reference, average=average, labels=[0, 1, 2]), (CLASSES, PREDICTED))
        for function, reference in [(ek.precision, metrics.precision_score), (ek.f1, metrics.f1_score)]
        for average in ("macro", "weighted", "micro")
    ),
    (ek.roc_auc, {}, metrics.roc_auc_score, (BINARY, SCORES)),
    (ek.average_precision, {}, metrics.average_precision_score, (BINARY, SCORES)),
    (ek.brier, {}, metrics.brier_score_loss, (BINARY, SCORES)),
    (ek.log_loss, {}, metrics.log_loss, (BINARY, SCORES)),
    *(
        (ek.f1, {"average": average}, partial(metrics.f1_score, average=average), SETS)
        for average in ("macro", "samples")
    ),
]


@pytest.mark.parametrize(("function", "options", "reference", "columns"), CASES)
def test_gradients_match_numerical_derivative(function, options, reference, columns):
    design = Design.from_columns(columns[0], groups=None, sample_weight=WEIGHTS)
    influence = compute_influence(resolve_metric(function, options), *columns, design)
    compute_reference = partial(reference, *(INDICATORS if columns is SETS else columns))
    value = compute_reference(sample_weight=design.weights)
    expected = [
        (compute_reference(sample_weight=design.weights + step) - value) / 1e-6 for step in 1e-6 * np.eye(ROW_COUNT)
    ]
    assert influence.value == pytest.approx(value)
    gradients = influence.gradients - np.average(influence.gradients, weights=WEIGHTS)
    assert gradients == pytest.approx(expected, abs=1e-6)
