"""The threshold and fraction plots, tested through the data on their axes."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import evalkit as ek
from tests.plot.helpers import compute_polygon_area


@pytest.mark.parametrize("row_count", [20, 150])
def test_small_sample_has_one_marker_per_case(row_count):
    actual, scores = ek.simulate.scores(row_count, separation=1)
    ax = ek.plot.threshold(ek.sweep(actual, scores), 0.4)
    markers = {line.get_marker(): line.get_xydata() for line in ax.lines}
    for name, marker in ek.plot.MARKER.items():
        is_positive, flagged = name in ("TP", "FN"), name.endswith("P")
        cases = np.sort(scores[(actual == is_positive) & ((scores >= 0.4) == flagged)])
        assert markers[marker][:, 0] == pytest.approx(cases) and ((markers[marker][:, 1] < 1) == is_positive).all()
        assert any(text.get_text().startswith(f"{name} {len(cases)} ") for text in ax.texts)


def test_large_sample_has_bars_split_at_threshold():
    rng = np.random.default_rng(0)
    s = ek.sweep(rng.random(10**6) < 0.25, rng.random(10**6))
    ax = ek.plot.threshold(s, 0.31)
    bars = {patch.get_label(): patch.get_xy() for patch in ax.patches}
    assert (
        max(bars["TN"][:, 0].max(), bars["FN"][:, 0].max())
        <= 0.31
        <= min(bars["FP"][:, 0].min(), bars["TP"][:, 0].min())
    )
    areas, c = np.array([compute_polygon_area(bars[name]) for name in ek.plot.COLOR]), s.at(0.31)
    assert areas / areas.sum() == pytest.approx(np.array([c.tp, c.fp, c.fn, c.tn]) / 10**6, abs=0.01)


def test_fraction_segments_match_outcomes():
    ax = ek.plot.fractions(ek.Counts(tp=1, fp=3, fn=2, tn=4))
    for bar, rest, fraction in zip(ax.collections, ("FP", "FN"), (1 / 4, 1 / 3), strict=True):
        assert [to_hex(color) for color in bar.get_facecolors()[1:]] == [ek.plot.COLOR["TP"], ek.plot.COLOR[rest]]
        assert bar.get_paths()[1].vertices[:, 0].max() == pytest.approx(fraction)


def test_fraction_denominator_includes_invalid_predictions():
    ax = ek.plot.fractions(ek.Counts(tp=1, fp=2, fn=3, tn=4, invalid=2), metrics=["specificity"])
    assert {"specificity 0.500", "4 TN ÷ (4 TN + 2 FP + 2 invalid)"} <= {text.get_text() for text in ax.texts}


@pytest.mark.parametrize(
    "draw", [lambda curve: ek.plot.threshold(curve, 0.5), lambda curve: ek.plot.histograms(curve, threshold=0.5)]
)
def test_weighted_bars_equal_those_of_repeated_rows(draw):
    actual, scores = ek.simulate.scores(400, prevalence=0.3)
    weights = np.arange(400) % 9
    weighted = draw(ek.sweep(actual, scores, sample_weight=weights))
    repeated = draw(ek.sweep(actual.repeat(weights), scores.repeat(weights)))
    assert len(weighted.patches) == 4
    for patch, expected in zip(weighted.patches, repeated.patches, strict=True):
        assert patch.get_xy() == pytest.approx(expected.get_xy())
