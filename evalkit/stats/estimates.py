"""A metric's value with its confidence interval.

Independent, equally weighted rows get the textbook interval that suits the metric. Rows with groups or weights get
one method for every metric, from the rows' influences.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.special import gammaincinv

from evalkit._validation.arrays import Array, Column, check_fraction, check_integer
from evalkit._validation.label_sets import has_label_sets
from evalkit._validation.labels import EncodedPair, Label, encode_pair
from evalkit._validation.scores import BinaryScores, validate_scores
from evalkit._validation.undefined import resolve_undefined, warn_user
from evalkit.metrics.classification import per_class
from evalkit.metrics.confusion import count_pairs
from evalkit.metrics.cost import binarize_pair
from evalkit.metrics.curves import Sweep, roc_auc
from evalkit.metrics.multilabel import LabelSets

from .bootstrap import DEFAULT_RESAMPLE_COUNT, compute_bootstrap_intervals
from .design import Design
from .influence import (
    Influence,
    compute_influence,
    compute_label_influence,
    compute_ranking_influence,
    compute_set_influence,
)
from .intervals import Interval, compute_class_interval, compute_proportion_interval, compute_wilson_interval
from .metric_spec import RANKING_METRICS, MetricFunction, MetricSpec, resolve_metric
from .variance import TOO_FEW_GROUPS, estimate_variance, get_critical_value

MAX_RESAMPLE_COUNT = 100_000
MIN_CLASS_SIZE_FOR_DELONG = 10
PRIOR_ERROR_COUNT = 0.3  # set by simulation
SPARSE_CLASSES = "it averages over classes of which many have fewer than two cases"


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan


def bootstrap_interval(
    metric: MetricFunction,
    actual: Column,
    predicted: Column,
    *,
    groups: Column | None = None,
    level: float = 0.95,
    resamples: int = DEFAULT_RESAMPLE_COUNT,
    seed: int = 0,
    **options: Any,
) -> Interval:
    """Return a confidence interval for `metric` on cases like these.

    The confusion matrix of independent rows is resampled. With groups, weights, scores, costs or sets of labels, the
    interval is computed without resampling, so `resamples` and `seed` have no effect.

    Args:
        metric: One of evalkit's metrics, such as `ek.f1`.
        actual: The true label of each row.
        predicted: The predictions or, for a metric such as `ek.roc_auc`, the scores.
        groups: Each row's group, such as its patient. Rows of one group are not independent.
        level: The confidence level, between 0 and 1.
        resamples: The number of resamples, from 100 to 100,000.
        seed: The seed of the resamples.
        **options: Keyword arguments of `metric`, such as `positive`, `average`, `labels` and `sample_weight`.

    >>> from evalkit import accuracy
    >>> bootstrap_interval(accuracy, [0, 1] * 10, [0, 1] * 10)
    Interval(low=0..., high=1.0)
    """
    spec = resolve_metric(metric, options)
    if check_integer("resamples", resamples, 100) > MAX_RESAMPLE_COUNT:
        raise ValueError(f"resamples={resamples:,} is past the limit of {MAX_RESAMPLE_COUNT:,}. Pass fewer.")
    design = Design.from_columns(actual, predicted, groups=groups, sample_weight=spec.sample_weight)
    return estimate_interval(spec, actual, predicted, design, level, resample_count=resamples, seed=seed)


def estimate_interval(
    metric: MetricSpec, actual: Column, outputs: Column, design: Design, level: float, **bootstrap_options: int
) -> Interval:
    """Validate a model's `outputs` and return the interval of `metric`. If there is none, warn with the reason."""
    check_fraction("level", level)
    if metric.function in RANKING_METRICS:
        scores = validate_scores(actual, outputs, metric.positive, metric.labels)
        estimate = estimate_ranking(metric, scores, design, level)
    elif metric.is_loss or has_label_sets(actual):
        estimate = estimate_from_influence(metric, compute_influence(metric, actual, outputs, design), design, level)
    else:
        pair = encode_pair(actual, outputs, metric.labels, metric.positive)
        estimate = LabelEstimator(pair, design).estimate_metrics([metric], level, **bootstrap_options)[0]
    if math.isnan(estimate.value):
        resolve_undefined(metric.name, estimate.value, None)
    elif math.isnan(estimate.low):
        warn_user(f"There is no interval for {metric.title}: {explain_missing_interval(design)}.")
    return Interval(estimate.low, estimate.high)


def explain_missing_interval(design: Design) -> str:
    reasons = [SPARSE_CLASSES] * design.has_sparse_classes + [TOO_FEW_GROUPS] * design.is_grouped
    return ", or ".join(reasons) or "it is undefined in the resamples"


class LabelEstimator:
    """Estimates any metric of one model's predicted labels."""

    def __init__(self, pair: EncodedPair, design: Design) -> None:
        self.pair = pair
        self.design = design
        self.row_counts = count_pairs(pair, None)
        self.matrix = self.row_counts if design.sample_weight is None else count_pairs(pair, design.sample_weight)
        self.classes = self.matrix.per_class

    @property
    def is_correct(self) -> Array:
        return self.pair.actual == self.pair.predicted

    def compute_influence(self, metric: MetricSpec) -> Influence:
        return compute_label_influence(metric, self.pair, self.design)

    def estimate_class(self, function: MetricFunction, positive: Label, level: float) -> Estimate:
        return self.estimate_metrics([MetricSpec(function, positive)], level)[0]

    def estimate_metrics(self, metrics: Sequence[MetricSpec], level: float, **bootstrap_options: int) -> list[Estimate]:
        """Return an estimate for each of `metrics`. With `bootstrap_options`, proportions are resampled too."""
        estimates = {}
        for metric in metrics:
            if not self.design.is_simple:
                estimates[metric] = estimate_from_influence(metric, self.compute_influence(metric), self.design, level)
            elif not bootstrap_options and (estimate := self._estimate_proportion(metric, level)):
                estimates[metric] = estimate
            elif metric.is_single_class:
                binary = LabelEstimator(binarize_pair(self.pair, metric.positive), self.design)
                [estimates[metric]] = binary.resample_metrics([replace(metric, positive=1)], level, **bootstrap_options)
        if remaining := [metric for metric in metrics if metric not in estimates]:
            estimates.update(zip(remaining, self.resample_metrics(remaining, level, **bootstrap_options), strict=True))
        for metric in metrics:
            if metric.is_class_mean and self.design.has_sparse_classes:
                estimates[metric] = Estimate(estimates[metric].value)
        return [estimates[metric] for metric in metrics]

    def resample_metrics(self, metrics: Sequence[MetricSpec], level: float, **options: int) -> list[Estimate]:
        intervals = compute_bootstrap_intervals(metrics, self.row_counts, self.design.variance_factor, level, **options)
        values = (float(metric.compute_value(self.classes)) for metric in metrics)
        return [Estimate(value, *interval) for value, interval in zip(values, intervals, strict=True)]

    def _estimate_proportion(self, metric: MetricSpec, level: float) -> Estimate | None:
        """Return Wilson's interval if `metric` is a proportion of the rows or a function of one, or else None."""
        # Dividing by the weight that all rows share turns a sum of weights into a number of rows.
        variance_factor = self.design.variance_factor * float(self.classes.total) / len(self.pair.actual)
        if metric.is_single_class and metric.beta is None:
            counts = self.classes[metric.positive]
            interval = compute_class_interval(metric.name, counts, variance_factor, level)
            return Estimate(metric.apply_formula(counts), *interval)
        is_accuracy = metric.title in ("accuracy", "weighted recall", "micro recall")
        if is_accuracy or (
            metric.average == "micro" and metric.name != "specificity" and not self.classes.invalid.any()
        ):
            value = float(self.classes.accuracy)
            return Estimate(
                value, *compute_proportion_interval(value, float(self.classes.total) / variance_factor, level)
            )
        return None


class SetEstimator:
    """Like `LabelEstimator`, for sets of labels."""

    def __init__(self, actual: Column, predicted: Column, labels: Column | None, design: Design) -> None:
        self.design = design
        self.sets = LabelSets(actual, predicted, labels, design.weights)
        self.classes = per_class(actual, predicted, labels, sample_weight=design.sample_weight)
        self.is_correct = self.sets.is_exact_match

    def compute_influence(self, metric: MetricSpec) -> Influence:
        return compute_set_influence(metric, self.sets, self.design)

    def estimate_class(self, function: MetricFunction, positive: Label, level: float) -> Estimate:
        index = self.sets.labels.index(positive)
        actual, predicted = (
            np.bincount(rows[labels == index], minlength=self.sets.row_count) > 0
            for rows, labels in self.sets.entries[1:]
        )
        return LabelEstimator(EncodedPair((0, 1), actual, predicted), self.design).estimate_class(function, 1, level)

    def estimate_metrics(self, metrics: Sequence[MetricSpec], level: float) -> list[Estimate]:
        return [
            estimate_from_influence(metric, self.compute_influence(metric), self.design, level) for metric in metrics
        ]


def estimate_ranking(
    metric: MetricSpec, scores: BinaryScores, design: Design, level: float, sweep: Sweep | None = None
) -> Estimate:
    """Estimate ROC AUC or average precision. `sweep`, if given, spares sorting `scores` again."""
    if not design.is_simple or design.folds is not None:
        return estimate_from_influence(metric, compute_ranking_influence(metric, scores, design), design, level)
    sweep = sweep or Sweep.from_scores(scores, None)
    value = getattr(sweep, metric.name)
    rarer_count = min(len(sweep.positives), len(sweep.negatives)) or len(sweep.positives)
    if metric.function is not roc_auc or math.isnan(value):
        return Estimate(value, *compute_proportion_interval(value, rarer_count, level))
    if rarer_count >= MIN_CLASS_SIZE_FOR_DELONG and rarer_count * min(value, 1 - value) >= 1:
        positives, negatives = sweep.positive_scores, sweep.negative_scores
        ranks = (
            negatives.compute_rank(positives.scores) / negatives.total,
            positives.compute_rank(negatives.scores) / positives.total,
        )
        if variance := float(sum(rank.var(ddof=1) / len(rank) for rank in ranks)):  # DeLong's, used on the logit scale
            odds_ratio = math.exp(get_critical_value(level) * math.sqrt(variance) / (value * (1 - value)))
            return Estimate(value, *(1 / (1 + ratio * (1 - value) / value) for ratio in (odds_ratio, 1 / odds_ratio)))
    # Too few misranked pairs to estimate the variance. It is at most that of a proportion of the rarer class.
    return Estimate(value, *compute_wilson_interval(value, rarer_count, level))


def estimate_from_influence(metric: MetricSpec, influence: Influence, design: Design, level: float) -> Estimate:
    value = influence.value
    if not math.isfinite(value):
        return Estimate(value, value, value)
    variance = estimate_variance(influence, design)
    inflated_variance = variance.get_inflated(level)
    if math.isnan(inflated_variance):
        return Estimate(value)
    lowest, highest = metric.bounds
    if metric.is_loss:
        # A few large losses make most of the total, so use gamma quantiles. The high end allows for one more error.
        extra_loss = variance.row_error if value else variance.group_error
        extra_variance = extra_loss**2 + PRIOR_ERROR_COUNT * extra_loss * (variance.group_error - extra_loss)
        low = _get_gamma_quantile(value, inflated_variance, (1 - level) / 2)
        high = _get_gamma_quantile(value + extra_loss, inflated_variance + extra_variance, (1 + level) / 2)
        return Estimate(value, low, min(high, highest))
    # Wilson's interval at the effective sample size p(1 - p) / variance. The prior error, spread over one group,
    # makes that size the number of groups when the sample has no error from which to estimate a variance.
    span = highest - lowest
    p = min(max((value - lowest) / span, 0), 1)
    prior = PRIOR_ERROR_COUNT * variance.row_error / span or 1e-12
    sample_size = (p * (1 - p) + prior) / (
        inflated_variance / span**2 + prior * min(variance.group_error / span or 1, 1)
    )
    low, high = (lowest + span * end for end in compute_wilson_interval(p, sample_size, level))
    bias = float(influence.bias)
    if metric.is_class_mean:
        bias *= max(variance.grouped / (variance.ungrouped or 1), 1)
    return Estimate(value, max(low - max(bias, 0), lowest), min(high - min(bias, 0), highest))


def _get_gamma_quantile(mean: float, variance: float, probability: float) -> float:
    return float(gammaincinv(mean**2 / variance, probability)) * variance / mean if mean and variance else mean
