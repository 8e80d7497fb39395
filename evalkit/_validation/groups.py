"""Validate `groups=`, which declares the rows that are dependent, such as the scans of one patient."""

import weakref
from typing import Any

import numpy as np

from .arrays import Array, Column, check_same_rows
from .encoding import check_no_missing, factorize

# In nats: about 19 rows of two balanced classes, or 3 positives in 100 rows. A sequence with less can recur by chance.
MIN_REPEATED_SEQUENCE_ENTROPY = 13

# By id(), so that a slice or a copy is a plain array with no groups. The hash detects changes made in place.
_attached_groups: dict[int, tuple[int, Column, int]] = {}


def encode_groups(groups: Column, name: str = "groups") -> tuple[list[Any], Array]:
    """Return the distinct groups in sorted order, and each row's index among them. Any hashable value is a group."""
    if isinstance(groups, list):
        groups = np.fromiter(groups, object)  # so that a tuple, such as (site, patient), stays one value
    distinct, codes = factorize(groups, name)
    if getattr(groups, "dtype", None) == np.intp:  # sorted already, and none is missing
        return distinct, codes.astype(np.intp, copy=False)
    check_no_missing(distinct, codes, name, "Give each row a value.")
    try:
        order = sorted(range(len(distinct)), key=distinct.__getitem__)
    except TypeError:
        raise ValueError(f"{name} mixes values of different types, such as text and numbers. Use one type.") from None
    return [distinct[index] for index in order], np.argsort(order).take(codes)


def attach_groups(column: Array, groups: Column | None, case_count: int) -> Array:
    """Make `get_attached_groups` find `groups` and `case_count` for as long as this very array is unchanged."""
    if groups is not None:
        _attached_groups[id(column)] = hash(column.tobytes()), groups, case_count
        weakref.finalize(column, _attached_groups.pop, id(column), None)
    return column


def get_attached_groups(*columns: Any) -> tuple[Column | None, int | None]:
    """Return the groups and the number of distinct cases that are attached to one of `columns`, or None twice."""
    for column in columns:
        if (entry := _attached_groups.get(id(column))) and entry[0] == hash(column.tobytes()):
            return entry[1:]
    return None, None


def resolve_groups(groups: Column | None, class_indices: Array, actual: Any, *outputs: Any) -> Array | None:
    """Return each row's group index, from `groups` or else from the groups attached to a column, or None.

    `class_indices` encodes `actual`. Without groups, it is refused if it is several copies of one long sequence.
    """
    if groups is None:
        groups, _ = get_attached_groups(actual, *outputs)
    if groups is not None:
        group_indices = None if isinstance(groups, range) else encode_groups(groups)[1]
        check_same_rows(actual=actual, groups=groups)
        return group_indices
    if (copy_count := count_sequence_copies(class_indices)) > 1:
        row_count = len(class_indices)
        raise ValueError(
            f"actual is {copy_count:,} copies of one sequence of {row_count // copy_count:,} labels, as repeated tests "
            "of the same cases would be. Pass each row's case as groups= (groups=cv.groups after cross-validation). "
            f"If every row is a different case, pass groups=range({row_count})."
        )
    return None


def count_sequence_copies(class_indices: Array) -> int:
    """Return how many copies of one long sequence `class_indices` consists of, or 1."""
    # A string first recurs in its own doubling at its shortest period, and str.find takes linear time.
    text = class_indices.astype("<u2").tobytes().decode("utf-16-le")
    period = (text + text).find(text, 1)
    if period == len(text):
        return 1
    class_sizes = np.bincount(class_indices[:period])
    entropy = class_sizes @ np.log(period / class_sizes.clip(1))
    is_long = entropy >= MIN_REPEATED_SEQUENCE_ENTROPY and class_sizes.max() > 1  # 0, 1, 2, 0, 1, 2 is a design
    return len(text) // period if is_long else 1
