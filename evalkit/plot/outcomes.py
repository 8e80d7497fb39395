"""Plots of the four outcomes: how a threshold divides the cases into them, and how metrics are computed from them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon
from matplotlib.text import Text

from evalkit._display.tables import format_count, format_value
from evalkit._validation.arrays import Array
from evalkit.metrics.counts import Counts
from evalkit.metrics.curves import Sweep

from .figures import create_axes
from .style import (
    COLOR,
    FAINT,
    INK,
    MARKER,
    PAPER,
    add_polygons,
    create_rectangle,
    get_binary_class_names,
    get_literal_text_options,
    get_outcome_count,
    update_tick_params,
)

OUTCOME_CAPTIONS = {"TP": "caught", "FP": "false alarms", "FN": "missed", "TN": "cleared"}
ROW_OUTCOMES = (("FN", "TP"), ("TN", "FP"))  # indexed by the row's y: the outcomes below and above the threshold
BIN_COUNT = 40
BIN_EDGES = np.linspace(0, 1, BIN_COUNT + 1)  # in x coordinates
MAX_MARKERS_PER_BIN = 16
MAX_BAR_HEIGHT = 0.7  # as a fraction of the row's height
MIN_WIDTH_FOR_BOLD = 235  # points
FRACTIONS = {  # the numerator's outcomes, the denominator's other outcomes, and the question that the metric answers
    "precision": (["TP"], ["FP"], "of the flagged, how much is {positive}?"),
    "recall": (["TP"], ["FN"], "of the {positive}, how much is flagged?"),
    "specificity": (["TN"], ["FP"], "of the rest, how much is left alone?"),
    "fpr": (["FP"], ["TN"], "of the rest, how much is flagged?"),
    "accuracy": (["TP", "TN"], ["FP", "FN"], "of all the cases, how much is right?"),
}


class _CountLabel(Text):
    """Bold text, unless the axes are too narrow for two bold labels side by side, as on a phone."""

    def draw(self, renderer: Any) -> None:
        is_narrow = self.axes and self.axes.bbox.width < renderer.points_to_pixels(MIN_WIDTH_FOR_BOLD)
        self.set_fontweight("normal" if is_narrow else "bold")
        super().draw(renderer)


def threshold(
    s: Sweep,
    at: float,
    ax: Axes | None = None,
    *,
    words: Mapping[str, str] | None = None,
    stops: Sequence[float] | None = None,
) -> Axes:
    """Draw the cases by score and class, divided into TN, FP, FN and TP by a threshold.

    Up to a few hundred unweighted cases get a marker each. Otherwise they are drawn as histograms.

    Args:
        s: The result of `ek.sweep`.
        at: The threshold.
        ax: The axes to draw on. By default, those of a new figure.
        words: Replaces the captions of outcomes, as in {"TN": "delivered"}.
        stops: Increasing scores to space evenly along the axis. By default, the two ends of `s.span`.
    """
    ax = ax or create_axes(5.5, 3)
    counts = s.at(at)
    captions = {**OUTCOME_CAPTIONS, **(words or {})}
    knot_scores = np.array(s.span if stops is None else stops, dtype=float)
    knot_x = np.linspace(0, 1, len(knot_scores))
    threshold_x = float(np.interp(at, knot_scores, knot_x))

    edges = np.interp(BIN_EDGES, knot_x, knot_scores)
    cumulative = [scores.count_below_edges(edges) for scores in (s.positive_scores, s.negative_scores)]
    bin_counts = np.diff(cumulative)
    max_count = bin_counts.max()
    has_markers = max_count <= MAX_MARKERS_PER_BIN and s.positive_scores.weights is None
    scales = (1, 1) if has_markers else _compute_row_scales(bin_counts)
    for y, scores in ((1, s.negatives), (0, s.positives)):
        outcomes = ROW_OUTCOMES[y]
        count_below = get_outcome_count(counts, outcomes[0])
        regions = [create_rectangle(*span, y, y + 0.98) for span in pairwise([-0.03, threshold_x, 1.03])]
        add_polygons(ax, regions, [to_rgba(COLOR[outcome], 0.17) for outcome in outcomes])
        if has_markers:
            _draw_markers(ax, y, cumulative[y], count_below, np.interp(scores, knot_scores, knot_x), max_count)
        else:
            _draw_bars(ax, y, cumulative[y], count_below, threshold_x, scales[y])
        for outcome, x, alignment in zip(outcomes, (-0.015, 1.015), ("left", "right"), strict=True):
            count = get_outcome_count(counts, outcome)
            caption = captions[outcome].replace("alarms", "alarm") if count == 1 else captions[outcome]
            text = f"{outcome} {format_count(count)} {caption}"
            options = {"weight": "bold", "clip_on": False, "in_layout": False, **get_literal_text_options(text)}
            ax.add_artist(_CountLabel(x, y + 0.86, text, color=INK, ha=alignment, va="center", **options))

    # The line has gaps at the height of the count labels.
    ax.plot([threshold_x] * 8, [0, 0.76, np.nan, 0.96, 1.76, np.nan, 1.96, 2.05], color=INK, linewidth=2)
    if threshold_x >= 0.25:
        ax.text(threshold_x, 2.14, "let pass ◂ ", ha="right", va="center", in_layout=False)
    if threshold_x <= 0.75:
        ax.text(threshold_x, 2.14, " ▸ flagged", va="center", in_layout=False)
    _configure_axes(ax, s, knot_scores, knot_x, magnification=scales[1] / scales[0])
    description = ", ".join(f"{outcome} {format_count(get_outcome_count(counts, outcome))}" for outcome in COLOR)
    ax.set_label(f"Scores cut at {at:g}: {description}.")
    return ax


def _compute_row_scales(bin_counts: Array) -> tuple[float, float]:
    """Return the count of a full-height bar in the positive row and in the negative row.

    The rows share a scale, unless that would flatten the positives. A bin over twice as tall as any other is clipped.
    """
    positive, negative = (
        min(largest, 2 * second) or min(largest, 1) or 1 for second, largest in np.sort(bin_counts)[:, -2:]
    )
    if negative < 10 * positive:
        return max(positive, negative), max(positive, negative)
    return negative / 10 ** int(np.log10(negative / positive)), negative


def _draw_markers(ax: Axes, y: int, cumulative: Array, count_below: int, case_x: Array, max_count: int) -> None:
    """Draw each case at its own `case_x`, stacked on the lower-scoring cases in its bin."""
    rank_in_bin = np.arange(len(case_x)) - cumulative[:-1].repeat(np.diff(cumulative))
    step = MAX_BAR_HEIGHT / max(max_count, 6)
    case_y = y + 0.03 + step * (rank_in_bin + 0.5)
    size = min(65 * step, 7)
    for outcome, cases in zip(ROW_OUTCOMES[y], (slice(count_below), slice(count_below, None)), strict=True):
        ax.plot(case_x[cases], case_y[cases], MARKER[outcome], color=COLOR[outcome], ms=size, mew=size / 14, mec=PAPER)


def _draw_bars(ax: Axes, y: int, cumulative: Array, count_below: int, threshold_x: float, scale: float) -> None:
    """Draw a histogram, split at `threshold_x`. A single case stays visible, and a clipped bar shows its count."""
    lefts = BIN_EDGES[:-1] + 0.002
    rights = BIN_EDGES[1:] - 0.002
    bin_counts = np.diff(cumulative)
    has_below = np.diff(np.minimum(cumulative, count_below)) > 0
    has_above = np.diff(np.maximum(cumulative, count_below)) > 0
    split_x = np.select([~has_below, ~has_above], [lefts, rights], threshold_x).clip(lefts, rights)
    bottoms = np.full(BIN_COUNT, y)
    tops = y + 0.01 + (MAX_BAR_HEIGHT * bin_counts / scale).clip(0.02, MAX_BAR_HEIGHT)
    for index in np.flatnonzero(bin_counts > scale):
        x, alignment = (rights[index] + 0.008, "left") if index < BIN_COUNT / 2 else (lefts[index] - 0.008, "right")
        bbox = {"facecolor": PAPER, "linewidth": 0, "pad": 0.5}  # hides the threshold line behind the text
        text = f"↑{format_count(bin_counts[index])}"
        ax.text(x, y + 0.6, text, ha=alignment, va="center", bbox=bbox, in_layout=False)
    spans = pairwise([lefts, split_x, rights])
    for outcome, (starts, stops), has_cases in zip(ROW_OUTCOMES[y], spans, (has_below, has_above), strict=True):
        rectangles = np.array([(starts, bottoms), (starts, tops), (stops, tops), (stops, bottoms)]).transpose(2, 0, 1)
        if has_cases.any():
            vertices = rectangles[has_cases].reshape(-1, 2)
            ax.add_artist(Polygon(vertices, facecolor=COLOR[outcome], linewidth=0, label=outcome))


def _configure_axes(ax: Axes, s: Sweep, knot_scores: Array, knot_x: Array, magnification: float) -> None:
    is_linear = len(knot_x) == 2
    ticks = np.linspace(0, 1, 6) if is_linear else knot_x[np.linspace(0, len(knot_x) - 1, 5).round().astype(int)]
    for digits in range(3, 17):  # the fewest significant digits that distinguish the ticks
        tick_labels = [f"{float(f'{score:.{digits}g}'):.15g}" for score in np.interp(ticks, knot_x, knot_scores)]
        if len(set(tick_labels)) == len(set(ticks)):
            break
    ax.set_xticks(ticks, tick_labels)
    row_labels = [f"actually\n{name}" for name in get_binary_class_names(s.positive)]
    if magnification > 1:
        row_labels[1] += f"\n(bars × {magnification:,.0f})"
    ax.set_yticks([1.45, 0.45], row_labels, **get_literal_text_options(*row_labels))
    ax.set(xlim=(-0.03, 1.03), ylim=(0, 2.26), xlabel="score" if is_linear else "score (stretched where crowded)")
    update_tick_params(ax.yaxis, length=0)
    ax.spines["left"].set_visible(False)


def fractions(counts: Counts, ax: Axes | None = None, metrics: Sequence[str] = ("precision", "recall")) -> Axes:
    """Draw each metric as a stacked bar of the outcomes in its denominator, under the question that it answers.

    Args:
        counts: The four outcomes' counts.
        ax: The axes to draw on. By default, those of a new figure.
        metrics: Any of "precision", "recall", "specificity", "fpr" and "accuracy".
    """
    ax = ax or create_axes(3.4, 1.4 * len(metrics))
    titles = []
    for row, metric in enumerate(metrics):
        numerator, remainder, question = FRACTIONS[metric]
        outcomes = numerator + remainder
        if counts.invalid and "TN" in outcomes:
            outcomes.append("invalid")
        sizes = [get_outcome_count(counts, outcome) for outcome in outcomes]
        edges = np.cumsum([0, *sizes]) / (sum(sizes) or 1)
        segments = [create_rectangle(*span, row + 0.43, row + 0.66) for span in [(0, 1), *pairwise(edges)]]
        add_polygons(ax, segments, [to_rgba(FAINT, 0.15), *(COLOR.get(outcome, FAINT) for outcome in outcomes)])
        terms = [f"{format_count(size)} {outcome}" for size, outcome in zip(sizes, outcomes, strict=True)]
        if len(numerator) == 1:
            formula = f"{terms[0]} ÷ ({' + '.join(terms)})"
        else:
            formula = f"({' + '.join(terms[: len(numerator)])}) ÷ {format_count(sum(sizes))}"
        title = f"{'false positive rate' if metric == 'fpr' else metric} {format_value(getattr(counts, metric))}"
        titles.append(title)
        question = question.format(positive=get_binary_class_names(counts.positive)[1])
        ax.text(0, row + 0.1, title, va="center", size=12, weight="bold")
        ax.text(0, row + 0.3, question, va="center", **get_literal_text_options(question))
        ax.text(0, row + 0.78, formula, va="center")
    ax.set(xlim=(0, 1), ylim=(len(metrics), 0), xticks=[], yticks=[], frame_on=False)
    ax.set_label(f"Bars: {', '.join(titles)}.")
    return ax
