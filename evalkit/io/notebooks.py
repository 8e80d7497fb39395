"""Read a notebook's cells, without running them."""

import re
from pathlib import Path
from typing import Any

lazy import nbformat


def list_notebooks(directory: Path) -> list[Path]:
    return sorted(path for path in directory.glob("*.ipynb") if not path.name.startswith(".") and path.is_file())


def read_notebook(path: Path) -> Any:
    """`nbformat.read` would take ten times as long to validate the schema, and then only log what it found."""
    data = path.read_bytes()
    try:
        notebook = nbformat.convert(nbformat.reader.reads(data.decode("utf-8-sig")), 4)
        is_valid = all(isinstance(cell.source + cell.cell_type, str) for cell in notebook.cells)
    except Exception:  # each kind of damage raises another type in nbformat
        is_valid = False
    if not is_valid:
        raise ValueError(f"{path} is damaged, and cannot be read as a notebook.")
    return notebook


def find_headings(cell: Any) -> list[str]:
    prose = re.sub(r"(?ms)^```.*?^```", "", cell.source) if cell.cell_type == "markdown" else ""
    return re.findall(r"(?m)^#{1,3} +(.*\S)", prose)


def get_title(notebook: Any, default: str) -> str:
    return next((heading for cell in notebook.cells for heading in find_headings(cell)), default)
