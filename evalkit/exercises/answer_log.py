"""A learner's answers: a file beside the notebooks, with a line of JSON for each.

Lines are only appended, so several kernels can share the file, and a truncated line damages no other.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .messages import HEADINGS, NOT_TRIED

LOG_FILENAME = "evalkit-progress.jsonl"
LOG_FORMAT = 1


class Answer(NamedTuple):
    kind: str  # "exercise", "question" or "practice"
    name: str
    status: str  # "not tried" only records that an item was shown at `location`
    option: str = ""  # its text, because a correction may reorder a question's options
    location: str = ""  # "notebook/cell id/index in the cell", for an item that is not one of the course's


class AnswerLog:
    """The log in `directory`. If that is None, nothing is stored. `on_change` is called after each new line."""

    def __init__(self, directory: Path | None, on_change: Callable[[], None] = lambda: None) -> None:
        self.path = directory / LOG_FILENAME if directory else None
        self.on_change = on_change

    def read_answers(self) -> list[Answer]:
        answers = []
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines() if self.path and self.path.is_file() else []:
                with suppress(ValueError, KeyError, TypeError):
                    fields = {"location": ""} | json.loads(line)
                    if fields["format"] == LOG_FORMAT and fields["status"] in HEADINGS:
                        answers.append(Answer(*(str(fields[name]) for name in Answer._fields)))
        return answers

    def find_last_answer(self, kind: str, name: str, location: str = "") -> Answer | None:
        """Return the latest answer to the item called `name`, or to an earlier version of it at `location`."""
        answers = (
            answer for answer in reversed(self.read_answers()) if answer.kind == kind and answer.status != NOT_TRIED
        )
        return next(
            (answer for answer in answers if answer.name == name or (location and answer.location == location)), None
        )

    def append(self, answer: Answer) -> str:
        """Store `answer`, unless Run All has only repeated it. Return a warning for the learner if that fails."""
        if answer.status == NOT_TRIED:
            is_stored = any(other._replace(status=NOT_TRIED, option="") == answer for other in self.read_answers())
        else:
            is_stored = answer.kind != "practice" and answer == self.find_last_answer(answer.kind, answer.name)
        if self.path is None or is_stored:
            return ""
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps({"format": LOG_FORMAT, **answer._asdict()}))
        except OSError as error:
            return f"This answer was not recorded: `{self.path.name}` cannot be written ({error.strerror})."
        self.on_change()
        return ""
