"""Paired comparison of two models. Both are scored on the same rows, so the variance that they share cancels."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evalkit._display.tables import Table, TableDisplay, format_value
from evalkit._validation.arrays import Column, check_same_rows
from evalkit._validation.labels import Label
from evalkit._validation.undefined import resolve_undefined
from evalkit.metrics.averages import PerClass
from evalkit.metrics.classification import accuracy, per_class

from .design import CROSS_VALIDATION_COMPARISON_FACTOR, Design
from .influence import Influence, compute_influence
from .metric_spec import PROBABILITY_LOSSES, MetricFunction, MetricSpec, resolve_metric
from .variance import TOO_FEW_GROUPS, estimate_variance, get_critical_value


@dataclass(frozen=True, repr=False)
class Comparison(TableDisplay):
    """The metric of models `a` and `b`, and the interval from `low` to `high` for their `difference`, a minus b."""

    metric: MetricSpec
    a: float
    b: float
    low: float
    high: float
    level: float
    cases: int  # the number of independent groups or rows
    rows: int

    @property
    def difference(self) -> float:
        return self.a - self.b

    @property
    def winner(self) -> str | None:
        """The model that is significantly better, "A" or "B", or None if the interval includes 0."""
        if not (self.low > 0 or self.high < 0):
            return None
        return "A" if (self.difference > 0) != self.metric.is_loss else "B"

    @property
    def verdict(self) -> str:
        if math.isnan(self.difference):
            return f"They cannot be compared, because {self.metric.title} is undefined."
        if math.isnan(self.low):
            return f"There is no interval for the difference: {TOO_FEW_GROUPS}."
        if self.winner is None:
            return "These cases cannot tell them apart. That does not show that they are equally good."
        return f"{self.winner} is better: luck alone would seldom give such a gap in {self.metric.title}."

    def to_table(self) -> Table:
        sample = f"{self.rows:,} cases" if self.rows == self.cases else f"{self.rows:,} rows in {self.cases:,} groups"
        title = f"A against B on the same {sample}"
        if self.metric.positive is not None:
            title += f" (positive class: {self.metric.positive!r})"
        name = self.metric.title + " (lower is better)" * self.metric.is_loss
        row = (name, self.a, self.b, self.difference, format_interval(self.low, self.high))
        return Table(title, ["metric", "A", "B", "A - B", f"{self.level * 100:.6g}% interval"], [row], [self.verdict])


def format_interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{format_value(low)} to {format_value(high)}"


def compare(
    actual: Column,
    a: Column,
    b: Column,
    metric: MetricFunction = accuracy,
    *,
    groups: Column | None = None,
    level: float = 0.95,
    **options: Any,
) -> Comparison:
    """Return the difference between two models on the same rows, with its confidence interval.

    Args:
        actual: The true label of each row.
        a: The predictions of model A or, for a metric such as `ek.roc_auc`, its scores.
        b: The same for model B.
        metric: One of evalkit's metrics.
        groups: Each row's group, such as its patient. Rows of one group are not independent.
        level: The confidence level, between 0 and 1.
        **options: Keyword arguments of `metric`, such as `positive`, `average`, `labels` and `sample_weight`.

    >>> comparison = compare([1] * 12, [1] * 11 + [0], [0] * 11 + [1])
    >>> comparison.difference, comparison.winner
    (0.833..., 'A')
    """
    spec = resolve_metric(metric, options)
    check_same_rows(actual=actual, a=a, b=b)
    design = Design.from_columns(actual, a, b, groups=groups, sample_weight=spec.sample_weight)
    return compare_outputs(spec, actual, a, b, design, level)


def compare_outputs(
    metric: MetricSpec, actual: Column, a: Column, b: Column, design: Design, level: float
) -> Comparison:
    if metric.average == "macro":
        classes = [
            per_class(actual, predicted, metric.labels, sample_weight=metric.sample_weight) for predicted in (a, b)
        ]
        metric = replace(metric, averaged_classes=find_shared_classes(classes))
    on_a, on_b = (compute_influence(metric, actual, outputs, design) for outputs in (a, b))
    return compare_influences(metric, on_a, on_b, design, level)


def find_shared_classes(models: list[PerClass]) -> set[Label]:
    """Return the classes that have actual rows, and those that every one of `models` predicts."""
    return set.intersection(*(set(classes.select_labels(classes.is_averaged)) for classes in models))


def compare_influences(
    metric: MetricSpec, on_a: Influence, on_b: Influence, design: Design, level: float
) -> Comparison:
    z = get_critical_value(level)
    if math.isinf(on_a.value) or math.isinf(on_b.value):
        raise ValueError(
            f"{'a' if math.isinf(on_a.value) else 'b'} gives a probability of 0 to something that happened, "
            "so its log loss is infinite. Compare them by ek.brier."
        )
    value_a, value_b = (resolve_undefined(metric.name, influence.value, metric.undefined) for influence in (on_a, on_b))
    difference = on_a.value - on_b.value
    lowest, highest = metric.bounds
    if math.isnan(difference):  # a stand-in is no measurement, so any difference is possible
        low, high = np.array([-1, 1]) * (math.nan if metric.undefined is None else highest - lowest)
    else:
        error_sizes = np.maximum(on_a.error_sizes, on_b.error_sizes)
        if metric.function in PROBABILITY_LOSSES:  # only losses near 0 can hide a much larger one
            error_sizes /= 1 + design.group_count * min(on_a.value, on_b.value)
        variance = estimate_variance(Influence(difference, on_a.gradients - on_b.gradients, error_sizes), design)
        # Allow for one disagreement that the sample lacks, and for counts that move in whole steps.
        unseen_variance = variance.row_error * variance.group_error
        total_variance = variance.get_inflated(level) + unseen_variance
        if design.folds is not None:
            total_variance *= CROSS_VALIDATION_COMPARISON_FACTOR / design.variance_factor
        margin = z * math.sqrt(total_variance) + variance.row_error / 2
        if 2 * 0.5**design.group_count > 1 - level:  # so few that one model may win them all by chance
            margin = max(margin, abs(difference))
        low, high = np.clip([difference - margin, difference + margin], lowest - highest, highest - lowest)
    return Comparison(metric, value_a, value_b, float(low), float(high), level, design.group_count, len(design.strata))
