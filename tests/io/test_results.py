"""The attributes and display of a file's result."""

import evalkit as ek
from tests.io.helpers import TEXT, create_stacked_models, read_table


def test_source_is_file_name(tmp_path):
    TEXT.to_csv(tmp_path / "one.csv")
    create_stacked_models().to_csv(tmp_path / "two.csv")
    assert ek.read_predictions(str(tmp_path / "one.csv")).source == "one.csv"
    result = ek.read_predictions(tmp_path / "two.csv")
    assert result.source == result.models["knn"].source == "two.csv"
    assert read_table(TEXT).source == ek.read_predictions(TEXT).source == ""


def test_display_lists_roles_and_unused_columns():
    lines = [line.split() for line in repr(read_table("gold,pred,age\na,a,3\n")).splitlines()]
    assert lines[2:5] == [["actual", "gold"], ["predicted", "pred"], ["unused", "'age'"]]


def test_score_for_one_of_three_classes():
    result = read_table("label,prob_a\na,0.9\nb,0.2\nc,0.3\n")
    assert result.scores_for("a").tolist() == [0.9, 0.2, 0.3]
    assert result.scores_for("b") is None
