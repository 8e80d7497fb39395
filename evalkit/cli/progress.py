"""`evalkit progress`: what one learner has done, or a class."""

import os
import re
import sys
from collections import Counter
from pathlib import Path

from evalkit._display.tables import Table, escape_unprintable
from evalkit.exercises.answer_log import LOG_FILENAME
from evalkit.exercises.messages import NOT_YET
from evalkit.exercises.progress import BACKUP_DIRECTORY, Progress
from evalkit.io.notebooks import list_notebooks
from evalkit.sync.course_files import MANIFEST_FILENAME

DEFAULT_DIRECTORY = "my-lessons"
MAX_LISTED_COUNT = 10
DISCLAIMER = (
    "This is a record of practice, not proof: the solutions come with the course, and anyone can edit the record."
)


def run(paths: list[Path], as_csv: bool) -> None:
    directories = [learner for path in paths for learner in _find_learners(path)]
    learners = {}
    for name, directory in _name_learners(directories).items():
        root = directory / DEFAULT_DIRECTORY if (directory / DEFAULT_DIRECTORY).is_dir() else directory
        progress = Progress(root, recursive=not any(other.parent == directory != other for other in directories))
        for error in progress.errors + ([] if progress.tasks else [f"{directory} holds no lessons."]):
            print(f"Skipped: {escape_unprintable(error)}", file=sys.stderr)
        if progress.tasks:
            learners[name] = progress
    if not learners:
        raise ValueError("There is nothing to show. Name the directories that hold the learners' notebooks.")
    if as_csv:
        _write_csv(learners)
        print(DISCLAIMER, file=sys.stderr)
    else:
        tables = _summarize_class(learners) if len(learners) > 1 else _summarize_learner(*learners.values())
        print(*tables, DISCLAIMER, sep="\n\n")


def _find_learners(directory: Path) -> list[Path]:
    """Return the learners' directories in `directory` if it is a class's, or else `directory` itself."""

    def is_course_copy(path: Path) -> bool:
        return (path / MANIFEST_FILENAME).is_file() or (path / DEFAULT_DIRECTORY).is_dir()

    if not directory.is_dir() or is_course_copy(directory):
        return [directory]
    children = sorted(
        path
        for path in directory.iterdir()
        if path.is_dir() and path.name[0] not in "._" and path.name != BACKUP_DIRECTORY
    )
    # Copies from before 0.4 have no manifest. The learners of a class have notebooks of the same names.
    name_counts = Counter(path.name for each in (directory, *children) for path in list_notebooks(each))
    has_own_tasks = bool(Progress(directory, read_logs=False, recursive=False).tasks)
    if has_own_tasks and not any(map(is_course_copy, children)) and name_counts.most_common(1)[0][1] == 1:
        return [directory]
    return [directory] * (not children or (has_own_tasks and (directory / LOG_FILENAME).is_file())) + children


def _name_learners(directories: list[Path]) -> dict[str, Path]:
    """Name each learner by the directory or, where those names are equal, by more of the path."""
    paths = {Path(os.path.abspath(each)): each for each in directories}  # noqa: PTH100, so that a link keeps its name
    if len({path.name for path in paths}) == len(paths):
        return {path.name: directory for path, directory in paths.items()}
    root = os.path.commonpath([path.parent for path in paths])
    return {str(path.relative_to(root)).removesuffix(os.sep + DEFAULT_DIRECTORY): each for path, each in paths.items()}


def _summarize_learner(progress: Progress) -> list[object]:
    missed = [[task.lesson, task.kind, task.name] for task in progress.tasks if task.status == NOT_YET]
    return [progress, *([Table("To look at again", ["lesson", "kind", "name"], missed)] if missed else [])]


def _summarize_class(learners: dict[str, Progress]) -> list[Table]:
    rows = [
        [name, progress.format_score("exercise"), progress.format_score("question"), progress.advice]
        for name, progress in learners.items()
    ]
    tables = [Table("Learners", ["learner", "exercises correct", "questions right at first try", "goes on with"], rows)]
    tried = [task for progress in learners.values() for task in progress.tasks if task.tries]
    try_counts = Counter((task.lesson, task.name) for task in tried)
    exercise_errors = Counter(
        (task.lesson, task.name)
        for task in tried
        if task.kind == "exercise" and any(answer.status == NOT_YET for answer in task.tries)
    )
    wrong_options = Counter(
        (task.lesson, task.name, task.tries[0].option)
        for task in tried
        if task.kind == "question" and task.status == NOT_YET
    )
    for title, header, counts in (
        ("Exercises that tripped most people", ["exercise"], exercise_errors),
        ("Wrong options that most people chose first", ["question", "option"], wrong_options),
    ):
        if rows := [[*key, f"{count} of {try_counts[key[:2]]}"] for key, count in counts.most_common(MAX_LISTED_COUNT)]:
            tables.append(Table(title, ["lesson", *header, "of those who tried"], rows))
    return tables


def _write_csv(learners: dict[str, Progress]) -> None:
    print("learner,lesson,kind,name,status")
    for learner, progress in learners.items():
        for task in progress.tasks:
            print(*map(_escape_cell, (learner, task.lesson, task.kind, task.name, task.status)), sep=",")


def _escape_cell(text: str) -> str:
    """Keep `text` from becoming a formula or a number in a spreadsheet that splits at commas or at semicolons."""
    # A spreadsheet that splits at semicolons ignores the quotes of all but the first field, so those are not enough.
    text = re.sub(r"(^|;)(?=\s*(?:[=+\-@]|\d[\d.,:/ eE%-]*(?:$|;)))", r"\1'", escape_unprintable(text))
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,;"]', text) else text
