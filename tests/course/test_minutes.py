"""Each notebook states the minutes that a beginner needs, by one rule. A heading says if a section is optional."""

import re

import pytest

from evalkit.exercises.exercise import Exercise
from evalkit.widgets.api import iterate_course_items

from .running import PATHS, run_lesson

WORDS_A_MINUTE, LINES_A_MINUTE = 100, 4
EXPLORABLE, CODING, NUMERIC, QUESTION = 5, 8, 3, 2


def minutes(lesson):
    """With and without the optional sections, each to the nearest five."""
    exercises, totals, is_optional = dict(iterate_course_items(Exercise)), {True: 0, False: 0}, False
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            for part in re.split(r"^(?=## )", cell.source, flags=re.MULTILINE):
                is_optional = "(optional)" in part.split("\n")[0] if part.startswith("## ") else is_optional
                totals[is_optional] += len(part.split()) / WORDS_A_MINUTE + EXPLORABLE * part.count("**Try this")
        elif names := re.findall(r'ek\.check\("([\w-]+)"', cell.source):
            totals[is_optional] += sum(CODING if exercises[name].expects_function else NUMERIC for name in names)
        elif "ek.quiz(" in cell.source:
            totals[is_optional] += QUESTION
        else:
            totals[is_optional] += len(cell.source.splitlines()) / LINES_A_MINUTE
    return [max(5, 5 * round(total / 5)) for total in (sum(totals.values()), totals[False])]


@pytest.mark.parametrize("number", [number for number in PATHS if number not in ("12", "playground", "practice")])
def test_the_stated_minutes_follow_the_rule(number):
    lesson = run_lesson(number)
    whole, core = minutes(lesson)
    stated = f"about {whole} minutes" if whole == core else f"about {whole} minutes, or {core} without the optional"
    assert stated in lesson.cells[0].source + lesson.cells[1].source
