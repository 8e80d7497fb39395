"""`evalkit site`: build the course as a static website."""

import tempfile
import time
from pathlib import Path

from evalkit.datasets.resources import bundled
from evalkit.export.site import build_site
from evalkit.sync.course_files import collect_course

from . import print_list, print_status


def run(output_directory: Path, source: Path | None) -> None:
    start_time = time.monotonic()
    source = source or bundled("notebooks")
    course = collect_course(source, output_directory, for_build=True)
    if errors := [error for name, error in course.errors.items() if "/" not in name]:
        raise ValueError(errors[0])
    if all("/" in name for name in course.notebooks):
        raise ValueError(f"{source} holds no notebook to publish.")
    with tempfile.TemporaryDirectory(prefix="evalkit-") as build_directory:
        course.write_copy(Path(build_directory))
        published = build_site(Path(build_directory), output_directory, print_status)
    print_list("Published:", published)
    unused = [f"{name}: not a top-level notebook or a linked file" for name in course.files if name not in published]
    print_list("Left out:", course.omissions + unused)
    print_status(f"Built in {time.monotonic() - start_time:.0f} s. Open {output_directory / 'index.html'}")
