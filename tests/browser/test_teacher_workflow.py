"""A teacher writes and solves a lesson, hands it to two learners, corrects it, and reads their progress."""

import csv
import io

import nbformat
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from evalkit.cli.main import main

from .driving import LAB_OPTIONS, address_of, command, go_to_cell, run_all, serving, submit_option, write_notebook

ITEMS = """import evalkit as ek
HALF = ek.Exercise(lambda: 21 / 2, name="half")
ONE, TWO = (
    ek.Question(f"{name}?", [ek.Option(f"{name} yes.", "Yes.", right=True), ek.Option(f"{name} no.", "No.")], name=name)
    for name in ("One", "Two")
)
"""
STUB = "ek.check(HALF, ...)"


def replace_source(path, old, new):
    notebook = nbformat.read(path, 4)
    [cell] = [cell for cell in notebook.cells if old in cell.source]
    cell.source = cell.source.replace(old, new)
    cell.get("outputs", []).clear()
    nbformat.write(notebook, path)


def answer_and_save(page, address, options, expected_row):
    page.goto(address_of("ours.ipynb", address))
    run_all(page)
    go_to_cell(page, "ek.quiz")
    for option in options:
        submit_option(page.get_by_label(option))
    go_to_cell(page, "ek.progress")
    expect(page.locator(".ek-progress")).to_contain_text(expected_row, use_inner_text=True)
    command(page, "docmanager:save")


def test_a_course_reaches_learners_without_the_teachers_work(page, tmp_path, capsys, monkeypatch):
    course, first, second, home = (tmp_path / name for name in ("course", "class/ada", "class/bo", "home"))
    course.mkdir()
    home.mkdir()
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(home))
    (course / "items.py").write_text(ITEMS)
    cells = ["import evalkit as ek\nfrom items import *", "ek.check(HALF, 10.5)", "ek.quiz(ONE)\nek.quiz(TWO)"]
    write_notebook(course / "ours.ipynb", new_markdown_cell("# Our lessn"), *cells, "ek.progress()")
    assert main(["lab", str(course), "--copy-only"]) == 0
    for path in course.glob("*.ipynb"):
        if path.name != "ours.ipynb":
            path.unlink()
    with serving("lab", course, *LAB_OPTIONS, home=home) as address:
        answer_and_save(page, address, ["One yes.", "Two yes."], "2 of 2")

    main(["lab", str(first), "--from", str(course), "--copy-only"])
    assert "ours.ipynb" in "".join(capsys.readouterr())
    assert not (first / "ours.ipynb").exists(), "it holds the teacher's answer"
    replace_source(course / "ours.ipynb", "ek.check(HALF, 10.5)", STUB)
    for learner in (first, second):
        assert main(["lab", str(learner), "--from", str(course), "--copy-only"]) == 0
        assert {path.name for path in learner.iterdir()} == {".evalkit-course.json", "items.py", "ours.ipynb"}
        assert not any(
            text in (learner / "ours.ipynb").read_text() for text in ("Correct", "2 of 2", "10.5", "checked")
        )

    replace_source(first / "ours.ipynb", STUB, "ek.check(HALF, 21 * 0.5)")
    replace_source(course / "ours.ipynb", "lessn", "lesson")
    with serving("lab", first, *LAB_OPTIONS, home=home) as address:
        answer_and_save(page, address, ["One no.", "One yes.", "Two yes."], "1 of 2")
        assert main(["update", str(first)]) == 1
    for learner in (first, second):
        assert main(["update", str(learner)]) == 0
        assert "Our lesson" in (learner / "ours.ipynb").read_text()
    assert all(text in (first / "ours.ipynb").read_text() for text in ("21 * 0.5", "Correct."))

    capsys.readouterr()
    assert main(["progress", str(first.parent), "--csv"]) == 0
    statuses = [(row["learner"], row["status"]) for row in csv.DictReader(io.StringIO(capsys.readouterr().out))]
    assert statuses == [("ada", "correct"), ("ada", "not yet"), ("ada", "correct"), *[("bo", "not tried")] * 3]
