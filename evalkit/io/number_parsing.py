"""Numbers as people write them: with decimal commas, percent signs or thousands separators."""

import io
import re

import numpy as np

from evalkit._validation.arrays import Array

from .table import TextColumn

_TRANSLATION = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys(" \t\r\n\xa0\u2009\u202f'\u2019") | {"\0": "\n"})
_AMBIGUOUS_NUMBER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?$"  # 1,234 could be either


def parse_numbers(column: TextColumn) -> Array:
    """Return the cells as floats. The whole column is converted as one text, with a line for each cell."""
    text = "\0".join(column.batches).translate(_TRANSLATION)

    def find_row(pattern: str) -> int | None:
        match = re.search(pattern, text, re.MULTILINE)
        return match and text.count("\n", 0, match.start())

    if "," in text:
        # A cell such as 0,25 or 1.234,5 shows which mark is the decimal one.
        is_comma, is_point = (
            find_row(rf"^(?!{_AMBIGUOUS_NUMBER})[^\n{mark}]*[{mark}][^\n.,]*$") is not None for mark in ",."
        )
        if is_comma != is_point:
            text = re.sub(rf"[{'.' if is_comma else ','}](?=\d{{3}}(?!\d))", "", text)
        elif (row := find_row(("^" if is_comma else "^(?=.*,)") + _AMBIGUOUS_NUMBER)) is not None:
            raise column.create_error(
                row, "where the mark may separate decimals or thousands. Use decimal points alone"
            )
        text = text.replace(",", ".")
    cells = io.BytesIO(text.replace("%", "e-2").replace("_", "/").encode() + b"\n")  # float() would take 1_0 for 10
    try:
        numbers = np.fromiter(map(float, cells), float)
    except ValueError:  # float() has just read the invalid cell
        numbers = np.append(np.zeros(cells.getvalue().count(b"\n", 0, cells.tell()) - 1), np.nan)
    if np.isnan(numbers).any():
        reason = f"which is not a number. Correct it, or say {column.role}='none'"
        raise column.create_error(np.isnan(numbers).argmax(), reason, column.role)
    if 0 < text.count("%") < len(column):
        is_bare = np.array(["%" not in cell for cell in column]) & (np.abs(numbers) > 1)
        if is_bare.any():
            raise column.create_error(
                is_bare.argmax(), "while others have a percent sign. Give all or none of them one"
            )
    return numbers


def parse_amounts(column: TextColumn) -> Array:
    """Like `parse_numbers`, for weights, costs and counts, which are finite and 0 or more."""
    numbers = parse_numbers(column)
    is_invalid = (numbers < 0) | np.isinf(numbers)
    if is_invalid.any():
        raise column.create_error(is_invalid.argmax(), "but needs a finite number, 0 or more", column.role)
    return numbers
