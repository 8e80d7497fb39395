"""Tables of counts, in which a row stands for many cases."""

import re
from dataclasses import replace

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.errors import OptionError

from . import sources
from .label_parsing import TOTAL_PATTERN, parse_label
from .number_parsing import parse_amounts
from .table import TextColumn, TextTable, combine_codes


def assign_count_column(table: TextTable) -> None:
    """An id or two equal rows veto a count. A table that may or may not hold counts is refused."""
    if "count" in table.options or table.get_columns("id", "weight"):
        return
    unused = table.get_unused_columns()
    integers = [column for column in unused if not column.has_fractions]
    named = [column for column in table.get_candidates("count") if column.is_numeric]
    candidates = named
    if not named and len(unused) == 1 and not table.get_columns("score", "group"):
        candidates = [column for column in integers if column.is_numeric and len(column) > 2]
    features = [column for column in integers if column not in candidates and not column.has_at_most(1)]
    keys = [column for column in table.columns if column.role] + features
    if not candidates or combine_codes(keys).max() + 1 < len(keys[0]):
        return
    if not named or features or table.get_columns("score"):
        name = candidates[-1].name
        message = f"No two rows are alike, so {name!r} may say how many cases each row stands for. Say count={name!r}"
        raise OptionError(f"{message}, or count='none' if each row is one case.", "count", [name])
    table.choose_column("count", named)


def expand_counts(column: TextColumn, actual: TextColumn) -> Array:
    """Return, for each case, the index of the row that counts it."""
    cells = [cell.strip() for cell in column]
    if any(map(str.isdigit, cells)):  # beside 43, the mark in 1.000 can only separate thousands
        cells = [cell if cell.startswith("0") else re.sub(r"[.,](?=\d{3}\b)", "", cell) for cell in cells]
    counts = parse_amounts(replace(column, batches=cells))
    if (counts % 1).any():
        raise column.create_error(np.argmax(counts % 1 > 0), "which is no count. For fractions, use weight=", "weight")
    if not 0 < counts.sum() <= sources.MAX_LINE_COUNT:
        raise ValueError(
            f"The column {column.name!r} counts {counts.sum():,.0f} cases, and the limit is 1 to "
            f"{sources.MAX_LINE_COUNT:,}. For more, use ek.ConfusionMatrix.from_table."
        )
    for code in np.flatnonzero(2 * np.bincount(actual.codes, counts) == counts.sum()):
        if (key := parse_label(actual.texts[code])) == "all" or TOTAL_PATTERN.fullmatch(str(key)):
            raise actual.create_text_error(code, "which is the total of the others. Delete the totals")
    return np.repeat(np.arange(len(counts)), counts.astype(np.intp))
