"""The part of a report that is particular to sets of labels."""

import numpy as np

from evalkit._display.rendering import LESSONS
from evalkit._validation.arrays import Column
from evalkit._validation.encoding import factorize_objects
from evalkit._validation.labels import format_labels
from evalkit.stats.estimates import SetEstimator

from .findings import LEVEL, Findings, Measure, Pitfall
from .verdicts import estimate_accuracy, is_clearly_more


def add_set_measures(report: Findings, actual: Column, predicted: Column, labels: Column | None) -> None:
    design = report.design
    estimator = report.set_estimator = SetEstimator(actual, predicted, labels, design)
    is_correct = estimator.is_correct
    _, set_indices = factorize_objects(list(map(frozenset, actual)), "actual")
    is_commonest = set_indices == np.bincount(set_indices, design.weights).argmax()
    estimate = estimate_accuracy(is_correct, design, LEVEL)
    meaning = "The proportion of cases whose whole set of labels is right."
    report.measures["accuracy"] = Measure(estimate, float(np.average(is_commonest, weights=design.weights)), meaning)
    is_better = is_clearly_more(is_correct & ~is_commonest, ~is_correct & is_commonest, design)
    report.verdict = (
        f"{'Clearly' if is_better else 'Not clearly'} more accurate than always answering the commonest set."
    )
    if invalid := estimator.sets.labels[estimator.sets.class_count :]:
        text = f"Invalid labels: {format_labels(invalid)}. Each is a false positive, and not in the macro average."
        report.pitfalls.append(Pitfall("invalid", text, LESSONS[9]))
