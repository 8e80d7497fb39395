"""Refuse files that can be read, but are probably not what their names say."""

from itertools import islice

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.errors import OptionError
from evalkit._validation.labels import format_labels

from .label_parsing import TOTAL_PATTERN, parse_label
from .roles import Rank
from .table import TextTable


def check_not_matrix(table: TextTable) -> None:
    """Refuse a table whose first column lists, once each, the names of the other columns."""
    first, *others = table.columns
    if 1 < len(first) <= len(others) + 1 and all(column.is_numeric for column in others):
        unmatched = set(map(parse_label, first)) - {parse_label(column.name) for column in others}
        if len(first.texts) == len(first) and len(unmatched) <= min(len(first) - 2, 1):  # one may be a total
            raise ValueError(
                "The file looks like a confusion matrix, and does not say whether its rows are actual or predicted. "
                "Use ek.ConfusionMatrix.from_table, or save a row for each cell, under actual, predicted and count."
            )


def check_layout(table: TextTable, has_labels_option: bool) -> None:
    """Refuse a row of totals, cases above the header, and scores that a decimal comma has split."""
    first = table.columns[0]
    start = max(len(first) - 5, 0)
    for row, text in enumerate(islice(first, start, None), start):
        if first.role is None and not has_labels_option and TOTAL_PATTERN.fullmatch(str(parse_label(text))):
            raise first.create_error(row, "so this row looks like a total. Delete it")
    labelled = [(index, column) for index, column in enumerate(table.columns) if column.role in ("actual", "predicted")]
    for line, cells in table.header.title_rows:
        if all(index < len(cells) and parse_label(cells[index]) in column.labels for index, column in labelled):
            raise ValueError(
                f"Line {line} looks like a case, but the header is on line {table.header.line}. Move it up."
            )
    last = table.columns[-1]
    for score in table.get_columns("score"):
        if last.is_unnamed and last is not score and not score.has_fractions:
            row = next(row for row, text in enumerate(last) if text.strip())
            raise score.create_error(
                row, "beside a cell with no name, as if a decimal comma had split it. Use decimal points"
            )


def check_generic_actual(table: TextTable, scores: Array, class_count: int) -> None:
    """Refuse a `label` column that follows from the `scores`, as predictions would, if another could be the truth."""
    [actual] = table.get_columns("actual")
    if actual.match.rank != Rank.GENERIC or "actual" in table.options:
        return
    values = scores
    if scores.ndim > 1:
        values = scores.argmax(axis=1) if class_count > 2 else scores[:, 0]
    is_thresholded = np.count_nonzero(np.diff(actual.codes[values.argsort()])) < class_count
    is_confidence = scores.ndim == 1 and 1 / class_count <= scores.min() / (100 if scores.max() > 1 else 1)
    if not (is_thresholded or is_confidence):
        return
    varying = [column for column in table.get_unused_columns() if len(column.sample) > 1]
    others = [column.name for column in varying if column.has_at_most(class_count)]
    if others:
        raise OptionError(
            f"The column {actual.name!r} follows from the scores, so it may hold the predictions, with the truth in "
            f"{format_labels(others)}. If so, say actual={others[0]!r} predicted={actual.name!r}. "
            f"If it is the truth, say actual={actual.name!r}.",
            "actual",
            [*others, actual.name],
        )
    table.notes.append(
        f"{actual.name!r} follows from the scores. If it holds predictions, name the truth with actual=."
    )
