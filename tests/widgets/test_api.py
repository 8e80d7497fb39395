"""A teacher's own exercises and questions work wherever the course's do."""

import subprocess
import sys

import nbformat
import pytest

import evalkit as ek
from evalkit.cli.main import main

MODULE = """
import evalkit as ek

def half(x):
    return x / 2

HALF = ek.Exercise(half, hint="Divide <b>.", cases=[4, 5], mistakes={"That rounds down.": lambda x: x // 2})
WHICH = ek.Question("Which <b>?", [ek.Option("This.", "Just so.", right=True), ek.Option("That.", "No.")])
"""


def half(x):
    return x / 2


def test_an_exercise_is_checked_hinted_and_solved():
    mine = ek.Exercise(half, hint="Divide.", cases=[(4,), (5,)], mistakes={"That rounds down.": lambda x: x // 2})
    assert [ek.check(mine, answer).status for answer in (..., lambda x: 0.5 * x, abs)] == [
        "not tried",
        "correct",
        "not yet",
    ]
    assert ek.check(mine, lambda x: x >> 1).text.startswith(
        "That rounds down. `half(5)` should give `2.5`, but yours gave `2`."
    )
    assert (ek.hint(mine).text, ek.solution(mine).code) == ("Divide.", "def half(x):\n    return x / 2")
    number = ek.Exercise(lambda: 3 / 4, mistakes={"That is the rest.": 0.25})
    assert ek.check(number, 0.75).status == "correct" and "the rest" in ek.check(number, 1 / 4).text


RIGHT, WRONG = ek.Option("a", "Yes.", right=True), ek.Option("b", "No.")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ek.Exercise(0.5), "must be a function"),
        (lambda: ek.Exercise(half), r"half\(\)` gives TypeError.*cases="),
        (lambda: ek.Exercise(print, cases=[""]), "gives None"),
        (lambda: ek.Exercise(half, cases=[4], mistakes={"Rounds.": lambda x: x // 2}), "'Rounds.' gives just what"),
        (lambda: ek.Exercise(half, cases=[4], mistakes={"Rounds.": lambda: 1}), "cannot be called"),
        (lambda: ek.Exercise(half, cases=[4], mistakes=[abs]), "must be a dict"),
        (lambda: ek.Question("?", [WRONG, ek.Option("c", "No.")]), "0 right options"),
        (lambda: ek.Question("?", [RIGHT, ek.Option("c", "Yes.", True)]), "2 right options"),
        (lambda: ek.Question("?", [RIGHT, "b"]), "ek.Option"),
        (lambda: ek.Question("?", [RIGHT, WRONG, WRONG]), "same text"),
        (lambda: ek.Option("a", True), "and a reply"),
        (lambda: ek.quiz(RIGHT), "Pass an ek.Question"),
    ],
)
def test_a_malformed_one_is_explained(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_from_a_module_beside_the_notebook_they_reach_the_site(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)
    cells = ["import evalkit as ek, mine", "ek.check(mine.HALF, ...)", "ek.quiz(mine.WHICH)"]
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), tmp_path / "a.ipynb")
    assert main(["site", str(tmp_path / "out"), "--lessons", str(tmp_path)]) == 0
    page = (tmp_path / "out/a.html").read_text()
    assert all(words in page for words in ("Divide &lt;b&gt;.", "return x / 2", "Which &lt;b&gt;?", "Just so."))


def test_the_checker_loads_no_drawing_library():
    code = (
        "import evalkit as ek, sys; ek.check('worst-mistakes'); print(*{'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
