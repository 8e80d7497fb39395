"""Metrics that are 0/0: their value is nan, and a warning gives the reason."""

import math
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

UNDEFINED_REASONS = {
    "accuracy": "there are no cases",
    "precision": "no case is predicted positive",
    "recall": "no case is actually positive",
    "specificity": "no case is actually negative",
    "f1": "no case is positive, actually or by prediction",
    "fbeta": "no case is positive, actually or by prediction",
    "balanced_accuracy": "there are no cases",
    "mcc": "all the actual labels, or all the predictions, are the same",
    "roc_auc": "it needs both positive and negative cases",
    "average_precision": "no case is actually positive",
    "kappa": "every label on both sides is the same",
}
METRIC_TITLES = {name: name.replace("_", " ") for name in UNDEFINED_REASONS} | {
    "f1": "F1",
    "fbeta": "F-beta",
    "mcc": "MCC",
    "roc_auc": "ROC AUC",
    "brier": "Brier score",
    "log_loss": "log loss",
    "mean_cost": "mean cost",
}
PACKAGE_PREFIX = f"{Path(__file__).parents[1]}{os.sep}"


class UndefinedWarning(UserWarning):
    """A metric is 0/0, or has no confidence interval."""


def divide_or_nan(numerator: Any, denominator: Any) -> Any:
    """Return `numerator / denominator`, for numbers or arrays. 0/0 is nan."""
    if isinstance(denominator, np.ndarray):
        with np.errstate(invalid="ignore", divide="ignore"):
            return numerator / denominator
    return numerator / denominator if denominator else math.nan


def resolve_undefined(name: str, value: float, undefined: float | None, location: str = "") -> float:
    """Return `value` as a float. If it is nan, return `undefined` or, if that is None, warn and return nan."""
    if not math.isnan(value):
        return float(value)
    if undefined is not None:
        return float(undefined)
    warn_user(
        f"{METRIC_TITLES[name]} is undefined{location}: {UNDEFINED_REASONS[name]}. Pass undefined= for a stand-in."
    )
    return math.nan


def warn_user(message: str, category: type[Warning] = UndefinedWarning) -> None:
    """Warn at the caller's line outside this package."""
    warnings.warn(message, category, skip_file_prefixes=(PACKAGE_PREFIX,))
