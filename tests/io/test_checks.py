"""Files that parse, but are not what their column names say."""

import numpy as np
import pandas as pd
import pytest

from tests.io.helpers import (
    BINARY,
    BODY,
    NAMES,
    TEXT,
    assert_refused,
    assert_same_outputs,
    create_features,
    create_predictions,
    read_table,
)


@pytest.mark.parametrize("table", [TEXT, BINARY])
@pytest.mark.parametrize("options", [{}, {"margins": True}, {"normalize": "index"}])
def test_confusion_matrix_is_refused(table, options):
    matrix = pd.crosstab(table.actual, table.predicted, **options)
    for saved in (matrix, matrix.rename_axis(index=None)):
        with pytest.raises(ValueError, match="confusion matrix.*from_table"):
            read_table(saved, index=True)


@pytest.mark.parametrize("text", ["label,score,\na,1,\nb,0,25\n", "label,score,note,\na,1,ok,\nb,0,25,ok\n"])
def test_score_split_by_decimal_comma_is_refused(text):
    with pytest.raises(ValueError, match="Line 3.*decimal comma"):
        read_table(text)
    assert read_table("label,score,\na,0.5,7\nb,1,8\n").scores.tolist() == [0.5, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,label,pred\n1,1,0\n2,0,1\nTotal,1,1\n", "Line 4.*total"), ("ham,spam\n" + BODY, "Line 1 looks like a case")],
)
def test_total_or_case_outside_table_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)


@pytest.mark.parametrize("row_count", [12, 300])
def test_label_column_with_predictions_is_refused(row_count):
    expected = create_predictions(row_count, text_labels=False)
    for scores in ({"probability": expected.score}, {"p0": 1 - expected.score, "p1": expected.score}):
        frame = pd.DataFrame({"died": expected.actual, "label": expected.predicted, **scores})
        assert_refused(frame, "actual", "actual='died' predicted='label'")
        assert_refused(frame, "predicted", "'label' may hold the predictions", actual="died")
        assert_same_outputs(read_table(frame, actual="died", predicted="label"), expected)
        assert read_table(frame, actual="label").actual.tolist() == expected.predicted.tolist()
    assert "follows from the scores" in repr(read_table(frame.drop(columns="died")))


@pytest.mark.parametrize(
    "columns",
    [
        {"label": BINARY.predicted, "score": TEXT.score},
        {"label": TEXT.predicted, "score": np.maximum(TEXT.score, 1 - TEXT.score) * 100},
        {"label": NAMES[(TEXT.score > 0.3) * 1], "ham": 1 - TEXT.score, "spam": TEXT.score},
    ],
)
def test_label_column_derived_from_scores_is_refused(columns):
    assert_refused(pd.DataFrame({"left": TEXT.actual} | columns), "actual", "truth in 'left'")


def test_label_column_with_truth():
    assert read_table(create_features().assign(label=BINARY.actual, score=BINARY.score)).notes == []
    separable = create_features().assign(label=BINARY.actual, score=BINARY.actual * 0.6 + BINARY.score * 0.4)
    assert_refused(separable, "actual")
    assert read_table(separable, actual="label").actual.tolist() == BINARY.actual.tolist()
