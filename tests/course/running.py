"""Run a lesson's cells inside the test process, so that tests can reach its variables and move its sliders."""

import ast
import contextlib
import io
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat
from matplotlib import pyplot

from evalkit.exercises.exercise import CheckResult
from evalkit.player.explorable import Explorable
from evalkit.widgets.quiz import Quiz

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
PATHS = {path.name[:2] if path.name[0].isdigit() else path.stem.replace("-", "_"): path for path in NOTEBOOKS}


def run_cell(source, names):
    """The value of the cell's last line, as a notebook would show it."""
    tree = ast.parse(source)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<cell>", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)


@cache
def run_lesson(number):
    """For "01" or "project": its `names`, and the `explorables`, `verdicts` and `quizzes` that it shows, in order."""
    path = PATHS[number]
    cells, names = nbformat.read(path, 4).cells, {"display": lambda *shown: None}
    with contextlib.chdir(FOLDER), contextlib.redirect_stdout(io.StringIO()):
        values = [run_cell(cell.source, names) for cell in cells if cell.cell_type == "code"]
    pyplot.close("all")
    return SimpleNamespace(
        cells=cells,
        names=names,
        explorables=[value for value in values if isinstance(value, Explorable)],
        verdicts=[value for value in values if isinstance(value, CheckResult)],
        quizzes=[value for value in values if isinstance(value, Quiz)],
    )
