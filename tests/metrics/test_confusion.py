"""The confusion matrix, with weights and invalid predictions."""

import numpy as np
import pytest
from sklearn import metrics as sk

import evalkit as ek
from tests.metrics.helpers import assert_close, generate_labels, generate_weights


@pytest.mark.parametrize("seed", range(8))
def test_weighted_matrix_matches_sklearn(seed):
    actual, predicted = generate_labels(seed)
    weights = generate_weights(len(actual), seed)
    matrix = ek.confusion_matrix(actual, predicted, np.union1d(actual, predicted), sample_weight=weights)
    assert_close(matrix.table, sk.confusion_matrix(actual, predicted, sample_weight=weights))


@pytest.mark.parametrize("answer_count", [100, 3000])
def test_free_text_answers_share_one_column(answer_count):
    actual = ["cat", "dog"] * (1 + answer_count // 2)
    matrix = ek.confusion_matrix(actual, ["cat", "cat", *(f"answer {index}" for index in range(answer_count))])
    half = answer_count // 2
    assert (matrix.labels, matrix.column_labels) == (("cat", "dog"), ("cat", "dog", "(invalid)"))
    assert matrix.table.tolist() == [[1, 0, half], [1, 0, half]]
    assert matrix.invalid.tolist() == [half, half]
    assert matrix.worst(1) == [("cat", "(invalid)", half)]


def test_listed_class_is_not_invalid():
    assert ek.confusion_matrix(list("ab"), list("ac"), list("abc")).table.tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_invalid_prediction_with_zero_weight_adds_no_column():
    assert ek.confusion_matrix(list("abb"), list("ab?"), sample_weight=[1, 2, 0]).table.tolist() == [[1, 0], [0, 2]]
