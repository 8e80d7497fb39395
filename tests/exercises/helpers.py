"""A learner's directory, and ways to answer in it."""

import shutil

import pytest

import evalkit as ek
from evalkit.exercises.answer_log import LOG_FILENAME
from evalkit.exercises.progress import Progress
from evalkit.widgets import api
from tests.course.running import FOLDER


@pytest.fixture(name="learner_directory")
def create_learner_directory(tmp_path, monkeypatch):
    """A copy of the course, as if a kernel had started in it."""
    directory = shutil.copytree(FOLDER, tmp_path / "mine", ignore=shutil.ignore_patterns(LOG_FILENAME))
    monkeypatch.delenv("EVALKIT_NO_RECORD")
    monkeypatch.setattr(api, "get_notebook_directory", lambda: directory)
    monkeypatch.setattr(api, "_progress_displays", {})
    return directory


def get_statuses(directory):
    return {task.name: task.status for task in Progress(directory).tasks if task.tries}


def answer_question(name, right):
    quiz = ek.quiz(name)
    quiz.choose([option.right for option in quiz.question.options].index(right))
    return quiz
