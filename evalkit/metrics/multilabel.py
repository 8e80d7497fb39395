"""Counts for multilabel data, in which each row holds a set of labels, such as the topics of a document."""

import numpy as np

from evalkit._validation.arrays import Array, Column, convert_to_weights
from evalkit._validation.label_sets import encode_sets

from .averages import PerClass
from .counts import Counts, compute_one_vs_rest_counts


class LabelSets:
    """Actual and predicted sets, counted for each row or for each class.

    A predicted label that is not a class is a false positive, but no macro average includes it.
    """

    def __init__(self, actual: Column, predicted: Column, labels: Column | None, sample_weight: Column | None) -> None:
        self.labels, self.class_count, self.row_count, actual_pairs, predicted_pairs = encode_sets(
            actual, predicted, labels
        )
        weights = convert_to_weights(sample_weight, actual)
        self.weights: Array = np.ones(self.row_count, int) if weights is None else weights
        correct_pairs = actual_pairs[np.isin(actual_pairs, predicted_pairs)]
        # (row indices, label indices) of the correct, the actual and the predicted labels.
        self.entries = [np.divmod(pairs, len(self.labels)) for pairs in (correct_pairs, actual_pairs, predicted_pairs)]

    @property
    def per_row(self) -> Counts:
        tp, actual, predicted = (np.bincount(rows, minlength=self.row_count) for rows, _ in self.entries)
        invalid_rows = self.entries[2][0][self.entries[2][1] >= self.class_count]
        label_counts = self.class_count + np.bincount(invalid_rows, minlength=self.row_count)
        return compute_one_vs_rest_counts(tp, actual, predicted, label_counts)

    @property
    def is_exact_match(self) -> Array:
        counts = self.per_row
        return counts.fp + counts.fn == 0

    @property
    def per_class(self) -> PerClass:
        tp, actual, predicted = (
            np.bincount(labels, self.weights[rows], len(self.labels)).astype(self.weights.dtype)
            for rows, labels in self.entries
        )
        is_averaged = (actual + predicted > 0) & (np.arange(len(self.labels)) < self.class_count)
        total = self.weights.cumsum()[-1]  # adds in the order of bincount, so that a count of 0 is exact
        return PerClass(self.labels, tp, actual, predicted, np.zeros_like(tp), total, is_averaged)
