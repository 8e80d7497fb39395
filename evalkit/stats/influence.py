"""Each row's influence on a metric: the derivative of the metric with respect to that row's weight.

`variance` turns influences into a standard error, so one method serves every metric, weights, groups and comparisons.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalkit._validation.arrays import Array, Column
from evalkit._validation.label_sets import has_label_sets
from evalkit._validation.labels import EncodedPair, encode_pair, resolve_positive
from evalkit._validation.scores import BinaryScores, validate_scores
from evalkit.metrics.averages import PerClass, compute_weighted_mean
from evalkit.metrics.classification import accuracy
from evalkit.metrics.confusion import count_pairs
from evalkit.metrics.cost import binarize_pair, compute_mean_cost, get_error_costs
from evalkit.metrics.curves import Sweep, roc_auc
from evalkit.metrics.multilabel import LabelSets

from .design import Design
from .metric_spec import PER_CLASS_METRICS, PROBABILITY_LOSSES, RANKING_METRICS, MetricSpec

# What a hit, a miss, a false alarm and an invalid prediction (rows) add to the fields of PerClass (columns).
PER_CLASS_FIELDS = ("tp", "actual", "predicted", "invalid")
OUTCOME_INCREMENTS = np.array([[1, 1, 1, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 1]])
MAX_BATCH_SIZE = 100_000  # array entries in one evaluation of a metric on perturbed counts
UNRANKABLE_FOLDS = (
    "Most test folds hold one class only, as in leave-one-out, so their pooled ranking is biased: leaving out a "
    "positive lowers that fold's scores. Use fewer folds, so that each holds both classes."
)


class Influence(NamedTuple):
    value: float  # of the metric
    gradients: Array  # for each row, per unit of `Design.weights`; an added constant does not matter
    error_sizes: Array  # for each row, how far an error in it would move the metric, in the same unit
    bias: float = 0.0  # of `value`, if the rows were independent


def compute_influence(metric: MetricSpec, actual: Column, outputs: Column, design: Design) -> Influence:
    """Validate a model's `outputs`, its predictions or its scores, and return their influence on `metric`."""
    if metric.function in PROBABILITY_LOSSES:
        losses = PROBABILITY_LOSSES[metric.function](actual, outputs, metric.positive, metric.labels)
        return compute_mean_influence(losses, np.ones(len(losses)), design)
    if metric.function in RANKING_METRICS:
        scores = validate_scores(actual, outputs, metric.positive, metric.labels)
        return compute_ranking_influence(metric, scores, design)
    if has_label_sets(actual) and metric.function in (accuracy, *PER_CLASS_METRICS):
        return compute_set_influence(metric, LabelSets(actual, outputs, metric.labels, design.weights), design)
    pair = encode_pair(actual, outputs, metric.labels, metric.positive)
    if metric.function is compute_mean_cost:
        pair = binarize_pair(pair, metric.positive)
        costs = get_error_costs(pair, actual, fp=metric.fp, fn=metric.fn)
        return compute_mean_influence(costs * (pair.actual != pair.predicted), costs, design)
    return compute_label_influence(metric, pair, design)


def compute_mean_influence(values: Array, error_sizes: Array, design: Design) -> Influence:
    """Return the influence on the weighted mean of `values`."""
    values = np.where(design.weights, values, 0)  # a row with no weight may hold nan or inf
    return Influence(float(values @ design.weights) / len(values), values / len(values), error_sizes / len(values))


def compute_label_influence(metric: MetricSpec, pair: EncodedPair, design: Design) -> Influence:
    if metric.is_single_class:
        pair = binarize_pair(pair, metric.positive)
        metric = replace(metric, positive=1)
    class_count = len(pair.classes)
    value, gradients, curvatures, error_sizes = _differentiate(metric, count_pairs(pair, design.weights).per_class)
    cells = pair.actual * (class_count + 1) + pair.predicted

    def get_row_values(by_outcome: Array) -> Array:
        hit, miss, false_alarm, invalid = by_outcome
        table = np.column_stack([miss[:, None] + false_alarm, invalid])
        np.fill_diagonal(table, hit)
        return table.take(cells)

    bias = get_row_values(curvatures) @ design.weights**2 / 2 if metric.is_class_mean else 0.0
    return Influence(value, get_row_values(gradients), error_sizes.take(pair.actual), bias)


def compute_set_influence(metric: MetricSpec, sets: LabelSets, design: Design) -> Influence:
    ones = np.ones(sets.row_count)
    if metric.function is accuracy:
        return compute_mean_influence(sets.is_exact_match, ones, design)
    if metric.average == "samples":
        values = metric.apply_formula(sets.per_row)
        influence = compute_mean_influence(np.nan_to_num(values, nan=metric.undefined or 0), ones, design)
        return influence._replace(value=compute_weighted_mean(values, design.weights, metric.undefined))
    if metric.is_single_class:
        metric = replace(metric, positive=resolve_positive(sets.labels, metric.positive))
    value, (hit, miss, false_alarm, _), _, error_sizes = _differentiate(metric, sets.per_class)
    # A correct label is among the actual and the predicted entries too.
    by_entry = zip(sets.entries, (hit - miss - false_alarm, miss, false_alarm), strict=True)
    gradients = sum(np.bincount(rows, gradient[labels], sets.row_count) for (rows, labels), gradient in by_entry)
    return Influence(value, np.asarray(gradients), ones * error_sizes.max())


def _differentiate(metric: MetricSpec, classes: PerClass) -> tuple[float, Array, Array, Array]:
    """Return the metric, its first and second derivatives by outcome and class, and the size of an error by class.

    The derivatives are finite differences, so that no formula is written a second time.
    """
    class_count = len(classes.labels)
    sizes = np.array([classes.actual, classes.predicted, classes.total - classes.actual])
    small_steps = 1e-3 * sizes.min(axis=0, where=sizes > 0, initial=classes.total)
    steps = np.array([small_steps, -small_steps, np.ones(class_count)])
    perturbed = np.empty((len(steps), len(OUTCOME_INCREMENTS), class_count))
    with np.errstate(all="ignore"):  # an outcome that never occurs gets a meaningless derivative, which no row uses
        value = float(metric.compute_value(classes))
        for batch in np.array_split(np.arange(class_count), 12 * class_count**2 // MAX_BATCH_SIZE + 1):
            changes = steps[:, None, batch, None] * (batch[:, None] == np.arange(class_count))
            fields = {
                name: getattr(classes, name) + changes * increments[:, None, None]
                for name, increments in zip(PER_CLASS_FIELDS, OUTCOME_INCREMENTS.T, strict=True)
            }
            perturbed[..., batch] = metric.compute_value(replace(classes, **fields))
    above, below, (hit, miss, false_alarm, _) = np.nan_to_num(perturbed - value, posinf=0, neginf=0)
    mean_false_alarm = (false_alarm.sum() - false_alarm) / max(class_count - 1, 1)
    error_sizes = np.abs(miss + mean_false_alarm - hit)
    return value, (above - below) / (2 * small_steps), (above + below) / small_steps**2, error_sizes


def compute_ranking_influence(metric: MetricSpec, scores: BinaryScores, design: Design) -> Influence:
    """With folds, the metric is the mean over the folds, because scores from different models are not comparable."""
    is_positive = scores.is_positive
    weights = design.weights
    gradients = np.zeros(len(weights))
    order = np.argsort(scores.scores)  # ranking is much faster on sorted scores
    folds = [order] if design.folds is None else split_by_fold(order, design.folds, is_positive, weights)
    if not folds:
        return Influence(math.nan, gradients, gradients)
    values = []
    for rows in folds:
        value, gradients[rows] = _differentiate_ranking(metric, is_positive[rows], scores.scores[rows], weights[rows])
        values.append(value)
    mean = float(np.mean(values))
    class_weights = np.bincount(is_positive, weights, 2)
    is_rarer = is_positive == class_weights.argmin()
    bias = 0.0
    if len(folds) > 1:
        for rows, value in zip(folds, values, strict=True):  # restore the variance between the folds
            gradients[rows] += is_rarer[rows] * (value - mean) / (weights[rows] @ is_rarer[rows])
        if metric.function is not roc_auc:  # average precision is biased upwards in a fold with few positives
            bias = max(mean - Sweep.from_scores(scores, design.sample_weight).average_precision, 0)
    if metric.function is roc_auc:
        # The more groups are misranked already, the less one more could add to the estimated variance.
        misranked_count = np.count_nonzero(design.sum_by_group(is_rarer * weights)) * min(mean, 1 - mean)
        error_sizes = 1 / class_weights.clip(1).take(is_positive) / (1 + misranked_count) ** 1.5
    else:  # a negative at the top of the ranking lowers the precision at every positive
        error_sizes = 1 / (class_weights[1] + design.sum_within_cell(weights) * ~is_positive).clip(1)
    return Influence(mean, gradients / len(folds), error_sizes, bias)


def can_rank_folds(actual: Array, folds: Array) -> bool:
    """Return whether at least half of the rows are in folds that hold more than one class."""
    example_rows = np.zeros(folds.max() + 1, np.intp)
    example_rows[folds] = np.arange(len(folds))
    is_mixed = np.bincount(folds, actual != actual[example_rows[folds]]) > 0
    return bool(is_mixed[folds].mean() >= 0.5)


def split_by_fold(rows: Array, folds: Array, is_positive: Array, weights: Array) -> list[Array]:
    """Return `rows` split by fold, in their given order, without the folds that lack positives or negatives."""
    by_fold = np.split(rows[folds[rows].argsort(kind="stable")], np.bincount(folds).cumsum()[:-1])
    return [fold for fold in by_fold if np.bincount(is_positive[fold], weights[fold], 2).all()]


def _differentiate_ranking(
    metric: MetricSpec, is_positive: Array, scores: Array, weights: Array
) -> tuple[float, Array]:
    """Return ROC AUC or average precision, and its gradient for each row."""
    sweep = Sweep.from_scores(BinaryScores(is_positive, scores, True), weights)
    positives = sweep.positive_scores
    negatives = sweep.negative_scores
    value = getattr(sweep, metric.name)
    gradients = np.zeros(len(scores))
    if math.isnan(value):
        return value, gradients
    if metric.function is roc_auc:  # DeLong's method: AUC is the mean rank of a row within the other class
        gradients[is_positive] = (
            negatives.compute_rank(scores[is_positive]) / negatives.total - value
        ) / positives.total
        gradients[~is_positive] = (
            1 - positives.compute_rank(scores[~is_positive]) / positives.total - value
        ) / negatives.total
        return value, gradients
    # A positive adds its own precision. Any row also changes the precision at each positive that is not above it.
    counts = sweep.at(positives.scores)
    slopes = positives.weights / (counts.tp + counts.fp) ** 2
    gains, losses = (np.cumulative_sum(slopes * count, include_initial=True) for count in (counts.fp, counts.tp))
    positives_not_above = positives.scores.searchsorted(scores, "right")
    own_precision = np.nan_to_num(sweep.at(scores).precision)
    gradients = np.where(is_positive, own_precision - value + gains[positives_not_above], -losses[positives_not_above])
    return value, gradients / positives.total
