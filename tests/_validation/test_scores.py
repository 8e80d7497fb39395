"""Probability columns are matched to their classes, or refused."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

import evalkit as ek

ACTUAL, SCORES = ek.simulate.scores(200)

NAMES, PROBABILITIES = np.array(["ham", "spam"])[ACTUAL], np.column_stack([1 - SCORES, SCORES])


@pytest.mark.parametrize("metric", [ek.roc_auc, ek.average_precision, ek.brier, ek.log_loss])
def test_both_predict_proba_columns_are_accepted(metric):
    assert (
        metric(ACTUAL, PROBABILITIES)
        == metric(NAMES, PROBABILITIES.tolist(), positive="spam")
        == metric(ACTUAL, SCORES)
    )
    ham_value = metric(NAMES, 1 - SCORES, positive="ham")
    assert metric(NAMES, PROBABILITIES, positive="ham") == ham_value
    assert metric(NAMES, pd.DataFrame(PROBABILITIES[:, ::-1], columns=["spam", "ham"]), positive="ham") == ham_value


@pytest.mark.parametrize(
    ("scores", "labels", "message"),
    [
        (PROBABILITIES, ["spam", "ham"], "could follow the order"),
        (np.column_stack([SCORES, SCORES]), None, "add up to 1"),
        (np.column_stack([PROBABILITIES, 0 * SCORES]), None, "3 columns"),
    ],
)
def test_ambiguous_columns_are_refused(scores, labels, message):
    with pytest.raises(ValueError, match=message) as error:
        ek.roc_auc(NAMES, scores, positive="spam", labels=labels)
    assert "argmax" not in str(error.value)


@pytest.mark.parametrize("label", [0, 1])
def test_single_class_batch_accepts_two_columns(label):
    probabilities = np.array([[0.2, 0.8], [0.4, 0.6]])
    assert ek.log_loss([label] * 2, probabilities) == pytest.approx(-np.log(probabilities[:, label]).mean())


@pytest.mark.parametrize("row", [[0.5, 0.4], [1.2, -0.2]])
def test_row_that_is_not_probabilities_is_refused(row):
    with pytest.raises(ValueError, match="position 1"):
        ek.roc_auc([0, 1, 1], [[0.7, 0.3], row, [0.1, 0.9]])


@pytest.mark.parametrize("template", ["{}", "prob_{}", ".pred_{}", "P({})", "{}_probability", "Score {}"])
@pytest.mark.parametrize("change_case", [str.lower, str.title, str.upper])
def test_columns_are_matched_by_name(template, change_case):
    frame = pd.DataFrame(
        PROBABILITIES[:, ::-1], columns=[template.format(change_case(name)) for name in ("spam", "ham")]
    )
    assert ek.roc_auc(NAMES, frame, positive="spam") == ek.roc_auc(ACTUAL, SCORES)
    assert ek.log_loss(NAMES, frame) == approx(ek.log_loss(ACTUAL, SCORES))


def test_numbered_columns_in_text_order_are_matched_by_name():
    actual = np.arange(60) % 12
    probabilities = np.random.default_rng(0).dirichlet(np.ones(12), 60)
    frame = pd.DataFrame(probabilities).rename(columns=str).sort_index(axis=1)
    assert ek.log_loss(actual, frame) == approx(sk.log_loss(actual, probabilities))
    assert ek.roc_auc(actual, frame, positive=2) == approx(sk.roc_auc_score(actual == 2, probabilities[:, 2]))


@pytest.mark.parametrize("columns", [[1, 0], pd.RangeIndex(1, -1, -1), pd.RangeIndex(0, -2, -1)])
def test_descending_integer_columns_are_matched_by_name(columns):
    actual = np.array(columns)[1 - ACTUAL]
    frame = pd.DataFrame(PROBABILITIES[:, ::-1], columns=columns)
    assert ek.roc_auc(actual, frame, positive=columns[0]) == ek.roc_auc(ACTUAL, SCORES)


@pytest.mark.parametrize("columns", [["left", "right"], ["spam", "other"], ["p_spam", "Spam"]])
def test_columns_that_do_not_name_each_class_are_refused(columns):
    with pytest.raises(ValueError, match="exactly one named for"):
        ek.roc_auc(NAMES, pd.DataFrame(PROBABILITIES, columns=columns), positive="spam")


@pytest.mark.parametrize(
    "function",
    [ek.roc_auc, ek.log_loss, lambda actual, scores, positive: ek.report(actual, None, scores, positive).sweep.roc_auc],
)
def test_ordered_categorical_requires_named_columns(function):
    actual = pd.Series(pd.Categorical(NAMES, ["spam", "ham"], ordered=True))
    with pytest.raises(ValueError, match="could follow the order"):
        function(actual, PROBABILITIES, positive="spam")
    frame = pd.DataFrame(PROBABILITIES, columns=["ham", "spam"])
    assert function(actual, frame, positive="spam") == function(NAMES, SCORES, positive="spam")


def test_rows_must_sum_to_one_up_to_rounding():
    with pytest.raises(ValueError, match="add up to 1"):
        ek.log_loss(list("abc"), np.full((3, 3), 2 / 3))
    assert ek.log_loss(list("abc"), np.full((3, 3), 0.33)) == approx(-math.log(0.33))
