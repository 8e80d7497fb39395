"""Learners keep their copies of the lessons, so the cells of every release must still run."""

import pytest
from matplotlib import pyplot

from evalkit.exercises.exercise import CheckResult
from tests.compatibility.released import RELEASES, lessons_of
from tests.course.running import run_cell

LESSONS = {f"{release} {name}": lesson for release in RELEASES for name, lesson in lessons_of(release).items()}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_released_lesson_runs_unchanged(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"display": lambda *shown: None}
    for source in (cell.source for cell in LESSONS[lesson].cells if cell.cell_type == "code"):
        shown = run_cell(source, names)
        assert getattr(shown, "error", None) is None, source
        assert not isinstance(shown, CheckResult) or shown.status == "not tried", source
    pyplot.close("all")
