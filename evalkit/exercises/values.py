"""Call an answer safely, compare its value with another, and format it for feedback."""

import copy
import dis
import inspect
import math
import reprlib
import warnings
from collections.abc import Callable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from evalkit._validation.axis_names import get_axis_names
from evalkit.metrics.counts import Counts

type Range = tuple[float, float]  # inclusive

_SHORT_REPR = reprlib.Repr(maxlist=24, maxtuple=24, maxset=24, maxother=160, maxstring=160)


def call_safely(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Return the result of `function` on a copy of `arguments`, or the exception that it raises."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*copy.deepcopy(arguments))
    except (Exception, SystemExit) as error:
        return error


def is_stub(answer: Any) -> bool:
    """Return whether `answer` is `...`, a collection of those, or a function whose body does nothing."""
    if inspect.isfunction(answer):
        instructions = dis.get_instructions(answer)
        body = [each for each in instructions if each.opname not in ("RESUME", "NOP", "RETURN_VALUE")]
        return len(body) == 1 and body[0].argval in (None, ...)
    parts = list(answer.values()) if isinstance(answer, dict) else answer
    return answer is ... or (isinstance(parts, list | tuple) and bool(parts) and all(part is ... for part in parts))


def is_undefined(result: Any) -> bool:
    return isinstance(result, ZeroDivisionError) or (isinstance(result, float) and math.isnan(result))


def convert_to_builtin(value: Any) -> Any:
    """Return `value` in built-in types. A Series or a DataFrame with named rows becomes a dict by those names."""
    if isinstance(value, Counts):
        return {"tp": value.tp, "fp": value.fp, "fn": value.fn, "tn": value.tn}
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if hasattr(value, "iloc") and value.index.is_unique and get_axis_names(value.index):
        rows = value.items() if value.ndim == 1 else value.iterrows()
        return NamedValues({convert_to_builtin(name): convert_to_builtin(row) for name, row in rows})
    if getattr(value, "ndim", 0) == 2 and hasattr(value, "iloc"):
        return [convert_to_builtin(row) for _, row in value.iterrows()]
    if isinstance(value, np.ndarray | np.generic) or hasattr(value, "to_numpy"):  # a Series or an Index
        return np.asarray(value).tolist()
    if isinstance(value, Mapping) and not isinstance(value, NamedValues):
        return {convert_to_builtin(key): convert_to_builtin(part) for key, part in value.items()}
    return type(value)(map(convert_to_builtin, value)) if type(value) in (list, tuple, set) else value


class NamedValues(dict[Any, Any]):
    """A pandas axis: it is matched by name against other names, and by position against a plain sequence."""


def create_range(centre: float, margin: float) -> Range:
    return centre - margin, centre + margin


def is_in_ranges(number: float, ranges: list[Range]) -> bool:
    return any(low <= number <= high for low, high in ranges)


def get_accepted_ranges(expected: float, tolerance: float, allow_rounding: bool = True) -> list[Range]:
    """Accept `tolerance`, float32 precision, and rounding to 3 or more decimals (2 from 0.1 up), but not to 0."""
    if not isinstance(expected, float):
        return [create_range(expected, tolerance)]
    decimal_counts = range(2 if abs(expected) >= 0.1 else 3, 10) if allow_rounding else ()
    values = sorted({expected, *(round(expected, count) for count in decimal_counts)})
    return [create_range(expected, tolerance), *(create_range(value, 1e-6 * abs(value)) for value in values if value)]


def are_values_equal(actual: Any, expected: Any, tolerance: float, allow_rounding: bool = True) -> bool:
    if isinstance(expected, Mapping) and hasattr(actual, "iloc"):
        actual = actual.to_dict()
    actual = convert_to_builtin(actual)
    expected = convert_to_builtin(expected)
    if isinstance(actual, NamedValues) and isinstance(expected, list | tuple):
        actual = list(actual.values())
    if isinstance(expected, NamedValues) and not isinstance(actual, Mapping):
        expected = list(expected.values())
    match expected:
        case BaseException():
            return type(actual) is type(expected)
        case int() | float():
            if not isinstance(actual, int | float):
                return False
            is_identical = actual == expected or (is_undefined(actual) and is_undefined(expected))
            return is_identical or is_in_ranges(actual, get_accepted_ranges(expected, tolerance, allow_rounding))
        case Mapping():
            has_same_shape = isinstance(actual, Mapping) and actual.keys() == expected.keys()
            keys: Any = expected.keys()
        case list() | tuple():
            has_same_shape = isinstance(actual, list | tuple | range) and len(actual) == len(expected)
            keys = range(len(expected))
        case _:
            return isinstance(actual, Set if isinstance(expected, Set) else type(expected)) and bool(actual == expected)
    return has_same_shape and all(
        are_values_equal(actual[key], expected[key], tolerance, allow_rounding) for key in keys
    )


def format_answer(value: Any) -> str:
    value = convert_to_builtin(value)
    if isinstance(value, float):
        return f"{value:.7g}"
    if type(value) in (list, tuple) and 1 < len(value) <= _SHORT_REPR.maxlist:
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(format_answer, value)))
    return _SHORT_REPR.repr(dict(value) if isinstance(value, NamedValues) else value)
