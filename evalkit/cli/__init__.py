"""The `evalkit` command and its subcommands."""

from collections.abc import Collection

from evalkit._display.tables import escape_unprintable


def print_status(line: str) -> None:
    """Print `line` unbuffered, with any terminal control codes escaped."""
    print(escape_unprintable(line), flush=True)


def print_list(heading: str, entries: Collection[str]) -> None:
    """Print `entries` indented under `heading`, or nothing if there are none."""
    for line in [heading, *(f"  {entry}" for entry in entries)] if entries else []:
        print_status(line)
