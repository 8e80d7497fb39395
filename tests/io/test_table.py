"""Rows of the wrong width, and the options that name columns."""

import numpy as np
import pandas as pd
import pytest

from tests.io.helpers import BODY, TEXT, assert_refused, assert_same_outputs, read_table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY + "spam\n", "Line 11 has 1 cell"),
        (BODY + "spam,ham,x\n", "Line 11 has 3 cell"),
        ("label,score\n1,0,7\n0,0,2\n", "Line 2 has 3 cell"),
    ],
)
def test_row_of_wrong_width_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)


def test_invalid_options_are_refused():
    assert assert_refused(TEXT, "score", "no column 'risk'", score="risk").candidates == list(TEXT)
    assert_refused(TEXT, "predicted", "two roles", actual="actual", predicted="actual")
    assert_refused(TEXT, "actual", "several columns", actual="actual,predicted")


def test_error_lists_likeliest_columns_of_wide_file():
    names = [f"gene{i}" for i in range(90)]
    rows = [[*names[:50], "relapse", "verdict", *names[50:]]]
    rows += [[*[str(i % 2)] * 50, "yes", "no", *[f"{i}.5"] * 40] for i in range(9)]
    with pytest.raises(ValueError, match="from 'verdict', 'relapse'"):
        read_table("\n".join(map(",".join, rows)))


def test_option_names_any_column_of_wide_file():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 40)).round(3)).add_prefix("x")
    table = wide.assign(actual=TEXT.actual, predicted=TEXT.predicted)
    assert_same_outputs(read_table(table), TEXT, scores=False)
    assert read_table(table, score="x7").scores.tolist() == wide.x7.tolist()
    assert read_table(table.assign(score=wide.x7)).scores.tolist() == wide.x7.tolist()
