"""Metrics of predicted labels. Each counts the outcomes, then applies a formula from `Counts` or `PerClass`."""

import numpy as np

from evalkit._validation.arrays import Column, convert_to_weights
from evalkit._validation.label_sets import has_label_sets
from evalkit._validation.labels import Label, encode_pair
from evalkit._validation.undefined import resolve_undefined

from .averages import Averaging, PerClass
from .confusion import confusion_matrix, count_pairs
from .multilabel import LabelSets


def accuracy(
    actual: Column, predicted: Column, *, labels: Column | None = None, sample_weight: Column | None = None
) -> float:
    """Return the proportion of predictions that are correct. A set of labels must match exactly.

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.

    >>> accuracy([1, 0, 1, 1], [1, 0, 0, 1])
    0.75
    """
    if has_label_sets(actual):
        sets = LabelSets(actual, predicted, labels, sample_weight)
        return float(np.average(sets.is_exact_match, weights=sets.weights))
    table = confusion_matrix(actual, predicted, labels, sample_weight=sample_weight).table
    return min(float(table.trace() / table.sum()), 1.0)  # sums of weights have rounding errors


def precision(
    actual: Column,
    predicted: Column,
    *,
    positive: Label | None = None,
    average: str | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the proportion of predicted positives that are positive: TP / (TP + FP).

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        positive: The class to score. It is required unless the labels are 0/1 or booleans, or `average` is given.
        average: Score every class instead: "macro", "weighted", "micro" or, for sets, "samples".
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.

    >>> precision(["spam", "ham", "ham"], ["spam", "spam", "ham"], positive="spam")
    0.5
    """
    outcomes = count_outcomes(actual, predicted, positive, average, labels, sample_weight)
    return outcomes.average("precision", outcomes.counts.precision, undefined)


def recall(
    actual: Column,
    predicted: Column,
    *,
    positive: Label | None = None,
    average: str | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the proportion of positive cases that are predicted positive: TP / (TP + FN).

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        positive: The class to score. It is required unless the labels are 0/1 or booleans, or `average` is given.
        average: Score every class instead: "macro", "weighted", "micro" or, for sets, "samples".
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    outcomes = count_outcomes(actual, predicted, positive, average, labels, sample_weight)
    return outcomes.average("recall", outcomes.counts.recall, undefined)


def specificity(
    actual: Column,
    predicted: Column,
    *,
    positive: Label | None = None,
    average: str | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the proportion of negative cases that are predicted negative: TN / (TN + FP).

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        positive: The class to score. It is required unless the labels are 0/1 or booleans, or `average` is given.
        average: Score every class instead: "macro", "weighted", "micro" or, for sets, "samples".
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    outcomes = count_outcomes(actual, predicted, positive, average, labels, sample_weight)
    return outcomes.average("specificity", outcomes.counts.specificity, undefined)


def f1(
    actual: Column,
    predicted: Column,
    *,
    positive: Label | None = None,
    average: str | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN).

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        positive: The class to score. It is required unless the labels are 0/1 or booleans, or `average` is given.
        average: Score every class instead: "macro", "weighted", "micro" or, for sets, "samples".
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.

    >>> f1([1, 1, 0, 0], [1, 0, 1, 0])
    0.5
    """
    outcomes = count_outcomes(actual, predicted, positive, average, labels, sample_weight)
    return outcomes.average("f1", outcomes.counts.f1, undefined)


def fbeta(
    actual: Column,
    predicted: Column,
    *,
    beta: float,
    positive: Label | None = None,
    average: str | None = None,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the weighted harmonic mean of precision and recall.

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        beta: Above 1 it favours recall, and below 1 precision.
        positive: The class to score. It is required unless the labels are 0/1 or booleans, or `average` is given.
        average: Score every class instead: "macro", "weighted", "micro" or, for sets, "samples".
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    outcomes = count_outcomes(actual, predicted, positive, average, labels, sample_weight)
    return outcomes.average("fbeta", outcomes.counts.fbeta(beta), undefined)


def balanced_accuracy(
    actual: Column,
    predicted: Column,
    *,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the mean recall of the classes that have actual cases.

    Args:
        actual: The true label of each row.
        predicted: The predicted label of each row. A value that is not a class counts as an error.
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    classes = confusion_matrix(actual, predicted, labels, sample_weight=sample_weight).per_class
    return resolve_undefined("balanced_accuracy", classes.balanced_accuracy, undefined)


def mcc(
    actual: Column,
    predicted: Column,
    *,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return the Matthews correlation coefficient: 1 is perfect, and 0 is chance.

    Args:
        actual: The true label of each row.
        predicted: The predicted label of each row. A value that is not a class counts as an error.
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    classes = confusion_matrix(actual, predicted, labels, sample_weight=sample_weight).per_class
    return resolve_undefined("mcc", classes.mcc, undefined)


def kappa(
    actual: Column,
    predicted: Column,
    *,
    labels: Column | None = None,
    undefined: float | None = None,
    sample_weight: Column | None = None,
) -> float:
    """Return Cohen's kappa: (accuracy - chance agreement) / (1 - chance agreement).

    Args:
        actual: The true label of each row.
        predicted: The predicted label of each row. A value that is not a class counts as an error.
        labels: The classes. The default is the values of `actual`.
        undefined: The value to use for 0/0. The default is nan, with a warning.
        sample_weight: A weight for each row, 0 or more.
    """
    classes = confusion_matrix(actual, predicted, labels, sample_weight=sample_weight).per_class
    return resolve_undefined("kappa", classes.kappa, undefined)


def per_class(
    actual: Column, predicted: Column, labels: Column | None = None, *, sample_weight: Column | None = None
) -> PerClass:
    """Return precision, recall and F1 for every class, with their averages. `result[label]` is a class's `Counts`.

    Args:
        actual: The true label of each row, or a set of labels for each row.
        predicted: The predicted label of each row, or a set. A value that is not a class counts as an error.
        labels: The classes. The default is the values of `actual`.
        sample_weight: A weight for each row, 0 or more.
    """
    if has_label_sets(actual):
        return LabelSets(actual, predicted, labels, sample_weight).per_class
    return confusion_matrix(actual, predicted, labels, sample_weight=sample_weight).per_class


def check_positive_or_average(positive: Label | None, average: str | None) -> None:
    if positive is not None and average is not None:
        raise ValueError("Give positive= to score one class or average= to score them all, but not both.")


def count_outcomes(
    actual: Column,
    predicted: Column,
    positive: Label | None,
    average: str | None,
    labels: Column | None,
    sample_weight: Column | None,
) -> Averaging:
    """Return the counts of the positive class or, with `average`, the counts to average over."""
    check_positive_or_average(positive, average)
    if has_label_sets(actual):
        sets = LabelSets(actual, predicted, labels, sample_weight)
        if average == "samples":
            return Averaging(sets.per_row, sets.weights)
        return Averaging(sets.per_class[positive]) if average is None else sets.per_class.get_averaging(average)
    matrix = count_pairs(encode_pair(actual, predicted, labels, positive), convert_to_weights(sample_weight, actual))
    return Averaging(matrix.counts(positive)) if average is None else matrix.per_class.get_averaging(average)
