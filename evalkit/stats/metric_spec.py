"""A metric function together with its options, and what intervals and comparisons need to know about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any

import numpy as np

from evalkit._validation.arrays import Column
from evalkit._validation.labels import Label
from evalkit._validation.undefined import METRIC_TITLES
from evalkit.metrics.averages import PerClass, compute_weighted_mean
from evalkit.metrics.calibration import brier, compute_log_losses, compute_squared_errors, log_loss
from evalkit.metrics.classification import (
    accuracy,
    balanced_accuracy,
    check_positive_or_average,
    f1,
    fbeta,
    kappa,
    mcc,
    precision,
    recall,
    specificity,
)
from evalkit.metrics.cost import compute_mean_cost
from evalkit.metrics.counts import Counts, Numeric
from evalkit.metrics.curves import average_precision, roc_auc

type MetricFunction = Callable[..., float]

WHOLE_MATRIX_METRICS = (accuracy, balanced_accuracy, mcc, kappa)
PER_CLASS_METRICS = (precision, recall, specificity, f1, fbeta)
RANKING_METRICS = (roc_auc, average_precision)
PROBABILITY_LOSSES = {brier: compute_squared_errors, log_loss: compute_log_losses}
LOSS_METRICS = (*PROBABILITY_LOSSES, compute_mean_cost)
ALL_METRICS = (*WHOLE_MATRIX_METRICS, *PER_CLASS_METRICS, *RANKING_METRICS, *LOSS_METRICS)


@dataclass(frozen=True, eq=False)
class MetricSpec:
    """One of evalkit's metric functions. The other fields, except the last, are its keyword arguments."""

    function: MetricFunction
    positive: Label | None = None
    average: str | None = None
    beta: float | None = None
    labels: Column | None = None
    undefined: float | None = None
    sample_weight: Column | None = None
    fp: Any = None
    fn: Any = None
    averaged_classes: set[Label] | None = None  # restricts a macro average, so that compared models average alike

    @property
    def name(self) -> str:
        return self.function.__name__.removeprefix("compute_")

    @property
    def title(self) -> str:
        return f"{self.average or ''} {METRIC_TITLES[self.name]}".lstrip()

    @property
    def needs_scores(self) -> bool:
        return self.function in (*RANKING_METRICS, *PROBABILITY_LOSSES)

    @property
    def is_loss(self) -> bool:
        """Whether lower is better."""
        return self.function in LOSS_METRICS

    @property
    def is_class_mean(self) -> bool:
        return self.average in ("macro", "weighted") or self.function is balanced_accuracy

    @property
    def is_single_class(self) -> bool:
        return self.function in PER_CLASS_METRICS and self.average is None

    @property
    def bounds(self) -> tuple[float, float]:
        return -1.0 if self.function in (mcc, kappa) else 0.0, np.inf if self.name in ("log_loss", "mean_cost") else 1.0

    def apply_formula(self, counts: Counts) -> Numeric:
        """Return the per-class formula on `counts`, with no averaging."""
        return getattr(counts, self.name) if self.beta is None else counts.fbeta(self.beta)

    def compute_value(self, classes: PerClass, skip_undefined: bool = False) -> Numeric:
        """Return the metric of `classes`, whose arrays may have leading axes, such as one for resamples."""
        if self.function in WHOLE_MATRIX_METRICS:
            return getattr(classes, self.name)
        if self.average is None:
            return self.apply_formula(classes.counts)[..., classes.labels.index(self.positive)]
        counts, weights, _ = classes.get_averaging(self.average)
        values = self.apply_formula(counts)
        if weights is None:
            return values
        if self.averaged_classes is not None:
            weights = weights & [label in self.averaged_classes for label in classes.labels]
        if skip_undefined and self.undefined is None:
            weights = weights * ~np.isnan(values)
        return compute_weighted_mean(values, weights, self.undefined)


def unwrap_partial(function: MetricFunction, options: dict[str, Any]) -> tuple[MetricFunction, dict[str, Any]]:
    """Return the function inside a `functools.partial`, and its keywords merged with `options`."""
    if isinstance(function, partial) and not function.args:
        return unwrap_partial(function.func, function.keywords | options)
    return function, options


def resolve_metric(function: MetricFunction, options: dict[str, Any]) -> MetricSpec:
    """Validate a `metric` argument and its `options`. An option that is None is left out."""
    function, options = unwrap_partial(function, {name: value for name, value in options.items() if value is not None})
    if not callable(function):
        raise ValueError("metric is not a function. Check the order of the arguments, or name it, as in metric=ek.f1.")
    if function not in ALL_METRICS:
        raise ValueError("metric must be one of evalkit's own, such as ek.f1 or ek.roc_auc, with options as keywords.")
    parameters = signature(function).parameters
    if unexpected := set(options) - set(parameters):
        raise ValueError(f"ek.{function.__name__} takes no {min(unexpected)}=. Leave it out.")
    if missing := {"beta", "fp", "fn"} & set(parameters) - set(options):
        raise ValueError(f"ek.{function.__name__} needs {min(missing)}=.")
    check_positive_or_average(options.get("positive"), options.get("average"))
    return MetricSpec(function, **options)
