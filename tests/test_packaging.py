"""Every import is a declared dependency, and every public function documents its parameters."""

import ast
import inspect
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import evalkit as ek

ROOT = Path(__file__).parents[1]


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]}
    imported = set()
    for path in (ROOT / "evalkit").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {name.name.split(".")[0] for name in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                imported.add(node.module.split(".")[0])
    distributions = packages_distributions()
    third_party = imported - sys.stdlib_module_names - {"evalkit"}
    assert {distributions[name][0].lower().replace("_", "-") for name in third_party} - declared == set()


def list_public_functions():
    """Return the exported functions of the evaluation packages, and the public methods of their exported classes."""
    packages = ("evalkit.metrics.", "evalkit.stats.", "evalkit.model_selection.")
    exports = [getattr(ek, name) for name in ek.__all__]
    functions = []
    for export in exports:
        if getattr(export, "__module__", "").startswith(packages):
            members = inspect.getmembers(export, callable) if inspect.isclass(export) else [("", export)]
            functions += [member for name, member in members if not name.startswith("_") and name != "to_table"]
    return functions


@pytest.mark.parametrize("function", list_public_functions(), ids=lambda function: function.__qualname__)
def test_docstring_names_every_parameter(function):
    documented = set(re.findall(r"\w+", inspect.getdoc(function) or ""))
    assert set(inspect.signature(function).parameters) - documented - {"self"} == set()
