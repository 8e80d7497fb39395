"""Labelled tables, displayed as text in a terminal and as HTML in a notebook."""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any

from .rendering import render_template

MAX_ROW_COUNT = 40


def format_value(value: Any) -> str:
    """Format a table cell. A float gets three decimals, or more where it would otherwise round to 0 or 1."""
    if isinstance(value, int):
        return f"{value:,}"
    if not isinstance(value, float):
        return escape_unprintable(value)
    if math.isnan(value):
        return "undefined"
    decimal_count = next((count for count in range(3, 10) if 0 < round(value, count) < 1), 3)
    return f"{value:z.{decimal_count}f}"


def format_count(count: float) -> str:
    """Format a number of rows, or a sum of their weights."""
    return f"{count:,.0f}" if count >= 1000 else f"{count:.4g}"


def escape_unprintable(label: Any) -> str:
    """Return `label` as text, with line breaks and terminal control codes escaped."""
    text = str(label)
    return text if text.isprintable() else repr(text)[1:-1]


def describe_truncation(row_count: int, noun: str) -> list[str]:
    """Return the note for a table that shows `MAX_ROW_COUNT` of its `row_count` rows, or no note."""
    return [f"Showing {MAX_ROW_COUNT} of {row_count:,} {noun}."] if row_count > MAX_ROW_COUNT else []


def _measure_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


class Table:
    """Rows under a header. The first cell of each row is its name. `name_columns` lists other columns of names."""

    def __init__(
        self,
        title: str,
        header: Sequence[str],
        rows: Sequence[Sequence[Any]],
        notes: Sequence[str] = (),
        name_columns: Sequence[int] = (),
    ):
        self.title = title
        self.notes = list(notes)
        self.header = list(map(escape_unprintable, header))
        self.rows = [[escape_unprintable(name), *map(format_value, cells)] for name, *cells in rows]
        # Names and sentences are left-aligned and may wrap. Numbers are right-aligned.
        self.is_left_aligned = [
            index == 0 or index in name_columns or any(row[index].count(" ") > 3 for row in self.rows)
            for index in range(len(header))
        ]

    def __repr__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(_measure_width, column)) for column in zip(*lines, strict=True)]

        def pad_cell(text: str, width: int, is_left_aligned: bool) -> str:
            padding = " " * (width - _measure_width(text))
            return text + padding if is_left_aligned else padding + text

        body = ["  ".join(map(pad_cell, line, widths, self.is_left_aligned, strict=True)).rstrip() for line in lines]
        return "\n".join([self.title, *body, *self.notes])

    def _repr_html_(self) -> str:
        return render_template("_display", "table.html", table=self)


class TableDisplay:
    """Base class of a result that displays as the table which its `to_table` returns."""

    def to_table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.to_table())

    def _repr_html_(self) -> str:
        return self.to_table()._repr_html_()
