"""Decide which files belong to a course, and remove the teacher's own work from its notebooks."""

import copy
import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from nbformat.v4 import new_raw_cell, writes

from evalkit.datasets.resources import bundled
from evalkit.exercises.answer_log import LOG_FILENAME, AnswerLog
from evalkit.exercises.calls import find_calls
from evalkit.exercises.messages import CORRECT
from evalkit.exercises.progress import BACKUP_DIRECTORY
from evalkit.io.notebooks import list_notebooks, read_notebook

from .cell_hashes import hash_cell, read_base_hashes, stamp_notebook
from .merging import remove_stateless_views

MANIFEST_FILENAME = ".evalkit-course.json"
MAX_FILE_COUNT = 5000
EXCLUDED_NAMES = {
    r"\..*|__pycache__": "hidden",
    rf"{Path(LOG_FILENAME).stem}.*": "an answer log",
    rf"{BACKUP_DIRECTORY}|.*(~|\.bak|\.orig|-Copy\d+\.\w+)": "a backup",
    r"[Uu]ntitled\d*\.\w+": "untitled",
}
# Matches a verdict, a solution, a total, a progress table or a chosen option, as HTML or as text.
PERSONAL_OUTPUT = re.compile(
    r'ek-(correct|not-yet|help|progress|total)"|<fieldset.*<input[^>]* checked'
    r"|^(Correct\.|Not yet\.|Solution\.|Right at the first try:|Go on with )",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Course:
    """The result of `collect_course`. Each key is a POSIX path relative to the course's directory."""

    files: dict[str, Path] = field(default_factory=dict)  # notebooks too
    notebooks: dict[str, Any] = field(default_factory=dict)  # cleaned and stamped
    errors: dict[str, str] = field(default_factory=dict)  # why a notebook cannot be read
    solved_cells: dict[str, int] = field(default_factory=dict)  # the number of a cell that holds a teacher's answer
    omissions: list[str] = field(default_factory=list)  # each excluded file or cell, with the reason

    def write_copy(self, directory: Path) -> None:
        for name, path in self.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            if name in self.notebooks:
                (directory / name).write_bytes(serialize_notebook(self.notebooks[name]))
            elif name not in self.errors:
                shutil.copy(path, directory / name)


def collect_course(
    source: Path, destination: Path, *, for_build: bool = False, include: Collection[str] = ()
) -> Course:
    """Select and clean what may leave `source`. Copies, updates, the site and the slides all start here.

    Args:
        source: The course's directory, which is only read.
        destination: The path that the command writes, which is excluded if it is inside `source`.
        for_build: If true, an empty cell replaces each removed one, so that a build's errors give the right number.
        include: Names of files in `source` that the user asked for, and that no rule excludes.
    """
    course = Course()
    root = source.resolve()

    def iterate_files(directory: Path, ancestors: list[Path]) -> Iterator[tuple[str, Path]]:
        for path in sorted(directory.iterdir()):
            name = path.relative_to(root).as_posix()
            if path.resolve() == destination.resolve():
                continue
            if name not in include and (reason := _find_exclusion_reason(path, root, ancestors)):
                course.omissions.append(f"{name}: {reason}")
            elif path.is_dir():
                yield from iterate_files(path, [*ancestors, path.resolve()])
            else:
                yield name, path

    for name, path in iterate_files(root, [root]):
        course.files[name] = path
        if len(course.files) > MAX_FILE_COUNT:
            raise ValueError(
                f"{source} holds over {MAX_FILE_COUNT:,} files. Move the course to a directory of its own."
            )
    for name, path in course.files.items():
        try:
            if path.suffix == ".ipynb":
                course.notebooks[name] = _clean_notebook(course, name, for_build)
        except (ValueError, OSError) as error:
            course.errors[name] = str(error)
    return course


def serialize_notebook(notebook: Any) -> bytes:
    return f"{writes(notebook)}\n".encode()


def _find_exclusion_reason(path: Path, root: Path, ancestors: list[Path]) -> str:
    target = path.resolve()
    if not target.is_relative_to(root):
        return "a link that leaves the directory"
    if target in ancestors or not (target.is_file() or target.is_dir()):
        return "a broken or circular link, or a special file"
    for entry in (path, *(each for each in (target, *target.parents) if root in each.parents)):
        for pattern, reason in EXCLUDED_NAMES.items():
            if re.fullmatch(pattern, entry.name):
                return reason
        if entry.name == "my-lessons" or (entry / MANIFEST_FILENAME).exists():
            return "a learner's copy"
        if (entry / ".evalkit-site.json").exists():
            return "a built site"
    return ""


def _clean_notebook(course: Course, name: str, for_build: bool) -> Any:
    path = course.files[name]
    notebook = read_notebook(path)
    distributed_contents = {entry.content for entry in read_base_hashes(notebook, path).values()}
    bundled_cells, stubs = _index_bundled_cells()
    answers = AnswerLog(path.parent).read_answers()
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        tags = hash_cell(cell).tags
        original = bundled_cells.get(cell.source)
        # The bundled lessons use the tag for public cells that only a live notebook needs, such as an import.
        if "remove-cell" in tags and not (original and "remove-cell" in hash_cell(original).tags):
            course.omissions.append(f"{name}, cell {number}: tagged remove-cell")
            cells += [new_raw_cell()] * for_build
            continue
        cells.append(cell)
        calls = find_calls(cell)
        output_text = "\n".join(
            str(text)
            for output in cell.get("outputs", [])
            for text in (output.get("text"), *output.get("data", {}).values())
        )
        is_personal = bool(PERSONAL_OUTPUT.search(output_text))
        if any(call.kind == "exercise" for call in calls) and "keep-answer" not in tags:
            if all(call.kind == "exercise" and call.course_name in stubs for call in calls):
                if not original and hash_cell(cell).content not in distributed_contents:
                    cell.source = "\n\n".join(stubs[call.course_name] for call in calls)
                    course.omissions.append(f"{name}, cell {number}: an answer, replaced by the exercise's stub")
                    is_personal = True
            else:
                # The saved verdict is the later evidence. The log decides only after Clear Outputs.
                prefix = f"{path.stem}/{cell.get('id')}/"
                is_logged = any(
                    each.kind == "exercise" and each.status == CORRECT and each.location.startswith(prefix)
                    for each in answers
                )
                if re.search(r"(?m)^Correct\.", output_text) or (
                    is_logged and not output_text and "..." not in cell.source
                ):
                    course.solved_cells.setdefault(name, number)
        if is_personal:
            cell.outputs = copy.deepcopy(bundled_cells.get(cell.source, {}).get("outputs", []))
    notebook.cells = cells
    notebook.metadata.pop("widgets", None)
    remove_stateless_views(notebook)
    stamp_notebook(notebook)
    return notebook


@cache
def _index_bundled_cells() -> tuple[dict[str, Any], dict[str, str]]:
    """Return the bundled cells by source, preferring those tagged remove-cell, and the exercises' stubs by name."""
    cells = [cell for path in list_notebooks(bundled("notebooks")) for cell in read_notebook(path).cells]
    cells.sort(key=lambda cell: "remove-cell" in cell.metadata.get("tags", []))
    stubs = {call.course_name: cell.source for cell in cells for call in find_calls(cell) if call.kind == "exercise"}
    stubs.pop("", None)
    return {cell.source: cell for cell in cells}, stubs
