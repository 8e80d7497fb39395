"""The explorable that several lessons share: a threshold on the scores, and the precision and recall that it gives."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ipywidgets import SelectionSlider

from evalkit import Counts, Explorable, Sweep, live, plot

from .stops import are_crowded, flagging_as_many, spaced_stops
from .words import three_places

MAIL = {"TN": "delivered"}


def threshold_view(
    s: Sweep, slider: Any, start: float = 0.5, words: Mapping[str, str] = MAIL, stops: Sequence[float] | None = None
) -> Explorable:
    def draw(axes: Any, threshold: float = start) -> str:
        c = s.at(threshold)
        plot.threshold(s, threshold, axes[0], words=words, stops=stops)
        plot.fractions(c, axes[1])
        return f"Flagging scores of {s.typed(threshold)} or more: {in_words(c)}"

    return live(draw, panels=[1.75, 1], figsize=(8.4, 3), threshold=slider)


def fitted_view(s: Sweep, predicted: Any = None) -> Explorable:
    """The view on anyone's scores. It starts where it flags as many cases as `predicted` does."""
    slider, axis_stops = create_fitted_slider(s, predicted)
    return threshold_view(s, slider, slider.value, MAIL if s.positive == "spam" else {}, axis_stops)


def create_fitted_slider(s: Sweep, predicted: Any) -> tuple[SelectionSlider, list[float] | None]:
    """Return a slider over the thresholds of the unweighted sweep `s`, and the `stops` for `plot.threshold`."""
    stops = spaced_stops(s)
    if predicted is not None:
        start = flagging_as_many(s, int((predicted == s.positive).sum()))
    else:
        start = 0.5 if s.span == (0, 1) else stops[(len(stops) - 1) // 2]
    stops = sorted({*stops, start})
    slider = SelectionSlider(options=[(s.typed(stop), stop) for stop in stops], value=start)
    finite = [stop for stop in stops if math.isfinite(stop)]
    return slider, finite if are_crowded(s) else None


def in_words(c: Counts) -> str:
    precision = "undefined (nothing is flagged)" if math.isnan(c.precision) else three_places(c.precision)
    return (
        f"TP {c.tp:,}, FP {c.fp:,}, FN {c.fn:,}, TN {c.tn:,}. Precision {precision}, recall {three_places(c.recall)}."
    )
