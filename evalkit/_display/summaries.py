"""The table that each result displays. They are kept here so that `metrics` holds little but formulas."""

from typing import Any

import numpy as np

from evalkit._validation.labels import format_labels
from evalkit._validation.undefined import METRIC_TITLES, UNDEFINED_REASONS

from .tables import MAX_ROW_COUNT, Table, describe_truncation, format_count

MAX_MATRIX_CLASS_COUNT = 20


def summarize_counts(counts: Any) -> Table:
    tp, fp, fn, tn, invalid = (
        format_count(count) if isinstance(count, float) else count
        for count in (counts.tp, counts.fp, counts.fn, counts.tn, counts.invalid)
    )
    title = f"TP {tp}, FP {fp}, FN {fn}, TN {tn}"
    if np.any(counts.invalid):
        title += f", invalid on negatives {invalid}"
    if counts.positive is not None:
        title += f" (positive class: {counts.positive!r})"
    values = {name: getattr(counts, name) for name in ("accuracy", "precision", "recall", "specificity", "f1")}
    undefined = [name for name, value in values.items() if np.isnan(value).any()]
    notes = [f"{METRIC_TITLES[name]} is undefined: {UNDEFINED_REASONS[name]}." for name in undefined]
    return Table(title, ["metric", "value"], [(METRIC_TITLES[name], value) for name, value in values.items()], notes)


def summarize_matrix(matrix: Any) -> Table:
    class_count = len(matrix.labels)
    if class_count > MAX_MATRIX_CLASS_COUNT:
        errors = matrix.worst(MAX_MATRIX_CLASS_COUNT)
        rows: list[Any] = [(actual, str(predicted), format_count(count)) for actual, predicted, count in errors]
        note = f"{format_count(matrix.table.trace())} of {format_count(matrix.table.sum())} cases are on the diagonal."
        title = f"The commonest mistakes among {class_count:,} classes"
        return Table(title, ["actual", "predicted", "cases"], rows, [note], [1])
    rows = [
        (f"actual {label}", *map(format_count, row)) for label, row in zip(matrix.labels, matrix.table, strict=True)
    ]
    if class_count > 4:
        return Table("Confusion matrix", ["predicted", *map(str, matrix.column_labels)], rows)
    return Table("Confusion matrix", ["", *(f"predicted {label}" for label in matrix.column_labels)], rows)


def summarize_classes(classes: Any) -> Table:
    counts = classes.counts
    sizes = map(format_count, classes.actual)
    rows: list[Any] = list(zip(classes.labels, counts.precision, counts.recall, counts.f1, sizes, strict=True))
    notes = describe_truncation(len(rows), "classes, those with the lowest F1")
    if notes:
        rows = [rows[index] for index in np.argsort(counts.f1, kind="stable")[:MAX_ROW_COUNT]]
    for average in ("macro", "weighted", "micro"):
        means = [classes.average(name, average) for name in ("precision", "recall", "f1")]
        rows.append((f"{average} average", *means, ""))
    for name in ("precision", "recall"):
        if labels := classes.select_labels(np.isnan(getattr(counts, name))):
            notes.append(f"{name} is undefined for {format_labels(labels)}: {UNDEFINED_REASONS[name]}.")
    if classes.invalid.any():
        notes.append(f"Invalid predictions, each a miss for its actual class: {format_count(classes.invalid.sum())}.")
    return Table("Each class against the rest", ["class", "precision", "recall", "F1", "cases"], rows, notes)


def summarize_folds(folds: Any) -> Table:
    sizes = np.bincount(folds.fold_of)[:MAX_ROW_COUNT].tolist()
    rows = [(fold, len(folds.fold_of) - size, size) for fold, size in enumerate(sizes, 1)]
    notes = describe_truncation(len(folds), "folds")
    return Table(f"{len(folds)} folds", ["fold", "training rows", "test rows"], rows, notes)


def summarize_cross_validation(cv: Any) -> Table:
    is_correct = cv.actual == cv.predicted
    sizes = np.bincount(cv.fold)
    accuracies = np.bincount(cv.fold, is_correct) / sizes
    rows: list[Any] = list(zip(range(1, MAX_ROW_COUNT + 1), sizes.tolist(), accuracies, strict=False))
    rows.append(("pooled", len(is_correct), is_correct.mean()))
    notes = describe_truncation(len(sizes), "folds")
    if cv.case_count < len(cv.rows):
        notes.append(f"These are {len(cv.rows):,} tests of {cv.case_count:,} cases.")
    return Table("Cross-validation", ["fold", "test rows", "accuracy"], rows, notes)


def summarize_sweep(sweep: Any) -> Table:
    threshold_count = len(sweep.thresholds)
    row_count = threshold_count if threshold_count <= 20 else 11
    thresholds = sweep.thresholds[np.linspace(0, threshold_count - 1, row_count).round().astype(int)]
    counts = sweep.at(thresholds)
    columns = [map(format_count, column) for column in (counts.tp, counts.fp, counts.fn, counts.tn)]
    rows = list(zip(map(sweep.typed, thresholds), *columns, counts.precision, counts.recall, counts.fpr, strict=True))
    notes = []
    if threshold_count > row_count:
        notes.append(f"Showing {row_count} of {threshold_count:,} thresholds.")
    if len(sweep.positives) == 0:
        notes.append("Recall is undefined: no case is actually positive.")
    if len(sweep.negatives) == 0:
        notes.append("FPR is undefined: no case is actually negative.")
    header = ["threshold", "TP", "FP", "FN", "TN", "precision", "recall", "FPR"]
    return Table(f"Flagging score >= threshold (positive class: {sweep.positive!r})", header, rows, notes)
