"""Labels give the correct classes, or an error that names the cause."""

import math
import re
from math import nan

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import evalkit as ek

LABEL_FUNCTIONS = [
    ek.confusion_matrix,
    ek.accuracy,
    ek.balanced_accuracy,
    ek.mcc,
    ek.kappa,
    ek.report,
    lambda actual, predicted, **options: ek.f1(actual, predicted, average="macro", **options),
    lambda actual, predicted, **options: ek.bootstrap_interval(ek.accuracy, actual, predicted, **options),
]

MALFORMED_INPUTS = {
    "text against numbers": ([0, 1, 1, 0], ["0", "1", "0", "0"], "numbers in actual", "text in predicted", "'0'"),
    "text among numbers": ([0, "1"], [0, 1], "actual mixes", "'1' at position 1"),
    "NaN among text": (["oak", "elm", nan, "oak", nan], ["oak"] * 5, "actual has 2 missing", "position 2"),
    "None": ([1, 0], [1, None], "predicted has 1 missing", "position 1"),
    "NaN in an array": (np.array([1, nan]), [1, 0], "actual has 1 missing", "position 1"),
    "pandas NA": (pd.Series([True, None], dtype="boolean"), [1, 0], "missing", "position 1"),
    "pandas text NA": (pd.Series(["a", None, "b"]), list("aab"), "missing", "position 1"),
    "categorical NA": (pd.Series(["a", None], dtype="category"), list("aa"), "missing", "position 1"),
    "masked": (np.ma.array([1, 0], mask=[0, 1]), [1, 0], "missing", "position 1"),
    "blank": (["a", " "], ["a", "a"], "missing", "position 1"),
    "case and spaces": (["pass", "fail", "pass"], ["pass", "fail ", "Pass"], "'fail' and 'fail '", "'pass' and 'Pass'"),
    "inner space": (["not spam", "spam"], ["NotSpam", "spam"], "'not spam' and 'NotSpam'"),
    "two vocabularies": (["yes", "no"], ["y", "n"], "share no label", "labels="),
    "scores": ([0, 1, 1, 0], [0.15, 0.85, 0.45, 0.35], "predicted looks like scores", "threshold"),
    "one-hot": (np.eye(3)[[0, 1, 2, 1]], [0, 1, 1, 1], "actual has shape (4, 3)", "argmax"),
    "ragged": ([[1], [1, 2]], [1, 2], "actual holds [1]", "set"),
    "lengths": ([1, 0, 1], [1], "actual has 3", "predicted has 1"),
    "empty": ([], [], "actual is empty"),
    "one string": ("SN", "SN", "single str"),
    "indexes": (pd.Series([1, 0], [3, 4]), pd.Series([0, 1], [4, 3]), "differ in order", ".loc[", "to_numpy"),
    "ids": (np.arange(50_000), np.arange(50_000), "limit is 2,000 classes"),
}


@pytest.mark.parametrize("kind", MALFORMED_INPUTS)
def test_malformed_labels_are_refused_by_every_function(kind):
    actual, predicted, *expected_phrases = MALFORMED_INPUTS[kind]
    for function in LABEL_FUNCTIONS:
        with pytest.raises(ValueError) as error:
            function(actual, predicted)
        assert [phrase for phrase in expected_phrases if phrase not in str(error.value)] == []


@pytest.mark.parametrize("function", LABEL_FUNCTIONS)
def test_actual_value_missing_from_labels_is_refused(function):
    with pytest.raises(ValueError, match="'fly' at position 2, which is not in labels"):
        function(["ant", "bee", "fly"], ["ant", "fly", "bee"], labels=["ant", "bee"])


@pytest.mark.parametrize(
    ("actual", "predicted", "labels", "table"),
    [
        (np.array([1, 0, 1, 1, 0]), np.array([1.0, 0, 0, 1, 0]), (0, 1), [[2, 0], [1, 2]]),
        ([True, 0, 1.0, 1, False], np.array([1, 0, 0, 1, 0], dtype=bool), (0, 1), [[2, 0], [1, 2]]),
        (np.array([1, 0, 0, 1, 1]), np.array([[1], [0], [1], [1], [1]]), (0, 1), [[1, 1], [0, 3]]),
        (pd.DataFrame({"y": [1, 0, 0, 1, 1]}), [[1], [0], [1], [1], [1]], (0, 1), [[1, 1], [0, 3]]),
        (pd.Series([0, 1, 1, 0, 1], [3, 0, 4, 1, 2]), np.array([0, 1, 0, 0, 1]), (0, 1), [[2, 0], [1, 2]]),
        (np.array(["no", "not sure"] * 2), np.array(["no"] * 4), ("no", "not sure"), [[2, 0], [2, 0]]),
        (np.array([-128, 127], dtype=np.int8), np.array([127, 127], dtype=np.uint64), (-128, 127), [[0, 1], [0, 1]]),
        (["a", "a"], ["b", "b"], ("a",), [[0, 2]]),
        (pd.Series(pd.Categorical(["lo", "hi"], ["lo", "hi"], True)), ["lo", "lo"], ("lo", "hi"), [[1, 0], [1, 0]]),
        (pd.Series(pd.Categorical(["lo", "hi"], ["lo", "x", "hi"])), ["lo", "lo"], ("hi", "lo"), [[0, 1], [0, 1]]),
    ],
)
def test_supported_containers_and_types_are_accepted(actual, predicted, labels, table):
    matrix = ek.confusion_matrix(actual, predicted)
    assert (matrix.labels, matrix.table.tolist()) == (labels, table)


def test_labels_sets_class_order_and_allows_case_variants():
    sizes = ["small", "medium", "large"]
    actual, predicted = np.array(sizes)[[0, 0, 0, 1, 1, 2, 2, 2, 2]], np.array(sizes)[[0, 0, 0, 1, 2, 2, 1, 1, 1]]
    matrix = ek.confusion_matrix(actual, predicted, sizes)
    assert matrix.table.tolist() == [[3, 0, 0], [0, 1, 1], [0, 3, 1]]
    assert matrix.per_class.counts.recall.tolist() == [1, 1 / 2, 1 / 4]
    assert [row[0] for row in matrix.per_class.to_table().rows[:3]] == sizes
    assert ek.accuracy(["a", "a"], ["A", "a"], labels=["a", "A"]) == 0.5


def test_positive_class_is_never_inferred():
    actual, predicted, scores = [1, 1, 1, 1, 2, 2, 2], [1, 1, 1, 2, 2, 1, 1], [0.1, 0.2, 0.3, 0.7, 0.8, 0.4, 0.35]
    for metric, outputs, expected_value in (
        (ek.recall, predicted, 1 / 3),
        (ek.roc_auc, scores, 5 / 6),
        (ek.average_precision, scores, 29 / 36),
    ):
        with pytest.raises(ValueError, match="1 and 2.*positive="):
            metric(actual, outputs)
        with pytest.raises(ValueError, match="not one of the labels"):
            metric(actual, outputs, positive="2")
        assert metric(actual, outputs, positive=2) == approx(expected_value)
    assert "positive class: 2" in repr(ek.confusion_matrix(actual, predicted).counts(2))


@pytest.mark.parametrize(
    ("actual_coding", "predicted_coding"),
    [
        ([0, 1], [-1, 1]),
        ([-1, 1], [0, 1]),
        ([False, True], [-1, 1]),
        ([1, 2], [0, 1]),
        ([0, 1], [1, 2]),
        ([1, 2, 3], [0, 1, 2]),
        (range(12), range(1, 13)),
    ],
)
def test_two_codings_are_refused_unless_listed(actual_coding, predicted_coding):
    actual, predicted = list(actual_coding) * 2, list(predicted_coding) * 2
    for function in [*LABEL_FUNCTIONS, lambda actual, predicted: ek.compare(actual, actual, predicted)]:
        with pytest.raises(ValueError, match="two codings.*labels="):
            function(actual, predicted)
    assert ek.accuracy(actual, predicted, labels=sorted({*actual, *predicted})) == np.equal(actual, predicted).mean()


@pytest.mark.parametrize("invalid", [-1, 2, -9])
def test_invalid_value_beside_both_classes_is_not_another_coding(invalid):
    assert ek.accuracy([0, 1, 0, 1], [0, 1, invalid, 1]) == 0.75


@pytest.mark.parametrize("missing", [None, math.nan, "", pd.NA])
def test_advice_for_missing_prediction_keeps_the_row(missing):
    actual, predicted = list("abab"), ["a", "b", missing, "b"]
    for function in [
        *LABEL_FUNCTIONS,
        lambda actual, predicted: ek.compare(actual, actual, predicted),
        lambda actual, predicted: ek.mcnemar(actual, actual, predicted),
    ]:
        with pytest.raises(ValueError, match='position 2.*"invalid".*counts as an error') as error:
            function(actual, predicted)
        assert not re.search("remove|drop|leave out", str(error.value), re.IGNORECASE)
