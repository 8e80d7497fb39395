"""The mean cost of errors."""

import math

import numpy as np
import pytest
from pytest import approx

import evalkit as ek


@pytest.mark.parametrize(
    ("predicted", "options", "expected"),
    [
        ([1, 0, 1, 0], {}, 21 / 4),
        ([1, 0, 0, 0], {"positive": 0}, 1 / 4),
        ([1, 0, 1, 0], {"fp": [1, 2, 3, 4], "fn": [10, 20, 30, 40]}, 23 / 4),
        ([1, 0, 1, 0], {"sample_weight": [1, 2, 3, 4]}, 43 / 10),
        ([1, -9, -9, 0], {}, 21 / 4),
        ([1, 1, 0, 0], {}, 0),
    ],
)
def test_mean_cost_matches_worked_example(predicted, options, expected):
    assert ek.compute_mean_cost([1, 1, 0, 0], predicted, **{"fp": 1, "fn": 20} | options) == approx(expected)


def test_confusion_between_negative_classes_costs_nothing():
    assert ek.compute_mean_cost(list("abcc"), list("baca"), fp=1, fn=8, positive="c") == 2


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf, "high", None, [1, 2, 3]])
def test_invalid_cost_is_refused(cost):
    with pytest.raises(ValueError, match="fn"):
        ek.compute_mean_cost([0, 1], [0, 1], fp=1, fn=cost)


def test_lower_cost_wins_comparison():
    actual, scores = ek.simulate.scores(500, prevalence=0.3)
    comparison = ek.compare(
        actual, scores >= 0.9, scores >= 0.1, ek.compute_mean_cost, fp=1, fn=np.linspace(5, 15, 500)
    )
    assert comparison.b < comparison.a
    assert comparison.winner == "B"
