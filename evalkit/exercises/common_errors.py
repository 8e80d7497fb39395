"""Errors that can occur in any numeric exercise, such as a percentage in place of a proportion."""

import math
from typing import Any

from .values import Range, convert_to_builtin, create_range, is_in_ranges

RELATIVE_MARGIN = 0.008


def get_common_errors(expected: float) -> dict[str, list[Range]]:
    """Return the feedback for each common error, with the ranges of the numbers that show it."""
    margin = RELATIVE_MARGIN * abs(expected)
    truncations = [math.trunc(expected * 10**count) / 10**count for count in range(7)]
    nearby = [create_range(expected, 0.006), create_range(round(expected, 1), 0)] if expected != round(expected) else []
    return {
        "That is a percentage. Give a share, in which 50% is 0.5.": [create_range(100 * expected, 100 * margin)],
        "That is a hundredth of the answer. As a percentage, 0.5 is 50.": [create_range(expected / 100, margin / 100)],
        "That is 1 minus the answer: you have the other part.": [create_range(1 - expected, margin)],
        "That is twice the answer. Is something counted twice?": [create_range(2 * expected, 2 * margin)],
        "That is half the answer. Is a factor of two missing?": [create_range(expected / 2, margin / 2)],
        "That is the answer cut short. Round it instead, or keep more decimal places.": [
            create_range(value, 0) for value in truncations if value
        ],
        "That is close: keep more decimal places.": nearby,
    }


def find_common_error(actual: list[Any], expected: list[Any]) -> str:
    """Return the feedback for a common error that explains every one of the wrong results in `actual`, or ""."""
    actual = convert_to_builtin(actual)
    expected = convert_to_builtin(expected)
    if not all(isinstance(value, int | float) for value in expected):
        return ""
    if isinstance(actual[0], str):
        return "Give a plain number, with no quotes or percent sign."
    if isinstance(actual[0], tuple) and all(isinstance(part, int) for part in actual[0]):
        return "Python reads a comma as the start of another number. Write 5000 for 5,000, and 0.5 for 0,5."
    if not all(isinstance(value, int | float) and abs(value) < 1e300 for value in actual + expected):
        return ""
    cases = list(zip(actual, map(get_common_errors, expected), strict=True))
    matches = (text for text in cases[0][1] if all(is_in_ranges(value, ranges[text]) for value, ranges in cases))
    return next(matches, "")
