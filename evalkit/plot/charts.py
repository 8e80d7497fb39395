"""Bar charts, curves and fold diagrams."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from evalkit._display.tables import format_value
from evalkit.metrics.calibration import Calibration
from evalkit.metrics.curves import Sweep
from evalkit.model_selection.splits import Split

from .figures import create_axes
from .style import FAINT, GREEN, PURPLE, SKY, add_polygons, create_rectangle, get_literal_text_options

_CURVE_STYLE: dict[str, Any] = {"color": GREEN, "linewidth": 2}


def bars(values: Mapping[str, float], ax: Axes | None = None, *, color: Any = GREEN, low: float = 0.0) -> Axes:
    """Draw a labelled horizontal bar for each value.

    Args:
        values: Maps each bar's name to its length. A pandas Series works too.
        ax: The axes to draw on. By default, those of a new figure.
        color: One color, or a list with one for each bar.
        low: The scale runs from `low` to 1, and extends to include every finite value.
    """
    ax = ax or create_axes(5, 0.7 + 0.45 * len(values))
    values = dict(values)
    names = list(map(str, values))
    numbers = list(map(float, values.values()))
    finite = list(filter(math.isfinite, numbers))
    low = min([low, *finite])
    high = max([1.0, *finite])
    lengths = np.nan_to_num(numbers, posinf=1.1 * high, neginf=low)
    add_polygons(ax, [create_rectangle(0, length, row - 0.3, row + 0.3) for row, length in enumerate(lengths)], color)
    for row, number in enumerate(numbers):
        ax.text(max(lengths[row], 0), row, f" {format_value(number)}", va="center")
    ax.set_yticks(range(len(names)), names, **get_literal_text_options(*names))
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
    ax.set_xticks([low, (low + 1) / 2, 1] if high == 1 and low in (-1, 0) else ticks)
    ax.set_xlim(low, high + 0.25 * (high - low))
    ax.set_ylim(len(names) - 0.5, -0.5)
    description = ", ".join(f"{name} {format_value(float(value))}" for name, value in values.items())
    ax.set_label(f"Bars. {description}.")
    return ax


def roc_curve(s: Sweep, ax: Axes | None = None, **line: Any) -> Axes:
    """Plot recall against the false positive rate. The dashed line is chance level.

    Args:
        s: The result of `ek.sweep`.
        ax: The axes to draw on. By default, those of a new figure.
        **line: Options for `ax.plot`, such as `color` and `label`.
    """
    ax = _prepare_curve_axes(ax, "false positive rate", "recall")
    ax.plot(np.append(0, s.fpr), np.append(0, s.recall), **_CURVE_STYLE | line)
    ax.set_label(f"ROC curve for class {s.positive}, with area {format_value(s.roc_auc)}.")
    return ax


def pr_curve(s: Sweep, ax: Axes | None = None, **line: Any) -> Axes:
    """Plot precision against recall, as the steps that average precision sums. The dashed line is chance level.

    Args:
        s: The result of `ek.sweep`.
        ax: The axes to draw on. By default, those of a new figure.
        **line: Options for `ax.plot`, such as `color` and `label`.
    """
    ax = _prepare_curve_axes(ax, "recall", "precision", reference_y=[s.precision[-1]] * 2)
    ax.plot(s.recall, s.precision, drawstyle="steps-pre", **_CURVE_STYLE | line)
    # The first step is dotted, because no threshold gives the points along it.
    ax.plot([0, s.recall[0]], [s.precision[0]] * 2, ":", color=line.get("color", GREEN))
    ax.set_label(
        f"Precision-recall curve for class {s.positive}; average precision {format_value(s.average_precision)}."
    )
    return ax


def calibration_curve(curve: Calibration, ax: Axes | None = None, **line: Any) -> Axes:
    """Plot a reliability diagram. Calibrated scores lie on the dashed diagonal.

    Args:
        curve: The result of `ek.calibration_curve`.
        ax: The axes to draw on. By default, those of a new figure.
        **line: Options for `ax.plot`, such as `color` and `label`.
    """
    ax = _prepare_curve_axes(ax, "mean score", "share positive")
    ax.plot(curve.predicted, curve.observed, "o-", **_CURVE_STYLE | line)
    points = "; ".join(map("{:.2f} gives {:.2f}".format, curve.predicted, curve.observed, strict=True))
    ax.set_label(f"Reliability diagram of mean score against share positive: {points}.")
    return ax


def _prepare_curve_axes(ax: Axes | None, xlabel: str, ylabel: str, reference_y: Any = (0, 1)) -> Axes:
    """Return axes that span the unit square, with a dashed line whose ends are at the heights `reference_y`."""
    ax = ax or create_axes(3.6, 3.3)
    ax.plot([0, 1], reference_y, "--", color=FAINT, linewidth=1)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=xlabel, ylabel=ylabel)
    return ax


def folds(splits: Sequence[Split], ax: Axes | None = None) -> Axes:
    """Draw a stripe for each split: thin over its training rows, and thick over its test rows.

    Args:
        splits: (train, test) pairs of row indices, as `ek.kfold` returns.
        ax: The axes to draw on. By default, those of a new figure.
    """
    ax = ax or create_axes(6, 1 + 0.25 * len(splits))
    train_sets, test_sets = zip(*splits, strict=True)
    _draw_stripes(ax, train_sets, SKY, half_height=0.12)
    _draw_stripes(ax, test_sets, PURPLE, half_height=0.4)
    row_count = 1 + max(map(np.max, train_sets + test_sets))
    ax.set_yticks(range(1, len(splits) + 1, math.ceil(len(splits) / 10)))
    ax.set(xlim=(0, row_count), ylim=(len(splits) + 0.6, 0.4))
    ax.set(xlabel="row (thick: tested, thin: trained on)", ylabel="split")
    test_sizes = set(map(len, test_sets))
    size_range = " to ".join(f"{size:,}" for size in sorted({min(test_sizes), max(test_sizes)}))
    ax.set_label(f"{len(splits)} splits of {row_count:,} rows, each testing {size_range} of them.")
    return ax


def _draw_stripes(ax: Axes, row_sets: Any, color: str, half_height: float) -> None:
    """Draw a rectangle for each run of consecutive rows. They form one path, which a browser paints much faster."""
    vertices = []
    for y, rows in enumerate(row_sets, 1):
        boundaries = np.flatnonzero(np.diff(np.bincount(rows) > 0, prepend=False, append=False))
        for start, stop in boundaries.reshape(-1, 2).tolist():
            vertices += create_rectangle(start, stop, y - half_height, y + half_height)
    codes = np.resize([Path.MOVETO] + 3 * [Path.LINETO], len(vertices))
    ax.add_artist(PathPatch(Path(vertices, codes), facecolor=color, linewidth=0))
