"""Tokenize a file or a data frame into rows of text: CSV, TSV, JSON, JSON lines, xlsx or Parquet."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

lazy import pandas as pd
lazy from bs4.dammit import UnicodeDammit

from evalkit._validation.errors import OptionError

lazy from .workbooks import iterate_sheet_rows, open_sheets

MAX_LINE_COUNT = 10_000_000
MAX_BYTE_COUNT = 10**9
MISSING_CELL = "<NA>"  # None is a class in a CSV file, but a missing value in JSON or a data frame

type Source = Any  # a path, a binary file, or a data frame of any library
type Rows = Iterator[tuple[int, Sequence[str]]]  # each with the number of the line on which it starts


def _load_csv_parser() -> Any:
    """Return a private copy of the `csv` parser, so that raising its cell size limit affects no other code."""
    spec: Any = find_spec("_csv")
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_BYTE_COUNT)
    return parser


csv = _load_csv_parser()


class Tokenizer(NamedTuple):
    """One way to read a source: a sheet of a workbook, or text split at one separator."""

    iterate_rows: Callable[[], Rows]
    sheet: str = ""
    separator: str = ""
    location: str = "Line {}"  # how a message refers to a row


def has_text(row: tuple[int, Sequence[str]]) -> bool:
    return bool("".join(row[1]).strip())


def create_tokenizers(source: Source, encoding: str | None) -> list[Tokenizer]:
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        if path.is_dir():
            raise ValueError(
                f"{path} is a directory, as Spark writes. Name one file in it, or combine its parts into one file."
            )
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            return create_tokenizers(file, encoding)
    if not hasattr(source, "read"):
        return [Tokenizer(partial(_iterate_frame_rows, _convert_to_frame(source)), location="Row {} (counting from 0)")]
    data = source.read(MAX_BYTE_COUNT + 1)
    if not isinstance(data, bytes):
        raise ValueError("The file is open in text mode. Pass its path, or open(path, 'rb').")
    _check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        return [Tokenizer(partial(iterate_sheet_rows, sheet), sheet.name) for sheet in open_sheets(data)]
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return create_tokenizers(_call_arrow_reader(pd.read_parquet, io.BytesIO(data)), None)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINE_COUNT + 100:
        raise ValueError(f"The file has more than {MAX_LINE_COUNT:,} lines, the limit. Evaluate a random sample.")
    open_text = _decode_text(data, encoding)
    if start := re.match(r'\s*(\[?)\s*\{\s*"', open_text().read(1000)):
        if start[1]:
            records = _parse_json(open_text().read(), 1)
            return [Tokenizer(lambda: _iterate_json_rows(enumerate(records, 1)), location="Object {}")]
        if (frame := _parse_json_columns(open_text().read())) is not None:
            return create_tokenizers(frame, None)
        return [Tokenizer(lambda: _iterate_json_rows(_iterate_json_lines(open_text())))]
    iterate_rows = _iterate_quoted_rows if b'"' in data else _iterate_unquoted_rows
    separators = " " if re.match(rb'"[^"\n]*" "', data) else ",;\t|"  # R's write.table puts spaces between quotes
    return [Tokenizer(partial(iterate_rows, open_text, separator), separator=separator) for separator in separators]


def _check_size(byte_count: int) -> None:
    if byte_count > MAX_BYTE_COUNT:
        raise ValueError(
            f"The file is larger than {MAX_BYTE_COUNT // 10**9} GB, the limit. Save only the columns needed."
        )


def _decode_text(data: bytes, encoding: str | None) -> Callable[[], io.TextIOWrapper]:
    try:
        text = (
            data.decode(encoding)
            if encoding
            else UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
        )
    except (LookupError, UnicodeError) as error:
        raise OptionError(
            f"The file cannot be read as {encoding!r} ({error}). Give another encoding=.", "encoding"
        ) from None
    if text is None or "\0" in text:
        message = (
            "The file is neither text nor an xlsx workbook. Save it as CSV (UTF-8) or xlsx, or give its encoding=."
        )
        raise OptionError(message, "encoding")
    utf8 = text.encode(errors="replace")  # a quarter of the memory of a StringIO
    return lambda: io.TextIOWrapper(io.BytesIO(utf8), "utf-8-sig", newline="")


def _iterate_unquoted_rows(open_text: Callable[[], Iterable[str]], separator: str) -> Rows:
    """Without quotes each row is one line, so no Python code has to run for each row."""
    return enumerate(csv.reader(open_text(), delimiter=separator, skipinitialspace=True), 1)


def _iterate_quoted_rows(open_text: Callable[[], Iterable[str]], separator: str) -> Rows:
    reader = csv.reader(open_text(), delimiter=separator, skipinitialspace=True)
    raw_lines = iter(open_text())
    line = raw_line = 1
    for row in reader:
        next_line = reader.line_num + 1
        if next_line > line + 1:
            _check_quotes(list(islice(raw_lines, line - raw_line, next_line - raw_line)), line, len(row), separator)
            raw_line = next_line
        yield line, row
        line = next_line


def _check_quotes(record: list[str], line: int, width: int, separator: str) -> None:
    """Refuse a row of several lines if a stray quote, and not a cell with line breaks, joined them."""
    try:
        trimmed = (re.sub('" +', '"', text) for text in record)
        next(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ValueError(f"Line {line} opens a quote that is not closed properly. Close or remove it.") from None
    # In prose, a space follows each comma.
    widths = [len(re.findall(r"\t" if separator == "\t" else rf"[{separator}](?! )", text)) + 1 for text in record]
    if widths[0] == width > 1 and widths.count(width) > sum(bool(text.strip()) for text in record) / 2:
        raise ValueError(
            f"Line {line} opens a quote that runs to line {line + len(record) - 1}, over lines that look like rows "
            "of their own. Remove the stray quotes, or save the file with its cells quoted."
        )


def _parse_json(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise ValueError(f"Line {line} is not valid JSON. Write one array of objects, or one object a line.") from None


def _parse_json_columns(text: str) -> Any:
    """Return a data frame if `text` is one object of columns, as `DataFrame.to_json` writes, or else None."""
    try:
        columns = json.loads(text)
    except ValueError, RecursionError:
        return None
    if "columns" in columns and "data" in columns:
        return pd.DataFrame(columns["data"], columns=columns["columns"], dtype=object)
    if not all(isinstance(cells, list | dict) for cells in columns.values()):
        return None
    if len(lengths := set(map(len, columns.values()))) > 1:
        raise ValueError(f"The file's JSON columns have different lengths, {sorted(lengths)}. Give each row a cell.")
    return pd.DataFrame(columns, dtype=object)


def _iterate_json_lines(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    return ((line, _parse_json(text.strip(), line)) for line, text in enumerate(lines, 1) if text.strip())


def _iterate_json_rows(records: Iterator[tuple[int, Any]]) -> Rows:
    """The columns are the keys of the first 1,000 objects. A record that is no object has only missing values."""
    objects = ((line, record if isinstance(record, dict) else {}) for line, record in records)
    first_objects = list(islice(objects, 1000))
    names = list(dict.fromkeys(name for _, record in first_objects for name in record))
    yield 0, names
    for line, record in chain(first_objects, objects):
        yield line, [_format_cell(record.get(name)) for name in names]


def _convert_to_frame(source: Any) -> Any:
    if hasattr(source, "iter_rows"):  # polars, whose to_pandas needs pyarrow
        return pd.DataFrame(source.to_dict(as_series=False), dtype=object)
    if hasattr(source, "to_pandas"):
        return source.to_pandas()
    if hasattr(source, "iloc"):
        return pd.DataFrame(source)
    if hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__"):
        return _call_arrow_reader(pd.DataFrame.from_arrow, source)
    raise ValueError(f"Cannot read a {type(source).__name__}. Pass a path, a binary file or a data frame.")


def _call_arrow_reader(read_frame: Callable[[Any], Any], source: Any) -> Any:
    try:
        return read_frame(source)
    except ImportError:
        raise ValueError("Reading Parquet or Arrow needs pyarrow. Run: pip install pyarrow") from None


def _iterate_frame_rows(frame: Any) -> Rows:
    frame = frame.reset_index([name for name in frame.index.names if name not in (None, *frame.columns)])
    yield -1, list(map(str, frame.columns))
    yield from enumerate(zip(*(map(_format_cell, values.array) for _, values in frame.items()), strict=True))


def _format_cell(value: Any) -> str:
    if getattr(value, "ndim", 0):
        value = value.tolist()
    return MISSING_CELL if value is None else str(value).replace("\0", " ") or MISSING_CELL
