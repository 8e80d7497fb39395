"""The four counts of binary classification, and every formula that is made of them."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evalkit._display.summaries import summarize_counts
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import convert_to_wide_type
from evalkit._validation.count_tables import validate_count
from evalkit._validation.labels import Label
from evalkit._validation.undefined import divide_or_nan

# One number, or an array of them. The same formulas then score every class or threshold at once.
type Numeric = Any

COUNT_NAMES = ("tp", "fp", "fn", "tn", "invalid")


@dataclass(frozen=True, kw_only=True, repr=False)
class Counts(TableDisplay):
    """The outcomes for one positive class. Each metric is a property, as in `counts.f1`.

    Args:
        tp: True positives.
        fp: False positives.
        fn: False negatives, including positive cases with an invalid prediction.
        tn: True negatives.
        invalid: Negative cases with an invalid prediction. They are errors, but were not predicted positive.
        positive: The name of the positive class, for display.

    >>> counts = Counts(tp=1, fp=3, fn=2, tn=4)
    >>> counts.accuracy, counts.precision, (counts + counts).tp
    (0.5, 0.25, 2)
    """

    tp: Numeric
    fp: Numeric
    fn: Numeric
    tn: Numeric
    invalid: Numeric = 0
    positive: Label | None = field(default=None, compare=False)

    @property
    def total(self) -> Numeric:
        return self.tp + self.fp + self.fn + self.tn + self.invalid

    @property
    def prevalence(self) -> Numeric:
        """The proportion of cases that are actually positive."""
        return divide_or_nan(self.tp + self.fn, self.total)

    @property
    def accuracy(self) -> Numeric:
        """The proportion of predictions that are correct."""
        return divide_or_nan(self.tp + self.tn, self.total)

    @property
    def precision(self) -> Numeric:
        """Of the cases predicted positive, the proportion that are positive."""
        return divide_or_nan(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Numeric:
        """Of the positive cases, the proportion predicted positive."""
        return divide_or_nan(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Numeric:
        """Of the negative cases, the proportion predicted negative."""
        return divide_or_nan(self.tn, self.tn + self.fp + self.invalid)

    @property
    def fpr(self) -> Numeric:
        """The false positive rate: of the negative cases, the proportion predicted positive."""
        return divide_or_nan(self.fp, self.tn + self.fp + self.invalid)

    @property
    def balanced_accuracy(self) -> Numeric:
        """The mean of recall and specificity. If one class has no cases, it is the other class's rate."""
        rates = [self.recall, self.specificity]
        return convert_to_wide_type(divide_or_nan(np.nansum(rates, axis=0), np.isfinite(rates).sum(axis=0)))

    @property
    def f1(self) -> Numeric:
        """The harmonic mean of precision and recall, 2PR / (P + R), written in counts."""
        return divide_or_nan(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def fbeta(self, beta: float) -> Numeric:
        """Like F1, but a false negative weighs `beta` squared times as much as a false positive."""
        if not 0 < beta < math.inf:
            raise ValueError(f"beta must be a number above 0, but is {beta!r}.")
        weight = float(beta) ** 2
        return divide_or_nan((1 + weight) * self.tp, (1 + weight) * self.tp + weight * self.fn + self.fp)

    @property
    def mcc(self) -> Numeric:
        """The Matthews correlation coefficient, from -1 to 1. An invalid prediction counts as the wrong class."""
        # Floats, because the product of four integer counts can overflow.
        tp, fp, fn, tn = (count * 1.0 for count in (self.tp, self.fp + self.invalid, self.fn, self.tn))
        return divide_or_nan(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)

    def cost(self, *, fp: float, fn: float) -> Numeric:
        """Return the total cost, where an error costs `fp` on a negative case and `fn` on a positive one."""
        return (self.fp + self.invalid) * convert_to_wide_type(fp) + self.fn * convert_to_wide_type(fn)

    def __add__(self, other: Counts) -> Counts:
        """Pool two sets of counts, such as those of two folds."""
        if not isinstance(other, Counts):
            return NotImplemented
        sums = {name: getattr(self, name) + getattr(other, name) for name in COUNT_NAMES}
        return Counts(**sums, positive=self.positive if self.positive == other.positive else None)

    def __radd__(self, other: int) -> Counts:
        return self if other == 0 else NotImplemented  # sum() starts from 0

    def __post_init__(self) -> None:
        for name in COUNT_NAMES:
            count = getattr(self, name)
            if type(count) is not int or count < 0:
                vars(self)[name] = validate_count(name, count)  # vars(), because the dataclass is frozen

    to_table = summarize_counts


def compute_one_vs_rest_counts(
    tp: Numeric,
    actual: Numeric,
    predicted: Numeric,
    total: Numeric,
    invalid: Numeric = 0,
    positive: Label | None = None,
) -> Counts:
    """Return a class's counts from the sums of its row (`actual`) and column (`predicted`) in the confusion matrix."""
    fn = actual - tp
    fp = predicted - tp
    tn = total - actual - fp - invalid
    if isinstance(tn, float):
        tn = max(tn, 0.0)  # sums of weights have rounding errors
    return Counts(tp=tp, fp=fp, fn=fn, tn=tn, invalid=invalid, positive=positive)
