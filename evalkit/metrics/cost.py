"""The mean cost of a classifier's errors."""

import numpy as np

from evalkit._validation.arrays import Array, Column, convert_to_nonnegative, convert_to_weights
from evalkit._validation.labels import EncodedPair, Label, encode_pair, resolve_positive


def compute_mean_cost(
    actual: Column,
    predicted: Column,
    *,
    fp: float | Column,
    fn: float | Column,
    positive: Label | None = None,
    labels: Column | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the cost of the errors, divided by the number of rows. Lower is better.

    Args:
        actual: The true label of each row.
        predicted: The predicted label of each row. A value that is not a class counts as an error.
        fp: The cost of an error on a negative row: one number, or one for each row.
        fn: The cost of an error on a positive row: one number, or one for each row.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.

    >>> compute_mean_cost([1, 1, 0, 0], [1, 0, 1, 0], fp=1, fn=20)
    5.25
    """
    pair = binarize_pair(encode_pair(actual, predicted, labels, positive), positive)
    costs = get_error_costs(pair, actual, fp=fp, fn=fn)
    return float(np.average(costs * (pair.actual != pair.predicted), weights=convert_to_weights(sample_weight, actual)))


def get_error_costs(pair: EncodedPair, actual: Column, **costs: float | Column) -> Array:
    """Return what an error would cost on each row of the binary `pair`, given the FP cost and then the FN cost."""
    fp, fn = (convert_to_nonnegative(values, name, actual) for name, values in costs.items())
    return np.where(pair.actual, fn, fp)


def binarize_pair(pair: EncodedPair, positive: Label | None) -> EncodedPair:
    """Return `pair` with the class `positive` as 1 and all other classes as 0. An invalid prediction becomes 2."""
    positive = resolve_positive(pair.classes, positive)
    if len(pair.classes) == 2 and pair.classes[1] == positive:
        return pair._replace(classes=(0, 1))
    binary_indices = np.array([*(label == positive for label in pair.classes), 2])
    return EncodedPair((0, 1), binary_indices.take(pair.actual), binary_indices.take(pair.predicted))
