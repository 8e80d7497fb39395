"""An update keeps a learner's outputs, tags and results, and never races a server."""

import json
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from evalkit.cli.main import main
from evalkit.exercises.answer_log import LOG_FILENAME, AnswerLog
from evalkit.exercises.progress import Progress
from tests.sync.test_course_files import copy_course, write_notebook


def publish_lesson(tmp_path, text="teh", tags=(), code="train()"):
    cells = new_code_cell(code, id="a", metadata={"tags": list(tags)}), new_markdown_cell(text, id="b")
    write_notebook(tmp_path / "teacher/a.ipynb", *cells)


def edit_first_cell(path, **fields):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].update(fields)
    nbformat.write(notebook, path)


def test_update_keeps_outputs_until_their_cell_changes(tmp_path):
    publish_lesson(tmp_path)
    path = copy_course(tmp_path) / "a.ipynb"
    edit_first_cell(path, outputs=[new_output("stream", text="LEARNER")])
    publish_lesson(tmp_path, text="the")
    assert main(["update", str(path.parent)]) == 0
    code, text = nbformat.read(path, 4).cells
    assert (code.outputs[0].text, text.source) == ("LEARNER", "the")
    publish_lesson(tmp_path, code="fit()")
    assert main(["update", str(path.parent)]) == 0
    assert "LEARNER" not in path.read_text()


def test_update_merges_added_and_removed_tags(tmp_path):
    publish_lesson(tmp_path, tags=["kept", "removed-upstream", "removed-locally"])
    path = copy_course(tmp_path) / "a.ipynb"
    edit_first_cell(path, metadata={"tags": ["kept", "removed-upstream", "added-locally"]})
    publish_lesson(tmp_path, tags=["kept", "removed-locally", "added-upstream"])
    assert main(["update", str(path.parent)]) == 0
    assert nbformat.read(path, 4).cells[0].metadata.tags == ["added-locally", "added-upstream", "kept"]


def test_stamp_without_tags_receives_them(tmp_path):
    publish_lesson(tmp_path)
    path = copy_course(tmp_path) / "a.ipynb"
    notebook = nbformat.read(path, 4)
    del notebook.metadata.evalkit["tags"]
    nbformat.write(notebook, path)
    publish_lesson(tmp_path, tags=["raises-exception"])
    assert main(["update", str(path.parent)]) == 0
    assert nbformat.read(path, 4).cells[0].metadata.tags == ["raises-exception"]


@pytest.mark.parametrize(("server_root", "exit_code"), [("learner", 1), ("learner/week", 1), ("teacher", 0), (".", 0)])
def test_update_refuses_while_a_server_runs_in_the_directory(server_root, exit_code, tmp_path, monkeypatch):
    publish_lesson(tmp_path)
    learner = copy_course(tmp_path)
    publish_lesson(tmp_path, text="corrected")
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    (tmp_path / "jpserver-1.json").write_text(json.dumps({"pid": os.getpid(), "root_dir": str(tmp_path / server_root)}))
    assert main(["update", str(learner)]) == exit_code
    assert ("corrected" in (learner / "a.ipynb").read_text()) == (exit_code == 0)


@pytest.fixture
def saved_result_path(tmp_path):
    """A learner's notebook whose only record of a result is its output, in a cell that the teacher has changed."""
    publish_lesson(tmp_path, code="ek.check(mine, answer)")
    path = copy_course(tmp_path) / "a.ipynb"
    edit_first_cell(path, outputs=[new_output("display_data", {"text/plain": "Correct."})])
    publish_lesson(tmp_path, code="ek.check(mine, answer)  # corrected")
    return path


@pytest.mark.parametrize("arguments", [["update"], ["lab", "--copy-only"]])
def test_saved_results_are_logged_once_before_outputs_are_dropped(arguments, saved_result_path):
    learner = saved_result_path.parent
    assert main([*arguments, str(learner)]) == main([*arguments, str(learner)]) == 0
    edit_first_cell(saved_result_path, outputs=[])
    assert len(AnswerLog(learner).read_answers()) == 1
    assert Progress(learner).format_score("exercise") == "1 of 1"


def test_update_stops_if_saved_results_cannot_be_logged(saved_result_path):
    (saved_result_path.parent / LOG_FILENAME).mkdir()
    assert main(["update", str(saved_result_path.parent)]) == 1
    assert "Correct." in saved_result_path.read_text()
