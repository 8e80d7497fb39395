"""Add each metric to a report, with its interval, its baseline and its meaning for these predictions."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from evalkit._display.tables import format_count
from evalkit._validation.undefined import UNDEFINED_REASONS
from evalkit.metrics.classification import accuracy, balanced_accuracy, f1, mcc, precision, recall, specificity
from evalkit.metrics.cost import binarize_pair, compute_mean_cost, get_error_costs
from evalkit.metrics.curves import average_precision, roc_auc
from evalkit.stats.estimates import Estimate, LabelEstimator, estimate_from_influence, estimate_ranking
from evalkit.stats.influence import compute_mean_influence
from evalkit.stats.metric_spec import MetricSpec

from .findings import LEVEL, Findings, Measure


def add_label_measures(report: Findings, estimator: LabelEstimator) -> None:
    classes = estimator.classes
    is_majority = np.arange(len(classes.labels)) == classes.actual.argmax()
    baseline = replace(
        classes, tp=classes.actual * is_majority, predicted=classes.total * is_majority, invalid=classes.invalid * 0
    )
    meanings = {
        accuracy: f"{format_count(classes.tp.sum())} of the {format_count(classes.total)} predictions are right.",
        balanced_accuracy: "The accuracy it would have if the classes were equally common.",
        mcc: "How closely the predictions follow the truth: 1 is perfect, 0 is guessing.",
    }
    metrics = [MetricSpec(function) for function in meanings]
    for metric, estimate in zip(metrics, estimator.estimate_metrics(metrics, LEVEL), strict=True):
        _add_measure(report, metric.name, estimate, metric.compute_value(baseline), meanings[metric.function])
    if report.positive is None:
        return
    counts = classes[report.positive]
    tp, fp, fn, tn = map(format_count, (counts.tp, counts.fp, counts.fn, counts.tn))
    flagged = format_count(counts.tp + counts.fp)
    negatives = format_count(counts.tn + counts.fp + counts.invalid)
    for function, meaning in {
        precision: f"Of the {flagged} cases predicted {report.positive!r}, {tp} actually are.",
        recall: f"Of the {format_count(counts.tp + counts.fn)} cases that are {report.positive!r}, it finds {tp}.",
        specificity: f"Of the {negatives} other cases, it rightly leaves {tn} alone.",
        f1: f"Weighs {tp} found against {fn} missed and {fp} wrongly flagged.",
    }.items():
        estimate = estimator.estimate_class(function, report.positive, LEVEL)
        name = function.__name__
        _add_measure(report, name, estimate, getattr(baseline[report.positive], name), meaning)


def add_cost_measure(report: Findings, estimator: LabelEstimator, actual: Any, fp_cost: Any, fn_cost: Any) -> None:
    pair = binarize_pair(estimator.pair, report.positive)
    costs = get_error_costs(pair, actual, fp_cost=fp_cost, fn_cost=fn_cost)
    report.cost = compute_mean_influence(costs * (pair.actual != pair.predicted), costs, report.design)
    estimate = estimate_from_influence(MetricSpec(compute_mean_cost), report.cost, report.design, LEVEL)
    # Flagging every row costs the errors on the negatives, and flagging none those on the positives.
    trivial_costs = np.bincount(pair.actual, costs * report.design.weights, 2) / report.rows
    rule = ("every case", "no case")[trivial_costs.argmin()]
    meaning = f"Cost per case; lower is better. Its baseline is the cheaper trivial rule: flag {rule}."
    _add_measure(report, "mean_cost", estimate, trivial_costs.min(), meaning)


def add_ranking_measures(report: Findings) -> None:
    assert report.scores and report.sweep
    positive_count = format_count(report.sweep.positive_scores.total)
    for function, baseline, meaning in (
        (roc_auc, 0.5, f"The chance that a random {report.scores.positive!r} case outscores a random negative one."),
        (
            average_precision,
            report.sweep.at(0.0).prevalence,
            f"The mean precision at the thresholds that find each of the {positive_count} positives.",
        ),
    ):
        estimate = estimate_ranking(MetricSpec(function), report.scores, report.design, LEVEL, report.sweep)
        _add_measure(report, function.__name__, estimate, baseline, meaning)


def _add_measure(report: Findings, name: str, estimate: Estimate, baseline: float, meaning: str) -> None:
    if math.isnan(estimate.value):
        meaning = f"Undefined: {UNDEFINED_REASONS[name]}."
    report.measures[name] = Measure(estimate, float(baseline), meaning)
