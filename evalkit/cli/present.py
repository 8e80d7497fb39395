"""`evalkit present`: make slides of some lessons, and open them."""

import re
import tempfile
import webbrowser
from pathlib import Path

from evalkit.datasets.resources import bundled
from evalkit.export.slides import build_slides
from evalkit.io.notebooks import list_notebooks
from evalkit.sync.course_files import collect_course

from . import print_list, print_status


def run(lessons: list[str], output_path: Path | None, no_browser: bool) -> None:
    paths = dict.fromkeys(find_lesson(lesson) for argument in lessons for lesson in _expand_ranges(argument))
    output_path = output_path or Path(tempfile.mkdtemp(prefix="evalkit-"), "slides.html")
    with tempfile.TemporaryDirectory(prefix="evalkit-") as build_directory:
        copies = {path.parent: Path(build_directory, str(index)) for index, path in enumerate(paths)}
        for source, copy_directory in copies.items():
            names = [path.name for path in paths if path.parent == source]
            course = collect_course(source, output_path, for_build=True, include=names)
            if errors := [course.errors[name] for name in names if name in course.errors]:
                raise ValueError(errors[0])
            course.write_copy(copy_directory)
            print_list("Left out:", [entry for entry in course.omissions if entry.startswith(tuple(names))])
        build_slides([copies[path.parent] / path.name for path in paths], output_path, print_status)
    print_status(f"The slides are in {output_path}")
    if not no_browser:
        webbrowser.open(output_path.resolve().as_uri())


def _expand_ranges(argument: str) -> list[str]:
    """Expand "1-3,7" to lessons 1, 2, 3 and 7."""
    if "," in argument and not Path(argument).is_file():
        return [lesson for part in filter(None, argument.split(",")) for lesson in _expand_ranges(part.strip())]
    bounds = re.fullmatch(r"(\d\d?)[-–](\d\d?)", argument)
    if bounds and int(bounds[1]) <= int(bounds[2]):
        return [str(number) for number in range(int(bounds[1]), int(bounds[2]) + 1)]
    return [argument]


def find_lesson(lesson: str) -> Path:
    if lesson.endswith(".ipynb") and Path(lesson).is_file():
        return Path(lesson).resolve()
    lessons = list_notebooks(bundled("notebooks"))
    query = lesson.removesuffix(".ipynb").lower()
    matches = [path for path in lessons if (path.stem[:2] == query.zfill(2) if query.isdigit() else query in path.stem)]
    if len(matches) != 1:
        choices = ", ".join(path.stem for path in matches or lessons)
        raise ValueError(f"{lesson!r} does not match exactly one lesson or notebook file. Choose from {choices}.")
    return matches[0]
