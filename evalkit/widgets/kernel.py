"""What the running kernel knows: the learner's directory, the running cell, and whether a result will be displayed."""

import dis
import os
import sys
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

lazy from IPython.display import display

from evalkit.exercises.calls import find_calls, format_location
from evalkit.io.notebooks import list_notebooks, read_notebook

_items_in_request: dict[str, list[tuple[str, str]]] = {}  # the (kind, name) of each item that the running cell has set


def get_shell() -> Any:
    """Return the IPython shell of a Jupyter kernel, or None in a script."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def get_notebook_directory() -> Path | None:
    """Return the notebook's directory, even if its code has changed the working directory since."""
    shell = get_shell()
    return shell and Path(shell.starting_dir)


def locate_item(kind: str, name: str) -> str:
    """Return the location of an exercise or a question that the running cell sets, or "" if it is unknown."""
    directory = get_notebook_directory()
    if directory is None:
        return ""
    request = get_shell().kernel.get_parent()
    request_id = request["header"]["msg_id"]
    if request_id not in _items_in_request:
        _items_in_request.clear()
    items = _items_in_request.setdefault(request_id, [])
    if (kind, name) not in items:
        items.append((kind, name))
    index = [item for item in items if item[0] == kind].index((kind, name))
    cell_id = request["metadata"].get("cellId")
    session_path = directory / Path(os.environ.get("JPY_SESSION_NAME", "")).name
    if cell_id and session_path.is_file():
        return format_location(session_path.stem, cell_id, index)

    # Another front end, or a notebook that was renamed while its kernel ran: find the saved cell that is most alike.
    candidates = []
    for path in list_notebooks(directory):
        with suppress(ValueError, OSError):
            for cell in read_notebook(path).cells:
                if any(call.kind == kind and not call.course_name for call in find_calls(cell)):
                    similarity = SequenceMatcher(None, cell.source, request["content"].get("code", "")).ratio()
                    candidates.append((cell.get("id") == cell_id, similarity, path.stem, cell.get("id", "")))
    return format_location(*max(candidates)[2:], index) if candidates else ""


def display_if_discarded[T](result: T) -> T:
    """Display `result` now if the caller's caller drops it, as a call that is not a cell's last line does."""
    frame = sys._getframe(2)
    if get_shell():
        following = (each for each in dis.get_instructions(frame.f_code) if each.offset > frame.f_lasti)
        if next(following).opname == "POP_TOP":
            display(result)
    return result
