"""A page looks up the very reply that `ek.check` gives."""

import numpy as np
import pytest

import evalkit as ek
from evalkit.course.practice import SKILLS
from evalkit.exercises.feedback_table import build_feedback_table
from evalkit.widgets.api import iterate_course_items

EXERCISES = {name: exercise for name, exercise in iterate_course_items(ek.Exercise) if not exercise.slow} | {
    f"practice {topic}": skill.problem(np.random.default_rng(0)).exercise for topic, skill in SKILLS.items()
}


@pytest.mark.parametrize("name", [name for name, exercise in EXERCISES.items() if build_feedback_table(exercise)])
def test_the_table_and_the_checker_agree(name):
    exercise, rng = EXERCISES[name], np.random.default_rng(0)
    table, wanted = build_feedback_table(exercise), float(exercise.expected[0])
    landmarks = [
        wanted,
        wanted * 100,
        wanted / 2,
        1 - wanted,
        0,
        *(float(r[0]) for r in exercise.mistake_results.values()),
    ]
    tried = [round(value, places) for value in landmarks for places in range(6)]
    for number in [*tried, *(value + float(rng.normal(0, 0.005)) for value in tried)]:
        found = next(reply for spans, reply in table if any(low <= number <= high for low, high in spans))
        verdict = ek.check(exercise, number)
        assert found.status == verdict.status, number
        assert verdict.text.startswith("You gave" if found is table[-1][1] else found.text), number


def test_only_a_number_gets_a_table():
    assert build_feedback_table(ek.Exercise(lambda: 3))
    assert not any(
        build_feedback_table(ek.Exercise(lambda value=value: value)) for value in ("spam", (1, 2), True, float("nan"))
    )
    assert not build_feedback_table(EXERCISES["double"])
