"""The special cases of splitting: classes with too few rows, and rows that must stay together."""

import numpy as np

from evalkit._validation.arrays import Array, Column
from evalkit._validation.labels import Classes, encode_labels, format_labels, get_classes
from evalkit._validation.undefined import warn_user


def encode_strata(y: Column, stratify: bool) -> tuple[Classes, Array]:
    """Return the sorted classes and each row's class index. If `stratify` is false, all rows are one class."""
    column = encode_labels(y, "y")
    if not stratify:
        return ("all",), np.zeros(len(column.codes), dtype=np.uint16)
    classes = get_classes(column._replace(category_order=()))
    return classes, column.get_class_indices(classes).astype(np.uint16)  # NumPy radix-sorts 16-bit integers


def split_by_class(sorted_rows: Array, class_indices: Array) -> list[Array]:
    """Split `sorted_rows`, which are in order of class, into one array for each class."""
    return np.split(sorted_rows, np.bincount(class_indices).cumsum()[:-1])


def check_class_sizes(classes: Classes, class_sizes: Array, k: int) -> None:
    if k > class_sizes.sum():
        raise ValueError(f"k={k} folds need at least {k} rows, but y has {class_sizes.sum()}. Use a smaller k.")
    if (size := class_sizes.min()) < k:
        raise ValueError(
            f"class {classes[int(class_sizes.argmin())]!r} has only {size} row{'s' * int(size > 1)}, too few to "
            f"put one in each of k={k} folds. Use a smaller k, or stratify=False and pool the predictions."
        )


def ensure_classes_in_both_sets(is_test: Array, rows_by_class: list[Array], classes: Classes) -> None:
    """Swap as few entries of `is_test` as possible, so that each class has training rows and test rows."""
    for target in (True, False):
        counts = np.array([np.count_nonzero(is_test[rows] == target) for rows in rows_by_class])
        for index in np.flatnonzero(counts == 0):
            rows = rows_by_class[index]
            donor_rows = rows_by_class[counts.argmax()]
            if counts.max() > 1 and (len(rows) > 1 or not target):  # a class's only row is for training
                is_test[rows[0]] = target
                is_test[donor_rows[is_test[donor_rows] == target][0]] = not target
                counts[counts.argmax()] -= 1
    if absent := [label for label, rows in zip(classes, rows_by_class, strict=True) if is_test[rows].mean() in (0, 1)]:
        message = f"There are too few rows to put {format_labels(absent)} in both the training and the test rows."
        warn_user(message, UserWarning)


def assign_groups_to_folds(
    group_indices: Array, class_indices: Array, k: int, rng: np.random.Generator | None
) -> Array:
    """Return each row's fold. From the largest down, each group goes to the fold that has least of its classes."""
    group_count = group_indices.max() + 1
    if k > group_count:
        raise ValueError(f"k={k} folds need at least {k} groups, but groups has {group_count}. Use a smaller k.")
    class_fractions = np.zeros((group_count, int(class_indices.max()) + 1))
    np.add.at(class_fractions, (group_indices, class_indices), 1)
    group_sizes = class_fractions.sum(axis=1)
    class_fractions /= class_fractions.sum(axis=0)
    order = np.arange(group_count) if rng is None else rng.permutation(group_count)
    fold_fractions = np.zeros((k, class_fractions.shape[1]))
    fold_sizes = np.zeros(k)
    fold_by_group = np.empty(group_count, dtype=np.intp)
    for group in order[np.argsort(-group_sizes[order], kind="stable")]:
        overlaps = (fold_fractions @ class_fractions[group] / class_fractions[group].sum()).round(12)
        fold = fold_by_group[group] = np.lexsort((fold_sizes, overlaps))[0]
        fold_fractions[fold] += class_fractions[group]
        fold_sizes[fold] += group_sizes[group]
    return fold_by_group[group_indices]
