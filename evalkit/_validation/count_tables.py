"""Validate counts that were made elsewhere: a confusion matrix, or TP, FP, FN and TN."""

import math
import re
from typing import Any

import numpy as np

from .arrays import Array, Column, convert_to_wide_type
from .axis_names import get_axis_names, match_names
from .labels import Classes, format_labels, validate_classes

# The first match decides, so that "predicted_is_gold" is a prediction.
AXIS_TITLE_PATTERNS = {
    "predicted": r"predict|preds?(?![a-z])",
    "actual": r"true|truth|(?<![a-z])(actual|gold|reference)",
}


def validate_count(name: str, count: Any) -> Any:
    """Return `count` in a type that cannot overflow. An array's entries are not checked."""
    count = convert_to_wide_type(count)
    if not isinstance(count, np.ndarray) and not (isinstance(count, int | float) and 0 <= count < math.inf):
        raise ValueError(f"{name} is a count, so it must be a number, 0 or more, but is {count!r}.")
    return count


def check_orientation(rows: str) -> None:
    if rows not in ("actual", "predicted"):
        raise ValueError(f"rows must be 'actual' or 'predicted', not {rows!r}.")


def validate_table(table: Any, labels: Column, rows: str) -> tuple[Classes, Array]:
    """Return the classes, and the counts with actual classes in rows. A last column holds any invalid predictions."""
    check_orientation(rows)
    classes = validate_classes(labels)
    cells = np.asarray(table)
    if cells.dtype.kind not in "iuf" or not (np.isfinite(cells) & (cells >= 0) & (cells == cells.round())).all():
        raise ValueError("table must hold counts: whole numbers, 0 or more. Convert proportions to counts first.")
    if cells.ndim != 2 or not 0 < cells.sum(dtype=float) < 2**53:
        raise ValueError("table must have two dimensions, and count at least one case and fewer than 2**53.")
    axes: list[Any] = [table.index, table.columns] if hasattr(table, "iloc") else [None, None]
    if rows == "predicted":
        cells = cells.T
        axes.reverse()
    for axis, role in zip(axes, ("actual", "predicted"), strict=True):
        title = getattr(axis, "name", None)
        title_roles = (name for name, pattern in AXIS_TITLE_PATTERNS.items() if re.search(pattern, str(title).lower()))
        if next(title_roles, role) != role:
            raise ValueError(f"rows={rows!r} contradicts table's axis named {title!r}. Correct rows= or that name.")
    row_indices = _match_axis(axes[0], cells, classes)
    column_indices = _match_axis(axes[1], cells.T, classes)
    if row_indices.max() == len(classes):
        raise ValueError(
            f"table has the actual class {axes[0][row_indices.argmax()]!r}, which is not in labels "
            f"({format_labels(classes)}). Add it to labels, or pass table.to_numpy() to match by position."
        )
    matrix = np.zeros((len(classes), max(len(classes), column_indices.max() + 1)), np.int64)
    np.add.at(matrix, np.ix_(row_indices, column_indices), cells.astype(np.int64))
    return classes, matrix


def _match_axis(axis: Any, cells: Array, classes: Classes) -> Array:
    """Return the class index of each row of `cells`, by name if `axis` has names. Other names get `len(classes)`."""
    names = get_axis_names(axis)
    if names is None:
        if len(cells) != len(classes):
            raise ValueError(f"table needs a row and a column for each of the {len(classes)} labels.")
        if axis is not None and set(axis) == set(classes) and tuple(axis) != classes:
            raise ValueError(f"table's own labels run {list(axis)}. Put its rows and columns in labels' order.")
        return np.arange(len(classes))
    matches = match_names(names, classes)
    is_row_sum, is_column_sum = (np.array_equal(lines[-1], lines[:-1].sum(axis=0)) for lines in (cells, cells.T))
    # One class can equal the sum of the others by chance, so a margin needs a second sign.
    is_named_total = re.search(r"\b(all|totals?|sum)\b", str(names[-1]).lower())
    if is_row_sum and (is_named_total or (len(names) > 2 and (is_column_sum or matches[-1] is None))):
        raise ValueError(f"table's {names[-1]!r} is the sum of the other classes. Remove the margins.")
    if all(match is None for match in matches):
        raise ValueError(
            f"table's axis has the names {format_labels(names)}, and none is in labels ({format_labels(classes)}). "
            "Rename them, or pass table.to_numpy() to match by position."
        )
    for index, match in enumerate(matches):
        if match is not None and matches.count(match) > 1:
            raise ValueError(f"table has {names[index]!r} and another name for the class {match!r}. Use one name.")
    return np.array([len(classes) if match is None else classes.index(match) for match in matches])
