"""The course as a website that needs no server."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from evalkit._display.rendering import render_template
from evalkit.datasets.resources import bundled
from evalkit.io.notebooks import get_title, list_notebooks
from evalkit.player.widget import SCRIPT, STYLE

from . import cells
from .execution import StatusCallback, execute_notebooks
from .output_directory import prepare_output_directory, replace_site_files
from .prose import cell_prose, markdown
from .site_progress import render_progress_outputs

ASSETS = Path(__file__).parent


def build_site(directory: Path, output_directory: Path, print_status: StatusCallback) -> list[str]:
    """Execute the notebooks in `directory`, a disposable copy, and return the names of the files that it published."""
    paths = list_notebooks(directory)
    prepare_output_directory(output_directory)
    notebooks = execute_notebooks(paths, print_status)
    linked: dict[str, bytes] = {}
    render_progress_outputs(notebooks)
    titles = {f"{path.stem}.html": get_title(notebooks[path], path.stem) for path in paths}
    bodies = {f"{path.stem}.html": "\n".join(_render_cells(notebooks[path], path, linked)) for path in paths}
    credits = "credits.html"
    while credits in map(str.lower, titles):
        credits = f"data-{credits}"
    bodies[credits] = markdown((bundled("data") / "README.md").read_text(encoding="utf-8"))

    files = {name: _render_page(name, body, titles, credits) for name, body in bodies.items()}
    files.setdefault("index.html", next(iter(files.values())))
    files["site.js"] = SCRIPT + (ASSETS / "site.js").read_text(encoding="utf-8")
    files["site.css"] = STYLE + (ASSETS / "site.css").read_text(encoding="utf-8") + cells.CODE_STYLE
    replace_site_files(output_directory, linked | {name: text.encode() for name, text in files.items()})
    return [*(path.name for path in paths), *linked]


def _render_cells(notebook: Any, path: Path, linked: dict[str, bytes]) -> Iterator[str]:
    """Yield the HTML of each cell, and add the files that it links to to `linked`."""

    def resolve_link(link: re.Match[str]) -> str:
        name = unquote(unescape(link[1])).removeprefix("./")
        name = name if (path.parent / name).is_file() else name.partition("#")[0]
        if not (path.parent / name).is_file() or Path(name).is_absolute() or re.search(r"(^|/)\.", name):
            return link[0]  # a URL, or a file that is not part of the course
        if not name.endswith(".ipynb"):
            linked[name] = (path.parent / name).read_bytes()
        return f'href="{quote(name)}"' if "#" in name else link[0]

    for cell in notebook.cells:
        if cells.has_tag(cell, "remove-cell"):
            continue
        if cell.cell_type == "markdown":
            yield re.sub(r'href="([^":]{1,250})"', resolve_link, cell_prose(cell, path))
        elif cell.cell_type == "code" and cell.source.strip():
            outputs = cells.outputs_html(cell)
            is_folded = cells.has_tag(cell, "hide-input") or any('class="ek-live"' in html for html in outputs)
            code = "" if cells.only_asks(cell) else cells.code_html(cell.source)
            yield render_template("export", "cell.html", code=code, is_folded=is_folded, outputs=outputs)


def _render_page(name: str, body: str, titles: Mapping[str, str], credits: str) -> str:
    # Links to notebooks stand in the text, and also in replies that are quoted inside an attribute.
    body = re.sub(r'(href=(?:\\?"|&#34;)[^":&\\]+)\.ipynb(?=["#&\\])', r"\1.html", body)
    return render_template("export", "page.html", name=name, body=body, titles=titles, credits=credits)
