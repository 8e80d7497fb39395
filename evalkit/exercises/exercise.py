"""Exercises: compare a learner's answer with a solution, and with the mistakes that its author expects."""

import inspect
import textwrap
from annotationlib import Format
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .common_errors import find_common_error
from .messages import CORRECT, HEADINGS, NOT_TRIED, NOT_YET, Message
from .naming import create_default_name
from .values import are_values_equal, call_safely, format_answer, is_stub, is_undefined

GENERATED_CASE_COUNT = 150
AMBIGUOUS_ROUNDING = "If you rounded a different result, give more decimal places."
LOGGED_OUTPUT_KEY = "evalkit_logged"  # in an output's metadata; only a verdict without it is migrated to the log


@dataclass(frozen=True, repr=False)
class CheckResult(Message):
    """Its `status` is "not tried", "not yet" or "correct"."""

    exercise: Exercise | None = field(default=None, compare=False)
    name: str = field(default="", compare=False)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, bool]]:
        return {}, {LOGGED_OUTPUT_KEY: True} if self.status != NOT_TRIED else {}


@dataclass(frozen=True, eq=False)
class Exercise:
    """A task for `ek.check`.

    Args:
        solution: A function. With `cases` the answer is a function too, and otherwise the value of `solution()`.
        hint: The text that `ek.hint` shows.
        mistakes: The feedback for each expected mistake, with the wrong solution or value that earns it.
        cases: Tuples of arguments on which the answer is compared with `solution`.
        tolerance: How far a number may be from the solution's.
        praise: The text that follows a correct answer.
        generate: A function that makes one more case from a NumPy random generator.
        audit: A function that replaces all comparing. It takes the answer, and returns what is wrong with it or None.
        slow: If true, nothing is run until there is an answer to check.
        name: The name in the answer log. The default is derived from the solution and the hint.

    >>> half = Exercise(lambda x: x / 2, cases=[(4,), (5,)], mistakes={"That rounds down.": lambda x: x // 2})
    >>> half.check_answer(lambda x: int(x / 2)).text
    'That rounds down. ...'
    """

    solution: Callable[..., Any]
    hint: str = ""
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    cases: Sequence[Any] = ()
    tolerance: float = 1e-9
    praise: str = ""
    generate: Callable[[np.random.Generator], Any] | None = None
    audit: Callable[[Any], str | None] | None = None
    slow: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        if not callable(self.solution):
            raise ValueError(
                f"solution must be a function that computes the answer, not {format_answer(self.solution)}."
            )
        if self.audit or self.slow:
            return
        for arguments, result in zip(self._arguments, self.expected, strict=True):
            if isinstance(result, BaseException) or result is None:
                call = self._format_call(arguments)
                raise ValueError(f"The solution must give an answer, but {call} gives {result!r}. Check cases=.")
        if not isinstance(self.mistakes, Mapping):
            raise ValueError("mistakes must be a dict from each reply to the wrong solution that earns it.")
        for feedback, results in self.mistake_results.items():
            if are_values_equal(results, self.expected, self.tolerance, allow_rounding=False):
                raise ValueError(
                    f"The mistake {feedback!r} gives just what the solution does. Change it, or add a case."
                )
            if all(isinstance(result, TypeError) for result in results):
                raise ValueError(f"The mistake {feedback!r} cannot be called as the solution is: {results[0]}.")

    @cached_property
    def log_name(self) -> str:
        results = "" if self.audit or self.slow else format_answer(self.expected)
        return self.name or create_default_name(self._function_name, self.hint, list(self.mistakes), results)

    @property
    def expects_function(self) -> bool:
        if not self.audit:
            return bool(self.cases)
        # The default annotation format raises NameError for a name that only type checkers import.
        return bool(inspect.signature(self.solution, annotation_format=Format.STRING).parameters)

    @cached_property
    def expected(self) -> list[Any]:
        """The solution's result in each case."""
        return self._compute_results(self.solution)

    @cached_property
    def mistake_results(self) -> dict[str, list[Any]]:
        return {feedback: self._compute_results(mistake) for feedback, mistake in self.mistakes.items()}

    def get_hint(self) -> Message:
        return Message("help", "Hint.", self.hint or "This exercise has none.")

    def get_solution(self) -> Message:
        value = "" if self.expects_function or self.audit else f"This gives {format_answer(self.expected[0])}."
        try:
            code = textwrap.dedent(inspect.getsource(self.solution)).strip()
        except OSError, TypeError:  # a built-in function has no source
            code = self._function_name
        return Message("help", "Solution.", value, code)

    def check_answer(self, answer: Any, course_name: str | None = None) -> CheckResult:
        """Check `answer`. `course_name` is the name that the learner can pass to `ek.hint`, if there is one."""
        hint_call = f'`ek.hint("{course_name}")`' if course_name else "`ek.hint`"
        status = CORRECT
        text = self.praise
        if is_stub(answer) or (self.cases and callable(answer) and all(map(is_stub, self._compute_results(answer)))):
            status = NOT_TRIED
            text = "Replace the `...` and run the cell again. "
            if course_name:
                text += f'{hint_call} gives a hint, and `ek.solution("{course_name}")` the answer.'
            else:
                text += "Pass the exercise to `ek.hint` for a hint, or to `ek.solution` for the answer."
        elif error := self._find_error(answer):
            status = NOT_YET
            text = f"{error} {hint_call} gives a hint."
        return CheckResult(status, HEADINGS[status], text, exercise=self, name=course_name or self.log_name)

    def _find_error(self, answer: Any) -> str:
        if self.expects_function and not callable(answer):
            return "Pass the function itself: its name, with no brackets after it."
        if audit := self.audit:
            feedback = call_safely(lambda: audit(answer), ())  # a closure, so that the answer is not copied
            if isinstance(feedback, BaseException):
                return f"Trying yours raised `{type(feedback).__name__}: {feedback}`."
            return feedback or ""
        if not self.cases and callable(answer):
            return "This exercise asks for a value, and that is a function."
        results = self._compute_results(answer)
        failed = [index for index, result in enumerate(results) if not self._are_equal(result, self.expected[index])]
        mistake = next((text for text, each in self.mistake_results.items() if self._is_mistake(results, each)), "")
        if not failed:
            # Rounding can make the solution and a mistake the same number. Then neither is shown to be correct.
            if mistake and not are_values_equal(results, self.expected, self.tolerance, allow_rounding=False):
                return f"{mistake} {AMBIGUOUS_ROUNDING}"
            return self._check_generated_cases(answer)
        feedback = mistake or find_common_error(
            *([each[index] for index in failed] for each in (results, self.expected))
        )
        detail = f"You gave `{format_answer(answer)}`."
        if self.cases:
            detail = self._describe_failure(self._arguments[failed[0]], results[failed[0]], self.expected[failed[0]])
        return f"{feedback} {detail}".strip()

    def _check_generated_cases(self, answer: Any) -> str:
        for arguments, expected in self._generated_cases:
            if not self._are_equal(result := call_safely(answer, arguments), expected):
                return self._describe_failure(arguments, result, expected)
        return ""

    @cached_property
    def _generated_cases(self) -> list[tuple[tuple[Any, ...], Any]]:
        """Seeded random cases with their expected results, the smallest first."""
        rng = np.random.default_rng(0)
        cases = [_convert_to_tuple(self.generate(rng)) for _ in range(GENERATED_CASE_COUNT)] if self.generate else []
        cases.sort(key=lambda arguments: (len(repr(arguments)), repr(arguments)))
        solved = [(arguments, call_safely(self.solution, arguments)) for arguments in cases]
        return [(arguments, result) for arguments, result in solved if not isinstance(result, BaseException)]

    @property
    def _arguments(self) -> list[tuple[Any, ...]]:
        return list(map(_convert_to_tuple, self.cases)) or [()]

    @property
    def _function_name(self) -> str:
        return getattr(self.solution, "__name__", "<lambda>").replace("<lambda>", "answer")

    def _compute_results(self, answer: Any) -> list[Any]:
        return [call_safely(answer, arguments) if callable(answer) else answer for arguments in self._arguments]

    def _are_equal(self, actual: Any, expected: Any) -> bool:
        return are_values_equal(actual, expected, self.tolerance)

    def _is_mistake(self, results: list[Any], mistake_results: list[Any]) -> bool:
        """A mistake that shows in ordinary cases is the same mistake whether or not the answer guards against 0/0."""
        cases = list(zip(results, mistake_results, self.expected, strict=True))
        ordinary = [case for case in cases if not any(map(is_undefined, case))]
        if not all(self._are_equal(mistaken, expected) for _, mistaken, expected in ordinary):
            cases = ordinary
        return all(self._are_equal(result, mistaken) for result, mistaken, _ in cases)

    def _format_call(self, arguments: tuple[Any, ...]) -> str:
        return f"`{self._function_name}({', '.join(map(format_answer, arguments))})`"

    def _describe_failure(self, arguments: tuple[Any, ...], result: Any, expected: Any) -> str:
        requirement = f"{self._format_call(arguments)} should give `{format_answer(expected)}`"
        if isinstance(result, BaseException):
            return f"{requirement}, but yours raised `{type(result).__name__}: {result}`."
        if result is None:
            return f"{requirement}, but yours gave nothing back. Is `return` missing?"
        return f"{requirement}, but yours gave `{format_answer(result)}`."


def _convert_to_tuple(case: Any) -> tuple[Any, ...]:
    return case if isinstance(case, tuple) else (case,)
