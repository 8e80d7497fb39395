"""Metrics of predicted labels, against scikit-learn and worked examples."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

import evalkit as ek
from tests.metrics.helpers import assert_close, generate_labels, generate_weights, parametrize_seed
from tests.reports.helpers import (
    expand_table,
)


def test_balanced_accuracy_is_mean_recall_of_actual_classes():
    assert ek.balanced_accuracy(list("aabb"), list("acbb")) == 0.75
    assert ek.balanced_accuracy([0] * 4, [0, 0, 0, 1]) == ek.Counts(tp=0, fp=1, fn=0, tn=3).balanced_accuracy == 0.75


@parametrize_seed
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_label_metrics_match_sklearn(seed):
    actual, predicted = generate_labels(seed)
    labels = np.union1d(actual, predicted)
    assert_close(ek.confusion_matrix(actual, predicted, labels).table, sk.confusion_matrix(actual, predicted))
    assert_close(ek.accuracy(actual.tolist(), predicted.tolist()), sk.accuracy_score(actual, predicted))
    assert_close(ek.mcc(actual, predicted, labels=labels, undefined=0), sk.matthews_corrcoef(actual, predicted))
    assert_close(ek.kappa(actual, predicted), sk.cohen_kappa_score(actual, predicted))
    if set(predicted) <= set(actual):
        assert_close(ek.balanced_accuracy(actual, predicted), sk.balanced_accuracy_score(actual, predicted))
    for options in ({"average": "macro"}, {"average": "micro"}, {"average": "weighted"}, {"positive": actual[0]}):
        reference = options if "average" in options else {"average": "macro", "labels": [actual[0]]}
        result = [f(actual, predicted, labels=labels, undefined=0, **options) for f in (ek.precision, ek.recall, ek.f1)]
        assert_close(result, sk.precision_recall_fscore_support(actual, predicted, **reference)[:3])
        assert_close(
            ek.fbeta(actual, predicted, beta=2, labels=labels, **options),
            sk.fbeta_score(actual, predicted, beta=2, **reference),
        )
        assert {type(value) for value in result} == {float}
    is_positive, is_flagged = actual == actual[0], predicted == actual[0]
    assert_close(
        ek.specificity(actual, predicted, positive=actual[0], labels=labels), sk.recall_score(~is_positive, ~is_flagged)
    )
    assert_close(
        np.nan_to_num(ek.confusion_matrix(is_positive, is_flagged).counts().mcc),
        sk.matthews_corrcoef(is_positive, is_flagged),
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_weighted_metrics_match_sklearn(seed):
    actual, predicted = generate_labels(seed)
    labels = np.union1d(actual, predicted)
    weights = {"sample_weight": generate_weights(len(actual), seed)}
    for metric, reference in [
        (ek.accuracy, sk.accuracy_score),
        (ek.balanced_accuracy, sk.balanced_accuracy_score),
        (ek.mcc, sk.matthews_corrcoef),
        (ek.kappa, sk.cohen_kappa_score),
    ]:
        assert_close(metric(actual, predicted, labels=labels, **weights), reference(actual, predicted, **weights))
    for options in ({"average": "macro"}, {"average": "micro"}, {"average": "weighted"}, {"positive": actual[0]}):
        reference_options = options if "average" in options else {"average": "macro", "labels": [actual[0]]}
        options = options | weights | {"labels": labels, "undefined": 0}
        result = [
            metric(actual, predicted, **options) for metric in (ek.precision, ek.recall, partial(ek.fbeta, beta=2))
        ]
        assert_close(
            result, sk.precision_recall_fscore_support(actual, predicted, beta=2, **reference_options, **weights)[:3]
        )
        assert_close(
            ek.f1(actual, predicted, **options), sk.f1_score(actual, predicted, **reference_options, **weights)
        )
    assert_close(
        ek.specificity(actual, predicted, positive=actual[0], labels=labels, **weights),
        sk.recall_score(actual != actual[0], predicted != actual[0], **weights),
    )


@pytest.mark.parametrize("seed", range(8))
def test_integer_weights_equal_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    actual, predicted, weights = rng.integers(3, size=80), rng.choice([0, 1, 2, -9], 80), rng.integers(4, size=80)
    metrics = [
        ek.accuracy,
        ek.balanced_accuracy,
        ek.mcc,
        ek.kappa,
        partial(ek.compute_mean_cost, fp=1, fn=3, positive=1),
    ]
    for metric in (ek.precision, ek.recall, ek.specificity, ek.f1):
        metrics += [
            partial(metric, positive=1),
            *(partial(metric, average=average) for average in ("macro", "micro", "weighted")),
        ]
    for metric in metrics:
        expected = metric(actual.repeat(weights), predicted.repeat(weights))
        for scale in (1, 1e-9, 1e9):
            assert_close(metric(actual, predicted, sample_weight=weights * scale), expected)


@parametrize_seed
def test_weight_rounding_does_not_make_undefined_metric_defined(seed):
    actual = np.arange(50) % 3
    weights = generate_weights(50, seed)
    assert ek.mcc(actual, actual * 0, sample_weight=weights, undefined=-5) == -5
    assert ek.mcc(actual * 0, actual, labels=[0, 1, 2], sample_weight=weights, undefined=-5) == -5
    assert ek.specificity(actual * 0, actual, labels=[0, 1, 2], positive=0, sample_weight=weights, undefined=-5) == -5
    for metric in (ek.accuracy, ek.mcc, ek.kappa, partial(ek.specificity, average="macro")):
        assert 1 - 1e-12 < metric(actual, actual, sample_weight=weights) <= 1


@pytest.mark.parametrize("labels", [None, list("abcd")])
@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_invalid_predictions_match_sklearn_restricted_to_classes(labels):
    rng = np.random.default_rng(0)
    actual = rng.choice(list("abcd"), 200)
    predicted = np.where(rng.random(200) < 0.6, actual, rng.choice([*"abcd", "INVALID"], 200))
    for average in ("macro", "weighted", "micro"):
        result = [
            metric(actual, predicted, average=average, labels=labels) for metric in (ek.precision, ek.recall, ek.f1)
        ]
        assert_close(
            result, sk.precision_recall_fscore_support(actual, predicted, labels=list("abcd"), average=average)[:3]
        )
    for metric, reference in [
        (ek.accuracy, sk.accuracy_score),
        (ek.balanced_accuracy, sk.balanced_accuracy_score),
        (ek.mcc, sk.matthews_corrcoef),
        (ek.kappa, sk.cohen_kappa_score),
    ]:
        assert_close(metric(actual, predicted, labels=labels), reference(actual, predicted))


def test_one_invalid_prediction_outscores_twenty_errors():
    actual = np.repeat(list("abcd"), 50)
    better = ["INVALID", *actual[1:]]
    worse = np.where(np.arange(200) % 10 == 0, np.roll(actual, 50), actual)
    comparison = ek.compare(actual, better, worse, ek.f1, average="macro")
    assert (comparison.a, comparison.b) == approx(((98 / 99 + 3) / 4, 0.9))
    assert comparison.winner == "A"


def test_invalid_prediction_is_never_true_negative():
    actual, predicted = ["yes", "yes", "no", "no", "no"], ["yes", "?", "no", "?", "?"]
    result = [metric(actual, predicted, positive="yes") for metric in (ek.precision, ek.recall, ek.specificity)]
    assert result == [1, 1 / 2, 1 / 3]
    counts = ek.per_class(actual, predicted)["yes"]
    assert counts == ek.Counts(tp=1, fp=0, fn=1, tn=1, invalid=2)
    assert counts.accuracy == ek.accuracy(actual, predicted) == 2 / 5


def test_counts_mcc_treats_invalid_prediction_as_the_wrong_class():
    actual, predicted = expand_table([[40, 5, 10], [8, 30, 7]])
    expected = ek.mcc(*expand_table([[40, 15], [15, 30]]))
    assert ek.confusion_matrix(actual, predicted).counts().mcc == approx(expected)
