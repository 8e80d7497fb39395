"""Validate the `folds` argument of `cross_validate`, so that no fold tests on what it trained on."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from evalkit._validation.arrays import Array

from .splits import Split

PROGRESS_DELAY_SECONDS = 3.0


def iterate_splits(folds: Any, X: Any, y: Array, group_indices: Array | None) -> Iterator[Split]:
    """Yield each validated (train, test) pair of a splitter or a sequence. A long run prints its progress."""
    if hasattr(folds, "get_n_splits"):
        folds = folds.split(X, y, group_indices)
    if not isinstance(folds, Iterable):
        raise ValueError(f"folds is {folds!r}. Pass a whole number, a splitter, or (train, test) pairs.")
    pairs = folds if isinstance(folds, Sequence) else list(folds)
    if not pairs:
        raise ValueError("folds holds no (train, test) pair. A generator of folds can be used only once.")
    next_print_time = time.monotonic() + PROGRESS_DELAY_SECONDS
    has_printed = False
    for number, pair in enumerate(pairs, 1):
        yield _validate_split(pair, number, len(y), group_indices)
        is_last = number == len(pairs)
        if time.monotonic() > next_print_time or (has_printed and is_last):
            print(f"\rfold {number} of {len(pairs)}", end="\n" if is_last else "", file=sys.stderr, flush=True)
            next_print_time = time.monotonic() + 0.2
            has_printed = True


def _validate_split(pair: Any, number: int, row_count: int, group_indices: Array | None) -> Split:
    if len(pair) != 2 or not all(np.ndim(rows) == 1 and len(rows) for rows in pair):
        raise ValueError(f"Fold {number} is not a (train, test) pair with rows in both. Pass folds=[(train, test)].")
    train, test = (np.arange(row_count)[np.asarray(rows)] for rows in pair)
    is_leaked = np.isin(test, train) if group_indices is None else np.isin(group_indices[test], group_indices[train])
    if is_leaked.any():
        unit = "row" if group_indices is None else "the group of row"
        raise ValueError(f"Fold {number} both trains and tests on {unit} {test[is_leaked][0]}. Keep the two apart.")
    return train, test
