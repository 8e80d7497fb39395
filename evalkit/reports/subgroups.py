"""A model's metrics in each subgroup, such as each site or age band, and a test for a gap between two of them."""

import math
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from evalkit._display.rendering import LESSONS
from evalkit._display.tables import format_value
from evalkit._validation.arrays import Array, Column, check_same_rows
from evalkit._validation.groups import encode_groups
from evalkit._validation.labels import EncodedPair
from evalkit._validation.scores import BinaryScores
from evalkit._validation.undefined import METRIC_TITLES
from evalkit.metrics.classification import accuracy, precision, recall, specificity
from evalkit.metrics.cost import binarize_pair
from evalkit.metrics.curves import roc_auc
from evalkit.stats.estimates import LabelEstimator, estimate_ranking
from evalkit.stats.metric_spec import MetricFunction, MetricSpec

from .findings import LEVEL, Estimates, Findings, Pitfall, Subgroup
from .verdicts import estimate_accuracy

MAX_SUBGROUP_COUNT = 100


def split_subgroups(subgroups: Column, actual: Any, weights: Array | None) -> dict[str, Array]:
    """Return the row indices of each subgroup that has any weight."""
    names, indices = encode_groups(subgroups, "subgroups")
    check_same_rows(actual=actual, subgroups=subgroups)
    if len(names) > MAX_SUBGROUP_COUNT:
        raise ValueError(
            f"subgroups has {len(names):,} different values, and the limit is {MAX_SUBGROUP_COUNT}. Bin a measurement "
            "first. For ids of dependent rows, use groups=."
        )
    row_lists = np.split(np.argsort(indices.astype(np.uint8), kind="stable"), np.bincount(indices).cumsum()[:-1])
    return {
        str(name): rows for name, rows in zip(names, row_lists, strict=True) if weights is None or weights[rows].any()
    }


def add_subgroups(report: Findings, rows_by_subgroup: dict[str, Array]) -> None:
    functions: list[MetricFunction] = [accuracy] if report.class_estimator else []
    if report.estimator and report.positive is not None:
        functions += [precision, recall, specificity]
    if report.scores:
        functions.append(roc_auc)
    report.subgroups = [
        Subgroup(name, len(rows), _estimate_subgroup(report, rows, functions, LEVEL))
        for name, rows in rows_by_subgroup.items()
    ]
    # Precision is not tested: it differs wherever prevalence does, even if the model treats all subgroups alike.
    tested = [function for function in functions if function is not precision]
    if gaps := list(find_gaps(report, rows_by_subgroup, tested)):
        report.pitfalls.append(Pitfall("subgroup gap", f"The subgroups clearly differ: {'; '.join(gaps)}.", LESSONS[9]))


def check_unused_columns(report: Findings, columns: dict[str, Array]) -> None:
    """Add a pitfall for each of a file's unused `columns` across whose values accuracy clearly differs."""
    for name, values in columns.items() if report.class_estimator else ():
        rows_by_value = split_subgroups(values, values, report.design.sample_weight)
        for gap in find_gaps(report, rows_by_value, [accuracy], len(columns)):
            text = (
                f"Results clearly differ across the unused column {name!r}: {gap}. If it separates models, splits or "
                "subgroups, name it with model=, split= or subgroup=."
            )
            report.pitfalls.append(Pitfall("unused column", text, LESSONS[9]))


def find_gaps(
    report: Findings, rows_by_subgroup: dict[str, Array], functions: list[MetricFunction], family_count: int = 1
) -> Iterator[str]:
    """Describe the largest significant gap in each metric. The 5% error rate is shared among all tests."""
    test_count = max(math.comb(len(rows_by_subgroup), 2), 1) * len(functions) * family_count
    level = 1 - (1 - LEVEL) / test_count
    by_subgroup = {name: _estimate_subgroup(report, rows, functions, level) for name, rows in rows_by_subgroup.items()}
    for metric in (function.__name__ for function in functions):
        gaps = []
        for (better_name, better), (worse_name, worse) in permutations(
            ((name, estimates[metric]) for name, estimates in by_subgroup.items()), 2
        ):
            gap = better.value - worse.value
            if gap > math.hypot(better.value - better.low, worse.high - worse.value):  # Newcombe's interval
                worse_text = f"{format_value(worse.value)} for {worse_name!r}"
                gaps.append((gap, f"{worse_text} and {format_value(better.value)} for {better_name!r}"))
        if gaps:
            yield f"{METRIC_TITLES[metric]} is {max(gaps)[1]}"


def _estimate_subgroup(report: Findings, rows: Array, functions: list[MetricFunction], level: float) -> Estimates:
    design = report.design.select_rows(rows)
    estimates = {}
    if report.class_estimator:
        is_correct = report.class_estimator.is_correct[rows]
        estimates["accuracy"] = estimate_accuracy(is_correct, design, level)
    if report.estimator and recall in functions:
        classes, actual, predicted = report.estimator.pair
        pair = binarize_pair(EncodedPair(classes, actual[rows], predicted[rows]), report.positive)
        estimator = LabelEstimator(pair, design)
        for function in (precision, recall, specificity):
            estimates[function.__name__] = estimator.estimate_class(function, 1, level)
    if report.scores and roc_auc in functions:
        scores = BinaryScores(report.scores.is_positive[rows], report.scores.scores[rows], report.scores.positive)
        estimates["roc_auc"] = estimate_ranking(MetricSpec(roc_auc), scores, design, level)
    return estimates
