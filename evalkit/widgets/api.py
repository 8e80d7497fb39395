"""The functions that a notebook calls to set an exercise or a question: its own, or one of the course's by name."""

import difflib
import os
import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

lazy from IPython.display import display

from evalkit.exercises.answer_log import Answer, AnswerLog
from evalkit.exercises.exercise import CheckResult, Exercise
from evalkit.exercises.messages import NOT_TRIED, NOT_YET, Message
from evalkit.exercises.questions import Question
lazy from evalkit.exercises.progress import Progress, QuizTotal

from .kernel import display_if_discarded, get_notebook_directory, locate_item
lazy from .practice import Practice
lazy from .quiz import Quiz

_progress_displays: dict[str | None, Any] = {}  # by the `lesson` argument of `progress`


def check(exercise: Exercise | str, answer: Any = ...) -> CheckResult:
    """Say whether an answer is not tried, not yet right, or correct, and log that. It never raises.

    Args:
        exercise: An `Exercise`, or the name of one of the course's.
        answer: The learner's value or function.

    >>> check("double", lambda x: x + x).status
    'correct'
    """
    course_name = exercise if isinstance(exercise, str) else None
    try:
        result = _find_item(Exercise, exercise).check_answer(answer, course_name)
    except Exception as error:
        return display_if_discarded(CheckResult(NOT_YET, "Could not check that.", str(error)))
    location = "" if course_name else locate_item("exercise", result.name)
    if location or result.status != NOT_TRIED:
        warning = _open_log().append(Answer("exercise", result.name, result.status, location=location))
        if warning and result.status != NOT_TRIED:
            result = replace(result, text=f"{result.text} {warning}".strip())
    return display_if_discarded(result)


def hint(exercise: Exercise | str) -> Message:
    """Show the hint for `exercise`, which is an `Exercise` or the name of one of the course's."""
    return display_if_discarded(_find_item(Exercise, exercise).get_hint())


def solution(exercise: Exercise | str) -> Message:
    """Show the code that `exercise` is checked against. It is an `Exercise` or the name of one of the course's."""
    return display_if_discarded(_find_item(Exercise, exercise).get_solution())


def quiz(question: Question | str) -> Quiz:
    """Ask `question`, which is a `Question` or the name of one of the course's."""
    log = _open_log()
    if isinstance(question, str):
        return display_if_discarded(Quiz(_find_item(Question, question), question, log))
    name = _find_item(Question, question).log_name
    if location := locate_item("question", name):
        log.append(Answer("question", name, NOT_TRIED, location=location))
    return display_if_discarded(Quiz(question, name, log, location))


def practice(topic: str = "mixed", *, seed: int | None = None) -> Practice:
    """Set a new practice problem.

    Args:
        topic: A skill, such as "precision". The "mixed" round favours the skills with recent wrong answers.
        seed: If given, the problems are reproducible and do not depend on earlier answers.

    >>> problem = practice("precision", seed=1)
    >>> check(problem.exercise, problem.exercise.solution()).status
    'correct'
    """
    skills = import_module("evalkit.course.practice").SKILLS
    name = "-".join(str(topic).lower().replace("_", " ").split())
    if name not in ("mixed", *skills):
        raise ValueError(f"There is no practice on {topic!r}. Choose from mixed, {', '.join(skills)}.")
    return display_if_discarded(Practice(skills if name == "mixed" else {name: skills[name]}, _open_log(), seed))


def progress(lesson: str | None = None) -> None:
    """Show what you have done in this directory's lessons or, if `lesson` names one, your total on its questions."""
    if handle := display(_compute_progress(lesson), display_id=True):  # None outside IPython
        _progress_displays[lesson] = handle


def _compute_progress(lesson: str | None) -> Progress | QuizTotal:
    overall = Progress(get_notebook_directory() or Path(), read_logs=_open_log().path is not None)
    return overall if lesson is None else QuizTotal(overall, lesson, dict(iterate_course_items(Question)))


def _open_log() -> AnswerLog:
    return AnswerLog(None if os.environ.get("EVALKIT_NO_RECORD") else get_notebook_directory(), _refresh_progress)


def _refresh_progress() -> None:
    for lesson, handle in _progress_displays.items():
        with suppress(ValueError, OSError):  # its notebook no longer exists
            handle.update(_compute_progress(lesson))


def iterate_course_items(kind: type) -> Iterator[tuple[str, Any]]:
    """Yield the name and the object of each `Exercise`, or of each `Question`, lesson by lesson."""
    plural = f"{kind.__name__.lower()}s"
    package = import_module(f"evalkit.course.{plural}")
    for lesson in pkgutil.iter_modules(package.__path__):
        yield from getattr(import_module(f"{package.__name__}.{lesson.name}"), plural.upper()).items()


def _find_item[T](kind: type[T], item: T | str) -> T:
    if isinstance(item, kind):
        return item
    if not isinstance(item, str):
        raise ValueError(
            f"Pass an ek.{kind.__name__}, or the name of one of the course's, not a {type(item).__name__}."
        )
    names = []
    for name, entry in iterate_course_items(kind):
        if name == item:
            return entry
        names.append(name)
    nearest = difflib.get_close_matches(item, names, 1, 0)[0]
    raise ValueError(f"None of the {kind.__name__.lower()}s is called {item!r}. The nearest is {nearest!r}.")
