"""Shape and range checks for array arguments: one value per row, and the same rows in every argument."""

import math
from collections.abc import Iterable, Mapping, Set
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Column = Iterable[Any]  # a list, a NumPy array or a pandas Series


def convert_to_vector(values: Any, name: str) -> Array:
    """Return `values` as a non-empty 1-D array. A list becomes an object array, so NumPy never turns 1 into "1"."""
    if type(values) is not np.ndarray:
        if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
            raise ValueError(f"{name} is a single {type(values).__name__}. Pass a list with one value for each row.")
        if isinstance(values, np.ndarray) and hasattr(values, "mask"):
            values = values.tolist()  # masked entries become None, and are refused as missing
        values = np.asarray(values) if hasattr(values, "__array__") else np.array(list(values), dtype=object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one row.")
    if values.ndim != 1:
        raise ValueError(
            f"{name} has shape {values.shape}, but needs one value for each row. To get labels from one-hot rows or "
            "class probabilities, take argmax(axis=1). For multilabel data, pass sets of labels."
        )
    return values


def convert_to_numbers(values: Column, name: str) -> Array:
    """Return `values` as a numeric vector. Infinities are allowed, and NaN is refused."""
    numbers = convert_to_vector(values, name)
    if numbers.dtype.kind not in "biuf":
        items = numbers.tolist()
        numbers = np.array(items)
        if numbers.dtype.kind not in "biuf":
            for position, value in enumerate(items):
                if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
                    raise ValueError(f"{name} holds {value!r} at position {position}. Give each row a number.")
            numbers = numbers.astype(float)
    if math.isnan(numbers.min()):
        missing = np.flatnonzero(np.isnan(numbers))
        raise ValueError(
            f"{name} holds {len(missing):,} NaN, the first at position {missing[0]} (counting from 0). "
            "Give each row a number."
        )
    return numbers


def convert_to_nonnegative(values: Any, name: str, actual: Any) -> Array:
    """Return a finite float, 0 or more, for each row of `actual`. A single number applies to every row."""
    if np.isscalar(values):
        values = np.full(count_rows(actual), values)
    numbers = convert_to_numbers(values, name).astype(float, copy=False)
    check_same_rows(actual=actual, **{name: values})
    check_range(numbers, name, np.finfo(float).max, "finite numbers, 0 or more")
    return numbers


def convert_to_weights(sample_weight: Column | None, actual: Any) -> Array | None:
    """Return the validated `sample_weight`, or None if there is none."""
    if sample_weight is None:
        return None
    weights = convert_to_nonnegative(sample_weight, "sample_weight", actual)
    if not weights.any():
        raise ValueError("sample_weight is 0 in every row. Give at least one row a positive weight.")
    return weights


def convert_to_threshold(threshold: Any, scores: Array) -> Any:
    """Round `threshold` to the precision of `scores`, so that a float32 score of 0.7 reaches a threshold of 0.7."""
    if np.isnan(threshold).any():
        raise ValueError("threshold is NaN. Pass a number.")
    if scores.dtype not in (np.float16, np.float32):
        return threshold
    with np.errstate(over="ignore"):
        return np.asarray(threshold, scores.dtype)


def convert_to_wide_type(number: Any) -> Any:
    """Return a NumPy scalar as a Python number, and an array as 64-bit, so that sums cannot overflow."""
    if not isinstance(number, (np.ndarray, np.generic)):  # a tuple is faster than a union
        return number
    return number.astype(np.promote_types(number.dtype, np.int64), copy=False) if number.ndim else number.item()


def count_rows(values: Any) -> int:
    if not hasattr(values, "__len__"):
        raise ValueError(f"Got a {type(values).__name__}, which has no length. Pass a list, an array or a Series.")
    return values.shape[0] if getattr(values, "shape", ()) else len(values)


def check_same_rows(**columns: Any) -> None:
    """Refuse arguments that cannot be paired row by row. An argument that is None is skipped."""
    for (first_name, first), (second_name, second) in combinations(columns.items(), 2):
        if first is None or second is None:
            continue
        if count_rows(first) != count_rows(second):
            raise ValueError(
                f"{first_name} has {count_rows(first):,} rows but {second_name} has {count_rows(second):,}. "
                "Pass one row for each case in both."
            )
        if hasattr(first, "iloc") and hasattr(second, "iloc") and not first.index.equals(second.index):
            difference = "in order" if set(first.index) == set(second.index) else "in their values"
            raise ValueError(
                f"The pandas indexes of {first_name} and {second_name} differ {difference}. Align them with "
                f"{second_name}.loc[{first_name}.index], or pass {second_name}.to_numpy() to pair rows by position."
            )


def check_range(numbers: Array, name: str, maximum: float, expected: str) -> None:
    """Refuse `numbers` unless all lie from 0 to `maximum`. `expected` describes that range in the message."""
    if numbers.min() < 0 or numbers.max() > maximum:
        position = np.argmax((numbers < 0) | (numbers > maximum))
        raise ValueError(f"{name} holds {numbers[position]} at position {position}. Pass {expected}.")


def check_integer(name: str, value: Any, minimum: int) -> int:
    """Return `value` as a Python int, which cannot overflow."""
    if not isinstance(value, int | np.integer) or value < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more, but is {value!r}.")
    return int(value)


def check_fraction(name: str, value: float) -> None:
    if not 0 < value < 1:
        raise ValueError(f"{name} must lie between 0 and 1 (write 25% as 0.25), but is {value!r}.")
