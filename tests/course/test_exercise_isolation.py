"""No cell or explorable reads a variable that the answer to an earlier exercise might assign."""

import ast
import contextlib
import inspect
import io
import re
import textwrap

import nbformat
import pytest
from matplotlib import pyplot

from evalkit.exercises.exercise import CheckResult
from evalkit.player.explorable import Explorable
from tests.course.running import FOLDER, PATHS, run_cell

COMMON_NAMES = """
    actual predicted predictions guesses labels scores score truth guess tp fp fn tn TP FP FN TN recall precision
    specificity prevalence accuracy f1 counts cm matrix threshold thresholds cost costs folds splits train test model
    X x y a b c i k n p r total right wrong correct result results answer value values rows best low high rng
""".split()  # noqa: SIM905
LESSON_KEYS = [key for key, path in PATHS.items() if "ek.check(" in path.read_text(encoding="utf-8")]


class Overwritten:
    def __init__(self, name):
        self.name = name

    def __repr__(self):
        return f"<{self.name}, as an answer overwrote it>"


def find_solution_names(exercise):
    """Return the parameters and variables of the solution, which a learner may paste without its `def` line."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(exercise.solution.__code__)).rstrip().rstrip(","))
    variables = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return variables | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def find_stub_names(source):
    """Return the variables and functions in an exercise cell whose definition the learner completes."""
    names = set()
    for statement in ast.parse(source).body:
        if any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(statement)):
            targets = (node for target in getattr(statement, "targets", []) for node in ast.walk(target))
            names |= {node.id for node in targets if isinstance(node, ast.Name)}
            names |= {statement.name} if isinstance(statement, ast.FunctionDef) else set()
    return names


def collect_outputs(sources, overwrite):
    """Return what each cell prints and returns, and then what each explorable draws once all cells have run."""
    namespace = {"display": print}
    outputs = []
    explorables = []
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()) as stdout:
            try:
                value = run_cell(source, namespace)
            except Exception as error:
                value = error
        if isinstance(value, Explorable):
            explorables.append((source, value))
        outputs.append((source, re.sub(r"0x[0-9a-f]+", "", f"{stdout.getvalue()}{value!r}")))
        if overwrite and isinstance(value, CheckResult):
            names = {*COMMON_NAMES, *find_solution_names(value.exercise), *find_stub_names(source)}
            namespace |= {name: Overwritten(name) for name in names}
    for source, explorable in explorables:
        explorable.renderer.release()  # so that the background is drawn again too
        outputs.append((source, explorable.renderer.render_exact(explorable.values)))
    pyplot.close("all")
    return outputs


def find_affected_cells(sources):
    pairs = zip(collect_outputs(sources, overwrite=False), collect_outputs(sources, overwrite=True), strict=False)
    return [f"{actual[0]}\n-> {str(actual[1])[:300]}" for expected, actual in pairs if actual != expected]


@pytest.mark.parametrize("key", LESSON_KEYS)
def test_overwriting_plausible_names_changes_no_later_output(key, monkeypatch):
    monkeypatch.chdir(FOLDER)
    sources = [cell.source for cell in nbformat.read(PATHS[key], 4).cells if cell.cell_type == "code"]
    affected_cells = find_affected_cells(sources)
    assert not affected_cells, "\n\n".join(affected_cells)


@pytest.mark.parametrize("reader", ["print(recall)", "ek.live(lambda ax: f'{recall}')"])
def test_a_cell_that_reads_such_a_name_is_detected(reader):
    exercise = "ek.check('double', ...)"
    cells = [reader, exercise] if "live" in reader else [exercise, reader]
    [affected_cell] = find_affected_cells(["import evalkit as ek\nrecall = 0.5", *cells])
    assert affected_cell.startswith(reader)
