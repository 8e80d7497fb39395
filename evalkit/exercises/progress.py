"""A learner's progress. The notebooks list the tasks, the answer logs hold the results, and no code is run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from evalkit._display.rendering import render_template
from evalkit._display.tables import Table
from evalkit.io.notebooks import find_headings, get_title, list_notebooks, read_notebook

from .answer_log import Answer, AnswerLog
from .calls import find_calls, format_location
from .messages import COLOURS, CORRECT, NOT_TRIED, NOT_YET
from .migration import migrate_saved_results
from .questions import Question

BACKUP_DIRECTORY = "earlier"
SYMBOLS = {CORRECT: "✓", NOT_YET: "✗", NOT_TRIED: "○"}
MIN_FINISHED_FRACTION = 0.75  # so that an exercise that an update adds does not send the learner back to its lesson


class Task(NamedTuple):
    """An exercise is correct once it has been solved. A question is correct only if the first try was."""

    lesson: str  # the notebook's relative path, without its suffix
    section: str
    kind: str
    name: str
    tries: list[Answer]

    @property
    def status(self) -> str:
        statuses = [answer.status for answer in (self.tries if self.kind == "exercise" else self.tries[:1])]
        return CORRECT if CORRECT in statuses else next(iter(statuses), NOT_TRIED)

    @property
    def is_finished(self) -> bool:
        return self.status == CORRECT if self.kind == "exercise" else bool(self.tries)

    @property
    def link(self) -> str:
        return f"{quote(self.lesson)}.ipynb#{quote(self.section.replace(' ', '-'), safe='(),?')}"


def iterate_lesson_directories(root: Path) -> Iterator[Path]:
    """Yield `root` and its subdirectories, except hidden ones and backups."""
    for directory, names, _ in root.walk():
        names[:] = sorted(name for name in names if name[0] not in "._" and name != BACKUP_DIRECTORY)
        yield directory


class Progress:
    """The tasks in the notebooks under `root`. If `read_logs` is false, every task is not tried."""

    def __init__(self, root: Path, read_logs: bool = True, recursive: bool = True) -> None:
        self.titles: dict[str, str] = {}  # by lesson
        self.errors: list[str] = []  # one for each damaged notebook
        self.answers: list[Answer] = []
        notebooks = {}
        for directory in iterate_lesson_directories(root) if recursive else [root]:
            logged = AnswerLog(directory if read_logs else None).read_answers()
            for path in sorted(list_notebooks(directory), key=lambda path: path.stem):
                try:
                    notebooks[path] = read_notebook(path)
                except (ValueError, OSError) as error:
                    self.errors.append(str(error))
                    continue
                if read_logs:
                    self.answers += migrate_saved_results(path, notebooks[path], logged)
            self.answers += logged
        self.tasks = self._collect_tasks(root, notebooks)

    def _collect_tasks(self, root: Path, notebooks: dict[Path, Any]) -> list[Task]:
        """Each task counts once, although an update may keep its old cell and a learner may copy a lesson."""
        occurrences = []
        for path, notebook in notebooks.items():
            lesson = path.relative_to(root).with_suffix("").as_posix()
            stamped_ids = {entry.partition(":")[0] for entry in notebook.metadata.get("evalkit", {}).get("cells", [])}
            section = ""
            for cell in notebook.cells:
                section = [section, *find_headings(cell)][-1]
                for key, task in self._find_tasks(cell, lesson, section):
                    occurrences.append((cell.get("id") not in stamped_ids, key, task))
        first_by_key: dict[tuple[str, str], Task] = {}
        for _, key, task in sorted(occurrences, key=lambda occurrence: occurrence[0]):  # the course's own cells first
            first_by_key.setdefault((task.kind, key), task)
        tasks = [task for _, key, task in occurrences if first_by_key[task.kind, key] is task]
        for task in tasks:
            if task.lesson not in self.titles:
                self.titles[task.lesson] = get_title(notebooks[root / f"{task.lesson}.ipynb"], task.lesson)
        return tasks

    def _find_tasks(self, cell: Any, lesson: str, section: str) -> Iterator[tuple[str, Task]]:
        """Yield each task in `cell`, with a key that is equal wherever the same task occurs."""
        calls = find_calls(cell)
        for kind in dict.fromkeys(call.kind for call in calls):
            answers = [answer for answer in self.answers if answer.kind == kind]
            items = [
                (call.course_name, call.course_name, "") for call in calls if call.kind == kind and call.course_name
            ]
            expressions = [call.expression for call in calls if call.kind == kind and not call.course_name]
            name_by_location = {answer.location: answer.name for answer in answers}
            # A loop sets more items than the cell has calls. The log lists them once the cell has run.
            for index in count() if expressions else ():
                location = format_location(Path(lesson).name, cell.get("id", ""), index)
                if name := name_by_location.get(location):
                    items.append((name, name, location))
                elif index < len(expressions):
                    items.append((location, expressions[index], location))
                else:
                    break
            for key, name, location in items:
                tries = [
                    each
                    for each in answers
                    if each.status != NOT_TRIED and (each.name == key or (location and each.location == location))
                ]
                yield key, Task(lesson, section, kind, name, tries)

    def select_tasks(self, kind: str, lesson: str | None = None) -> list[Task]:
        return [task for task in self.tasks if task.kind == kind and lesson in (None, task.lesson)]

    def format_score(self, kind: str, lesson: str | None = None) -> str:
        tasks = self.select_tasks(kind, lesson)
        return f"{sum(task.status == CORRECT for task in tasks)} of {len(tasks)}" if tasks else ""

    @property
    def next_task(self) -> Task | None:
        """The first open task in a lesson that was left early; otherwise from the furthest begun lesson onwards."""
        lessons = list(self.titles)
        begun = [lesson for lesson in lessons if any(task.tries for task in self.tasks if task.lesson == lesson)]
        totals = Counter(task.lesson for task in self.tasks)
        finished = Counter(task.lesson for task in self.tasks if task.is_finished)
        # The start page, numbered 00, is only an introduction.
        left_early = [
            each for each in begun if finished[each] < MIN_FINISHED_FRACTION * totals[each] and each[:2] != "00"
        ]
        order = left_early + lessons[lessons.index(begun[-1]) if begun else 0 :] + lessons
        return next(
            (task for lesson in order for task in self.tasks if task.lesson == lesson and not task.is_finished), None
        )

    @property
    def advice(self) -> str:
        task = self.next_task
        return f"{self.titles[task.lesson]}, at “{task.section}”" if task else "nothing: all is done"

    def _repr_html_(self) -> str:
        return render_template("exercises", "progress.html", progress=self, signs=SYMBOLS, colours=COLOURS)

    def __repr__(self) -> str:
        rows = [
            [title, self.format_score("exercise", lesson), self.format_score("question", lesson)]
            for lesson, title in self.titles.items()
        ]
        header = ["lesson", "exercises correct", "questions right at first try"]
        return repr(Table("Progress", header, rows, [f"Go on with {self.advice}."]))


class QuizTotal:
    """The result on one notebook's questions. `course` has the course's questions by name."""

    def __init__(self, progress: Progress, lesson: str, course: Mapping[str, Question]) -> None:
        if lesson not in progress.titles:
            raise ValueError(f"No notebook called {lesson!r} sets anything here. Choose from {list(progress.titles)}.")
        self.score = progress.format_score("question", lesson)
        self.questions = progress.select_tasks("question", lesson)
        self.course = course

    def render_html(self, every_link: bool = False) -> str:
        return render_template("exercises", "total.html", total=self, every_link=every_link)

    _repr_html_ = render_html

    def __repr__(self) -> str:
        return f"Right at the first try: {self.score}."
