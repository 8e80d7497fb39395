"""Reports on several models."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from tests.reports.helpers import (
    split_cells,
)

ACTUAL, SCORES = ek.simulate.scores(2000, prevalence=0.3)


def test_each_metric_has_its_own_best_model():
    actual = np.repeat([0, 1], [900, 100])
    row = np.arange(1000)
    columns = {"y_true": actual, "pred_shy": row >= 990, "pred_bold": row >= 750}
    report = ek.report(ek.read_predictions(pd.DataFrame(columns).astype(int)))
    assert "By accuracy, 'pred_shy' is clearly the best. By F1, 'pred_bold' is clearly the best." in repr(report)
    comparison = ek.compare(*columns.values())
    assert [
        "accuracy",
        "pred_shy",
        "pred_bold",
        "0.060",
        f"{comparison.low:.3f} to {comparison.high:.3f}",
        "yes",
    ] in split_cells(report)


def test_several_models_get_reports_and_paired_differences():
    columns = {"y_true": ACTUAL, "pred_good": SCORES >= 0.5, "pred_poor": SCORES >= 0.95}
    report = ek.report(ek.read_predictions(pd.DataFrame(columns).astype(int)))
    numbers, direct = report.to_dict(), ek.compare(*columns.values(), ek.f1)
    assert numbers["models"]["pred_poor"]["metrics"]["f1"]["value"] == direct.b
    expected = {"metric": "F1", "a": "pred_good", "b": "pred_poor", "difference": direct.difference}
    assert numbers["differences"][1] == expected | {"low": direct.low, "high": direct.high}
    assert "By F1, 'pred_good' is clearly the best." in repr(report) and report.to_html().count("<img") == 2
    three = ek.report(ek.read_predictions(pd.DataFrame(columns | {"pred_twin": SCORES >= 0.501}).astype(int)))
    assert "By F1, no model is clearly the best." in repr(three)
    assert [gap.comparison.level for gap in three.gaps] == pytest.approx([1 - 0.05 / 3] * 4)
