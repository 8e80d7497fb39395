"""Labels, invalid predictions and lists of labels."""

import json

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from tests.io.helpers import BODY, assert_refused, read_table


@pytest.mark.parametrize(
    ("text", "labels", "table"),
    [
        ("actual,predicted\nNone,None\nMild,None\nNone,None\nSevere,Severe\nMild,Mild\n", ("Mild", "None", "Severe"),
         [[1, 1, 0], [0, 2, 0], [0, 0, 1]]),
        ("actual,predicted\n1,1.0\n0,0.0\n1,1.0\n0,1.0\n", (0, 1), [[1, 1], [0, 2]]),
        ("actual,predicted,baseline\n1,0,0,\n0,0,0,\n1,1,1,\n1,0,0,\n0,0,0,\n1,0,0,\n", (0, 1), [[2, 0], [3, 1]]),
        ("Y_TRUE,y_pred\nTRUE,1\nfalse,1.000000000000000000e+00\n", (0, 1), [[0, 1], [0, 1]]),
        ("obs,pred\nSpam,spam\nHam,spam\n", ("Ham", "Spam"), [[0, 1], [0, 1]]),
        ('"obs"\t"pred"\n"1"\t"a"\t"b"\n"2"\t"b"\t"b"\n', ("a", "b"), [[0, 1], [0, 1]]),
        ("sep=;\ntruth;guess\n+;-\n-;-\n", ("+", "-"), [[0, 1], [0, 1]]),
        ('label , pred\n "a" , "b" \n"b","b"', ("a", "b"), [[0, 1], [0, 1]]),
        ("label,pred\n1,1\n3+,3+\n1,3+\n", ("1", "3+"), [[1, 1], [0, 1]]),
        ("label,pred\ne\u0301,\xe9\n\xe9,\xe9\n", ("\xe9",), [[2]]),
    ],
)  # fmt: skip
def test_labels(text, labels, table):
    result = read_table(text)
    cm = ek.confusion_matrix(result.actual, result.predicted)
    assert (cm.labels, result.labels, cm.table.tolist()) == (labels, labels, table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY + "spam,\n", "Line 11.*missing"),
        (BODY + "NA,ham\n", "Line 11.*'NA'.*missing.*labels="),
        (BODY + "actual,predicted\n", "Line 11.*header"),
        (BODY + "Total,6\n", "Line 11.*total"),
        (BODY + "Exported by,the lab\n", "Line 11.*a note"),
        (BODY + "Spam,ham\n", "Line 11.*'Spam'.*spells it 'spam'"),
        (BODY + "spamm,ham\n", "Line 11.*misspelling of 'spam'"),
        ("label,pred\nham,ham\nｈａｍ,ham\n", "Line 3.*spells it 'ham'"),
        ("label,pred\nyes,1\nno,0\n", "Line 2.*same names"),
        ("label,pred\n0,1\n1,2\n", "Line 3.*same names"),
    ],
    ids=lambda value: value[-25:],
)
def test_invalid_labels_are_refused(text, message):
    assert_refused(text, "labels", message)


def test_class_limit():
    assert_refused(
        "label,pred\n" + "".join(f"id{i},a\n" for i in range(20_000)), "actual", "'label'.*limit of 2,000 classes"
    )


def test_labels_option_accepts_refused_values():
    assert read_table("region,pred\nNA,EU\nEU,EU\n", actual="Region", labels=["NA", "EU"]).actual.tolist() == [
        "NA",
        "EU",
    ]
    assert read_table("label,pred\na,A\nA,A\n", labels=["a", "A"]).actual.tolist() == ["a", "A"]
    assert read_table("label,pred\n1.0,TRUE\n0,0\n", labels=[1, 0]).predicted.tolist() == [1, 0]
    assert_refused(BODY, "labels", "Line 3.*not in labels=", labels=["spam", "eggs"])


def test_codes_with_leading_zeros():
    text = "label,pred\n07,7\n7,7\n07,07\n"
    with pytest.raises(ValueError, match="'7'.*'07'.*labels="):
        read_table(text)
    assert read_table(text, labels=["07", "7"]).predicted.tolist() == ["7", "7", "07"]
    assert read_table("label,pred\n07,7\n12,12\n").predicted.tolist() == [7, 12]


@pytest.mark.parametrize("invalid", ["spma", "7", "I cannot say", "[invalid]"])
@pytest.mark.parametrize("classes", [("a", "b", "c"), (1, 2, 3)])
def test_invalid_prediction_is_error_and_no_class(classes, invalid):
    first, second, never_predicted = classes
    frame = pd.DataFrame({"actual": [first, first, never_predicted, second], "pred": [first, invalid, first, second]})
    report = ek.report(read_table(frame)).to_dict()
    assert tuple(entry["label"] for entry in report["classes"]) == classes
    assert report["metrics"]["accuracy"]["value"] == 0.5
    assert report["invalid_rate"] == 0.25


def format_r_vector(labels):
    if len(labels) == 1:
        return labels[0]
    return f"c({json.dumps(labels)[1:-1]})" if labels else "character(0)"


ACTUAL_LISTS = [["red", "dark blue"], ["red"], ["dark blue"], [], ["dark blue", "red", "green"]]
PREDICTED_LISTS = [["dark blue", "red"], ["red", "green"], [], ["red"], ["green", "red", "dark blue"]]


@pytest.mark.parametrize(
    "format_list", [json.dumps, repr, tuple, set, np.array, format_r_vector, "|".join, ";".join, ", ".join]
)
def test_label_lists(format_list):
    frame = pd.DataFrame({"labels": ACTUAL_LISTS, "predictions": PREDICTED_LISTS}).map(
        lambda labels: str(format_list(labels))
    )
    result = read_table(frame)
    assert result.labels == ("dark blue", "green", "red")
    assert result.actual.tolist() == list(map(set, ACTUAL_LISTS))
    assert result.predicted.tolist() == list(map(set, PREDICTED_LISTS))
    assert ek.report(result).to_dict()["metrics"]["accuracy"]["value"] == 2 / 5


@pytest.mark.parametrize("convert_list", [list, np.array])
def test_integer_label_lists(convert_list):
    frame = pd.DataFrame({"labels": [[3, 10], [4]], "pred": [[10, 3], [3]]}).map(convert_list)
    for result in (read_table(frame), ek.read_predictions(frame), read_table(frame.to_json(orient="records"))):
        assert result.actual.tolist() == [{3, 10}, {4}]


@pytest.mark.parametrize("classes", [["(A)", "(B)"], ["(0,10]", "(10,20]"], ["Smith, J", "Jones, K"]])
def test_punctuated_classes_are_not_lists(classes):
    assert read_table(pd.DataFrame({"actual": classes, "pred": classes})).actual.tolist() == classes


def test_indicator_vectors_are_refused():
    with pytest.raises(ValueError, match="Line 2.*0/1 or probability vector"):
        read_table("label;pred\n[0, 1, 0];[1, 0, 0]\n[1, 0, 1];[1, 0, 1]\n")


def test_a_total_with_no_prediction_is_named_as_a_total():
    assert_refused(BODY + "Total,\n", "labels", "Line 11.*looks like a total")
