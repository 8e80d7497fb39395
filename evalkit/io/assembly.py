"""Convert a table's assigned columns to arrays, and divide them among its models and splits."""

from dataclasses import replace
from typing import Any

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.encoding import factorize
from evalkit._validation.groups import attach_groups
from evalkit._validation.labels import Classes

from .checks import check_generic_actual
from .label_parsing import MISSING_PATTERN
from .number_parsing import parse_amounts
from .outputs import Model, read_scores
from .results import Predictions, SeveralModels
from .roles import COLUMN_OPTIONS
from .rows import Partition, partition_rows
from .table import TextColumn, TextTable, combine_codes, is_determined_by

MAX_UNUSED_CATEGORY_COUNT = 10


def build_result(
    table: TextTable, classes: Classes, labels: dict[TextColumn, Array], models: dict[str, Model], costs: dict[str, Any]
) -> Predictions | SeveralModels:
    """`labels` holds the parsed actual and predicted columns, and `costs` the costs that were given as numbers."""
    class_indices = factorize(next(iter(labels.values())), "actual")[1]
    partitions = partition_rows(table, class_indices)
    unpartitioned = {name: _read_model(table, classes, labels, model) for name, model in models.items()}
    results = {}
    paired_names = []
    first = partitions[0]
    for partition in partitions:
        for name, predictions in unpartitioned.items():
            parts = [partition.split, partition.model, name if len(models) > 1 else ""]
            title = ", ".join(filter(None, parts))
            results[title] = _select_rows(predictions, partition, costs)
            if partition.split == first.split:
                paired_names.append(title)
    notes = list(dict.fromkeys(table.notes))
    if len(results) == 1:
        return replace(results[title], notes=notes)
    if not all(
        _are_paired(table, class_indices, first, other) for other in partitions[1:] if other.split == first.split
    ):
        paired_names = []
        notes.append(
            "The models have different cases, or no ids, so they are not paired. If the rows are all one model's, "
            "say model='none'."
        )
    return SeveralModels(labels=classes, notes=notes, models=results, paired_names=paired_names)


def _are_paired(table: TextTable, class_indices: Array, first: Partition, other: Partition) -> bool:
    """Rows are paired by id or, without ids, by identical sequences of actual labels."""
    if table.get_columns("count") or (table.get_columns("id") and first.cases is None):
        return False
    has_same_cases = np.array_equal(first.cases, other.cases)  # type: ignore[arg-type]
    return has_same_cases and np.array_equal(class_indices[first.rows], class_indices[other.rows])


def _read_model(table: TextTable, classes: Classes, labels: dict[TextColumn, Array], model: Model) -> Predictions:
    """Return the outputs of `model` for every row of the file."""
    actual = next(iter(labels.values()))
    scores, score_class = read_scores(model, classes)
    predicted = labels[model.predicted] if model.predicted else None
    if predicted is None and scores is not None:
        check_generic_actual(table, scores, len(classes))
        if len(model.scores) > 1:
            predicted = np.array(sorted(classes), actual.dtype)[scores.argmax(axis=1)]
            table.notes.append("No column holds the predicted class, so the likeliest class was taken.")
    columns = {role: table.get_columns(role) for role in COLUMN_OPTIONS}
    columns["predicted"] = [model.predicted] if model.predicted else []
    columns["score"] = list(model.scores.values())
    unused = table.get_columns(None)
    # A column such as `correct` only restates the actual and the predicted label, so it is no category.
    categories = [
        column
        for column in unused
        if column.has_at_most(MAX_UNUSED_CATEGORY_COUNT)
        and not is_determined_by(column.codes, combine_codes(list(labels)))
    ]
    return Predictions(
        labels=classes,
        actual=actual,
        predicted=predicted,
        scores=scores,
        score_class=score_class,
        case_count=len(actual),
        columns={role: ", ".join(column.name for column in members) for role, members in columns.items() if members},
        unused_columns=[column.name for column in unused],
        unused_categories={column.name: _read_categories(column) for column in categories},
        report_options=_read_row_options(table),
    )


def _read_row_options(table: TextTable) -> dict[str, Array]:
    """Return the keyword arguments of the report that the file's columns supply."""
    options = {}
    for column in table.get_columns("weight", "fp_cost", "fn_cost"):
        options["sample_weight" if column.role == "weight" else str(column.role)] = parse_amounts(column)
    for column in table.get_columns("subgroup"):
        options["subgroups"] = _read_categories(column)
    for column in table.get_columns("group"):
        for code, text in enumerate(column.texts):
            if MISSING_PATTERN.fullmatch(text.strip().casefold()):
                raise column.create_text_error(code, "but needs a group. Fill it in, or say group='none'", "group")
        options["groups"] = table.get_codes("group")
    if table.get_columns("fold"):
        options["folds"] = table.get_codes("repeat", "fold")
    return options


def _select_rows(predictions: Predictions, partition: Partition, costs: dict[str, Any]) -> Predictions:
    rows = partition.rows
    options = {name: values[rows] for name, values in predictions.report_options.items()}
    case_count = len(rows if partition.cases is None else np.unique(partition.cases))
    if case_count < len(rows):
        options.setdefault("groups", partition.cases)

    def select_values(values: Any) -> Any:
        return None if values is None else attach_groups(values[rows], options.get("groups"), case_count)

    return replace(
        predictions,
        actual=select_values(predictions.actual),
        predicted=select_values(predictions.predicted),
        scores=select_values(predictions.scores),
        case_count=case_count,
        unused_categories={name: values[rows] for name, values in predictions.unused_categories.items()},
        report_options=options | costs,
    )


def _read_categories(column: TextColumn) -> Array:
    return np.array([text.strip() or "(empty)" for text in column.texts], object)[column.codes]
