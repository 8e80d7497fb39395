"""Reading xlsx workbooks: sheets, formulas, errors and limits."""

import io
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

import evalkit as ek
from tests.io.helpers import (
    create_workbook,
    read_table,
)

SAVED_BY_LIBREOFFICE = Path(__file__).parent / "files"
TABLE = [["actual", "predicted"], ["a", "a"], ["b", "a"], ["b", "b"]]


def test_sheet_selection():
    table = [[], [None, "Results"], [None, "truth", "pred", "prob"], [None, True, 1, 0.25], [], [None, False, 1.0, 1]]
    result = read_table(create_workbook(notes=[["hello"]], run=table))
    assert (result.actual.tolist(), result.predicted.tolist(), result.scores.tolist()) == ([1, 0], [1, 1], [0.25, 1])
    with pytest.raises(ValueError, match="'one' and 'two'.*sheet="):
        read_table(create_workbook(one=table, two=table))
    with pytest.raises(ValueError, match="Line 7.*missing value"):
        read_table(create_workbook(one=table, two=[*table, [None, None, 1, 0.5]]), sheet="two")


def test_formulas_and_percent_formats():
    result = ek.read_predictions(SAVED_BY_LIBREOFFICE / "formulas.xlsx")  # its last row's formulas give empty text
    assert result.scores.tolist() == [7 / 8, 1 / 8, 3 / 8, 5 / 8, 2 / 8]
    assert result.predicted.tolist() == ["ill", "well", "well", "ill", "well"]


def test_spreadsheet_errors_are_refused():
    with pytest.raises(ValueError, match="Line 4.*#N/A"):
        ek.read_predictions(SAVED_BY_LIBREOFFICE / "errors.xlsx")
    with pytest.raises(ValueError, match="Line 5.*#REF!"):
        read_table(create_workbook(run=[*TABLE, ["#REF!", "#REF!"]]))


@pytest.mark.parametrize("after", [[], [["a", "b"]]])
def test_uncalculated_formulas_are_refused(after):
    with pytest.raises(ValueError, match="Line 5.*NEVER CALCULATED"):
        read_table(create_workbook(run=[*TABLE, ["=A2", "=B2"], *after]))
    with pytest.raises(ValueError, match="Line 2.*NEVER CALCULATED"):
        read_table(create_workbook(run=[["actual", "score"], ["a", "=1/2"]]))
    assert len(read_table(create_workbook(run=[[*row, "=1+1"] for row in TABLE])).actual) == 3


def test_distant_empty_cell_is_ignored():
    book = openpyxl.load_workbook(io.BytesIO(create_workbook(run=TABLE)))
    file = io.BytesIO()
    book["run"]["XFD1000000"].font = Font(bold=True)
    book.save(file)
    assert read_table(file.getvalue()).actual.tolist() == ["a", "b", "b"]


def test_cell_limit():
    book = openpyxl.Workbook()
    book.active["A1"] = "x"
    book.active["XFD1000000"] = "x"
    file = io.BytesIO()
    book.save(file)
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read_table(file.getvalue())


def test_corrupt_archive_is_refused():
    with pytest.raises(ValueError, match="not a readable workbook"):
        read_table(b"PK\x03\x04broken")
