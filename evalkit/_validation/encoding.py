"""Replace each value in a column by an integer code. This is most of the time that a metric takes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np

from .arrays import Array, convert_to_vector

MIN_ROWS_TO_HASH = 2_000  # below this, a dict is faster than NumPy
SAMPLE_SIZE = 16_000  # enough rows to find 1,000 balanced classes


def factorize(values: Any, name: str) -> tuple[list[Any], Array]:
    """Return the distinct values, and each row's index among them. Two adjacent integers get boolean codes."""
    if type(values) is list and values and type(values[0]) is str:
        return factorize_objects(values, name)
    dtype: Any = getattr(values, "dtype", None)
    if hasattr(dtype, "na_value") and len(values):  # a pandas extension type
        # pandas is faster than a dict for categoricals and Arrow text, but not for Python strings.
        # Code -1 marks a missing value, which the general path reports.
        values = getattr(values, "array", values)
        if dtype.name == "category":
            present, codes = _factorize_integers(values.codes)
            if present[0] >= 0:
                categories = dtype.categories.tolist()
                return [categories[index] for index in present], codes
        elif dtype.type is str and dtype.storage == "pyarrow":
            codes, distinct = values.factorize()
            if codes.min() >= 0:
                return distinct.tolist(), codes
    vector = convert_to_vector(values, name)
    if vector.dtype.kind in "biu":
        return _factorize_integers(vector)
    if vector.dtype.kind in "fMm":
        distinct, codes = np.unique(vector, return_inverse=True)
        return list(distinct), codes
    if vector.dtype.kind == "U" and len(vector) >= MIN_ROWS_TO_HASH:
        return _factorize_fixed_width_text(vector, name)
    return factorize_objects(vector.tolist(), name)


def factorize_objects(rows: Iterable[Any], name: str) -> tuple[list[Any], Array]:
    """Like `factorize`, for Python objects. The distinct values are in order of first occurrence."""
    code_by_value = defaultdict[Any, int](count().__next__)
    try:
        try:
            codes = np.frombuffer(bytearray(map(code_by_value.__getitem__, rows)), np.uint8).astype(np.intp)
        except ValueError:  # bytearray is the fastest container, but stops at 256 distinct values
            codes = np.fromiter(map(code_by_value.__getitem__, rows), np.intp)
    except TypeError:
        position, value = next(item for item in enumerate(rows) if not isinstance(item[1], str | int | float))
        raise ValueError(
            f"{name} holds {value!r} at position {position}, but needs a single value. For multilabel data, pass sets "
            "as both actual and predicted to accuracy, precision, recall, specificity, f1 or fbeta."
        ) from None
    return list(code_by_value), codes


def _factorize_integers(vector: Array) -> tuple[list[Any], Array]:
    minimum = vector.min().item()
    maximum = vector.max().item()
    if maximum - minimum <= 1:
        return sorted({minimum, maximum}), vector != minimum
    if minimum < 0 or maximum > len(vector) + 2_000:
        distinct, codes = np.unique(vector, return_inverse=True)
        return distinct.tolist(), codes
    codes = vector.astype(np.intp, copy=False)
    # Counting is much faster than sorting, and a sample suffices if it holds every integer from minimum to maximum.
    present = np.bincount(codes[:: len(codes) // SAMPLE_SIZE + 1]).nonzero()[0]
    if len(present) <= maximum - minimum:
        present = np.bincount(codes).nonzero()[0]
    if len(present) <= maximum:
        code_by_value = np.empty(maximum + 1, np.intp)
        code_by_value[present] = np.arange(len(present))
        codes = code_by_value.take(codes)
    return present.tolist(), codes


def _factorize_fixed_width_text(vector: Array, name: str) -> tuple[list[Any], Array]:
    """Hash each string to 16 bits without creating Python objects. Rows that collide go through a dict."""
    code_points = np.ascontiguousarray(vector).view(np.uint32).reshape(len(vector), -1)
    multipliers = np.full(code_points.shape[1], 0x9E3779B1, np.uint32).cumprod(dtype=np.uint32)
    hashes, codes = _factorize_integers(np.einsum("ij,j->i", code_points, multipliers) >> 16)
    example_rows = np.empty(len(hashes), np.intp)
    codes = codes.astype(np.intp, copy=False)
    example_rows[codes] = np.arange(len(vector))
    examples = vector[example_rows]
    is_collision = examples.take(codes) != vector
    others, other_codes = factorize_objects(vector[is_collision].tolist(), name)
    codes[is_collision] = other_codes + len(examples)
    return examples.tolist() + others, codes


def is_missing(value: Any) -> bool:
    """Return whether `value` is None, NaN, NaT, pandas' NA or blank text."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or value != value


def check_no_missing(distinct: list[Any], codes: Array, name: str, fix: str) -> None:
    """Refuse a factorized column that has missing values. `fix` is the last sentence of the message."""
    if missing_codes := [code for code, value in enumerate(distinct) if is_missing(value)]:
        rows = np.flatnonzero(np.isin(codes, missing_codes))
        raise ValueError(
            f"{name} has {len(rows):,} missing value{'s' * (len(rows) > 1)}, the first at position {rows[0]} "
            f"(counting from 0): {distinct[codes.item(rows[0])]!r}. {fix}"
        )
