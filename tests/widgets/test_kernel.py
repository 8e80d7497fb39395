"""A teacher's own items in a real kernel: each is logged under its own name, and each result is displayed."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from evalkit.exercises.progress import Progress

SETUP = """import evalkit as ek
def create_question(text):
    return ek.Question(text, [ek.Option("Yes.", "Right.", right=True), ek.Option("No.", "Wrong.")])
first, second = create_question("Same title\\nfirst"), create_question("Same title\\nsecond")"""
SOURCES = {
    "setup": SETUP,
    "two-quizzes": "ek.quiz(first).choose(0)\nek.quiz(second).choose(1)",
    "loop": "for text in 'ABC':\n    ek.quiz(create_question(text)).choose(0)",
    "variable": "task = ek.Exercise(lambda: 1, hint='One.')\nek.check(task, 1)",
    "same-variable": "task = ek.Exercise(lambda: 2, hint='Two.')\nek.hint(task)\nek.check(task, 5)",
    "named": "result = ek.check(ek.Exercise(lambda: 3, name='three'), 3)",
    "not-tried": "ek.check(ek.Exercise(lambda: 4, name='four'), ...)",
}


@pytest.fixture(scope="module")
def executed_course(tmp_path_factory):
    """The course's directory, whose one notebook is in a subdirectory and has no saved outputs, and its outputs."""
    root = tmp_path_factory.mktemp("course")
    (root / "week 1").mkdir()
    notebook = new_notebook(cells=[new_code_cell(source, id=cell_id) for cell_id, source in SOURCES.items()])
    nbformat.write(notebook, root / "week 1" / "ours.ipynb")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.delenv("EVALKIT_NO_RECORD", raising=False)
        NotebookClient(notebook).execute(cwd=root / "week 1")
    return root, {cell.id: [output.data["text/plain"] for output in cell.outputs] for cell in notebook.cells}


def test_each_item_has_its_own_result_without_saved_outputs(executed_course):
    progress = Progress(executed_course[0])
    assert {task.lesson for task in progress.tasks} == {"week 1/ours"}
    assert [task.status for task in progress.select_tasks("question")] == ["correct", "not yet", *["correct"] * 3]
    exercises = progress.select_tasks("exercise")
    assert [task.status for task in exercises] == ["correct", "not yet", "correct", "not tried"]
    assert [task.name for task in exercises[2:]] == ["three", "four"]


def test_a_hint_above_a_check_is_displayed_and_an_assigned_result_is_not(executed_course):
    outputs = executed_course[1]
    hint, verdict = outputs["same-variable"]
    assert "Two." in hint
    assert verdict.startswith("Not yet.")
    assert len(outputs["variable"]) == 1
    assert outputs["named"] == []
