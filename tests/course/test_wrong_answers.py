"""An exercise rejects every small change to its solution that changes the result."""

import ast
import copy
import inspect

import numpy as np
import pytest

import evalkit as ek
from evalkit.exercises.values import are_values_equal, call_safely
from evalkit.widgets.api import iterate_course_items

EXERCISES = {name: exercise for name, exercise in iterate_course_items(ek.Exercise) if not exercise.audit}
SWAPS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult, ast.FloorDiv], ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt], ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq], ast.And: [ast.Or], ast.Or: [ast.And], ast.BitAnd: [ast.BitOr],
}  # fmt: skip


def changes(node, arguments):
    if type(getattr(node, "op", None)) in SWAPS:
        yield from (("op", other()) for other in SWAPS[type(node.op)])
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        yield from (("ops", [other()]) for other in SWAPS.get(type(node.ops[0]), []))
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield "value", node.value + 1
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        others = arguments if node.id in arguments else {"min": ["max"], "max": ["min"]}.get(node.id, [])
        yield from (("id", other) for other in others if other != node.id)


def variations(solution):
    tree, arguments = ast.parse(inspect.getsource(solution)), list(inspect.signature(solution).parameters)
    if any(isinstance(node, ast.While) for node in ast.walk(tree)):
        pytest.fail("a changed while loop may never end: write the solution with for")
    for place, node in enumerate(ast.walk(tree)):
        for field, value in changes(node, arguments):
            changed, names = copy.deepcopy(tree), dict(solution.__globals__)
            setattr(list(ast.walk(changed))[place], field, value)
            exec(compile(changed, "<changed>", "exec"), names)
            yield ast.unparse(changed), names[solution.__name__]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_changed_solution_is_rejected(name):
    exercise, rng = EXERCISES[name], np.random.default_rng(1)  # other cases than the checker's own
    assert bool(exercise.generate) == bool(exercise.cases), "an exercise with cases also makes some up"
    cases = [exercise.generate(rng) for _ in range(200)] if exercise.cases else [()]
    solved = [(case, call_safely(exercise.solution, case)) for case in cases]
    solved = [(case, result) for case, result in solved if not isinstance(result, Exception)]
    assert len(solved) > len(cases) / 2
    for source, changed in variations(exercise.solution):
        if not all(are_values_equal(call_safely(changed, case), result, exercise.tolerance) for case, result in solved):
            assert ek.check(name, changed if exercise.cases else call_safely(changed, ())).status != "correct", source
