"""The options of `ek.report`."""

import numpy as np
import pytest
from pytest import approx

import evalkit as ek


@pytest.mark.parametrize("names", [["no", "yes"], [False, True], [5, 1], ["a", "yes", "c"], [0, 1, 2]])
def test_threshold_creates_predictions(names):
    actual = np.array(names)[np.arange(60) % len(names)]
    scores = (np.arange(60) % 10 / 10).astype(np.float32)
    for outputs in (None, actual):
        report = ek.report(actual, outputs, scores, names[1], threshold=np.float64(0.7))
        assert report.matrix.counts(report.positive) == ek.sweep(actual, scores, positive=names[1]).at(0.7)
        assert report.matrix.table[:, report.matrix.labels.index(report.positive)].sum() == 18
        assert len(names) == 2 or report.matrix.labels == (f"not {names[1]}", str(names[1]))
    with pytest.raises(ValueError, match="scores"):
        ek.report(actual, actual, threshold=0.5)


def test_scores_are_unused_without_positive_class():
    report = ek.report(list("abab"), list("abba"), [0.1, 0.9, 0.6, 0.3])
    assert report.sweep is None and "positive=" in repr(report)
    with pytest.raises(ValueError, match="positive="):
        ek.report(list("abab"), scores=[0.1, 0.9, 0.6, 0.3])


@pytest.mark.parametrize(
    "options", [{"predicted": [0, 1], "fp_cost": 1}, {"scores": [0.2, 0.7], "fp_cost": 1, "fn_cost": 1}]
)
def test_cost_requires_both_costs_and_predictions(options):
    with pytest.raises(ValueError, match="both fp_cost= and fn_cost="):
        ek.report([0, 1], **options)


@pytest.mark.parametrize("positive", ["a", "b", "c"])
def test_cost_uses_thresholded_scores(positive):
    report = ek.report(list("abc"), None, [0.1, 0.6, 0.9], positive, threshold=0.5, fp_cost=3, fn_cost=30)
    assert report.measures["mean_cost"].estimate.value == approx(12 if positive == "a" else 1)
