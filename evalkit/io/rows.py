"""Decide which rows belong to which model and split, and which rows are the same case or the same group."""

from typing import NamedTuple

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.axis_names import split_words
from evalkit._validation.errors import OptionError
from evalkit._validation.groups import count_sequence_copies
from evalkit.stats.variance import MIN_GROUP_COUNT

from .counts import assign_count_column, expand_counts
from .label_parsing import parse_label
from .table import TextColumn, TextTable, combine_codes, is_determined_by

MAX_PARTITION_COUNT = 100
SPLIT_ORDER = ("test", "hold", "val", "dev", "train")
TIME_WORDS = {"visit", "date", "timestamp", "day", "week", "month", "year", "session", "wave", "period"}


class Partition(NamedTuple):
    """The rows of one model on one split."""

    split: str
    model: str
    rows: Array
    cases: Array | None  # an index for each row's case, if any case has several rows in the file


def assign_row_columns(table: TextTable) -> None:
    def get_candidates(role: str) -> list[TextColumn]:
        return [
            column
            for column in table.get_candidates(role)
            if not column.has_at_most(1) and not (column.has_fractions and role != "weight")
        ]

    for role in ("model", "split", "repeat"):
        for column in get_candidates(role):
            # A second column that restates the first, such as model_id beside model, stays unused.
            if column.has_duplicates and not is_determined_by(column.codes, table.get_codes(role)):
                column.role = role
    table.assign_role("fold", get_candidates("fold"))
    # A bare `group` with a few values is more often a treatment arm than a sampling unit.
    groups = [
        column
        for column in get_candidates("group")
        if column.name.casefold() != "group" or table.get_columns("fold") or not column.has_at_most(MIN_GROUP_COUNT - 1)
    ]
    table.assign_role("group", sorted(groups, key=lambda column: len(column.texts))[:1])  # the coarsest
    ids = get_candidates("id")
    unique_ids = [column for column in ids if not column.has_duplicates]
    finest_first = unique_ids or sorted(ids, key=lambda column: -len(column.texts))
    table.assign_role("id", finest_first[:1])
    for role in ("weight", "subgroup"):
        if candidates := get_candidates(role):
            column = table.choose_column(role, candidates)
            has_features = any(other.match.role is None for other in table.get_unused_columns())
            if column.name.casefold() in ("weight", "wt", "w") and has_features:
                message = f"{column.name!r} may be a feature. Say weight={column.name!r} or weight='none'."
                raise OptionError(message, "weight", [column.name])
    assign_count_column(table)
    if "id" not in table.options and not table.get_columns("id", "group", "count"):
        _assign_index_column(table)


def _assign_index_column(table: TextTable) -> None:
    """A saved pandas index is the id if it recurs, unless one value has several actual labels."""
    [actual] = table.get_columns("actual")
    for column in table.get_columns(None):
        is_index = column.name in ("Unnamed: 0", "index")
        is_row_number = column.batches[-1].rpartition("\0")[2] == str(len(column) - 1)  # saves a pass over the rows
        if is_index and not is_row_number and column.has_duplicates and is_determined_by(actual.codes, column.codes):
            column.role = "id"
            return


def partition_rows(table: TextTable, class_indices: Array) -> list[Partition]:
    """Return the partitions, test splits first. Where cases are known, each partition is sorted by them."""
    rows = np.arange(len(class_indices))
    cases = None
    if counts := table.get_columns("count"):
        rows = expand_counts(counts[0], table.get_columns("actual")[0])
    else:
        cases = _identify_cases(table, class_indices)
    if cases is not None and table.get_columns("model"):
        rows = np.lexsort([table.get_codes("repeat", "fold"), cases])
    keys = table.get_codes("split", "model")[rows]
    if keys.max() >= MAX_PARTITION_COUNT:
        cause = (
            f"There are more than {MAX_PARTITION_COUNT} models and splits, the limit. For a feature, say model='none'"
        )
        raise table.create_error(cause, "model")
    partitions = []
    for key in np.flatnonzero(np.bincount(keys)):
        selected = rows[keys == key]
        own_cases = _find_repeated_cases(table, selected, class_indices) if cases is None else cases[selected]
        split = ", ".join(_format_partition_name(column, selected[0]) for column in table.get_columns("split"))
        model = ", ".join(_format_partition_name(column, selected[0]) for column in table.get_columns("model"))
        partitions.append(Partition(split, model, selected, own_cases))
    return sorted(partitions, key=lambda partition: _rank_split(partition.split))


def _identify_cases(table: TextTable, class_indices: Array) -> Array | None:
    """Return each row's case index if an id recurs, and refuse a recurrence that no other role explains."""
    ids = table.get_columns("id")
    groups = table.get_columns("group")
    if not all(column.has_duplicates for column in ids or groups) or not ids + groups:
        return None
    cases = table.get_codes("id", "group", "split")
    keys = table.get_columns("id", "group", "split", "model", "repeat")
    # Bootstrap samples and caret's Fold1.Rep1 test a case again. Visits and row numbers only look the same.
    has_visits = any(TIME_WORDS.intersection(split_words(column.name)) for column in table.get_columns(None))
    if ids and ids[0].match.role == "id" and not has_visits:
        keys += table.get_columns("fold")
    is_explained = combine_codes(keys).max() + 1 == len(cases)
    has_one_label = is_determined_by(class_indices, cases)
    if ids and not (has_one_label if "id" in table.options else is_explained):
        name = ids[0].name
        raise OptionError(
            f"The id {name!r} recurs, and no column explains why. If rows that share it are dependent, say "
            f"group={name!r}; if a column names models, say model=; if they are tests of one case, with one actual "
            f"label, say id={name!r}; if each row is independent, say id='none'.",
            "group",
            table.names,
        )
    if has_one_label and (ids or (is_explained and "id" not in table.options)):
        return cases
    table.assign_role(None, ids)  # a row number that starts again in each fold or model
    return None


def _find_repeated_cases(table: TextTable, rows: Array, class_indices: Array) -> Array | None:
    """Without ids, repeats are matched by identical actual sequences. Other copies of one sequence are refused."""
    if table.get_columns("id", "group", "count") or "id" in table.options:
        return None
    repeats = table.get_codes("repeat")[rows]
    if repeats.max() > repeats.min():
        order = np.argsort(repeats, kind="stable")
        cases = np.empty(len(rows), np.intp)
        cases[order] = np.arange(len(rows)) - repeats[order].searchsorted(repeats[order])
        if not np.ptp(np.bincount(cases)) and is_determined_by(class_indices[rows], cases):
            return cases
        cause = "The repeats have different actual labels, so their rows cannot be matched"
    elif (copy_count := count_sequence_copies(class_indices[rows])) > 1:
        cause = f"The actual labels are {copy_count} copies of one sequence, as under model= or repeat="
    else:
        return None
    raise table.create_error(f"{cause}. Say id='none' if each row is a different case, or name each row's case", "id")


def _format_partition_name(column: TextColumn, row: int) -> str:
    """Return a name such as "tree", or "depth 3" if the cell alone would not be clear."""
    text = column.texts[column.codes[row]].strip()
    key = parse_label(text)
    if column.role == "split" and key in (0, 1) and split_words(column.name) in (("is", "train"), ("is", "test")):
        return "test" if key == ("test" in column.name.casefold()) else "train"
    return text if text[:1].isalpha() and isinstance(key, str) else f"{column.name} {text}".strip()


def _rank_split(name: str) -> float:
    """Order splits as `SPLIT_ORDER` does, with unknown names before the last entry."""
    ranks = [rank for rank, word in enumerate(SPLIT_ORDER) if word in name.casefold()]
    return min(ranks, default=len(SPLIT_ORDER) - 1.5)
