"""`evalkit update` brings corrections, and never loses what a learner typed."""

import copy
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import evalkit as ek
from evalkit.cli.main import main
from evalkit.player.reopening import WIDGET_MIME_TYPE
from evalkit.sync.cell_hashes import read_base_hashes, stamp_notebook
from evalkit.sync.merging import CONFLICT_NOTE, REMOVAL_NOTE, merge_notebooks
from tests.compatibility.released import HERE, RELEASES, lessons_of, write_all
from tests.course.running import FOLDER, NOTEBOOKS

FIRST_LESSON = "01-confusion-matrix.ipynb"


def run_command(*arguments):
    return main(list(map(str, arguments)))


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file() and not path.parent.name.startswith(".evalkit-"))
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


def read_sources(notebook):
    return [cell.source for cell in (nbformat.read(notebook, 4) if hasattr(notebook, "stem") else notebook).cells]


def is_subsequence(parts, whole):
    rest = iter(whole)
    return all(part in rest for part in parts)


@pytest.fixture
def old_copy(tmp_path):
    lessons = lessons_of("0.1.0")
    for cell in (cell for lesson in lessons.values() for cell in lesson.cells):
        cell.source = cell.source.replace("return ...", "return 'mine'")
    return write_all(lessons, tmp_path / "mine")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_lesson_has_a_current_stamp(path):
    lesson = nbformat.read(path, 4)
    stamped = copy.deepcopy(lesson)
    stamp_notebook(stamped)
    assert lesson.metadata.evalkit == stamped.metadata.evalkit, "run python -m tests.refresh"


@pytest.mark.parametrize("release", RELEASES)
def test_untouched_copies_become_todays_lessons(release, tmp_path):
    assert run_command("update", write_all(lessons_of(release), tmp_path)) == 0
    for path in NOTEBOOKS:
        assert read_sources(tmp_path / path.name) == read_sources(path)


@pytest.mark.parametrize("release", RELEASES)
def test_nothing_typed_is_lost_and_a_second_run_changes_nothing(release, tmp_path, capsys):
    rng, lessons, typed = random.Random(release), lessons_of(release), {}
    for name, lesson in lessons.items():
        cells = []
        for cell in lesson.cells:
            if rng.random() < 0.4:
                cell.source += f"\n# mine {rng.random()}"
            cells += [cell, new_code_cell(f"# mine {rng.random()}")] if rng.random() < 0.2 else [cell]
        lesson.cells, typed[name] = cells, [cell.source for cell in cells if "# mine" in cell.source]
    before = read_files(write_all(lessons, tmp_path))
    assert run_command("lab", tmp_path, "--copy-only") == 0
    assert sum("evalkit update" in line for line in capsys.readouterr().out.splitlines()) == 1
    assert before.items() <= read_files(tmp_path).items()

    assert run_command("update", tmp_path) == 0
    for name in lessons:
        updated = nbformat.read(tmp_path / name, 4)
        nbformat.validate(updated)
        assert sorted(source for source in read_sources(updated) if "# mine" in source) == sorted(typed[name])
        assert is_subsequence(
            read_sources(FOLDER / name), (text.partition("\n# mine")[0] for text in read_sources(updated))
        )
    assert set(before.values()) == set(read_files(tmp_path / "earlier").values())

    after = read_files(tmp_path)
    capsys.readouterr()
    assert run_command("update", tmp_path) == run_command("lab", tmp_path, "--copy-only") == 0
    assert read_files(tmp_path) == after and "evalkit update" not in capsys.readouterr().out


def create_notebook(*cells):
    """ "a:text" is a text cell with the id a, and "a=code" a code cell."""
    make = {":": new_markdown_cell, "=": new_code_cell}
    return new_notebook(cells=[make[cell[1]](cell[2:], id=cell[0]) for cell in cells])


def stamp_and_merge(before, local, upstream):
    stamp_notebook(upstream)
    stamp_notebook(before)
    result = merge_notebooks(local, upstream, read_base_hashes(before, Path()))
    nbformat.validate(result)
    return result


@pytest.mark.parametrize(
    ("local", "upstream", "expected"),
    [
        ("a:A b=mine c:C", "a:A2 b=B c:C", ["A2", "mine", "C"]),
        ("a:A b=mine c:C", "a:A b=B2 c:C", ["A", CONFLICT_NOTE, "mine", "B2", "C"]),
        ("a:A b=same c:C", "a:A b=same c:C", ["A", "same", "C"]),
        ("a:A b=mine c:C", "c:C", [f"{REMOVAL_NOTE}\n\nA", "mine", "C"]),
        ("a:A b=B x=own c:C", "a:A c:C", ["A", "own", "C"]),
        ("x=own a:A b=B c:C", "n:N a:A b=B c:C", ["own", "N", "A", "B", "C"]),
        ("a:A x=own b=B c:C", "a:A1 n:A2 b=B c:C", ["A1", "A2", "own", "B", "C"]),
        ("a:A b=B x=own c:C", "c:C a:A b=B", ["C", "A", "B", "own"]),
        ("b=mine c:C a:A x=own", "a:A2 b=B c:C", ["mine", "C", "A2", "own"]),
        ("a:A c:C", "a:A b=B c:C2", ["A", "C2"]),
        ("a:A c:C", "a:A b=B2 c:C", ["A", "B2", "C"]),
        ("a:A x=B c:C", "a:A b=B2 c:C", ["A", "B2", "C"]),
        ("a:A b=B x=B c:C", "a:A b=B2 c:C", ["A", "B2", "B", "C"]),
        ("a:A b=B n=own c:C", "a:A b=B c:C n:N", ["A", "B", "own", "C", "N"]),
    ],
)
def test_merged_cell_order(local, upstream, expected):
    result = stamp_and_merge(
        create_notebook("a:A", "b=B", "c:C"), create_notebook(*local.split()), create_notebook(*upstream.split())
    )
    assert read_sources(result) == expected


def test_a_dropped_exercise_keeps_its_statement_beside_the_answer():
    lesson = ["a:Text.\n\n**Exercise.** Add up.", "b=..."]
    result = stamp_and_merge(create_notebook(*lesson), create_notebook(lesson[0], "b=42"), create_notebook("a:Text."))
    assert read_sources(result) == ["Text.", f"{REMOVAL_NOTE}\n\n**Exercise.** Add up.", "42"]


def test_pasted_images_recut_slides_and_verdicts_stay_but_dead_widgets_go():
    before = create_notebook("a:A", "b=ek.check()", "c:C", "d:D")
    local, upstream = copy.deepcopy(before), create_notebook("a:A", "b=ek.check()", "c:C2", "d:D")
    local.cells[0].attachments = {"x.png": {"image/png": "AAAA"}}
    local.cells[1].outputs = [
        new_output("display_data", {"text/plain": "Correct.", WIDGET_MIME_TYPE: {"model_id": "1"}})
    ]
    local.cells[2].metadata.slideshow = {"slide_type": "skip"}
    for cell in upstream.cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    cells = stamp_and_merge(before, local, upstream).cells
    assert cells[0].attachments and cells[1].outputs[0].data == {"text/plain": "Correct."}
    assert [cell.metadata.slideshow["slide_type"] for cell in cells] == ["slide", "slide", "skip", "slide"]


@pytest.mark.parametrize(
    "content",
    [
        '{"cells": [{"cell_type": "code", "source": "my work',
        "[]",
        '{"nbformat": 4, "metadata": {}, "cells": [3]}',
        nbformat.writes(new_notebook(cells=[new_code_cell("a notebook of my own")])),
        nbformat.writes(new_notebook(metadata={"evalkit": "?"})),
        nbformat.writes(new_notebook(metadata={"evalkit": {"format": 3}})),
        nbformat.writes(new_notebook(metadata={"evalkit": {"format": 2, "release": "0.100.0", "cells": []}})),
    ],
)
def test_a_damaged_foreign_or_newer_notebook_is_named_and_left_alone(content, old_copy, capsys):
    (old_copy / FIRST_LESSON).write_text(content)
    assert run_command("update", old_copy) == 0
    output = capsys.readouterr().out
    assert (old_copy / FIRST_LESSON).read_text() == content
    assert f"Skipped: {old_copy / FIRST_LESSON}" in output and "Updated 02-" in output


def test_lab_repairs_a_truncated_copy(tmp_path):
    whole = (FOLDER / FIRST_LESSON).read_bytes()
    (tmp_path / FIRST_LESSON).write_bytes(whole[:5000])
    assert run_command("lab", tmp_path, "--copy-only") == 0
    copies = read_files(tmp_path)
    del copies[".evalkit-course.json"]
    assert copies == {path.name: path.read_bytes() for path in NOTEBOOKS}


def are_files_intact(directory, before, after):
    return all(content in (before.get(name), after[name]) for name, content in read_files(directory).items())


@pytest.fixture
def finished(old_copy, tmp_path):
    assert run_command("update", shutil.copytree(old_copy, tmp_path / "finished")) == 0
    return read_files(tmp_path / "finished")


@pytest.mark.parametrize("arguments", [["update"], ["lab", "--copy-only"]])
def test_full_disk_truncates_no_file(arguments, old_copy, finished):
    before = read_files(old_copy)
    process = subprocess.run(
        [sys.executable, "-B", "-m", "evalkit", *arguments, old_copy],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1 and ".ipynb: File too large." in process.stderr
    assert are_files_intact(old_copy, before, finished)
    assert run_command("update", old_copy) == 0 and read_files(old_copy) == finished


@pytest.mark.parametrize("write", [1, 2, 7])
def test_being_killed_in_the_middle_of_a_write_loses_nothing(write, old_copy, finished):
    before = read_files(old_copy)
    script = (
        "import itertools, os; from evalkit.cli.main import main; writes = itertools.count(1)\n"
        f"os.fsync = lambda file: next(writes) == {write} and (os.ftruncate(file, 99), os.kill(os.getpid(), 9))\n"
        "main()"
    )
    assert subprocess.run([sys.executable, "-c", script, "update", old_copy], capture_output=True).returncode == -9
    assert are_files_intact(old_copy, before, finished)
    assert run_command("update", old_copy) == 0 and read_files(old_copy) == finished


def test_a_teachers_course_is_copied_and_updated(tmp_path, capsys):
    teacher, learner = tmp_path / "teacher", tmp_path / "mine"
    course = {"ours.py": "1", "data/a.csv": "1", "both.py": "1", ".secret": "1", "evalkit-progress.jsonl": "1"}

    def publish(cells, changes):
        write_all({"week 1.ipynb": create_notebook(*cells)}, teacher)
        for name, text in changes.items():
            (teacher / name).parent.mkdir(exist_ok=True)
            (teacher / name).write_text(text)

    publish(["a:Tpyo", "b=..."], course)
    assert run_command("lab", "--from", teacher, learner, "--copy-only") == 0
    assert set(read_files(learner)) == {"week 1.ipynb", "ours.py", "data/a.csv", "both.py", ".evalkit-course.json"}
    for name in ("both.py", "data/a.csv"):
        (learner / name).write_text("mine")
    (learner / "week 1.ipynb").write_text((learner / "week 1.ipynb").read_text().replace('"..."', '"42"'))

    publish(["a:Typo", "b=..."], {"ours.py": "2", "both.py": "2"})
    assert run_command("lab", learner, "--copy-only") == 0 and "corrections to 3 of" in capsys.readouterr().out
    assert run_command("update", learner) == 0  # the manifest stores the source
    after = read_files(learner)
    assert read_sources(learner / "week 1.ipynb") == ["Typo", "42"] and FIRST_LESSON not in after
    assert [after[name] for name in ("ours.py", "both.py", "data/a.csv")] == [b"2", b"mine", b"mine"]
    assert [path.read_text() for path in learner.glob("both-*.py")] == ["2"]
    assert run_command("update", learner, f"--from={teacher}") == 0 and read_files(learner) == after

    shutil.rmtree(teacher)
    assert (
        run_command("lab", learner, "--copy-only") == 0
        and run_command("update", learner) == 1
        and read_files(learner) == after
    )


def test_a_renamed_lesson_takes_the_work_along_but_not_the_teachers_choice(tmp_path, capsys):
    lesson, quiz = create_notebook("a:A", "b=...", "c=ek.quiz('positive')"), ek.quiz("positive")
    quiz.choose(1)
    lesson.cells[2].outputs = [new_output("display_data", quiz._repr_mimebundle_())]
    teacher, learner = write_all({"old.ipynb": lesson}, tmp_path / "teacher"), tmp_path / "mine"
    assert run_command("lab", learner, "--from", teacher, "--copy-only") == 0
    (learner / "old.ipynb").write_text((learner / "old.ipynb").read_text().replace('"..."', '"42"'))
    (teacher / "old.ipynb").rename(teacher / "new.ipynb")
    assert run_command("update", learner) == 0 and "no longer has old.ipynb" in capsys.readouterr().out
    assert read_sources(learner / "new.ipynb")[1] == read_sources(learner / "old.ipynb")[1] == "42"
    assert "Right." in (teacher / "new.ipynb").read_text() and "Right." not in (learner / "new.ipynb").read_text()


def test_a_stored_directory_of_format_2_is_updated(tmp_path):
    learner = shutil.copytree(HERE / "folder-2", tmp_path / "mine")
    assert run_command("update", learner, "--from", FOLDER) == 0
    start = "00-start-here.ipynb"
    assert read_sources(learner / start) == [
        text.replace("return ...", "return 2 * x") for text in read_sources(FOLDER / start)
    ]
    assert '"ours.py"' in (learner / ".evalkit-course.json").read_text()


@pytest.mark.parametrize("name", ["课程", os.fsdecode(b"caf\xe9"), "a\x1b[2Jb"])
def test_a_name_that_the_terminal_cannot_print_fails_no_command(name, tmp_path):
    for arguments in (["lab", "--copy-only"], ["update"], ["progress", "--csv"]):
        command = [sys.executable, "-m", "evalkit", *arguments, tmp_path / name]
        process = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
        assert process.returncode == 0 and process.stdout and b"\x1b" not in process.stdout, process.stderr
