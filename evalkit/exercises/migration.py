"""Results that releases up to 0.3.0 kept in a notebook's saved outputs. Nothing else reads those outputs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .answer_log import Answer
from .calls import find_calls, format_location
from .exercise import LOGGED_OUTPUT_KEY
from .messages import CORRECT, HEADINGS, NOT_YET
from .naming import create_default_name


def migrate_saved_results(path: Path, notebook: Any, logged: list[Answer]) -> Iterator[Answer]:
    """Yield the answers that `notebook` shows and that `logged` lacks, so that a second migration adds none."""
    for cell in notebook.cells:
        calls = find_calls(cell)
        outputs = [output for output in cell.get("outputs", []) if "data" in output]
        if len(calls) != 1 or not outputs or LOGGED_OUTPUT_KEY in outputs[-1].get("metadata", {}):
            continue
        [(kind, course_name, expression)] = calls
        text = str(outputs[-1]["data"].get("text/plain"))
        location = "" if course_name else format_location(path.stem, cell.get("id", ""), 0)
        if kind == "question":  # a teacher's own question was logged under its first line, with no location
            title = text.partition("\n")[0]
            answers = [
                each._replace(location=location) for each in logged if each[:2] == (kind, title) and not each.location
            ]
        else:
            statuses = [status for status in (CORRECT, NOT_YET) if text.startswith(HEADINGS[status])]
            answers = [
                Answer(kind, course_name or create_default_name(expression, location), status, "", location)
                for status in statuses
            ]
        yield from (answer for answer in answers if answer not in logged)
