"""Joining predictions to the actual labels in a second file."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from tests.io.helpers import BINARY, create_features, create_file, read_table


@pytest.mark.parametrize(
    ("answers", "truth"),
    [
        ({"PassengerId": "id", "Survived": "predicted"}, {"PassengerId": "id", "Survived": "actual", "Usage": "use"}),
        ({"id": "id", "target": "score"}, {"id": "id", "target": "actual"}),
        ({"Label": "predicted", "ImageId": "id"}, {"ImageId": "id", "age": "age", "label": "actual"}),
        ({"key": "id", "y_pred": "predicted", "prob": "score"}, {"key": "id", "outcome": "actual"}),
        ({"ID": "id", "call": "predicted"}, {"case_id": "id", "outcome": "actual"}),
        ({"id": "id", "0": "other", "1": "score"}, {"id": "id", "outcome": "actual"}),
    ],
)
@pytest.mark.parametrize(
    "convert_source", [create_file, lambda table: table, lambda table: create_file(table.reset_index(drop=True), True)]
)
def test_predictions_are_joined_to_truth(answers, truth, convert_source):
    table = BINARY.assign(id=np.arange(300) + 892, use="Public", age=create_features().age, other=1 - BINARY.score)
    shuffled = table.sample(frac=1, random_state=0)
    submission = pd.DataFrame({name: shuffled[column] for name, column in answers.items()})
    solution = pd.DataFrame({name: table[column] for name, column in truth.items()})
    result = ek.read_predictions(convert_source(submission), truth=convert_source(solution))
    assert result.actual.tolist() == shuffled.actual.tolist() and "joined" in repr(result)
    if "predicted" in answers.values():
        assert result.predicted.tolist() == shuffled.predicted.tolist()
    if "score" in answers.values():
        assert result.scores_for(1) == pytest.approx(shuffled.score.to_numpy())


@pytest.mark.parametrize(
    ("answers", "truth", "message"),
    [
        ("id,won\n7,a\n8,b\n", "id,won\n7,a\n8,b\n41,b\n", "no answer for id '41'"),
        ("id,won\n7,a\n8,b\n41,b\n", "id,won\n7,a\n8,b\n", "truth has no id '41'"),
        ("id,won\n7,a\n8,b\n8,a\n", "id,won\n7,a\n8,b\n", "Line 4: .*'8'.*earlier row"),
        ("id,won\n7,a\n8,b\n", "id,won\n7,a\n8,b\n7,a\n", "Line 4 of the truth.*'7'"),
        ("id,won\n7,a\n8,b\n", "id,won\n8,NA\n7,a\n", "Line 2 of the truth.*missing"),
        ("x,won\n7,a\n8,b\n9,a\n", "y,won\n7,a\n8,b\n9,b\n", "id="),
        ("x,won\n7,a\n8,b\n", "y,won\n7,b\n8,a\n", "id="),
        ("id,won\n7,a\n8,b\n", "id,one,two\n7,a,a\n8,b,a\n", "actual= from 'one' and 'two'"),
    ],
)
def test_invalid_join_is_refused(answers, truth, message):
    with pytest.raises(ValueError, match=message):
        read_table(answers, truth=create_file(truth))


def test_truth_supplies_groups_and_weights():
    truth = create_file("id,label,patient,sample_weight\n1,a,x,1\n2,b,y,2\n3,b,y,3\n")
    result = read_table("id,pred\n3,b\n1,a\n2,a\n", truth=truth)
    assert result.report_options["sample_weight"].tolist() == [3, 1, 2]
    assert result.report_options["groups"].tolist() == [0, 1, 0]
