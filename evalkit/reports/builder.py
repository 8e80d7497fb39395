"""Validate one model's outputs, and assemble its report."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalkit._display.tables import MAX_ROW_COUNT
from evalkit._validation.arrays import (
    Array,
    Column,
    check_same_rows,
    convert_to_threshold,
    convert_to_weights,
    count_rows,
)
from evalkit._validation.groups import get_attached_groups, resolve_groups
from evalkit._validation.label_sets import has_label_sets
from evalkit._validation.labels import (
    Classes,
    EncodedPair,
    Label,
    encode_labels,
    get_classes,
    has_positive,
    resolve_positive,
)
from evalkit._validation.scores import BinaryScores, validate_score_column
from evalkit.metrics.cost import binarize_pair
from evalkit.metrics.curves import Sweep
from evalkit.stats.design import Design
from evalkit.stats.estimates import LabelEstimator, explain_missing_interval
from evalkit.stats.influence import UNRANKABLE_FOLDS, can_rank_folds

from .document import Document, Section
from .findings import Findings
from .layout import build_section
from .measures import add_cost_measure, add_label_measures, add_ranking_measures
from .multilabel import add_set_measures
from .pitfalls import create_invalid_pitfall, detect_confidence_scores, find_pitfalls
from .subgroups import add_subgroups, split_subgroups
from .verdicts import describe_verdict


@dataclass(repr=False, eq=False)
class Report(Findings, Document):
    """The report on one model. It displays as HTML in a notebook, and prints as text."""

    def build_sections(self) -> list[Section]:
        return [build_section(self)]


def create_report(
    actual: Column,
    predicted: Column | None,
    scores: Column | None,
    positive: Label | None,
    labels: Column | None,
    threshold: float | None,
    groups: Column | None,
    folds: Array | None = None,
    *,
    sample_weight: Column | None = None,
    subgroups: Column | None = None,
    fp_cost: Any = None,
    fn_cost: Any = None,
) -> Report:
    """Implement `ek.report`. `folds` holds each row's fold index, if the outputs come from cross-validation."""
    if scores is None and (predicted is None or threshold is not None):
        raise ValueError("There is nothing to evaluate. Pass predicted, or scores, which a threshold needs.")
    has_costs = fp_cost is not None or fn_cost is not None
    if has_costs and (fp_cost is None or fn_cost is None or (predicted is None and threshold is None)):
        raise ValueError("A cost needs both fp_cost= and fn_cost=, and either predictions or threshold=.")
    case_count = get_attached_groups(actual, predicted, scores)[1] or count_rows(actual)
    if has_label_sets(actual):
        if predicted is None or scores is not None or has_costs:
            raise ValueError("actual holds sets of labels. Pass sets as predicted, and no scores or costs.")
        report = Report(
            Design.from_columns(actual, predicted, groups=groups, sample_weight=sample_weight, folds=folds),
            cases=case_count,
        )
        add_set_measures(report, actual, predicted, labels)
        return _complete_report(report, actual, subgroups)
    actual_column = encode_labels(actual, "actual")
    predicted_column = None if predicted is None else encode_labels(predicted, "predicted")
    check_same_rows(actual=actual, predicted=predicted)
    classes = get_classes(actual_column, labels, predicted_column, positive)
    class_indices = actual_column.get_class_indices(classes)
    weights = convert_to_weights(sample_weight, actual)
    group_indices = resolve_groups(groups, class_indices, actual, predicted, scores)
    report = Report(Design(class_indices, weights, group_indices, folds), cases=case_count)
    if has_positive(classes, positive) or predicted is None or threshold is not None or has_costs:
        report.positive = resolve_positive(classes, positive)
    pair = predicted_column and EncodedPair(classes, class_indices, predicted_column.get_class_indices(classes))

    if scores is not None and report.positive is None:
        report.notes.append("The scores were not used. Say which class they are for with positive=.")
    elif scores is not None:
        binary_scores = validate_score_column(actual_column, classes, scores, report.positive)
        check_same_rows(actual=actual, scores=scores)
        _add_scores(report, binary_scores, pair, max(len(classes), 2), threshold)
        if threshold is not None:
            replacement_note = ", in place of those that were given" if pair else ""
            report.notes.append(f"The predictions flag each score of {threshold} or more{replacement_note}.")
            pair, report.positive = _apply_threshold(binary_scores, classes, threshold)
            report.design = Design(pair.actual, weights, group_indices, folds)
    if pair:
        report.estimator = LabelEstimator(pair, report.design)
        add_label_measures(report, report.estimator)
        if has_costs:
            add_cost_measure(report, report.estimator, actual, fp_cost, fn_cost)
        if predicted_column and report.estimator.classes.invalid.any():
            invalid_values = sorted(set(predicted_column.labels).difference(classes), key=str)
            report.pitfalls.append(create_invalid_pitfall(report, invalid_values))
    if report.scores:
        add_ranking_measures(report)
    report.verdict = describe_verdict(report)
    report.pitfalls += find_pitfalls(report)
    return _complete_report(report, actual, subgroups)


def _complete_report(report: Report, actual: Column, subgroups: Column | None) -> Report:
    if subgroups is not None:
        add_subgroups(report, split_subgroups(subgroups, actual, report.design.sample_weight))
    _add_design_notes(report)
    return report


def _add_scores(
    report: Report, scores: BinaryScores, pair: EncodedPair | None, class_count: int, threshold: float | None
) -> None:
    is_flagged = None if pair is None else binarize_pair(pair, report.positive).predicted == 1
    if pitfall := detect_confidence_scores(scores, is_flagged, class_count):
        report.pitfalls.append(pitfall)
    folds = report.design.folds
    if pitfall and pair and threshold is None:
        report.notes.append("The scores were not used.")
    elif pair and folds is not None and not can_rank_folds(report.design.strata, folds):
        report.notes.append(f"The scores were not ranked. {UNRANKABLE_FOLDS}")
    else:
        report.scores = scores
        report.sweep = Sweep.from_scores(scores, report.design.sample_weight)


def _apply_threshold(scores: BinaryScores, classes: Classes, threshold: float) -> tuple[EncodedPair, Label]:
    """Return the predictions of the positive class against all the rest, and that class's name among the two."""
    positive = scores.positive
    if {*classes, positive} <= {0, 1} and len(classes) == 1:
        classes = (type(positive)(not positive), positive)
    elif len(classes) != 2:
        positive = str(positive)
        classes = (f"not {positive}", positive)
    is_flagged = scores.scores >= convert_to_threshold(threshold, scores.scores)
    is_first = classes[0] == positive
    return EncodedPair(classes, scores.is_positive ^ is_first, is_flagged ^ is_first), positive


def _add_design_notes(report: Report) -> None:
    design = report.design
    if design.is_grouped:
        unit = "groups" if report.groups < report.cases else "cases"
        report.notes.append(
            f"The counts are of {report.rows:,} rows, but the intervals rest on the {report.groups:,} {unit}."
        )
    if design.sample_weight is not None and not np.all(design.sample_weight == 1):
        report.notes.append("The rows are weighted, so each count is a sum of weights.")
    if design.folds is not None:
        report.notes.append("Cross-validated: the intervals are widened, because the folds share their training rows.")
        if report.scores:
            report.notes.append("ROC AUC and average precision are means over the folds that hold both classes.")
    displayed = [measure.estimate for measure in report.measures.values()]
    tables = [subgroup.estimates for subgroup in report.subgroups]
    if report.has_class_table:
        tables += report.averages.values()
        if len(report.classes) <= MAX_ROW_COUNT:
            tables += report.classes.values()
        elif not (design.is_simple and report.estimator):
            report.notes.append(f"Only the {MAX_ROW_COUNT} classes with the lowest F1 get intervals.")
    displayed += [estimate for estimates in tables for estimate in estimates.values()]
    if any(math.isnan(low) and not math.isnan(value) for value, low, _ in displayed):
        report.notes.append(f"Where a metric has no interval, {explain_missing_interval(design)}.")
