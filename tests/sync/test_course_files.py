"""Nothing of a teacher's own reaches a learner's copy."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import evalkit as ek
from evalkit.cli.main import main
from evalkit.exercises.answer_log import LOG_FILENAME, Answer, AnswerLog
from evalkit.exercises.progress import Progress
from evalkit.sync.course_files import collect_course
from tests.course.running import NOTEBOOKS


def write_notebook(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)


def create_output(result):
    return new_output("display_data", {"text/plain": repr(result), "text/html": result._repr_html_()})


def copy_course(tmp_path):
    assert main(["lab", str(tmp_path / "learner"), "--from", str(tmp_path / "teacher"), "--copy-only"]) == 0
    return tmp_path / "learner"


def test_private_files_are_left_out_and_listed(tmp_path, capsys):
    teacher = tmp_path / "teacher"
    private_names = ["Untitled1.ipynb", "a-Copy1.ipynb", "week/earlier/a.ipynb", "class/ann/a.ipynb", "../exam/e.ipynb"]
    for name in ["a.ipynb", "week/b.ipynb", *private_names]:
        write_notebook(teacher / name, new_markdown_cell("# A"))
    for name in (f"week/{LOG_FILENAME}", "class/ann/.evalkit-course.json", ".env", "notes.txt~"):
        (teacher / name).write_text("{}")
    links = {"exam": "../exam", "log": f"week/{LOG_FILENAME}", "week/up": "..", "broken": "x", "old": "week/earlier"}
    for name, target in (links | {"alias.ipynb": "a.ipynb"}).items():
        (teacher / name).symlink_to(target)
    learner = copy_course(tmp_path)
    copied = {path.relative_to(learner).as_posix() for path in learner.rglob("*") if path.is_file()}
    assert copied == {"a.ipynb", "alias.ipynb", "week/b.ipynb", ".evalkit-course.json"}
    taken, left = capsys.readouterr().out.split("Left out:")
    assert "week/b.ipynb" in taken
    assert all(f"  {name}: " in left for name in [*links, "Untitled1.ipynb", "class/ann", f"week/{LOG_FILENAME}"])


def test_bundled_lessons_lose_no_cell_or_output(tmp_path):
    course = collect_course(NOTEBOOKS[0].parent, tmp_path)
    for path in NOTEBOOKS:
        assert course.notebooks[path.name].cells == nbformat.read(path, 4).cells


def test_answers_results_and_removed_cells_are_cleaned(tmp_path):
    verdict = create_output(ek.check("double", lambda x: x + x))
    write_notebook(tmp_path / "teacher/b.ipynb", new_code_cell('ek.check("double", ...)', outputs=[verdict]))
    progress = Progress(tmp_path / "teacher")
    assert progress.format_score("exercise") == "1 of 1"
    write_notebook(
        tmp_path / "teacher/a.ipynb",
        new_code_cell('double = lambda x: x + x  # PRIVATE\nek.check("double", double)', outputs=[verdict]),
        new_markdown_cell("PRIVATE", metadata={"tags": ["remove-cell"]}),
        new_code_cell("ek.progress() ", outputs=[create_output(progress)]),
        new_code_cell("print(result)", outputs=[new_output("stream", text="Correct. PRIVATE")]),
        new_code_cell("print(1)", outputs=[new_output("stream", text="1")]),
        widgets={"state": "PRIVATE"},
    )
    learner = copy_course(tmp_path)
    text = (learner / "a.ipynb").read_text()
    assert not any(part in text for part in ("PRIVATE", "Correct.", "1 of 1"))
    cells = nbformat.reads(text, 4).cells
    assert "return ..." in cells[0].source and cells[-1].outputs[0].text == "1"
    assert Progress(learner).format_score("exercise") == "0 of 1"
    assert not (tmp_path / "teacher" / LOG_FILENAME).exists()


@pytest.mark.parametrize("evidence", ["output", "log"])
def test_notebook_with_a_solved_own_exercise_is_withheld(evidence, tmp_path, capsys):
    path = tmp_path / "teacher/a.ipynb"
    exercise = ek.Exercise(lambda: 42)
    outputs = [create_output(ek.check(exercise, 42))] if evidence == "output" else []
    cell = new_code_cell("ek.check(mine, 42)", id="c", outputs=outputs)
    write_notebook(path, cell)
    if evidence == "log":
        AnswerLog(path.parent).append(Answer("exercise", "mine", "correct", location="a/c/0"))
    copy_path = copy_course(tmp_path) / "a.ipynb"
    assert not copy_path.exists() and "a.ipynb, cell 1 holds" in capsys.readouterr().out

    write_notebook(path, new_code_cell("ek.check(mine, ...)", id="c"))
    copy_course(tmp_path)
    write_notebook(path, cell)
    assert main(["update", str(copy_path.parent)]) == 0
    assert nbformat.read(copy_path, 4).cells[0].source == "ek.check(mine, ...)"

    cell.metadata.tags = ["keep-answer"]
    write_notebook(path, cell)
    assert main(["update", str(copy_path.parent)]) == 0
    assert "mine, 42" in copy_path.read_text() and "Correct." not in copy_path.read_text()
