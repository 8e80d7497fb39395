"""The counts at every decision threshold, and the curves made of them. Positive means `score >= threshold`."""

import math
from dataclasses import dataclass
from functools import cached_property
lazy from decimal import ROUND_FLOOR, Context

import numpy as np

from evalkit._display.summaries import summarize_sweep
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import Array, Column, convert_to_threshold, convert_to_weights
from evalkit._validation.labels import Label
from evalkit._validation.scores import BinaryScores, validate_scores
from evalkit._validation.undefined import resolve_undefined, warn_user

from .counts import Counts, Numeric


class SortedScores:
    """The scores of one class in ascending order, with their weights if there are any."""

    def __init__(self, scores: Array, weights: Array | None, is_member: Array) -> None:
        self.weights: Array | None = None
        self.total: float
        if weights is None:
            self.scores = scores.compress(is_member)
            self.scores.sort()
            self.total = len(self.scores)
        else:
            rows = np.flatnonzero(is_member & (weights > 0))
            rows = rows[scores[rows].argsort()]
            self.scores = scores[rows]
            self.weights = weights[rows]
            self._cumulative_weights = np.cumulative_sum(self.weights, include_initial=True)
            self.total = self._cumulative_weights[-1]

    def count_lowest(self, row_count: Numeric) -> Numeric:
        """Return the total weight of the `row_count` lowest scores."""
        return row_count if self.weights is None else self._cumulative_weights[row_count]

    def count_below(self, threshold: Numeric) -> Numeric:
        return self.count_lowest(self.scores.searchsorted(threshold))

    def count_below_edges(self, edges: Array) -> Array:
        """Return the cumulative count at each bin edge. Scores outside `edges` fall in the outermost bins."""
        return np.array([0, *self.count_below(edges[1:-1]), self.total])

    def compute_rank(self, scores: Array) -> Array:
        """Return how many of this class are below each of `scores`. A tie counts as half."""
        below = self.scores.searchsorted(scores)
        is_tied = self.scores.take(below, mode="clip") == scores  # usually few, which saves most of a second search
        below_or_tied = below.copy()
        below_or_tied[is_tied] = self.scores.searchsorted(scores[is_tied], "right")
        return (self.count_lowest(below) + self.count_lowest(below_or_tied)) / 2

    def sum_weighted(self, values: Array) -> float:
        """Return the weighted sum of `values`, which has an entry for each of this class's scores."""
        return float(values.sum() if self.weights is None else (values * self.weights).cumsum()[-1])


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(TableDisplay):
    """The result of `sweep`. Every curve is read from the sorted scores of the two classes.

    Args:
        positive_scores: The scores of the positive cases.
        negative_scores: The scores of the negative cases.
        positive: The name of the positive class.
    """

    positive_scores: SortedScores
    negative_scores: SortedScores
    positive: Label

    @classmethod
    def from_scores(cls, binary_scores: BinaryScores, weights: Array | None) -> Sweep:
        """Sort validated `binary_scores`, with a weight for each row in `weights` or None."""
        is_positive, scores, positive = binary_scores
        return cls(SortedScores(scores, weights, is_positive), SortedScores(scores, weights, ~is_positive), positive)

    @property
    def positives(self) -> Array:
        """The scores of the positive cases, in ascending order."""
        return self.positive_scores.scores

    @property
    def negatives(self) -> Array:
        """The scores of the negative cases, in ascending order."""
        return self.negative_scores.scores

    def at(self, threshold: Numeric) -> Counts:
        """Return the counts at `threshold`, which is one number or an array."""
        threshold = convert_to_threshold(threshold, self.positives)
        return self._create_counts(
            fn=self.positive_scores.count_below(threshold), tn=self.negative_scores.count_below(threshold)
        )

    def _create_counts(self, fn: Numeric, tn: Numeric) -> Counts:
        tp = self.positive_scores.total - fn
        fp = self.negative_scores.total - tn
        return Counts(tp=tp, fp=fp, fn=fn, tn=tn, positive=self.positive)

    @cached_property
    def _curve(self) -> tuple[Array, Counts]:
        """Each distinct score from the highest down, and the counts there. Tied scores are one point."""
        scores = np.concatenate([self.positives, self.negatives])
        order = scores.argsort(kind="stable")  # fast, because it only merges two sorted runs
        scores = scores[order]
        rows_below = np.concatenate([[True], scores[1:] != scores[:-1]]).nonzero()[0][::-1]
        positives_below = np.cumulative_sum(order < len(self.positives), include_initial=True)[rows_below]
        fn = self.positive_scores.count_lowest(positives_below)
        tn = self.negative_scores.count_lowest(rows_below - positives_below)
        return scores[rows_below], self._create_counts(fn, tn)

    @property
    def thresholds(self) -> Array:
        """Each distinct score, from the highest down."""
        return self._curve[0]

    @property
    def counts(self) -> Counts:
        """The counts at each of `thresholds`, as arrays."""
        return self._curve[1]

    @property
    def precision(self) -> Array:
        return self.counts.precision

    @property
    def recall(self) -> Array:
        return self.counts.recall

    @property
    def fpr(self) -> Array:
        return self.counts.fpr

    @cached_property
    def span(self) -> tuple[float, float]:
        """A finite axis range for the scores: 0 to 1 if they look like probabilities."""
        finite = self.thresholds[np.isfinite(self.thresholds)]
        low, high = (float(finite[-1]), float(finite[0])) if len(finite) else (0.0, 1.0)
        if low >= 0 and high <= 1 and high - low > 0.5:
            return 0.0, 1.0
        return (low, high) if low < high else (low - 0.5, high + 0.5)

    @cached_property
    def roc_auc(self) -> float:
        """The proportion of (positive, negative) pairs in which the positive scores higher. A tie counts as half."""
        if not (len(self.positives) and len(self.negatives)):
            return math.nan
        ordered_pair_count = self.positive_scores.sum_weighted(self.negative_scores.compute_rank(self.positives))
        return min(ordered_pair_count / float(self.positive_scores.total * self.negative_scores.total), 1.0)

    @cached_property
    def average_precision(self) -> float:
        """The mean, over the positive cases, of the precision with that case's score as the threshold."""
        if not len(self.positives):
            return math.nan
        return self.positive_scores.sum_weighted(self.at(self.positives).precision) / float(self.positive_scores.total)

    def threshold_for_cost(self, *, fp: float, fn: float) -> float:
        """Return the threshold with the lowest total cost, or inf if predicting no positive costs least.

        Args:
            fp: The cost of one false positive.
            fn: The cost of one false negative.
        """
        if not (0 <= fp < math.inf and 0 <= fn < math.inf):
            raise ValueError(f"Costs must be finite numbers, 0 or more, but fp={fp!r} and fn={fn!r}.")
        costs = self.counts.cost(fp=fp, fn=fn)
        if self.at(math.inf).cost(fp=fp, fn=fn) <= costs.min():
            return math.inf
        return self.thresholds[costs.argmin()].item()

    def threshold_for_limit(
        self, *, max_fpr: float = 1.0, min_precision: float = 0.0, min_recall: float | None = None
    ) -> float:
        """Return the highest threshold with the best recall within the limits, or inf if no score is within them.

        Args:
            max_fpr: The highest false positive rate allowed.
            min_precision: The lowest precision allowed.
            min_recall: If given, return the highest threshold within the limits that reaches this recall.
        """
        if not all(0 <= limit <= 1 for limit in (max_fpr, min_precision, min_recall or 0)):
            raise ValueError("max_fpr, min_precision and min_recall must lie from 0 to 1: write 1% as 0.01.")
        is_allowed = ~(self.fpr > max_fpr) & (self.precision >= min_precision)
        if min_recall is not None:
            is_allowed &= self.recall >= min_recall
            if not is_allowed.any():
                cause = "Relax one of the limits" if len(self.positives) else "No case is actually positive"
                raise ValueError(f"No threshold reaches min_recall={min_recall}. {cause}.")
            return self.thresholds[is_allowed][0].item()
        if is_allowed.any():
            return self.thresholds[is_allowed][self.counts.tp[is_allowed].argmax()].item()
        if self.thresholds[0] == math.inf:
            raise ValueError(
                f"No threshold meets max_fpr={max_fpr} and min_precision={min_precision}, because a score of inf "
                "is positive at every threshold. Relax the limits, or clip the scores to finite values."
            )
        return math.inf

    def typed(self, threshold: float) -> str:
        """Return `threshold` as short text that gives the same counts when it is typed back."""
        exact = str(threshold).removesuffix(".0")
        if isinstance(threshold, float | np.floating) and len(exact) > 8:
            for digit_count in range(4, 17):
                rounded = float(Context(digit_count, ROUND_FLOOR).create_decimal(exact))
                if self.at(rounded) == self.at(threshold):
                    return str(rounded).removesuffix(".0")
        return exact

    to_table = summarize_sweep


def sweep(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    sample_weight: Column | None = None,
) -> Sweep:
    """Count the outcomes at every threshold. A higher score must mean "more likely positive".

    Args:
        actual: The true label of each row.
        scores: Each row's score for the positive class, or a column of probabilities for each class.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.

    >>> result = sweep([0, 1, 1, 0], [0.9, 0.7, 0.6, 0.2])
    >>> result.recall, result.at(0.7).precision
    (array([0. , 0.5, 1. , 1. ]), 0.5)
    """
    binary_scores = validate_scores(actual, scores, positive, labels)
    if are_hard_labels(binary_scores.scores):
        message = "scores holds only 0 and 1, like predicted labels, which give no real curve. Pass the model's scores."
        warn_user(message, UserWarning)
    return Sweep.from_scores(binary_scores, convert_to_weights(sample_weight, actual))


def are_hard_labels(scores: Array) -> bool:
    return scores[0] in (0, 1) and bool(((scores == 0) | (scores == 1)).all())


def roc_auc(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the area under the ROC curve: the probability that a random positive outscores a random negative.

    Args:
        actual: The true label of each row.
        scores: Each row's score for the positive class, or a column of probabilities for each class.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    curve = sweep(actual, scores, positive=positive, labels=labels, sample_weight=sample_weight)
    return resolve_undefined("roc_auc", curve.roc_auc, undefined)


def average_precision(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the area under the precision-recall curve, as a sum of steps.

    Args:
        actual: The true label of each row.
        scores: Each row's score for the positive class, or a column of probabilities for each class.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    curve = sweep(actual, scores, positive=positive, labels=labels, sample_weight=sample_weight)
    return resolve_undefined("average_precision", curve.average_precision, undefined)
