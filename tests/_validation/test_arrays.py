"""Validation of numeric arguments."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import evalkit as ek

ACTUAL, SCORES = ek.simulate.scores(200)


def test_small_integer_types_cannot_overflow():
    assert ek.Counts(tp=0, fp=200, fn=300, tn=0).cost(fp=np.uint8(2), fn=np.int8(100)) == 30_400
    assert len(ek.calibration_curve(ACTUAL, SCORES, bins=np.uint8(255)).cases) > 100
    assert len(ek.kfold([0, 1] * 300, np.uint8(200))) == 200


WEIGHTED_FUNCTIONS = [
    ek.accuracy,
    ek.precision,
    ek.recall,
    ek.specificity,
    ek.f1,
    partial(ek.fbeta, beta=2),
    ek.balanced_accuracy,
    ek.mcc,
    ek.kappa,
    ek.per_class,
    ek.confusion_matrix,
    partial(ek.compute_mean_cost, fp=1, fn=2),
    ek.sweep,
    ek.roc_auc,
    ek.average_precision,
    ek.brier,
    ek.log_loss,
    ek.calibration_curve,
    ek.report,
    partial(ek.bootstrap_interval, ek.f1),
    lambda actual, predicted, **options: ek.compare(actual, predicted, actual, **options),
]


@pytest.mark.filterwarnings("ignore:scores holds only 0 and 1")
@pytest.mark.parametrize(
    "weights",
    [
        [1, -1, 1],
        [1, math.nan, 1],
        [1, math.inf, 1],
        [1, None, 1],
        [1, "2", 1],
        [0, 0, 0],
        [1, 1],
        [],
        "balanced",
        {0: 1, 1: 2},
        np.ones((3, 2)),
        pd.Series([1, 2, 3], [2, 1, 0]),
    ],
)
def test_invalid_weights_are_refused_by_every_function(weights):
    for function in WEIGHTED_FUNCTIONS:
        with pytest.raises(ValueError, match="sample_weight"):
            function(pd.Series([0, 1, 1]), [0, 1, 0], sample_weight=weights)


@pytest.mark.parametrize(
    "weights", [np.uint8([200, 200, 100]), np.float16([2, 2, 1]), pd.Series([2, 2, 1], dtype="Int64"), [[2], [2], [1]]]
)
def test_weight_type_does_not_change_result(weights):
    assert ek.accuracy([0, 1, 1], [0, 1, 0], sample_weight=weights) == approx(0.8)
