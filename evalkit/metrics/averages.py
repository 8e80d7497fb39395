"""Counts for each class against the rest, and the ways to reduce them to one number.

The last axis of each array runs over the classes, so `.sum(axis=-1)` adds over the classes.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalkit._display.summaries import summarize_classes
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import Array
from evalkit._validation.labels import Classes, Label, format_labels, resolve_positive
from evalkit._validation.undefined import divide_or_nan, resolve_undefined

from .counts import COUNT_NAMES, Counts, Numeric, compute_one_vs_rest_counts


def compute_weighted_mean(values: Array, weights: Array, undefined: float | None = None) -> Numeric:
    """Return the mean along the last axis. A nan with positive weight makes it nan, unless `undefined` replaces it."""
    if undefined is not None:
        values = np.where(np.isnan(values), undefined, values)
    return divide_or_nan(np.vecdot(np.where(weights, values, 0), weights), weights.sum(axis=-1))


class Averaging(NamedTuple):
    """The counts that a formula is applied to, and how its results are averaged."""

    counts: Counts
    weights: Array | None = None  # None if `counts` holds single numbers
    labels: Classes | None = None  # the class of each entry; None if the entries are rows

    def average(self, name: str, values: Numeric, undefined: float | None) -> float:
        """Reduce `values`, the metric called `name`, to one float. If it is 0/0, the warning names the cause."""
        if self.weights is None:
            location = "" if self.counts.positive is None else f" for class {self.counts.positive!r}"
            return resolve_undefined(name, values, undefined, location)
        mean = compute_weighted_mean(values, self.weights, undefined)
        location = ""
        if math.isnan(mean) and len(indices := np.flatnonzero(np.isnan(values) & (self.weights > 0))):
            location = f" for the set at position {indices[0]}"
            if self.labels:
                location = f" for class {format_labels([self.labels[index] for index in indices])}, and so on average"
        return resolve_undefined(name, mean, undefined, location)


@dataclass(frozen=True, repr=False, eq=False)
class PerClass(TableDisplay):
    """Each class in turn as the positive one. Each array has an entry for each of `labels`."""

    labels: Classes
    tp: Array
    actual: Array  # the cases in each class
    predicted: Array  # the cases predicted as each class
    invalid: Array  # the cases in each class that have an invalid prediction
    total: float
    is_averaged: Array  # False for a class that never occurs, and for an invalid label in a set

    @cached_property
    def counts(self) -> Counts:
        """The counts of every class, as arrays."""
        invalid_in_rest = self.invalid.sum(axis=-1, keepdims=True) - self.invalid
        return compute_one_vs_rest_counts(self.tp, self.actual, self.predicted, self.total, invalid_in_rest)

    def __getitem__(self, positive: Label | None) -> Counts:
        positive = resolve_positive(self.labels, positive)
        if positive in self.labels:
            return self.get_counts(self.labels.index(positive))
        return compute_one_vs_rest_counts(0, 0, 0, self.total, self.invalid.sum(), positive)  # 0/1 labels lack one

    def get_counts(self, index: int) -> Counts:
        counts = self.counts
        tp, fp, fn, tn, invalid = (max(getattr(counts, name)[index], 0) for name in COUNT_NAMES)
        return Counts(tp=tp, fp=fp, fn=fn, tn=tn, invalid=invalid, positive=self.labels[index])

    def get_averaging(self, average: str) -> Averaging:
        """Macro and weighted averages score each class and take a mean. Micro adds up the counts, then scores them."""
        counts = self.counts
        if average == "macro":
            return Averaging(counts, self.is_averaged, self.labels)
        if average == "weighted":
            return Averaging(counts, self.actual, self.labels)
        if average == "micro":
            tp, fp, fn = (count.sum(axis=-1) for count in (counts.tp, counts.fp, counts.fn))
            tn, invalid = ((count * self.is_averaged).sum(axis=-1) for count in (counts.tn, counts.invalid))
            return Averaging(Counts(tp=tp, fp=fp, fn=fn, tn=np.maximum(tn, 0), invalid=invalid))
        raise ValueError(f"average must be 'macro', 'micro', 'weighted' or, for sets, 'samples', not {average!r}.")

    def average(self, metric: str, average: str) -> float:
        """Return the `average` of the `Counts` property called `metric`, as in `average("f1", "macro")`."""
        counts, weights, _ = self.get_averaging(average)
        values = getattr(counts, metric)
        return float(values if weights is None else compute_weighted_mean(values, weights))

    def select_labels(self, mask: Array) -> list[Label]:
        return [self.labels[index] for index in np.flatnonzero(mask)]

    @property
    def accuracy(self) -> Numeric:
        return self.tp.sum(axis=-1) / self.total

    @property
    def balanced_accuracy(self) -> Numeric:
        """The mean recall of the classes that have actual cases."""
        return compute_weighted_mean(self.counts.recall, self.is_averaged & (self.actual > 0))

    @property
    def kappa(self) -> Numeric:
        """Cohen's kappa: how far accuracy has moved from chance agreement towards 1."""
        chance = np.vecdot(self.actual / self.total, self.predicted / self.total)
        return divide_or_nan(self.accuracy - chance, 1 - chance)

    @property
    def mcc(self) -> Numeric:
        """The Matthews correlation for any number of classes. Invalid predictions are one more predicted value."""
        actual = self.actual * 1.0  # floats cannot overflow
        predicted = self.predicted * 1.0
        invalid = self.invalid.sum(axis=-1) * 1.0
        covariance = self.tp.sum(axis=-1) * actual.sum(axis=-1) - np.vecdot(actual, predicted)
        actual_variance = actual.sum(axis=-1) ** 2 - np.vecdot(actual, actual)
        predicted_variance = (predicted.sum(axis=-1) + invalid) ** 2 - np.vecdot(predicted, predicted) - invalid**2
        return divide_or_nan(covariance, np.maximum(actual_variance * predicted_variance, 0) ** 0.5)

    to_table = summarize_classes
