"""Validate scores against their labels. Scores are one column, or a column of probabilities for each class."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Column, check_range, check_same_rows, convert_to_numbers
from .axis_names import get_axis_names, match_names
from .labels import (
    Classes,
    EncodedColumn,
    Label,
    encode_labels,
    format_labels,
    get_classes,
    has_positive,
    resolve_positive,
)

SINGLE_COLUMN_FIX = "Pass only the positive class's column"


class BinaryScores(NamedTuple):
    is_positive: Array
    scores: Array
    positive: Label


def validate_scores(actual: Column, scores: Column, positive: Label | None, labels: Column | None) -> BinaryScores:
    """Return which rows are positive, and each row's score for the positive class."""
    column = encode_labels(actual, "actual")
    result = validate_score_column(column, get_classes(column, labels), scores, positive)
    check_same_rows(actual=actual, scores=scores)
    return result


def validate_score_column(
    actual: EncodedColumn, classes: Classes, scores: Column, positive: Label | None
) -> BinaryScores:
    if has_class_columns(scores):
        if classes in ((0,), (1,)):  # 0/1 labels imply both classes
            classes = (0, 1)
        values = _select_class_columns(scores, classes)[:, classes.index(resolve_positive(classes, positive))]
    else:
        values = convert_to_numbers(scores, "scores")
    positive = resolve_positive(classes, positive)
    if positive not in actual.labels:
        return BinaryScores(np.zeros(len(actual.codes), dtype=bool), values, positive)
    return BinaryScores(actual.codes == actual.codes.dtype.type(actual.labels.index(positive)), values, positive)


def validate_probabilities(
    actual: Column, scores: Column, positive: Label | None, labels: Column | None
) -> BinaryScores:
    """Like `validate_scores`, for scores that must lie from 0 to 1."""
    is_positive, values, positive = validate_scores(actual, scores, positive, labels)
    check_range(values, "scores", 1, "probabilities, from 0 to 1")
    return BinaryScores(is_positive, values.astype(float), positive)


def get_true_class_probabilities(
    actual: Column, scores: Column, positive: Label | None, labels: Column | None
) -> Array:
    """Return the probability that `scores` gives to each row's actual class."""
    if positive is None and has_class_columns(scores):
        column = encode_labels(actual, "actual")
        classes = get_classes(column, labels)
        if not has_positive(classes, positive):
            table = _select_class_columns(scores, classes)
            check_same_rows(actual=actual, scores=scores)
            return table[np.arange(len(table)), column.get_class_indices(classes).astype(np.intp)].astype(float)
    is_positive, probabilities, _ = validate_probabilities(actual, scores, positive, labels)
    return np.where(is_positive, probabilities, 1 - probabilities)


def has_class_columns(scores: Any) -> bool:
    shape: tuple[int, ...] = np.shape(scores[:1]) if isinstance(scores, list | tuple) else getattr(scores, "shape", ())
    return len(shape) == 2 and shape[-1] > 1


def find_improper_rows(table: Array) -> Array:
    """Return which rows of `table` are not probabilities that add up to 1, allowing for rounding."""
    tolerance = min(0.01 + 0.005 * table.shape[1], 0.1)
    return (np.abs(table.sum(axis=1) - 1) > tolerance) | ((table < 0) | (table > 1)).any(axis=1)


def _select_class_columns(scores: Any, classes: Classes) -> Array:
    """Return the probabilities with one column for each of `classes`, in that order."""
    table = np.column_stack([convert_to_numbers(column, "scores") for column in np.asarray(scores).T])
    is_improper = find_improper_rows(table)
    if is_improper.any():
        raise ValueError(
            f"scores has several columns, but its row at position {is_improper.argmax()} does not hold probabilities "
            f"that add up to 1. {SINGLE_COLUMN_FIX}."
        )
    if names := get_axis_names(getattr(scores, "columns", None)):
        matches = match_names(names, classes)
        if unmatched := [label for label in classes if matches.count(label) != 1]:
            raise ValueError(
                f"scores has the columns {format_labels(names)}, but needs exactly one named for "
                f"{format_labels(unmatched)}. {SINGLE_COLUMN_FIX}, or rename the columns to the classes."
            )
        return table[:, [matches.index(label) for label in classes]]
    if classes != tuple(sorted(classes)):
        raise ValueError(
            f"The columns of scores could follow the order {format_labels(classes)}, or the sorted order "
            f"that predict_proba uses. {SINGLE_COLUMN_FIX}, or a DataFrame with the classes as its column names."
        )
    if table.shape[1] != len(classes):
        raise ValueError(
            f"scores has {table.shape[1]} columns, but the classes are {format_labels(classes)}. {SINGLE_COLUMN_FIX} "
            "or, if these rows lack a class, list every class in labels=."
        )
    return table
