"""Run lessons in a fresh kernel and save their outputs: `python -m tests.refresh [NOTEBOOK ...]`."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from evalkit.sync.cell_hashes import stamp_notebook
from tests.course.running import NOTEBOOKS

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path):
    os.environ["EVALKIT_NO_RECORD"] = "1"
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True).execute(
        cwd=path.parent
    )
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key in ("tags", "slideshow")}
        for output in cell.get("outputs", []):
            # With no kernel, a saved widget would show an error in place of its still picture.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    stamp_notebook(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or NOTEBOOKS):
        refresh(path)
        print(path.name, f"{path.stat().st_size // 1000} kB")
