"""The confusion matrix: how often each actual class was given each prediction."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evalkit._display.summaries import summarize_matrix
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import Array, Column, convert_to_weights
from evalkit._validation.count_tables import validate_table
from evalkit._validation.labels import Classes, EncodedPair, Label, encode_pair, resolve_positive

from .averages import PerClass
from .counts import Counts, compute_one_vs_rest_counts


def confusion_matrix(
    actual: Column, predicted: Column, labels: Column | None = None, *, sample_weight: Column | None = None
) -> ConfusionMatrix:
    """Count each pair of an actual class and a prediction.

    Args:
        actual: The true label of each row.
        predicted: The predicted label of each row. Values that are not a class share one "invalid" column.
        labels: The classes, in order. The default is the values of `actual`.
        sample_weight: A weight for each row, which is added to its cell in place of 1.

    >>> confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"])
    Confusion matrix
                predicted cat  predicted dog
    actual cat              1              1
    actual dog              0              1
    """
    return count_pairs(encode_pair(actual, predicted, labels), convert_to_weights(sample_weight, actual))


def count_pairs(pair: EncodedPair, weights: Array | None) -> ConfusionMatrix:
    """A fast form of: for each row, `table[actual, predicted] += weight`."""
    classes, actual, predicted = pair
    class_count = len(classes)
    if weights is None and class_count == 2 and actual.dtype == predicted.dtype == bool:
        tp = np.count_nonzero(actual & predicted)
        fn = np.count_nonzero(actual) - tp
        fp = np.count_nonzero(predicted) - tp
        return ConfusionMatrix(classes, np.array([[len(actual) - tp - fn - fp, fp], [fn, tp]]))
    cells = actual * (class_count + 1)
    cells += predicted
    table = np.bincount(cells, weights, class_count * (class_count + 1)).reshape(class_count, -1)
    return ConfusionMatrix(classes, table if np.count_nonzero(table[:, -1]) else table[:, :-1])


@dataclass(frozen=True, repr=False, eq=False)
class ConfusionMatrix(TableDisplay):
    """Counts with the actual classes in rows.

    Args:
        labels: The classes.
        table: `table[i, j]` counts the cases of class `labels[i]` that were predicted as `labels[j]`. If there are
            invalid predictions, one more column counts them.
    """

    labels: Classes
    table: Array

    @property
    def column_labels(self) -> Classes:
        """`labels`, followed by "(invalid)" if `table` has that column."""
        return (*self.labels, "(invalid)")[: self.table.shape[1]]

    @property
    def invalid(self) -> Array:
        """The number of invalid predictions in each actual class."""
        return self.table[:, len(self.labels) :].sum(axis=1)

    def counts(self, positive: Label | None = None) -> Counts:
        """Return TP, FP, FN and TN, with the class `positive` against all the others."""
        positive = resolve_positive(self.labels, positive)
        if self.table.shape != (2, 2) or positive not in self.labels:
            return self.per_class[positive]
        index = self.labels.index(positive)
        table = self.table.tolist()
        row_sums = [sum(row) for row in table]
        column_sum = table[0][index] + table[1][index]
        return compute_one_vs_rest_counts(table[index][index], row_sums[index], column_sum, sum(row_sums), 0, positive)

    @property
    def per_class(self) -> PerClass:
        """The counts of every class at once."""
        row_sums = self.table.sum(axis=1)
        column_sums = self.table.sum(axis=0)[: len(self.labels)]
        occurs = row_sums + column_sums > 0
        return PerClass(self.labels, self.table.diagonal(), row_sums, column_sums, self.invalid, row_sums.sum(), occurs)

    def worst(self, most: int = 10) -> list[tuple[Label, Label, int]]:
        """Return up to `most` of the commonest errors, as (actual, predicted, count)."""
        errors = self.table.copy()
        np.fill_diagonal(errors, 0)
        rows, columns = np.nonzero(errors)
        order = np.argsort(-errors[rows, columns], kind="stable")[:most]
        cells = zip(rows[order], columns[order], strict=True)
        return [(self.labels[row], self.column_labels[column], errors[row, column].item()) for row, column in cells]

    @classmethod
    def from_table(cls, table: Any, *, labels: Column, rows: Literal["actual", "predicted"]) -> ConfusionMatrix:
        """Create a matrix from existing counts.

        Args:
            table: The counts, without margins. The axes of a DataFrame are matched to `labels` by name.
            labels: The classes, in the order of an unnamed table's rows and columns.
            rows: What the rows of `table` hold, "actual" or "predicted". Books and tools differ on this.

        >>> ConfusionMatrix.from_table([[7, 4], [1, 9]], labels=["ill", "well"], rows="predicted").counts("ill").fp
        4
        """
        return cls(*validate_table(table, labels, rows))

    to_table = summarize_matrix
