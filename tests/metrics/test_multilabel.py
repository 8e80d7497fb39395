"""Metrics of label sets."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import evalkit as ek
from tests.metrics.helpers import assert_close, generate_weights, parametrize_seed


@parametrize_seed
def test_set_metrics_match_sklearn(seed):
    rng = np.random.default_rng(seed)
    actual, predicted = ([{x for x in "abcde" if rng.random() < 0.3} for _ in range(30)] for _ in "ap")
    a, p = map(MultiLabelBinarizer().fit(actual + predicted).transform, (actual, predicted))
    assert_close(ek.accuracy(actual, predicted), sk.accuracy_score(a, p))
    for average in ("macro", "micro", "weighted", "samples"):
        result = [f(actual, predicted, average=average, undefined=0) for f in (ek.precision, ek.recall, ek.f1)]
        assert_close(result, sk.precision_recall_fscore_support(a, p, average=average, zero_division=0)[:3])


@pytest.mark.parametrize("seed", range(4))
def test_weighted_set_metrics_match_sklearn(seed):
    rng = np.random.default_rng(seed)
    indicators = rng.random((2, 40, 5)) < 0.35
    actual, predicted = ([set(np.flatnonzero(row).tolist()) for row in table] for table in indicators)
    weights = {"sample_weight": generate_weights(40, seed) * (np.arange(40) % 7 > 0)}
    assert_close(ek.accuracy(actual, predicted, **weights), sk.accuracy_score(*indicators, **weights))
    for average in ("macro", "micro", "weighted", "samples"):
        result = [
            metric(actual, predicted, average=average, undefined=0, **weights)
            for metric in (ek.precision, ek.recall, ek.f1)
        ]
        assert_close(
            result, sk.precision_recall_fscore_support(*indicators, average=average, zero_division=0, **weights)[:3]
        )


@pytest.mark.parametrize("labels", [None, ["art", "tax"]])
def test_invalid_label_in_set_is_error_but_not_class(labels):
    columns = [{"tax"}, {"art"}], [{"tax", "unknown"}, {"art"}]
    assert ek.accuracy(*columns, labels=labels) == 0.5
    result = [ek.precision(*columns, average=average, labels=labels) for average in ("macro", "micro", "samples")]
    assert result == approx([1, 2 / 3, 0.75])
