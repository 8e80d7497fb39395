"""`evalkit lab`: give the learner their own copy of the lessons, and open it."""

import os
import shlex
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

lazy from jupyterlab.labapp import LabApp

from evalkit.exercises.progress import Progress
from evalkit.io.notebooks import list_notebooks
from evalkit.player.reopening import still_saver
from evalkit.sync.directory_sync import DirectorySync

from . import print_list, print_status

START_NOTEBOOK = "00-start-here.ipynb"


def run(directory: Path, source: Path | None, copy_only: bool, restore: bool, server_options: list[str]) -> None:
    _copy_missing_files(DirectorySync(directory, source), restore)
    if copy_only:
        return

    def create_default_option(option: str, *names: str) -> list[str]:
        return [] if any(name in argument for name in names for argument in server_options) else [option]

    names = [path.name for path in list_notebooks(directory)]
    start = START_NOTEBOOK if START_NOTEBOOK in names else min(names, default="")
    options = create_default_option(f"--ServerApp.root_dir={directory.resolve()}", "root_dir", "notebook-dir")
    options += create_default_option(f"--LabApp.default_url=/lab/tree/{quote(start)}", "default_url")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options += create_default_option("--allow-root", "allow-root", "allow_root")
    server = LabApp.initialize_server(argv=[*options, *server_options])
    server.contents_manager.register_pre_save_hook(still_saver())
    _install_progress_hook(server.contents_manager)
    server.start()


def _copy_missing_files(sync: DirectorySync, restore: bool) -> None:
    if warning := sync.migrate_results():
        print_status(warning)
    if not sync.source.is_dir():
        print_status(f"These lessons came from {sync.source}, which is gone, so there is nothing to copy.")
        return
    names = defaultdict(list)  # by action
    for change in sync.iterate_changes(restore):
        names[change.action].append(change.name)
        if change.action == "add":
            sync.apply_change(change)
        elif change.action == "skip":
            print_status(f"Skipped: {change.reason}")
    sync.directory.mkdir(parents=True, exist_ok=True)
    sync.save_manifest()
    if names.keys() <= {"deleted"}:
        print_status(f"{sync.directory} is up to date.")
    print_list(f"Copied to {sync.directory}:", names["add"])
    print_list("Left out:", sync.course.omissions)
    print_list("Deleted by you, and copied again only with --restore:", names["deleted"])
    if outdated_count := len(names["update"] + names["conflict"]):
        command = shlex.join(["evalkit", "update", str(sync.directory)])
        print_status(
            f"There are corrections to {outdated_count} of your files. To get them and keep your work, "
            f"shut down JupyterLab and run: {command}"
        )


def _install_progress_hook(manager: Any) -> None:
    """Recompute saved progress tables. Jupyter has no hook for opening, but calls `mark_trusted_cells` each time."""
    mark_trusted_cells = manager.mark_trusted_cells

    def refresh_progress(notebook: Any, path: str = "") -> None:
        mark_trusted_cells(notebook, path)
        for cell in notebook.cells:
            for output in cell.get("outputs", []) if cell.source.rstrip().endswith("ek.progress()") else []:
                if "ek-progress" in output.get("data", {}).get("text/html", ""):
                    progress = Progress(Path(manager.root_dir, path).parent)
                    output.data = {"text/html": progress._repr_html_(), "text/plain": repr(progress)}

    manager.mark_trusted_cells = refresh_progress
