"""Read the command line. Each command is a module with a `run` function, loaded only when it is used."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

from evalkit._display.tables import escape_unprintable
from evalkit.io.roles import COLUMN_OPTIONS

DIRECTORY_ARGUMENT: dict[str, Any] = {
    "nargs": "?",
    "type": Path,
    "default": Path("my-lessons"),
    "help": "default: my-lessons",
}
SOURCE_OPTION: dict[str, Any] = {
    "dest": "source",
    "type": Path,
    "metavar": "DIRECTORY",
    "help": "a teacher's course, in place of the bundled one",
}


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"evalkit {version('evalkit-lessons')}")
        parser.exit()


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="evalkit", description="Lessons on how to judge a classifier.")
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version, and stop")
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, epilog=epilog, allow_abbrev=False)

    lab = add_command(
        "lab", "Copy the missing lessons to your directory, and open them.", "Other options go to JupyterLab."
    )
    lab.add_argument("directory", **DIRECTORY_ARGUMENT)
    lab.add_argument("--from", **SOURCE_OPTION)
    lab.add_argument("--copy-only", action="store_true", help="stop after copying")
    lab.add_argument("--restore", action="store_true", help="also copy the files that you deleted")

    update = add_command("update", "Bring your lessons up to date, and keep your work in them.")
    update.add_argument("directory", **DIRECTORY_ARGUMENT)
    update.add_argument("--from", **SOURCE_OPTION)

    progress = add_command("progress", "Show what a learner has done, or a class. None of their code is run.")
    progress.add_argument("paths", nargs="*", type=Path, default=[Path()], metavar="DIRECTORY")
    progress.add_argument(
        "--csv", action="store_true", dest="as_csv", help="print a row for each exercise and question"
    )

    report = add_command("report", "Evaluate the predictions in a CSV, TSV, JSON, xlsx or Parquet file.")
    report.add_argument("file", type=Path)
    report.add_argument("--positive", metavar="CLASS", help="the class that is looked for, and that scores are for")
    report.add_argument("--labels", nargs="+", metavar="CLASS", help="every class, in order")
    report.add_argument(
        "--threshold", type=float, metavar="SCORE", help="predict the positive class from this score up"
    )
    report.add_argument("--truth", type=Path, metavar="FILE", help="a second file with the true labels, joined by id")
    for option, description in COLUMN_OPTIONS.items():
        metavar = "COST" if option.endswith("_cost") else "COLUMN"
        report.add_argument(format_flag(option), metavar=metavar, help=description)
    report.add_argument("--sheet", help="the sheet of a workbook")
    report.add_argument("--encoding", help="the text's encoding, such as cp1251 or shift_jis")
    report.add_argument("--html", type=Path, metavar="OUT", help="also write one page with the pictures")
    report.add_argument("--json", action="store_true", help="print the numbers as JSON")

    present = add_command("present", "Make slides in one file, and open them.")
    present.add_argument(
        "lessons",
        nargs="+",
        metavar="LESSON",
        help="a number, a range such as 1-4, part of a name, or a notebook's path",
    )
    present.add_argument("--out", dest="output_path", type=Path, metavar="FILE", help="keep the slides in this file")
    present.add_argument("--no-browser", action="store_true", help="do not open them")

    site = add_command("site", "Build the course as a static website.")
    site.add_argument(
        "output_directory", metavar="OUT", type=Path, help="a new or empty directory, or one that this command wrote"
    )
    site.add_argument("--lessons", **SOURCE_OPTION)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    own_arguments, server_arguments = _split_arguments(arguments) if arguments[:1] == ["lab"] else (arguments, [])
    options = vars(create_parser().parse_args(own_arguments))
    del options["version"]
    name = options.pop("command")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # some terminals cannot show every name
    try:
        import_module(f"{__package__}.{name}").run(
            **options | ({"server_options": server_arguments} if name == "lab" else {})
        )
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        message = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else str(error)
        )
        print(f"evalkit {name}: {escape_unprintable(convert_options_to_flags(message))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def format_flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def convert_options_to_flags(message: str) -> str:
    """Write the options in `message` as flags, so that positive= becomes --positive. Quoted text stays as it is."""
    options = "|".join([*COLUMN_OPTIONS, "labels", "positive", "sheet", "threshold", "truth", "encoding"])
    pattern = rf"""(?<!\w)'[^']*'|\b({options})=(?=([\w'"-]?))"""
    return re.sub(pattern, lambda match: format_flag(match[1]) + " " * len(match[2]) if match[1] else match[0], message)


def _split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return evalkit's arguments and the server's. In `--port 9000`, 9000 is the option's value, not a directory."""
    own_arguments: list[str] = []
    server_arguments: list[str] = []
    expects_value = False
    for argument in arguments:
        is_own_option = argument.partition("=")[0] in ("--copy-only", "--restore", "--from", "-h", "--help")
        (
            own_arguments if is_own_option or not (expects_value or argument.startswith("-")) else server_arguments
        ).append(argument)
        is_flag = is_own_option or argument in ("--no-browser", "--allow-root", "--debug", "-y")
        expects_value = argument.startswith("-") and "=" not in argument and not is_flag
    return own_arguments, server_arguments
