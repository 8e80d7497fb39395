"""The rows under a header, as columns of text that remember their line numbers."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import batched, chain, dropwhile, islice
from operator import itemgetter

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.encoding import factorize_objects
from evalkit._validation.errors import OptionError
from evalkit._validation.labels import Label, format_labels

from .header import Header
from .label_parsing import is_fraction, parse_label, split_label_list
from .roles import NO_COLUMN, Match, find_names, match_role
from .sources import has_text

BATCH_ROW_COUNT = 500
MAX_LISTED_NAME_COUNT = 20


@dataclass(eq=False)
class TextColumn:
    """A column's cells are stored joined in batches, which takes a fifth of the memory of separate strings."""

    name: str
    lines: Sequence[int]
    location: str
    batches: list[str] = field(default_factory=list)
    role: str | None = None  # once it is assigned

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(batch.split("\0") for batch in self.batches)

    @cached_property
    def match(self) -> Match:
        return match_role(self.name)

    @property
    def is_unnamed(self) -> bool:
        return self.name.startswith("Unnamed: ")

    @cached_property
    def sample(self) -> set[str]:
        """The distinct cells among the first 1,000, which show the column's type."""
        return set(islice(self, 1000))

    @cached_property
    def is_numeric(self) -> bool:
        number_count = sum(is_fraction(text) or not isinstance(parse_label(text), str) for text in self.sample)
        return 2 * number_count >= len(self.sample)

    @cached_property
    def has_fractions(self) -> bool:
        return any(map(is_fraction, self.sample)) and self.is_numeric

    @cached_property
    def has_duplicates(self) -> bool:
        hashes = np.sort(np.fromiter(map(hash, self), np.int64, len(self)))  # far smaller than a set of the cells
        return bool((hashes[1:] == hashes[:-1]).any())

    def has_at_most(self, value_count: int) -> bool:
        return len(self.sample) <= value_count and len(self.texts) <= value_count

    @cached_property
    def _factorized(self) -> tuple[list[str], Array]:
        return factorize_objects(self, self.name)

    @property
    def texts(self) -> list[str]:
        """The distinct cells, in order of first occurrence."""
        return self._factorized[0]

    @property
    def codes(self) -> Array:
        """Row i holds `texts[codes[i]]`."""
        return self._factorized[1]

    @cached_property
    def labels(self) -> set[Label]:
        """The labels in the cells, or in the first cells if the column has many values."""
        texts = self.texts if self.has_at_most(500) else self.sample
        return {parse_label(label) for text in texts for label in (text, *split_label_list(text))}

    def select_rows(self, rows: Array) -> TextColumn:
        cells = "\0".join(self.texts[code] for code in self.codes[rows])
        return TextColumn(self.name, np.asarray(self.lines)[rows].tolist(), self.location, [cells], self.role)

    def create_error(self, row: int | np.integer, reason: str, option: str | None = None) -> ValueError:
        """Return an error that quotes the cell in `row` with its line number. `option` is one that settles it."""
        cell = next(islice(self, int(row), None)).strip()
        message = (
            f"{self.location.format(self.lines[int(row)])}: the column {self.name!r} holds {cell[:60]!r}, {reason}."
        )
        return OptionError(message, option) if option else ValueError(message)

    def create_text_error(self, code: int | np.integer, reason: str, option: str | None = None) -> ValueError:
        """Like `create_error`, for the first row that holds `texts[code]`."""
        return self.create_error(np.argmax(self.codes == code), reason, option)


class TextTable:
    """The columns of a file, and the roles that they have been given."""

    def __init__(self, header: Header, location_suffix: str = "") -> None:
        self.header = header
        self.columns = _read_columns(header, header.tokenizer.location + location_suffix)
        self.names = [column.name for column in self.columns]
        self.options: dict[str, str] = {}
        self.notes: list[str] = []

    def apply_options(self, options: dict[str, str]) -> None:
        """Assign each role in `options` to the column that it names. The name "none" leaves the role empty."""
        self.options |= options
        for role, requested in options.items():
            columns = [self.columns[index] for index in find_names(self.names, requested)]
            if not columns and (requested != NO_COLUMN or role == "actual"):
                raise self.create_error(f"There is no column {requested!r}", role)
            allows_several = "," in requested and role in ("predicted", "score", "model", "id", "group")
            if len(columns) > 1 and not allows_several:
                raise self.create_error(f"{role}={requested!r} names several columns", role, columns)
            if any(column.role for column in columns):
                raise self.create_error(f"The column {requested!r} is named for two roles", role)
            self.assign_role(role, columns)

    def assign_role(self, role: str | None, columns: Iterable[TextColumn]) -> None:
        for column in columns:
            column.role = role

    def get_columns(self, *roles: str | None) -> list[TextColumn]:
        """Return the columns that have one of `roles`. None stands for the unused columns."""
        return [column for column in self.columns if column.role in roles]

    def get_unused_columns(self) -> list[TextColumn]:
        """Return the unused columns that have a name, and so are not row numbers."""
        return [column for column in self.get_columns(None) if not column.is_unnamed]

    def get_candidates(self, role: str) -> list[TextColumn]:
        """Return the unused columns whose names assign `role`, unless an option has settled it."""
        return [column for column in self.get_columns(None) if column.match.role == role and role not in self.options]

    def get_codes(self, *roles: str) -> Array:
        """Return an index for each combination of cells in the columns with `roles`. Without any, all rows get 0."""
        columns = self.get_columns(*roles)
        return combine_codes(columns) if columns else np.zeros(len(self.columns[0]), np.intp)

    def create_error(self, cause: str, option: str, candidates: Sequence[TextColumn] = ()) -> OptionError:
        """Return an error that asks for the column with the role `option`. The default `candidates` are all columns."""
        names = [column.name for column in candidates or self.columns]
        listed = names
        if (
            not candidates and len(names) > MAX_LISTED_NAME_COUNT
        ):  # labels have few distinct values, and tend to come last
            likeliest = sorted(self.columns, key=lambda column: (len(column.sample) <= 12, not column.is_numeric))
            listed = [column.name for column in reversed(likeliest)]
        listing = format_labels([name[:40] for name in listed], MAX_LISTED_NAME_COUNT)
        return OptionError(f"{cause}. Choose with {option}= from {listing}.", option, names)

    def choose_column(self, role: str, candidates: Sequence[TextColumn]) -> TextColumn:
        """Assign `role` to one of `candidates`. Several are refused, unless they are codings of the same values."""
        first, *others = candidates
        if not all(len(first.texts) > 1 and np.array_equal(first.codes, other.codes) for other in others):
            raise self.create_error(f"Several columns could be the {role} column", role, candidates)
        chosen = min(candidates, key=lambda column: column.is_numeric)
        chosen.role = role
        return chosen


def _read_columns(header: Header, location: str) -> list[TextColumn]:
    rows = dropwhile(lambda row: row[0] <= header.line or not has_text(row), header.tokenizer.iterate_rows())
    first_line, first_row = next(rows, (0, []))
    if not first_row:
        raise ValueError(f"The header on line {header.line} has no rows under it. Add a row for each case.")
    # R's write.table numbers the rows but gives that column no name. Between commas, that could be a decimal comma.
    has_row_names = len(first_row) == len(header.names) + 1 and first_row[0].isdigit() and first_row[-1].strip()
    names = ["", *header.names] if has_row_names and header.tokenizer.separator != "," else header.names
    lines = array("i")
    columns = [TextColumn(name or f"Unnamed: {index}", lines, location) for index, name in enumerate(names)]
    width = len(names)
    named_width = max(index for index, name in enumerate(names, 1) if name)

    def pad_row(line: int, row: Sequence[str]) -> Sequence[str]:
        if len(row) < named_width or "".join(row[width:]).strip():
            raise ValueError(
                f"{location.format(line)} has {len(row)} cell(s); the header (line {header.line}) has {named_width}. "
                f"Delete the line if it is no case, or quote any cell with {header.tokenizer.separator!r} in it."
                + " If each row starts with a row name, add a name for that column."
                * (line == first_line)
            )
        return [*row, *[""] * width][:width]

    for batch in batched(chain([(first_line, first_row)], rows), BATCH_ROW_COUNT, strict=False):
        batch_lines, batch_rows = zip(*batch, strict=True)
        if set(map(len, batch_rows)) != {width} or not all(map(str.strip, map(itemgetter(0), batch_rows))):
            batch_lines = tuple(line for line, _ in filter(has_text, batch))
            batch_rows = tuple(pad_row(*row) for row in batch if has_text(row))
        lines.extend(batch_lines)
        for column, cells in zip(columns, zip(*batch_rows, strict=True), strict=False):
            column.batches.append("\0".join(cells))
    # A trailing separator makes a column with no name and no cells.
    return [column for column, name in zip(columns, names, strict=True) if name or any(map(str.strip, column))]


def combine_codes(columns: Sequence[TextColumn]) -> Array:
    """Return an index, counting from 0, for each distinct combination of cells in `columns`, which is not empty."""
    combined = columns[0].codes
    for column in columns[1:]:
        combined = np.unique(combined * len(column.texts) + column.codes, return_inverse=True)[1]
    return combined


def is_determined_by(values: Array, keys: Array) -> bool:
    """Return whether rows with the same entry in `keys` always have the same entry in `values`."""
    value_by_key = np.zeros(keys.max() + 1, values.dtype)
    value_by_key[keys] = values
    return np.array_equal(value_by_key[keys], values)
