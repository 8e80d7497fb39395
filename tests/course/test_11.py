from math import comb

import pytest

from evalkit.course.exercises.lesson11 import precision_in_use, share_of_alarms_ill
from evalkit.io.notebooks import find_headings, read_notebook

from .running import FOLDER, run_lesson

# The premises of the exercises.
GIVEN = {"2%", "80%", "5%", "0.87", "0.943", "0.1"}


def worked():
    return {}


def test_the_questions_point_back_to_a_section_of_every_lesson():
    questions = [quiz.question for quiz in run_lesson("11").quizzes]
    assert sorted(int(question.see[:2]) for question in questions) == list(range(1, 11))
    for question in questions:
        file, section = question.see.split("#")
        cells = read_notebook(FOLDER / file).cells
        assert section in [heading.replace(" ", "-") for cell in cells for heading in find_headings(cell)]
        assert all(option.right or option.reply.endswith(f"lesson {int(file[:2])}.") for option in question.options)


def test_the_same_lead_is_luck_or_not_by_the_disagreements():
    def as_uneven(wins, losses):
        return 2 * sum(comb(wins + losses, k) for k in range(losses + 1)) / 2 ** (wins + losses)

    assert 21 - 1 == 40 - 20 == 110 - 90 == 910 - 890
    assert round(1 / as_uneven(21, 1), -4) == 90_000
    assert round(1 / as_uneven(40, 20)) == 74
    assert as_uneven(110, 90) > 0.1


def test_what_the_praise_says_of_the_alarms():
    assert share_of_alarms_ill() == pytest.approx(16 / (16 + 49))
    assert 1 / 3 < 1 - precision_in_use(0.87, 0.943, 0.1) < 1 / 2
