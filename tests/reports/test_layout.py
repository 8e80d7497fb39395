"""The tables of a report."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.metrics import classification_report

import evalkit as ek
from tests.reports.helpers import (
    expand_table,
    split_cells,
)


@pytest.mark.parametrize("positive", [None, 2])
def test_class_tables_match_sklearn(positive):
    columns = expand_table([[50, 8, 2], [1, 30, 9], [6, 3, 21]])
    expected = sk.classification_report(*columns, output_dict=True)
    names = {"0": "0", "1": "1", "2": "2", "macro average": "macro avg", "weighted average": "weighted avg"}
    report_rows = {row[0]: row[1:] for row in split_cells(ek.report(*columns, positive=positive))}
    per_class_rows = {row[0]: row[1:] for row in split_cells(ek.per_class(*columns))}
    for result, reference in names.items():
        *fractions, size = expected[reference].values()
        cells = [f"{fraction:.3f}" for fraction in fractions]
        assert [cell.split()[0] for cell in report_rows[result]] == [*cells, f"{size:.0f}"]
        assert per_class_rows[result] == cells + [f"{size:.0f}"] * (result == reference)
    low, high = stats.binomtest(30, 40).proportion_ci(method="wilson")
    assert report_rows["1"][1] == f"0.750 ({low:.3f} to {high:.3f})" and report_rows["class"][-1] == "cases"


def test_hundred_classes_match_sklearn_and_are_truncated():
    rng = np.random.default_rng(0)
    actual = rng.integers(100, size=20_000)
    predicted = np.where(rng.random(len(actual)) < 0.8, actual, rng.integers(100, size=len(actual)))
    predicted[actual == 17] = 71
    report, reference = ek.report(actual, predicted), classification_report(actual, predicted, output_dict=True)
    for result, name in ((report.classes[71], "71"), (report.averages["macro"], "macro avg")):
        for metric, reference_metric in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
            assert (
                result[metric].low < result[metric].value == pytest.approx(reference[name][reference_metric], abs=1e-12)
            )
    lines = repr(report).splitlines()
    worst = lines.index("The commonest mistakes among 100 classes") + 2
    assert len(lines) < 100 and lines[worst].split()[:2] == ["17", "71"]
