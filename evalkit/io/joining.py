"""Join the predictions in one file to the actual labels in another, by id."""

import numpy as np

from evalkit._validation.labels import format_labels

from .roles import find_names
from .table import TextColumn, TextTable

TRUTH_ROLES = ("actual", "group", "weight", "subgroup", "fp_cost", "fn_cost")


def join_truth(table: TextTable, truth: TextTable, options: dict[str, str]) -> None:
    """Add the actual labels of `truth` to `table`, with its groups and weights, and apply `options` to both."""
    names = table.names
    truth_options = {
        role: name for role, name in options.items()
        if role == "actual" or (role in TRUTH_ROLES and not find_names(names, name))
    }  # fmt: skip
    truth.apply_options(truth_options)
    table.apply_options({role: name for role, name in options.items() if role not in truth_options})
    own_id, truth_id = _find_ids(table, truth)
    own_id.role = truth_id.role = "id"
    rest = truth.get_unused_columns()
    if "actual" not in options:
        shared = [column for column in rest if find_names(names, column.name)]
        truth.choose_column("actual", truth.get_candidates("actual") or shared or rest or truth.columns)
    [actual] = truth.get_columns("actual")

    row_by_id = _index_rows(truth_id)
    answered = _index_rows(own_id)
    if missing := [text for text in row_by_id if text not in answered]:
        raise ValueError(f"There is no answer for {truth_id.name} {format_labels(missing)}. Answer every case.")
    if extra := [text for text in answered if text not in row_by_id]:
        raise ValueError(f"The truth has no {truth_id.name} {format_labels(extra)}. Add it, or remove those answers.")

    # A competition's answers go under the truth's name, or under a generic one, or in the only other column.
    unused = table.get_unused_columns()
    roles = {column.role or column.match.role for column in table.columns}
    answers = [
        column
        for column in unused
        if len(unused) == 1 or find_names([actual.name], column.name) or column.match.role == "actual"
    ]
    if answers and roles.isdisjoint(["predicted", "score"]):
        table.choose_column("predicted", answers)
    rows = np.array([row_by_id[text] for text in answered])
    for column in truth.columns:
        is_new_role = column.match.role in TRUTH_ROLES[1:] and not find_names(names, column.name)
        if column.role in TRUTH_ROLES or is_new_role:
            table.columns.append(column.select_rows(rows))
    table.options |= truth_options | {"actual": actual.name}
    table.notes.append(f"The predictions were joined to the truth on {own_id.name!r}.")


def _find_ids(table: TextTable, truth: TextTable) -> tuple[TextColumn, TextColumn]:
    """Return an id column that both name alike or, failing that, the only id column of each."""
    own_ids, truth_ids = (
        each.get_columns("id") or each.get_candidates("id") or each.get_candidates("group") for each in (table, truth)
    )
    pairs = [(own, truth.columns[index]) for own in own_ids for index in find_names(truth.names, own.name)]
    if pairs:
        return min(pairs, key=lambda pair: pair[1].has_duplicates)
    if len(own_ids) == len(truth_ids) == 1:
        return own_ids[0], truth_ids[0]
    raise table.create_error("No column is named as the id in both files", "id")


def _index_rows(column: TextColumn) -> dict[str, int]:
    row_by_id: dict[str, int] = {}
    for row, text in enumerate(map(str.strip, column)):
        if not text or row_by_id.setdefault(text, row) != row:
            raise column.create_error(row, "which is empty or in an earlier row too. Give each case one id and one row")
    return row_by_id
