"""Mirrored histograms of two classes' scores."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from evalkit.metrics.curves import Sweep

from .figures import create_axes
from .style import COLOR, GREEN, INK, PURPLE

_CORNER_POSITIONS = ((0.04, 0.94), (0.96, 0.94), (0.04, 0.07), (0.96, 0.07))


def histograms(s: Sweep, ax: Axes | None = None, *, threshold: float | None = None, bins: int = 25) -> Axes:
    """Draw the histogram of the positive cases' scores upwards, and that of the negative cases' downwards.

    Args:
        s: The result of `ek.sweep`.
        ax: The axes to draw on. By default, those of a new figure.
        threshold: If given, a line marks it and the bars are colored by outcome.
        bins: The number of bins, which have equal widths.
    """
    ax = ax or create_axes(5, 3)
    low, high = s.span
    edges = np.linspace(low, high, bins + 1)
    step_x = edges.repeat(2)[1:-1]
    has_threshold = threshold is not None
    counts = s.at(-np.inf if threshold is None else threshold)
    peaks = []
    for scores, sign, count_below, outcomes, class_color in (
        (s.positive_scores, 1, counts.fn, ("FN", "TP"), GREEN),
        (s.negative_scores, -1, counts.tn, ("TN", "FP"), PURPLE),
    ):
        # The bin that contains the threshold is stacked, so that each color's area is its count.
        cumulative = scores.count_below_edges(edges)
        total = np.diff(cumulative).repeat(2)
        below = np.diff(np.minimum(cumulative, count_below)).repeat(2)
        for outcome, base, top in zip(outcomes, (0 * below, below), (below, total), strict=True):
            vertices = np.column_stack([np.append(step_x, step_x[::-1]), sign * np.append(top, base[::-1])])
            ax.add_artist(Polygon(vertices, facecolor=COLOR[outcome] if has_threshold else class_color, linewidth=0))
        peaks.append(sign * total.max())

    top, bottom = peaks
    height = top - bottom
    if threshold is not None:
        x = min(max(threshold, low), high)
        ax.add_artist(Line2D([x, x], [bottom - 0.04 * height, top + 0.04 * height], color=INK))
    margin = 0.02 * (high - low)
    ax.set(xlim=(low - margin, high + margin), ylim=(bottom - height / 4, top + height / 4))
    ax.set(xlabel="score", ylabel="cases")
    ax.yaxis.set_major_formatter(_format_magnitude)
    names = ("FN", "TP", "TN", "FP") if has_threshold else ("positives", "", "negatives", "")
    for name, (x, y) in zip(names, _CORNER_POSITIONS, strict=True):
        bbox = {"facecolor": COLOR[name], "alpha": 0.4, "linewidth": 0, "pad": 1.5} if has_threshold else None
        ax.text(x, y, name, transform=ax.transAxes, ha="left" if x < 0.5 else "right", va="center", bbox=bbox)
    ax.set_label(
        f"Histograms of the scores of {len(s.positives):,} positive and {len(s.negatives):,} negative cases, "
        f"from {low:.3g} to {high:.3g}."
    )
    return ax


def _format_magnitude(value: float, _: float) -> str:
    return f"{abs(value):,.10g}"
