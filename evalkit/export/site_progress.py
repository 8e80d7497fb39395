"""The site's progress tables. They list the tasks of every page, so they are rendered after all notebooks have run."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from evalkit._display.rendering import render_template
from evalkit.exercises.answer_log import Answer
from evalkit.exercises.calls import find_calls, format_location
from evalkit.exercises.messages import NOT_TRIED
from evalkit.exercises.progress import MIN_FINISHED_FRACTION, Progress, QuizTotal


class SiteProgress(Progress):
    """The tasks in executed `notebooks`. The outputs give the names that an answer log would."""

    def __init__(self, notebooks: dict[Path, Any]) -> None:
        self.titles, self.errors, self.answers = {}, [], []
        self.items: dict[tuple[str, str], Any] = {}  # the `data-item` of each task, by kind and name
        for path, notebook in notebooks.items():
            for cell in notebook.cells:
                course_items = {(call.kind, call.course_name) for call in find_calls(cell)}
                items = [json.loads(element["data-item"]) for _, element in _find_outputs(cell, "ek-task")]
                items_by_key = {(item["kind"], item["name"]): item for item in items}
                self.items = items_by_key | self.items
                for kind in ("exercise", "question"):
                    names = [key[1] for key in items_by_key if key[0] == kind and key not in course_items]
                    for index, name in enumerate(names):
                        location = format_location(path.stem, cell.get("id", ""), index)
                        self.answers.append(Answer(kind, name, NOT_TRIED, location=location))
        self.tasks = self._collect_tasks(Path(), {Path(path.name): notebooks[path] for path in notebooks})

    def append_task_list(self, body: str) -> str:
        """Return the HTML `body`, followed by the data from which site.js updates it."""
        tasks = [
            {
                "key": f"{task.lesson} {task.kind} {task.name}",
                "lesson": task.lesson,
                "kind": task.kind,
                "name": task.name,
                "legacyKey": self.items.get((task.kind, task.name), {}).get("legacyKey"),
                "link": task.link.replace(".ipynb#", ".html#"),
                "advice": f"{self.titles[task.lesson]}, at “{task.section}”",
            }
            for task in self.tasks
        ]
        return render_template(
            "export", "task_list.html", body=body, tasks=tasks, min_finished_fraction=MIN_FINISHED_FRACTION
        )


def render_progress_outputs(notebooks: dict[Path, Any]) -> None:
    """Replace each output of `ek.progress` in the executed `notebooks`, in place."""
    progress = SiteProgress(notebooks)
    questions = {name: item for (kind, name), item in progress.items.items() if kind == "question"}
    for cell in (cell for notebook in notebooks.values() for cell in notebook.cells):
        for data, _ in _find_outputs(cell, "ek-progress"):
            data["text/html"] = progress.append_task_list(progress._repr_html_())
        for data, element in _find_outputs(cell, "ek-total"):
            for lesson in progress.titles:
                if element.li and element.li["data-task"].startswith(f"{lesson} question "):
                    total = QuizTotal(progress, lesson, questions)
                    data["text/html"] = progress.append_task_list(total.render_html(every_link=True))


def _find_outputs(cell: Any, css_class: str) -> Iterator[tuple[dict[str, str], Any]]:
    """Yield the MIME bundle and the root element of each output of `cell` whose first class is `css_class`."""
    for output in cell.get("outputs", []):
        html = output.get("data", {}).get("text/html", "")
        if html.startswith(f'<div class="{css_class}'):
            yield output.data, BeautifulSoup(html, "html.parser").div
