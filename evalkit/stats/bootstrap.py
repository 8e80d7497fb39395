"""Bootstrap intervals for metrics of a confusion matrix of independent rows.

Resampling the rows only changes the count in each cell, so the cells are drawn directly from a multinomial.

A plain bootstrap never draws an error that the sample lacks, so it is too narrow on small or perfect samples. Here the
low end comes from a matrix with pseudo-counts added to the errors, and the high end from one with pseudo-counts added
to the diagonal. They have no visible effect on a large sample.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalkit._validation.arrays import Array
from evalkit.metrics.averages import PerClass
from evalkit.metrics.classification import balanced_accuracy, fbeta, recall
from evalkit.metrics.confusion import ConfusionMatrix

from .intervals import NO_INTERVAL, Interval, compute_class_interval
from .metric_spec import MetricSpec

DEFAULT_RESAMPLE_COUNT = 2_000  # also the batch size, which bounds the memory
MAX_CELL_COUNT = 500  # above this, the rows and the columns of the errors are drawn separately


def compute_bootstrap_intervals(
    metrics: Sequence[MetricSpec],
    matrix: ConfusionMatrix,
    variance_factor: float,
    level: float,
    resample_count: int = DEFAULT_RESAMPLE_COUNT,
    seed: int = 0,
) -> list[Interval]:
    """Return an interval for each of `metrics`, from the same resamples. A single class's `matrix` must be binary."""
    table = _remove_absent_classes(matrix) / variance_factor
    class_count = len(table)
    sample = _count_classes(table)
    correct_counts = np.eye(class_count) / math.sqrt(class_count)  # the classes' errors partly cancel in an average
    pseudo_counts = np.roll(correct_counts, 1, axis=1), correct_counts
    sources = [table + np.pad(counts, ((0, 0), (0, 1))) for counts in pseudo_counts]

    def evaluate_metrics(classes: PerClass) -> list[Array]:
        # A class with no cases gets no recall from the pseudo-counts, unless it is one of only two.
        with_cases = replace(classes, is_averaged=(sample.actual > 0) | (len(matrix.labels) == 2))
        return [
            MetricSpec(recall, average="macro").compute_value(with_cases, skip_undefined=True)
            if metric.function is balanced_accuracy
            else metric.compute_value(classes, skip_undefined=True)
            for metric in metrics
        ]

    rng = np.random.default_rng(seed)
    row_count = max(round(table.sum()), 1)
    batch_sizes = np.diff([*range(0, resample_count, DEFAULT_RESAMPLE_COUNT), resample_count])
    draws = np.array([
        np.hstack([evaluate_metrics(_draw_resamples(source, row_count, size, rng)) for size in batch_sizes])
        for source in sources
    ])  # fmt: skip
    source_values = np.array([evaluate_metrics(_count_classes(source)) for source in sources])
    intervals = []
    for index, metric in enumerate(metrics):
        value = float(metric.compute_value(sample))
        low = _get_quantile(draws[0, index], (1 - level) / 2)
        high = _get_quantile(draws[1, index], (1 + level) / 2)
        if metric.is_class_mean and not math.isnan(value):
            # Per-class estimates are biased at small n, and averaging reduces variance but not bias. The resamples
            # are biased relative to the sample, and the sample relative to the truth, so the bias is removed twice.
            bias = float(np.nanmean(draws[:, index] - source_values[:, index, None]))
            lowest, highest = _average_class_intervals(metric, matrix.per_class, variance_factor, level)
            low = max(low - 2 * max(bias, 0), lowest)
            high = min(high - 2 * min(bias, 0), highest)
        intervals.append(NO_INTERVAL if math.isnan(value) else Interval(min(value, low), max(value, high)))
    return intervals


def _remove_absent_classes(matrix: ConfusionMatrix) -> Array:
    """Return a table of at least two classes, with a last column for invalid predictions."""
    class_count = len(matrix.labels)
    occurs = matrix.per_class.is_averaged | (class_count == 2)
    table = np.column_stack([matrix.table[:, :class_count][np.ix_(occurs, occurs)], matrix.invalid[occurs]])
    return table if len(table) > 1 else np.array([[table[0, 0], 0, table[0, 1]], [0, 0, 0]])


def _count_classes(table: Array) -> PerClass:
    return ConfusionMatrix(tuple(range(len(table))), table).per_class


def _draw_resamples(table: Array, row_count: int, resample_count: int, rng: np.random.Generator) -> PerClass:
    class_count = len(table)
    probabilities = table / table.sum()
    rows, columns = np.nonzero(probabilities)
    if len(rows) <= MAX_CELL_COUNT:
        cells = rng.multinomial(row_count, probabilities[rows, columns], resample_count).astype(float)
        in_row, in_column = np.eye(class_count + 1, class_count)[[rows, columns]]
        tp = cells @ (in_row * in_column)
        actual = cells @ in_row
        predicted = cells @ in_column
        invalid = cells @ (in_row * (columns == class_count)[:, None])
    else:
        errors = probabilities[:, :-1] - np.diag(probabilities.diagonal())
        by_outcome = np.concatenate([probabilities.diagonal(), errors.sum(axis=1), probabilities[:, -1]])
        tp, misses, invalid = np.hsplit(rng.multinomial(row_count, by_outcome, resample_count), 3)
        actual = tp + misses + invalid
        predicted = tp + rng.multinomial(misses.sum(axis=1), errors.sum(axis=0) / (errors.sum() or 1))
    return PerClass(tuple(range(class_count)), tp, actual, predicted, invalid, row_count, actual + predicted > 0)


def _average_class_intervals(metric: MetricSpec, classes: PerClass, variance_factor: float, level: float) -> Interval:
    """Return the bounds of a macro average: its value if every class were at the end of its own interval."""
    if metric.average == "weighted" or metric.function is fbeta:
        return Interval(0.0, 1.0)
    name, is_averaged = (metric.name, classes.is_averaged) if metric.average else ("recall", classes.actual > 0)
    is_averaged = is_averaged | (len(is_averaged) == 2)  # the sample may lack one of two classes by chance
    each_counts = map(classes.get_counts, np.flatnonzero(is_averaged).tolist())
    lows, highs = np.array([compute_class_interval(name, counts, variance_factor, level) for counts in each_counts]).T
    return Interval(float(np.nan_to_num(lows, nan=0).mean()), float(np.nan_to_num(highs, nan=1).mean()))


def _get_quantile(values: Array, fraction: float) -> float:
    ordered = np.sort(values[~np.isnan(values)])
    return float(ordered[round(fraction * (len(ordered) - 1))]) if len(ordered) else math.nan
