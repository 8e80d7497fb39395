"""Validate and encode multilabel data, in which each row holds a set of labels."""

from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Column, check_same_rows, convert_to_vector, count_rows
from .labels import Classes, encode_labels, get_classes


class EncodedSets(NamedTuple):
    """Each array lists (row, label) pairs, encoded as `row * len(labels) + label index`."""

    labels: Classes  # the classes, followed by any invalid predictions
    class_count: int
    row_count: int
    actual: Array
    predicted: Array


def has_label_sets(values: Any) -> bool:
    if isinstance(values, list | tuple) or getattr(values, "dtype", None) == np.object_:
        return len(values) > 0 and isinstance(next(iter(values)), Set)
    return False


def encode_sets(actual: Column, predicted: Column, labels: Column | None) -> EncodedSets:
    actual_rows, actual_labels = _flatten_sets(actual, "actual")
    predicted_rows, predicted_labels = _flatten_sets(predicted, "predicted")
    check_same_rows(actual=actual, predicted=predicted)
    known_labels = actual_labels or predicted_labels or labels
    if known_labels is None:
        raise ValueError("Every set in actual and predicted is empty. List the possible labels in labels=.")
    actual_column = encode_labels(known_labels, "actual (its sets concatenated)")
    predicted_column = encode_labels(predicted_labels or known_labels, "predicted (its sets concatenated)")
    # Sets can share no label by chance, so only the spelling and the type of the predicted labels are checked.
    all_labels = list(dict.fromkeys(predicted_column.labels + actual_column.labels))
    classes = get_classes(actual_column, labels, predicted_column._replace(labels=all_labels))
    all_classes = (*classes, *sorted(set(predicted_column.labels).difference(classes), key=str))
    actual_indices = actual_column.get_class_indices(all_classes)[: len(actual_rows)]
    predicted_indices = predicted_column.get_class_indices(all_classes)[: len(predicted_rows)]
    actual_pairs = actual_rows * len(all_classes) + actual_indices
    predicted_pairs = predicted_rows * len(all_classes) + predicted_indices
    return EncodedSets(all_classes, len(classes), count_rows(actual), actual_pairs, predicted_pairs)


def _flatten_sets(values: Column, name: str) -> tuple[Array, list[Any]]:
    """Return the row index of each label in the sets, and those labels."""
    sets = convert_to_vector(values, name).tolist()
    for position, row in enumerate(sets):
        if not isinstance(row, Set):
            raise ValueError(f"{name} holds {row!r} at position {position}. Give each row a set, even if empty.")
    rows = np.repeat(np.arange(len(sets)), [len(row) for row in sets])
    return rows, [label for row in sets for label in row]
