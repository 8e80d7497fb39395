"""Bar charts, curves and fold diagrams, tested through the data on their axes."""

import numpy as np
import pytest
from sklearn import calibration
from sklearn import metrics as sk

import evalkit as ek
from tests.plot.helpers import ACTUAL, SCORES


def test_curve_areas_match_sklearn():
    scores = SCORES.round(1)
    s = ek.sweep(ACTUAL, scores)
    chance_line, curve = ek.plot.roc_curve(s).lines
    assert chance_line.get_xydata().tolist() == [[0, 0], [1, 1]]
    assert np.trapezoid(curve.get_ydata(), curve.get_xdata()) == pytest.approx(sk.roc_auc_score(ACTUAL, scores))
    chance_line, curve, first_step = ek.plot.pr_curve(s).lines
    assert chance_line.get_xydata().tolist() == [[0, ACTUAL.mean()], [1, ACTUAL.mean()]]
    area = sum(np.trapezoid(*line.get_path().vertices.T[::-1]) for line in (first_step, curve))
    assert area == pytest.approx(sk.average_precision_score(ACTUAL, scores))


def test_calibration_curve_matches_sklearn():
    observed, predicted = calibration.calibration_curve(ACTUAL, SCORES, n_bins=5, strategy="uniform")
    diagonal, curve = ek.plot.calibration_curve(ek.calibration_curve(ACTUAL, SCORES, bins=5)).lines
    assert diagonal.get_xydata().tolist() == [[0, 0], [1, 1]]
    assert curve.get_xydata() == pytest.approx(np.column_stack([predicted, observed]))


def test_fold_stripes_cover_split_rows():
    splits = [([0, 1, 4], [2, 3]), ([2, 3], [0, 5, 6])]
    ax = ek.plot.folds(splits)
    for part, patch in enumerate(ax.patches):
        boxes = patch.get_path().vertices.reshape(-1, 4, 2)
        drawn = [(round(y.mean(), 6), row) for x, y in boxes.swapaxes(1, 2) for row in np.arange(x.min(), x.max())]
        assert drawn == [(number, row) for number, split in enumerate(splits, 1) for row in split[part]]
    assert len(ax.patches) == 2 and ax.get_xlim() == (0, 7) and list(ax.get_yticks()) == [1, 2]
    assert ax.get_label() == "2 splits of 7 rows, each testing 2 to 3 of them."


def test_weighted_roc_curve_matches_sklearn():
    weights = np.linspace(0.1, 3, 200)
    ax = ek.plot.roc_curve(ek.sweep(ACTUAL, SCORES, sample_weight=weights))
    fpr, recall, _ = sk.roc_curve(ACTUAL, SCORES, sample_weight=weights, drop_intermediate=False)
    assert ax.lines[-1].get_xydata() == pytest.approx(np.column_stack([fpr, recall]))


def test_curve_points_match_sweep():
    s = ek.sweep([0, 1, 1, 0], [0.9, 0.7, 0.6, 0.2])
    assert ek.plot.roc_curve(s).lines[1].get_xydata().tolist() == [[0, 0], [0.5, 0], [0.5, 0.5], [0.5, 1], [1, 1]]
    ax = ek.plot.pr_curve(s)
    assert ax.lines[1].get_xydata().tolist() == [[0, 0], [0.5, 0.5], [1, 2 / 3], [1, 0.5]]
    assert "0.583" in ax.figure._repr_mimebundle_()["text/html"]


def test_nan_bar_is_labelled_undefined():
    assert [text.get_text() for text in ek.plot.bars({"a": 0.25, "b": np.nan}).texts] == [" 0.250", " undefined"]


@pytest.mark.parametrize("values", [{"a": 5, "b": 50}, {"a": -0.4, "b": 0.9}, {"a": -30, "b": 2}, {"a": 0.2, "b": 1}])
def test_bar_lengths_match_values_and_fit_axis_limits(values):
    ax = ek.plot.bars(values)
    assert [path.vertices[1].tolist() for path in ax.collections[0].get_paths()] == [
        [values["a"], -0.3],
        [values["b"], 0.7],
    ]
    assert ax.get_xlim()[0] <= min(0, values["a"]) and values["b"] < ax.get_xlim()[1]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["a", "b"] and ax.yaxis_inverted()
