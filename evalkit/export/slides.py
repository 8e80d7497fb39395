"""Notebooks as slides, in one file that needs no Python and no network."""

from pathlib import Path

from evalkit._display.rendering import render_template
from evalkit.io.notebooks import get_title
from evalkit.io.saving import save
from evalkit.player.widget import SCRIPT, STYLE

from .cells import CODE_STYLE
from .execution import StatusCallback, execute_notebooks
from .output_directory import check_writable
from .screens import screens_of

ASSETS = Path(__file__).parent
SIGNATURE = b'<meta name="generator" content="evalkit slides">'


def build_slides(paths: list[Path], output_path: Path, print_status: StatusCallback) -> None:
    check_writable(output_path.parent)
    if output_path.exists() and not _is_slide_file(output_path):
        raise ValueError(f"{output_path} exists and does not hold earlier slides. Give --out another name.")
    notebooks = execute_notebooks(paths, print_status, projector=True)
    lessons = [(get_title(notebook, path.stem), screens_of(notebook, path)) for path, notebook in notebooks.items()]
    script = SCRIPT + (ASSETS / "slides.js").read_text(encoding="utf-8")
    style = STYLE + CODE_STYLE + (ASSETS / "slides.css").read_text(encoding="utf-8")
    save(output_path, render_template("export", "slides.html", lessons=lessons, script=script, style=style))


def _is_slide_file(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(400)
    return not header or SIGNATURE in header
