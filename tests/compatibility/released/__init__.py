"""What earlier releases left with their users: the cells of the unstamped lessons, and a stored folder of format 2."""

import json
from pathlib import Path

import nbformat

from tests.refresh import METADATA

HERE = Path(__file__).parent
RELEASES = ["0.1.0", "0.2.0"]


def lessons_of(release):
    """Each notebook by its file's name, without outputs."""
    make = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    return {
        name: nbformat.v4.new_notebook(
            cells=[make[kind](source, id=id) for id, kind, source in cells], metadata=METADATA
        )
        for name, cells in json.loads((HERE / f"lessons-{release}.json").read_text(encoding="utf-8")).items()
    }


def write_all(notebooks, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        nbformat.write(notebook, folder / name)
    return folder
