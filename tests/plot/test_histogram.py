"""The score histograms, tested through the data on their axes."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import evalkit as ek
from tests.plot.helpers import ACTUAL, SCORES


def test_histograms_match_numpy_and_fit_axis_limits():
    scores = 10 * SCORES + 2
    ax = ek.plot.histograms(ek.sweep(ACTUAL, scores), threshold=6.5, bins=8)
    edges = np.histogram_bin_edges(scores, 8)
    up, down = (np.histogram(side, edges)[0] for side in (scores[ACTUAL == 1], scores[ACTUAL == 0]))
    for patch, heights in ((ax.patches[1], up), (ax.patches[3], -down)):
        assert patch.get_xy()[:16:2] == pytest.approx(np.column_stack([edges[:-1], heights]))
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert left <= edges[0] and edges[-1] <= right and bottom < -down.max() and up.max() < top
    assert list(ax.lines[0].get_xdata()) == [6.5, 6.5]
    positions = {text.get_text(): tuple(np.round(text.get_position())) for text in ax.texts}
    assert positions == {"FN": (0, 1), "TP": (1, 1), "TN": (0, 0), "FP": (1, 0)}
    assert f"60 positive and 140 negative cases, from {edges[0]:.3g} to {edges[-1]:.3g}." in ax.get_label()


@pytest.mark.parametrize("score", [-3.0, 7.0])
def test_constant_scores_are_within_axis_limits(score):
    left, right = ek.plot.histograms(ek.sweep([0, 1], [score, score])).get_xlim()
    assert left < score < right


def test_histogram_areas_are_the_four_counts():
    s = ek.sweep(*ek.simulate.scores(500))
    c, ax = s.at(0.47), ek.plot.histograms(s, threshold=0.47, bins=10)
    areas = {to_hex(p.get_facecolor()): abs(np.trapezoid(*p.get_xy().T[::-1])) * 10 for p in ax.patches[:4]}
    assert areas == pytest.approx({color: getattr(c, name.lower()) for name, color in ek.plot.COLOR.items()})
