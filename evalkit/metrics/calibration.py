"""Metrics of predicted probabilities: the calibration curve, the Brier score and log loss."""

from dataclasses import dataclass

import numpy as np

from evalkit._display.tables import Table, TableDisplay, format_count
from evalkit._validation.arrays import Array, Column, check_integer, convert_to_weights
from evalkit._validation.labels import Label
from evalkit._validation.scores import get_true_class_probabilities, validate_probabilities

from .averages import compute_weighted_mean


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(TableDisplay):
    """For each bin that holds a case: its mean score, its proportion of positives, and its number of cases."""

    predicted: Array
    observed: Array
    cases: Array
    positive: Label

    def to_table(self) -> Table:
        mean_scores = (f"{score:.3f}" for score in self.predicted)
        rows = list(zip(mean_scores, self.observed, map(format_count, self.cases), strict=True))
        return Table(
            f"Calibration (positive class: {self.positive!r})", ["mean score", "share positive", "cases"], rows
        )


def calibration_curve(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    bins: int = 10,
    sample_weight: Column | None = None,
) -> Calibration:
    """Bin the rows by predicted probability, and compare each bin's mean with its proportion of positives.

    Args:
        actual: The true label of each row.
        scores: Each row's probability for the positive class, or a column of probabilities for each class.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        bins: The number of equal-width bins from 0 to 1.
        sample_weight: A weight for each row, 0 or more.
    """
    bin_edges = np.linspace(0, 1, check_integer("bins", bins, 1) + 1)
    is_positive, probabilities, positive = validate_probabilities(actual, scores, positive, labels)
    weights = convert_to_weights(sample_weight, actual)
    bin_indices = bin_edges[1:-1].searchsorted(probabilities)
    sizes = np.bincount(bin_indices, weights)
    predicted, observed = (
        np.bincount(bin_indices, values if weights is None else values * weights)[sizes > 0] / sizes[sizes > 0]
        for values in (probabilities, is_positive)
    )
    return Calibration(predicted, observed, sizes[sizes > 0], positive)


def brier(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the mean squared difference between the probability and the outcome. Lower is better.

    Args:
        actual: The true label of each row.
        scores: Each row's probability for the positive class, or a column of probabilities for each class.
        positive: The positive class. It is required unless the labels are 0/1 or booleans.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.

    >>> brier([1, 0], [0.5, 0.0])
    0.125
    """
    return _average_losses(compute_squared_errors(actual, scores, positive, labels), actual, sample_weight)


def log_loss(
    actual: Column,
    scores: Column,
    *,
    positive: Label | None = None,
    labels: Column | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the mean of -ln(the probability given to the actual class). Lower is better; a certain error costs inf.

    Args:
        actual: The true label of each row.
        scores: Each row's probability for the positive class, or a column of probabilities for each class.
        positive: The positive class. Without it, a column for each class scores every class.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.

    >>> log_loss([1, 0], [0.5, 0.0])
    0.346...
    """
    return _average_losses(compute_log_losses(actual, scores, positive, labels), actual, sample_weight)


def compute_squared_errors(actual: Column, scores: Column, positive: Label | None, labels: Column | None) -> Array:
    is_positive, probabilities, _ = validate_probabilities(actual, scores, positive, labels)
    return (probabilities - is_positive) ** 2


def compute_log_losses(actual: Column, scores: Column, positive: Label | None, labels: Column | None) -> Array:
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(get_true_class_probabilities(actual, scores, positive, labels))


def _average_losses(losses: Array, actual: Column, sample_weight: Column | None) -> float:
    weights = convert_to_weights(sample_weight, actual)
    return float(losses.mean() if weights is None else compute_weighted_mean(losses, weights))
