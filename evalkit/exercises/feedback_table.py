"""The feedback for every possible answer to a numeric exercise, so that a page can look it up without Python."""

import math
from typing import Any

from .common_errors import get_common_errors
from .exercise import AMBIGUOUS_ROUNDING, Exercise
from .messages import CORRECT, NOT_YET, Message, create_feedback
from .values import Range, convert_to_builtin, get_accepted_ranges, is_in_ranges


def build_feedback_table(exercise: Exercise) -> list[tuple[list[Range], Message]]:
    """Return (ranges, feedback) rows, of which the first to contain a number applies. Empty for other answers."""
    if (
        exercise.expects_function
        or exercise.audit
        or not _is_number(expected := convert_to_builtin(exercise.expected[0]))
    ):
        return []
    correct = create_feedback(CORRECT, exercise.praise)
    rounded_ranges = get_accepted_ranges(expected, exercise.tolerance)
    table = [(get_accepted_ranges(expected, exercise.tolerance, allow_rounding=False), correct)]
    for text, [result] in exercise.mistake_results.items():
        if _is_number(value := convert_to_builtin(result)):
            ranges = get_accepted_ranges(value, exercise.tolerance)
            if ambiguous := [(low, high) for low, high in ranges if is_in_ranges((low + high) / 2, rounded_ranges)]:
                table.append((ambiguous, create_feedback(NOT_YET, f"{text} {AMBIGUOUS_ROUNDING}")))
            table.append((ranges, create_feedback(NOT_YET, text)))
    table.append((rounded_ranges, correct))
    errors = get_common_errors(expected) | {"Try again, or open the hint.": [(-1e308, 1e308)]}
    return table + [(ranges, create_feedback(NOT_YET, text)) for text, ranges in errors.items()]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)
