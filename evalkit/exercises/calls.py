"""Find the calls of `ek.check` and `ek.quiz` in a notebook's cells, without running them."""

import re
from typing import Any, NamedTuple

CALL_PATTERN = re.compile(r"""\b(?:ek|evalkit)\.(check|quiz)\(\s*(?:["']([^"'\n]+)["']|([^,()\s]+))""")
KINDS = {"check": "exercise", "quiz": "question"}


class Call(NamedTuple):
    kind: str  # "exercise" or "question"
    course_name: str  # empty if the argument is not a string
    expression: str  # the argument's text otherwise, which is displayed until the cell has run


def find_calls(cell: Any) -> list[Call]:
    """Return the distinct calls in `cell`, in order."""
    if cell.cell_type != "code":
        return []
    code = re.sub(r"""(?m)("[^"\n]*"|'[^'\n]*')|#.*""", lambda match: match[1] or "", cell.source)
    calls = [Call(KINDS[function], *argument) for function, *argument in CALL_PATTERN.findall(code)]
    # Each inline ek.Question(...) is a new item, although all begin alike.
    return [
        call
        for index, call in enumerate(calls)
        if call not in calls[:index] or call.expression[-9:] in (".Question", ".Exercise")
    ]


def format_location(notebook_name: str, cell_id: str, index: int) -> str:
    """Identify the item at `index` among those of its kind in a cell. Corrections keep a cell's id."""
    return f"{notebook_name}/{cell_id}/{index}"
