"""Choose the sheet or the separator, and find the header row under any title rows."""

from collections.abc import Sequence
from itertools import islice
from statistics import mode
from typing import NamedTuple

from evalkit._validation.errors import OptionError
from evalkit._validation.labels import format_labels

from .label_parsing import is_fraction
from .roles import find_names, match_role
from .sources import Tokenizer, has_text

MAX_TITLE_ROW_COUNT = 50


class Header(NamedTuple):
    # The first three fields rank the candidates.
    names_roles: bool  # whether it names both the actual labels and a model's output
    exact_name_count: int
    cell_count: int  # in the first rows that have its width
    tokenizer: Tokenizer
    line: int
    names: list[str]
    title_rows: list[tuple[int, Sequence[str]]]


def find_header(tokenizers: list[Tokenizer], options: dict[str, str], sheet: str | None) -> Header:
    sheets = [tokenizer.sheet for tokenizer in tokenizers if tokenizer.sheet]
    if sheet is not None:
        if sheet not in sheets:
            message = f"There is no sheet {sheet!r}. The file has {format_labels(sheets) if sheets else 'no sheets'}."
            raise OptionError(message, "sheet", sheets)
        tokenizers = [tokenizers[sheets.index(sheet)]]
    headers = [header for tokenizer in tokenizers if (header := _find_header_row(tokenizer, options))]
    if not headers:
        raise ValueError(
            "The file holds no table. It needs a header row, such as actual,predicted, and a row for each case."
        )
    headers = [header for header in headers if header.names_roles] or headers
    if sheets and len(headers) > 1:
        sheets = [header.tokenizer.sheet for header in headers]
        message = f"Sheets {format_labels(sheets)} could each hold the predictions. Choose one with sheet=."
        raise OptionError(message, "sheet", sheets)
    return max(headers, key=lambda header: header[:3])


def _find_header_row(tokenizer: Tokenizer, options: dict[str, str]) -> Header | None:
    """Return the row that best names the roles or, failing that, the first full row unless it is data."""
    rows: list[tuple[int, Sequence[str]]] = []
    is_named_by_keys = not (tokenizer.sheet or tokenizer.separator)  # JSON and data frames
    try:
        rows.extend(islice(filter(has_text, tokenizer.iterate_rows()), MAX_TITLE_ROW_COUNT))
    except ValueError:  # quotes need not make sense under the wrong separator
        if is_named_by_keys:
            raise
    widths = [sum(bool(cell.strip()) for cell in cells[1:]) for _, cells in rows]  # the first column may have no name
    headers = []
    is_data_reached = False
    for index, (line, cells) in enumerate(rows):
        if widths[index] < max(mode(widths) / 2, 1) and not is_named_by_keys:
            continue
        names = [cell.strip() for cell in cells]
        rows_below = [other for _, other in rows[index + 1 :] if other != cells]
        # A cell that recurs further down its column is data, even if it is a role's word, such as TRUE.
        recurring = {cell for other in rows_below for cell, below in zip(cells, other, strict=False) if cell == below}
        matches = [match_role(cell[:100]) for cell in cells if cell not in recurring]
        roles = {match.role for match in matches} | {role for role, name in options.items() if find_names(names, name)}
        names_roles = "actual" in roles and bool(roles & {"predicted", "score"})
        exact_name_count = sum(names_roles and match.role is not None and not match.qualifier for match in matches)
        cell_count = sum(len(cells) for other in rows_below if len(other) == len(cells))
        header = Header(names_roles, exact_name_count, cell_count, tokenizer, line, names, rows[:index])
        if is_named_by_keys:
            return header
        is_data_reached |= any(map(is_fraction, names)) or (bool(recurring - {""}) and "actual" not in roles)
        if names_roles or not is_data_reached:
            headers.append(header)
    return max(headers, key=lambda header: header[:3], default=None)
