"""Ways to divide the rows into a training set and a test set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evalkit._display.summaries import summarize_folds
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import Array, Column, check_fraction, check_integer, check_same_rows, convert_to_vector
from evalkit._validation.groups import encode_groups

from .stratification import (
    assign_groups_to_folds,
    check_class_sizes,
    encode_strata,
    ensure_classes_in_both_sets,
    split_by_class,
)

type Split = tuple[Array, Array]  # the indices of the training rows, and of the test rows


def holdout(y: Column, test_size: float = 0.25, *, seed: int = 0, stratify: bool = True) -> Split:
    """Return the row indices of a random training set and test set.

    Args:
        y: The label of each row.
        test_size: The proportion of the rows in the test set.
        seed: The seed of the shuffle.
        stratify: Whether each class keeps its proportion, and has rows in both sets.

    >>> train, test = holdout(["a"] * 4 + ["b"] * 8, test_size=0.25)
    >>> len(train), len(test)
    (9, 3)
    """
    check_fraction("test_size", test_size)
    classes, class_indices = encode_strata(y, stratify)
    row_count = len(class_indices)
    test_count = round(row_count * test_size)
    if not 0 < test_count < row_count:
        raise ValueError(f"test_size={test_size} of {row_count} rows leaves one set empty. Use another size.")

    # Shuffle the rows, then sort them by class, keeping the shuffled order within each class.
    rng = np.random.default_rng(seed)
    shuffled_rows = rng.permutation(row_count)
    sorted_rows = shuffled_rows[np.argsort(class_indices[shuffled_rows], kind="stable")]
    # Take evenly spaced rows. For 3 of 12 rows: positions 0, 4 and 8, all shifted by a random 0 to 3.
    positions = (np.arange(test_count) * row_count + rng.integers(row_count)) // test_count
    is_test = np.zeros(row_count, dtype=bool)
    is_test[sorted_rows[positions]] = True
    ensure_classes_in_both_sets(is_test, split_by_class(sorted_rows, class_indices), classes)
    return _create_split(is_test)


def kfold(
    y: Column,
    k: int = 10,
    *,
    seed: int = 0,
    shuffle: bool = True,
    stratify: bool = True,
    groups: Column | None = None,
) -> Folds:
    """Divide the rows into `k` folds, and return a (train, test) pair of row indices for each.

    Args:
        y: The label of each row.
        k: The number of folds. `len(y)` gives leave-one-out.
        seed: The seed of the shuffle.
        shuffle: Whether rows are assigned at random, or in their order.
        stratify: Whether each class is spread evenly over the folds.
        groups: Each row's group, such as its patient or its date. A group stays in one fold.

    >>> [test.tolist() for train, test in kfold([0, 0, 1, 1], k=2, shuffle=False)]
    [[0, 2], [1, 3]]
    """
    k = check_integer("k", k, minimum=2)
    classes, class_indices = encode_strata(y, stratify)
    row_count = len(class_indices)
    rng = np.random.default_rng(seed)
    if groups is not None:
        _, group_indices = encode_groups(groups)
        check_same_rows(y=y, groups=groups)
        fold_of = assign_groups_to_folds(group_indices, class_indices, k, rng if shuffle else None)
        return Folds(fold_of, k, convert_to_vector(groups, "groups"))
    if k == row_count:
        return Folds(np.arange(row_count), k)
    check_class_sizes(classes, np.bincount(class_indices), k)
    if not stratify:  # data that was shuffled with the same seed would otherwise give stratified folds
        (rng,) = rng.spawn(1)

    # Each class takes the next entries of the cycle 0, 1, ..., k - 1, 0, 1, ..., so it is spread evenly over the folds.
    fold_cycle = np.tile(np.arange(k), row_count // k + 1)
    fold_of = np.empty(row_count, dtype=np.min_scalar_type(k))
    for rows in split_by_class(np.argsort(class_indices, kind="stable"), class_indices):
        class_folds, fold_cycle = np.split(fold_cycle, [len(rows)])
        fold_of[rows] = rng.permutation(class_folds) if shuffle else np.sort(class_folds)
    return Folds(fold_of, k)


def time_splits(y: Column, k: int = 5, *, gap: int = 0) -> list[Split]:
    """Return (train, test) pairs that test on each of the last `k` blocks of rows, and train only on earlier rows.

    Args:
        y: The label of each row, in time order.
        k: The number of test blocks.
        gap: The number of rows to leave out before each test block.

    >>> [(train.tolist(), test.tolist()) for train, test in time_splits([0, 1, 0, 1, 0, 1], k=2)]
    [([0, 1], [2, 3]), ([0, 1, 2, 3], [4, 5])]
    """
    k = check_integer("k", k, minimum=1)
    gap = check_integer("gap", gap, minimum=0)
    row_count = len(convert_to_vector(y, "y"))
    block_size = row_count // (k + 1)
    first_test_row = row_count - k * block_size
    if block_size == 0 or first_test_row <= gap:
        raise ValueError(f"y has {row_count} rows, too few for k={k} and gap={gap}. Make one of them smaller.")
    starts = range(first_test_row, row_count, block_size)
    return [(np.arange(start - gap), np.arange(start, start + block_size)) for start in starts]


class Folds(TableDisplay, Sequence[Split]):
    """A sequence of (train, test) pairs. Row i is tested in fold `fold_of[i]`."""

    def __init__(self, fold_of: Array, k: int, groups: Array | None = None) -> None:
        self.fold_of = fold_of
        self.k = k
        self.groups = groups

    def __len__(self) -> int:
        return self.k

    def __getitem__(self, index: Any) -> Any:
        folds = range(self.k)[index]  # as in a list, -1 is the last fold, and a slice gives several
        if isinstance(folds, range):
            return [self[fold] for fold in folds]
        return _create_split(self.fold_of == folds)

    to_table = summarize_folds


def _create_split(is_test: Array) -> Split:
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)
