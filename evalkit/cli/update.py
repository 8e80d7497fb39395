"""`evalkit update`: merge the course's corrections into a learner's lessons."""

from pathlib import Path

from jupyter_server.serverapp import list_running_servers

from evalkit.exercises.progress import BACKUP_DIRECTORY
from evalkit.sync.directory_sync import DirectorySync

from . import print_list, print_status


def run(directory: Path, source: Path | None) -> None:
    if not directory.is_dir():
        raise ValueError(f"There is no directory {directory}. Name the one with your lessons, or run evalkit lab.")
    # A server rooted above `directory` does not count: on a hub, this command runs in that server's terminal.
    for server in list_running_servers():
        if Path(server["root_dir"]).resolve().is_relative_to(directory.resolve()):
            raise ValueError(
                f"JupyterLab is running in {directory} (process {server['pid']}), and its next save could undo the "
                "update. Save your work, choose File > Shut Down, and run this again."
            )
    sync = DirectorySync(directory, source)
    if not sync.source.is_dir():
        raise ValueError(f"These lessons came from {sync.source}, which is gone. Give its new path with --from.")
    if warning := sync.migrate_results():
        raise ValueError(f"Nothing was updated. {warning}")
    actions = set()
    for change in sync.iterate_changes():
        actions.add(change.action)
        if change.action == "skip":
            print_status(f"Skipped: {change.reason}")
        elif change.action == "deleted":
            print_status(f"You deleted {change.name}. To get it back, run evalkit lab --restore.")
        elif change.action == "conflict":
            print_status(f"Kept your {change.name}. The course's new version is {sync.apply_change(change).name}.")
        else:
            sync.apply_change(change)
            print_status(f"{'Added' if change.action == 'add' else 'Updated'} {change.name}")
    sync.save_manifest()
    print_list("Left out:", sync.course.omissions)
    for name in sync.list_withdrawn_files():
        print_status(f"The course no longer has {name}. Yours is untouched.")
    if "update" in actions:
        print_status(
            f"Your work is still in the lessons, and the previous files are in {directory / BACKUP_DIRECTORY}."
        )
    if actions <= {"deleted"}:
        print_status(f"{directory} is up to date.")
