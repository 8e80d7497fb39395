"""Is the model better than the baseline? Each "clearly" is a one-sided test at about the 2.5% level."""

import math
from typing import Literal, NamedTuple

import numpy as np

from evalkit._display.tables import format_count
from evalkit._validation.arrays import Array
from evalkit._validation.labels import EncodedPair
from evalkit.metrics.classification import accuracy, recall
from evalkit.stats.design import Design
from evalkit.stats.estimates import Estimate, LabelEstimator
from evalkit.stats.metric_spec import MetricSpec
from evalkit.stats.variance import get_critical_value

from .findings import LEVEL, Findings


def estimate_proportion(is_success: Array, is_included: Array, design: Design, level: float) -> Estimate:
    """Estimate the proportion of successes among the included rows."""
    return LabelEstimator(EncodedPair((0, 1), is_included, is_success), design).estimate_class(recall, 1, level)


def estimate_accuracy(is_correct: Array, design: Design, level: float) -> Estimate:
    pair = EncodedPair((0, 1), np.ones_like(is_correct), is_correct)
    return LabelEstimator(pair, design).estimate_metrics([MetricSpec(accuracy)], level)[0]


def is_clearly_more(is_first: Array, is_second: Array, design: Design, level: float = LEVEL) -> bool:
    """Return whether rows of the first kind significantly outnumber those of the second."""
    if not design.is_simple:
        return estimate_proportion(is_first, is_first | is_second, design, level).low > 0.5
    first_count = np.count_nonzero(is_first)
    second_count = np.count_nonzero(is_second)
    standard_deviation = math.sqrt((first_count + second_count) * design.variance_factor)
    return bool(first_count - second_count - 1 > get_critical_value(level) * standard_deviation)  # a sign test


class BaselineOutcomes(NamedTuple):
    """Which rows are predicted correctly by the model only, by the majority baseline only, and by neither."""

    is_gained: Array
    is_lost: Array
    is_missed: Array

    @classmethod
    def from_report(cls, report: Findings) -> BaselineOutcomes:
        assert report.estimator
        classes, actual, predicted = report.estimator.pair
        is_correct = actual == predicted
        is_majority = actual == classes.index(report.majority)
        return cls(is_correct & ~is_majority, ~is_correct & is_majority, ~is_correct & ~is_majority)

    def count_outcomes(self, design: Design) -> list[float]:
        weights = design.sample_weight
        return [float(mask.sum() if weights is None else weights @ mask) for mask in self]


def is_more_accurate(report: Findings) -> bool:
    is_gained, is_lost, _ = BaselineOutcomes.from_report(report)
    return is_clearly_more(is_gained, is_lost, report.design)


def is_above_chance(report: Findings) -> bool:
    balanced_accuracy = report.measures["balanced_accuracy"]
    return balanced_accuracy.estimate.low > balanced_accuracy.baseline or is_more_accurate(report)


def classify_ranking(report: Findings) -> Literal["better", "unclear", "backwards"]:
    """Compare the ROC AUC with 0.5."""
    assert report.sweep
    auc = report.measures["roc_auc"].estimate
    low, high = auc.low, auc.high
    if report.design.is_simple and report.design.folds is None and low <= 0.5:
        # With very few positives the interval is only a bound, but the variance under chance is known exactly.
        counts = report.sweep.counts
        row_counts = (counts.tp + counts.fp) / counts.total
        tie_correction = 1 - (np.diff(row_counts, prepend=0) ** 3).sum()
        pair_count = len(report.sweep.positives) * len(report.sweep.negatives)
        variance = max(tie_correction, 0) * report.rows**2 / (12 * pair_count * (report.rows - 1))
        margin = get_critical_value(0.99) * math.sqrt(variance)
        low = max(low, auc.value - margin)
        high = auc.value + margin
    if high < 0.5:
        return "backwards"
    return "better" if low > 0.5 else "unclear"


def describe_verdict(report: Findings) -> str:
    if report.matrix is None:
        return {
            "better": "The scores clearly rank better than guessing.",
            "unclear": "These cases do not show that the scores rank better than guessing.",
            "backwards": "The scores rank worse than guessing.",
        }[classify_ranking(report)]
    baseline = f"always answering {report.majority!r}"
    if is_more_accurate(report):
        return f"Clearly more accurate than {baseline}."
    if not is_above_chance(report):
        return "These cases do not show that the predictions are better than guessing."
    gained, lost, missed = BaselineOutcomes.from_report(report).count_outcomes(report.design)
    return (
        f"Clearly better than guessing: it gets right {format_count(gained)} of the {format_count(gained + missed)} "
        f"that {baseline} would miss, at the price of {format_count(lost)} new mistakes."
    )
