"""Existing tables of counts are matched to the classes by name, or refused."""

import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

import evalkit as ek


def test_table_requires_orientation_and_valid_counts():
    matrix = ek.ConfusionMatrix.from_table([[7, 4], [1, 9]], labels=["ill", "well"], rows="predicted")
    assert matrix.counts("ill") == ek.Counts(tp=7, fp=4, fn=1, tn=9)
    assert matrix.counts("ill").f1 == approx(14 / 19)
    with pytest.raises(TypeError, match="rows"):
        ek.ConfusionMatrix.from_table([[7, 4], [1, 9]], labels=["ill", "well"])
    for table in ([[0.5, 0.5], [0, 1]], [[1, -1], [1, 1]], [[1, 2, 3]], [[0, 0], [0, 0]]):
        with pytest.raises(ValueError, match="table"):
            ek.ConfusionMatrix.from_table(table, labels=[0, 1], rows="actual")


ACTUAL = pd.Series(list("aaaaabbbcc"))
PREDICTED = pd.Series(list("aaabcbbacc"))


def read_table(table, labels="abc", rows="actual"):
    return ek.ConfusionMatrix.from_table(table, labels=list(labels), rows=rows).table.tolist()


@pytest.mark.parametrize("labels", ["abc", "cab", "abcd"])
@pytest.mark.parametrize("predicted", [PREDICTED, PREDICTED.replace("c", "a"), PREDICTED.replace("b", "timeout")])
def test_crosstab_is_matched_by_name(labels, predicted):
    expected = ek.confusion_matrix(ACTUAL, predicted, list(labels)).table.tolist()
    table = pd.crosstab(ACTUAL, predicted)
    assert read_table(table, labels) == read_table(table.iloc[::-1], labels) == expected
    assert read_table(table.T, labels, rows="predicted") == expected


def test_prefixed_axis_names_are_matched():
    table = pd.DataFrame([[1, 7], [9, 4]], ["Actual Ill", "Actual Well"], ["pred_well", "pred_ill"])
    assert read_table(table, ["ill", "well"]) == [[7, 1], [4, 9]]


@pytest.mark.parametrize("margins_name", ["All", "Total", "Gesamt"])
def test_margins_are_refused(margins_name):
    table = pd.crosstab(ACTUAL, PREDICTED, margins=True, margins_name=margins_name)
    for candidate, labels in [
        (table, "abc"),
        (table, table.index),
        (table.iloc[:-1], "abc"),
        (table.iloc[:, :-1], "abc"),
    ]:
        with pytest.raises(ValueError, match="margins"):
            read_table(candidate, labels)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        ([[5, 5], [5, 5]], "ab"),
        ([[9, 0], [9, 0]], "ab"),
        ([[5, 1], [2, 7]], ["some", "all"]),
        ([[3, 1, 0], [0, 2, 1], [3, 3, 1]], "abc"),
        ([[1, 0, 1], [0, 2, 2], [3, 1, 4]], "abc"),
    ],
)
def test_class_that_resembles_margin_is_accepted(cells, labels):
    assert read_table(pd.DataFrame(cells, list(labels), list(labels)), labels) == cells


@pytest.mark.parametrize(
    "titles",
    [
        ("actual", "predicted"),
        ("y_true", "y_pred"),
        ("Gold", None),
        (None, "Prediction"),
        ("groundTruth", None),
        (None, "ypred"),
        ("Reference", None),
    ],
)
def test_axis_title_that_contradicts_rows_is_refused(titles):
    table = pd.crosstab(ACTUAL, PREDICTED).rename_axis(index=titles[0], columns=titles[1])
    assert read_table(table) == sk.confusion_matrix(ACTUAL, PREDICTED).tolist()
    for candidate, rows in [(table, "predicted"), (table.T, "actual")]:
        with pytest.raises(ValueError, match="contradicts"):
            read_table(candidate, rows=rows)


@pytest.mark.parametrize(
    "titles",
    [("predator", "model"), ("preference", "preference"), ("is_gold", "predicted_is_gold"), ("label", "factuality")],
)
def test_axis_title_that_only_contains_role_word_is_accepted(titles):
    table = pd.crosstab(ACTUAL, PREDICTED).rename_axis(index=titles[0], columns=titles[1])
    assert read_table(table) == sk.confusion_matrix(ACTUAL, PREDICTED).tolist()


@pytest.mark.parametrize(
    ("index", "columns", "message"),
    [("ax", "ab", "actual class 'x'"), ("xy", "xy", "none is in labels"), ("ab", "aA", "another name")],
)
def test_unmatched_axis_is_refused(index, columns, message):
    with pytest.raises(ValueError, match=message):
        read_table(pd.DataFrame([[1, 2], [3, 4]], list(index), list(columns)), "ab")


@pytest.mark.parametrize("answers", [["spam", "ham", "not spam", "ham"], ["not spam", "ham", "not spam", "ham"]])
def test_free_text_that_contains_class_name_is_invalid(answers):
    actual = pd.Series(["spam", "spam", "ham", "ham"])
    assert (
        read_table(pd.crosstab(actual, pd.Series(answers)), ["ham", "spam"])
        == ek.confusion_matrix(actual, answers).table.tolist()
    )
