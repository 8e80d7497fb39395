"""Findings that should make a reader cautious, each with the lesson that explains it."""

import math
from collections.abc import Iterator

import numpy as np

from evalkit._display.rendering import LESSONS
from evalkit._display.tables import MAX_ROW_COUNT, format_count, format_value
from evalkit._validation.arrays import Array
from evalkit._validation.labels import format_labels
from evalkit._validation.scores import BinaryScores
from evalkit._validation.undefined import METRIC_TITLES, UNDEFINED_REASONS
from evalkit.metrics.cost import binarize_pair
from evalkit.metrics.curves import are_hard_labels
from evalkit.stats.estimates import LabelEstimator
from evalkit.stats.intervals import SMALL_SAMPLE_SIZE

from .findings import LEVEL, Findings, Pitfall
from .verdicts import (
    BaselineOutcomes,
    classify_ranking,
    estimate_proportion,
    is_above_chance,
    is_clearly_more,
    is_more_accurate,
)

MIN_CALIBRATION_ODDS_RATIO = 1.5  # so that a large sample does not flag a gap that is too small to matter


def find_pitfalls(report: Findings) -> Iterator[Pitfall]:
    if report.estimator:
        yield from _check_baseline(report)
        if is_above_chance(report):
            yield from _check_hidden_errors(report, report.estimator)
        yield from _check_absent_classes(report, report.estimator)
    if report.scores:
        yield from _check_ranking(report, report.scores)
    yield from _check_sample_size(report)
    yield from _check_undefined(report)


def _check_baseline(report: Findings) -> Iterator[Pitfall]:
    assert report.matrix
    outcomes = BaselineOutcomes.from_report(report)
    # A screening test gives up accuracy on purpose, to find most of what the baseline misses.
    if is_more_accurate(report) or (
        is_above_chance(report) and is_clearly_more(outcomes.is_gained, outcomes.is_missed, report.design)
    ):
        return
    gained, lost, _ = outcomes.count_outcomes(report.design)
    correct = float(report.matrix.table.trace())
    text = (
        f"{'No more accurate' if gained <= lost else 'Not clearly more accurate'} than the baseline: it gets "
        f"{format_count(correct)} right, and always answering {report.majority!r} gets "
        f"{format_count(correct - gained + lost)}. It may still be worth having if some mistakes cost more than others."
    )
    yield Pitfall("baseline", text, LESSONS[2])


def _check_hidden_errors(report: Findings, estimator: LabelEstimator) -> Iterator[Pitfall]:
    classes = estimator.classes
    _, actual, predicted = estimator.pair
    is_correct = actual == predicted
    level = 1 - (1 - LEVEL) / max(len(classes.labels) - 1, 1)
    recalls = classes.counts.recall
    candidates = [index for index in np.argsort(recalls, kind="stable") if 0 < recalls[index] < 0.5]
    missed = [
        classes.get_counts(index)
        for index in candidates[:MAX_ROW_COUNT]
        if is_clearly_more((actual == index) & ~is_correct, (actual == index) & is_correct, report.design, level)
    ]
    if missed and classes.accuracy > 0.5:
        worst = missed[0]
        text = (
            f"An accuracy of {format_value(classes.accuracy)} hides that most cases of "
            f"{format_labels([counts.positive for counts in missed])} are missed: it finds {format_count(worst.tp)} "
            f"of the {format_count(worst.tp + worst.fn)} that are {worst.positive!r}."
        )
        yield Pitfall("misses", text, LESSONS[2])
    if report.positive is not None and (counts := classes[report.positive]).fp > counts.tp:
        is_flagged = binarize_pair(estimator.pair, report.positive).predicted == 1
        if is_clearly_more(is_flagged & ~is_correct, is_flagged & is_correct, report.design):
            text = (
                f"Most alarms are false: of the {format_count(counts.tp + counts.fp)} cases predicted "
                f"{report.positive!r}, {format_count(counts.fp)} are not."
            )
            yield Pitfall("false alarms", text, LESSONS[2])


def _check_absent_classes(report: Findings, estimator: LabelEstimator) -> Iterator[Pitfall]:
    classes = estimator.classes
    is_predicted = classes.predicted > 0
    if labels := classes.select_labels(~is_predicted & (classes.actual > 0)):
        text = f"Never predicted: {format_labels(labels)}. Every such case is missed."
        yield Pitfall("never predicted", text, LESSONS[2])
    group_counts = report.design.count_groups_by_class(len(classes.labels))
    if labels := classes.select_labels(is_predicted & (classes.tp == 0) & (group_counts >= 10)):
        yield Pitfall("never found", f"Never rightly predicted: {format_labels(labels)}.", LESSONS[2])
    if labels := classes.select_labels(is_predicted & (classes.actual == 0)):
        text = f"Predicted, but never the actual label: {format_labels(labels)}. Is a class spelled two ways?"
        yield Pitfall("never actual", text, LESSONS[1])


def create_invalid_pitfall(report: Findings, values: list[object]) -> Pitfall:
    """`values` lists the distinct predictions that are not a class."""
    assert report.estimator and report.invalid_rate is not None
    rate_name = "an invalid rate" if report.design.sample_weight is None else "a weighted invalid rate"
    text = (
        f"Invalid predictions: {report.estimator.row_counts.invalid.sum():,} of {report.rows:,} rows, {rate_name} of "
        f"{format_value(report.invalid_rate)}. They are {format_labels(values, 3)}. Each counts as an error and as a "
        "miss for its actual class. If one is a class that has no cases here, list every class in labels=."
    )
    return Pitfall("invalid", text, LESSONS[9])


def _check_ranking(report: Findings, scores: BinaryScores) -> Iterator[Pitfall]:
    ranking = classify_ranking(report)
    if ranking == "backwards":
        text = (
            f"The scores rank backwards: cases of {scores.positive!r} tend to score lower. Are they for another class?"
        )
        yield Pitfall("backwards", text, LESSONS[6])
    elif ranking == "unclear" and not math.isnan(report.measures["roc_auc"].estimate.value):
        yield Pitfall("guessing", "The scores do not clearly rank better than the baseline of guessing.", LESSONS[6])
    if are_hard_labels(scores.scores):
        yield Pitfall("hard labels", "The scores are only 0 and 1, so the curves have no real shape.", LESSONS[6])
    elif ranking == "better" and 0 <= scores.scores.min() <= scores.scores.max() <= 1:
        yield from _check_calibration(report, scores)


def _check_calibration(report: Findings, scores: BinaryScores) -> Iterator[Pitfall]:
    """Compare the mean score with the proportion of positives: in all rows, and on each side of 0.5."""
    is_high = scores.scores >= 0.5
    for description, mask in (
        ("all cases", np.ones(report.rows, bool)),
        ("the cases that score under 0.5", ~is_high),
        ("the cases that score 0.5 or more", is_high),
    ):
        observed, low, high = estimate_proportion(scores.is_positive, mask, report.design, 0.99)
        if math.isnan(low):
            continue
        mean_score = float(np.average(scores.scores, weights=mask * report.design.weights))
        smaller, larger = sorted([mean_score * (1 - observed), observed * (1 - mean_score)])
        if not low <= mean_score <= high and larger > MIN_CALIBRATION_ODDS_RATIO * smaller:
            text = (
                f"The scores are not calibrated probabilities: over {description}, the mean score is "
                f"{format_value(mean_score)} but the proportion of {scores.positive!r} is {format_value(observed)}. "
                "Their ranking is unaffected."
            )
            yield Pitfall("calibration", text, LESSONS[5])
            return


def detect_confidence_scores(scores: BinaryScores, is_flagged: Array | None, class_count: int) -> Pitfall | None:
    """Detect scores that are the probability of whichever class was predicted, and so at least 1 / `class_count`."""
    scale = 1 if scores.scores.max() <= 1 else 100  # percentages
    values = scores.scores / scale
    if not 1 / class_count - 0.005 <= values.min() < values.max() <= 1:
        return None
    if is_flagged is None:  # probabilities this high would need the class to be far more common
        has_enough_negatives = np.count_nonzero(~scores.is_positive) >= SMALL_SAMPLE_SIZE
        is_suspect = scale == 1 and has_enough_negatives and values.sum() > 1.3 * scores.is_positive.sum()
    else:  # a class's own scores would separate the rows predicted as that class from the others
        flagged = values[is_flagged]
        others = values[~is_flagged]
        has_overlap = len(flagged) and len(others) and flagged.min() < others.max() and others.min() < flagged.max()
        is_suspect = bool(has_overlap and others.max() > 0.5)
    text = (
        f"The scores look like confidence in whichever class was predicted: none is under 1 in {class_count}. "
        f"The curves need the score for {scores.positive!r} in every row."
    )
    return Pitfall("confidence", text, LESSONS[6]) if is_suspect else None


def _check_sample_size(report: Findings) -> Iterator[Pitfall]:
    if report.estimator and report.positive is None:
        labels = report.estimator.classes.labels
        counts = report.design.count_groups_by_class(len(labels)).tolist()
        sizes = {repr(label): count for label, count in zip(labels, counts, strict=True) if count}
    else:
        is_positive = report.is_positive
        sizes = {
            name: np.count_nonzero(report.design.sum_by_group(mask))
            for name, mask in (
                (f"the positive class {report.positive!r}", is_positive),
                ("the negative class", ~is_positive),
            )
        }
    if rare := sorted((name for name in sizes if sizes[name] < SMALL_SAMPLE_SIZE), key=sizes.__getitem__):
        listed = ", ".join(f"{sizes[name]} of {name}" for name in rare[:4]) + ", and others" * (len(rare) > 4)
        unit = "independent groups" if report.groups < report.cases else "cases"
        yield Pitfall(
            "too few", f"Too few {unit} to tell: {listed}. Go by the intervals, and test on more.", LESSONS[7]
        )


def _check_undefined(report: Findings) -> Iterator[Pitfall]:
    names = [name for name, measure in report.measures.items() if math.isnan(measure.estimate.value)]
    descriptions = [f"{METRIC_TITLES[name]} ({UNDEFINED_REASONS[name]})" for name in names]
    if report.estimator:
        classes = report.estimator.classes
        for name in ("precision", "recall"):
            labels = classes.select_labels(np.isnan(getattr(classes.counts, name)) & classes.is_averaged)
            if labels and name not in names:
                descriptions.append(f"{name} for {format_labels(labels)}")
    if descriptions:
        yield Pitfall("undefined", f"Undefined, which is not the same as 0: {'; '.join(descriptions)}.", LESSONS[3])
