"""The confusion matrix plot."""

import math
from collections.abc import Collection, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array

from evalkit._display.tables import escape_unprintable, format_count
from evalkit._validation.arrays import Array
from evalkit._validation.count_tables import check_orientation
from evalkit._validation.labels import Label
from evalkit.metrics.confusion import ConfusionMatrix
from evalkit.metrics.counts import Counts

from .figures import create_axes
from .style import (
    COLOR,
    FAINT,
    GREEN,
    PURPLE,
    add_polygons,
    get_binary_class_names,
    get_literal_text_options,
    update_tick_params,
)

MAX_ANNOTATED_CLASSES = 15
MAX_TICK_COUNT = 30
_CELL_VERTICES = 0.48 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def confusion_matrix(
    cm: ConfusionMatrix | Counts,
    ax: Axes | None = None,
    *,
    positive: Label | None = None,
    rows: Literal["actual", "predicted"] = "actual",
    highlight: Collection[str] | None = None,
) -> Axes:
    """Draw a confusion matrix.

    Args:
        cm: The matrix. The cells of a `Counts` are labelled and colored as TP, FP, FN and TN.
        ax: The axes to draw on. By default, those of a new figure.
        positive: Draw this class against the rest, as four outcomes. Ignored if `cm` has invalid predictions.
        rows: Whether the rows are the "actual" or the "predicted" classes.
        highlight: The outcomes to emphasise, such as ["TP", "FP"]. The others are dimmed.
    """
    check_orientation(rows)
    outcomes = np.array([["TN", "FP"], ["FN", "TP"]])
    is_binary = isinstance(cm, Counts)
    if isinstance(cm, ConfusionMatrix) and positive is not None and not cm.invalid.any():
        is_binary = True
        counts = cm.counts(positive)  # also validates positive
        if len(cm.labels) != 2:
            cm = counts
        elif cm.labels[0] == positive:
            outcomes = np.flip(outcomes)
    xlabel = "predicted" if rows == "actual" else "actual"
    if isinstance(cm, Counts):
        names = get_binary_class_names(cm.positive)
        table = np.array([[cm.tn, cm.fp], [cm.fn, cm.tp]])
        if cm.invalid:
            xlabel += f" (and {format_count(cm.invalid)} invalid on negatives)"
    else:
        names = list(map(escape_unprintable, cm.column_labels))
        table = cm.table

    ax = ax or create_axes(*compute_matrix_figsize(names))
    ax.set_label(_describe_matrix(cm, names, table))
    if rows == "predicted":
        table = table.T
        outcomes = outcomes.T
    if is_binary:
        _draw_outcome_cells(ax, table, outcomes, highlight)
    else:
        _draw_class_cells(ax, table)
    _configure_axes(ax, names, *table.shape)
    ax.set_xlabel(xlabel, weight="bold")
    ax.set_ylabel(rows, weight="bold")
    return ax


def compute_matrix_figsize(labels: Sequence[Label]) -> tuple[float, float]:
    """Return the width and height, in inches, that fit the cells and the longest of `labels` in full."""
    names = list(map(escape_unprintable, labels))
    side = min(2.2 + 0.3 * len(names), 6)
    width = side + 0.09 * max(map(len, names)) * (1 if all(map(str.isascii, names)) else 1.6)
    return width, width if _should_rotate_labels(names) else side


def _should_rotate_labels(names: Sequence[str]) -> bool:
    max_length = max(map(len, names))
    return max_length > 16 if len(names) == 2 else len(names) * (max_length - 1) > 24


def _get_cell_centers(table: Array) -> Array:
    """Return each cell's (x, y) in row-major order, shaped to broadcast against `_CELL_VERTICES`."""
    return np.argwhere(np.ones_like(table))[:, None, ::-1]


def _draw_outcome_cells(ax: Axes, table: Array, outcomes: Array, highlight: Collection[str] | None) -> None:
    """Each cell has a pale background, and a square at the matrix's center whose area is proportional to its count."""
    centers = _get_cell_centers(table)
    cells = centers + _CELL_VERTICES
    anchors = centers + 0.48 * (1 - 2 * centers)
    sides = np.sqrt(table / (table.max() or 1)).reshape(4, 1, 1)
    squares = anchors + (cells - anchors) * np.where(sides > 0, sides.clip(0.03), 0)
    colors = to_rgba_array([COLOR[outcome] for outcome in outcomes.flat])
    for index, ((row, column), outcome) in enumerate(np.ndenumerate(outcomes)):
        emphasis: dict[str, Any] = {}
        if highlight is not None and outcome in highlight:
            emphasis["weight"] = "bold"
        elif highlight is not None:
            emphasis["alpha"] = 0.55
            colors[index, 3] = 0.25
        text = f"{outcome}\n{format_count(table.item(index))}"
        ax.text(column, row, text, ha="center", va="center", size=12, in_layout=False, **emphasis)
    add_polygons(ax, cells, colors * (1, 1, 1, 0.08), edgecolors=colors)
    add_polygons(ax, squares, colors * (1, 1, 1, 0.55))


def _draw_class_cells(ax: Axes, table: Array) -> None:
    """The diagonal is green and the errors are purple, each on its own scale so that rare errors are visible."""
    row_count = len(table)
    is_diagonal = np.eye(row_count, table.shape[1]) > 0
    intensity = table / np.where(is_diagonal, table[is_diagonal].max() or 1, table[~is_diagonal].max(initial=0) or 1)
    colors = np.where(is_diagonal[..., None], to_rgba(GREEN), to_rgba(PURPLE)).astype(np.float32)
    if row_count > MAX_ANNOTATED_CLASSES:
        colors[..., 3] = np.sqrt(intensity)
        ax.imshow(colors, aspect="auto", interpolation="nearest" if row_count < 200 else "antialiased")
        return
    colors[..., 3] = 0.1 + 0.55 * intensity
    colors[table == 0] = to_rgba(FAINT, 0.07)
    add_polygons(ax, _get_cell_centers(table) + _CELL_VERTICES, colors.reshape(-1, 4))
    font_size = 12 if row_count <= 4 else min(10, 330 / row_count / len(format_count(table.max())))
    for (row, column), count in np.ndenumerate(table):
        if count or row_count <= 4:
            ax.text(column, row, format_count(count), ha="center", va="center", size=font_size)


def _configure_axes(ax: Axes, names: Sequence[str], row_count: int, column_count: int) -> None:
    step = math.ceil(len(names) / MAX_TICK_COUNT)
    start = (len(names) - 1) % step if row_count != column_count else 0  # gives the invalid predictions a tick
    rotation: dict[str, Any] = {"rotation": 90} if _should_rotate_labels(names) else {}
    for axis, count, options in ((ax.xaxis, column_count, rotation), (ax.yaxis, row_count, {})):
        tick_labels = names[start:count:step]
        axis.set_ticks(range(start, count, step), tick_labels, **get_literal_text_options(*tick_labels) | options)
    ax.set(xlim=(-0.5, column_count - 0.5), ylim=(row_count - 0.5, -0.5), frame_on=False)
    ax.xaxis.set_label_position("top")
    update_tick_params(ax.xaxis, length=0, labeltop=True, labelbottom=False)
    update_tick_params(ax.yaxis, length=0)


def _describe_matrix(cm: ConfusionMatrix | Counts, names: Sequence[str], table: Array) -> str:
    if isinstance(cm, Counts) or len(names) <= 3:
        cells = "; ".join(
            f"actual {names[row]}, predicted {names[column]}: {format_count(count)}"
            for (row, column), count in np.ndenumerate(table)
        )
        return f"Confusion matrix. {cells}."
    errors = "; ".join(
        f"{actual} taken for {predicted}: {format_count(count)}" for actual, predicted, count in cm.worst(3)
    )
    return (
        f"Confusion matrix of {len(table):,} classes, with {format_count(float(table.trace()))} of "
        f"{format_count(table.sum())} cases on the diagonal. Commonest mistakes: {errors or 'none'}."
    )
