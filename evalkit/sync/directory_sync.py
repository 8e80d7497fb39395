"""Compare a learner's directory with its course, and write the files that are missing or have changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evalkit.datasets.resources import bundled
from evalkit.exercises.answer_log import AnswerLog
from evalkit.exercises.migration import migrate_saved_results
from evalkit.exercises.progress import BACKUP_DIRECTORY, iterate_lesson_directories
from evalkit.io.notebooks import list_notebooks, read_notebook
from evalkit.io.saving import save

from .cell_hashes import hash_bytes, read_base_hashes
from .course_files import MANIFEST_FILENAME, Course, collect_course, serialize_notebook
from .merging import match_base_ids, merge_notebooks

MANIFEST_FORMAT = 1


class Change(NamedTuple):
    action: Literal["add", "update", "conflict", "deleted", "skip"]
    name: str
    content: bytes = b""
    reason: str = ""


class DirectorySync:
    """`source` is a teacher's directory. It defaults to the one in the manifest, and then to the bundled course."""

    def __init__(self, directory: Path, source: Path | None = None) -> None:
        self.directory = directory
        self.manifest = _read_manifest(directory / MANIFEST_FILENAME)
        self.file_hashes: dict[str, str] = self.manifest["files"]  # of each file that has been delivered
        if source:
            if not list_notebooks(source):
                raise ValueError(f"--from needs a directory with notebooks in it, and {source} has none.")
            if source.resolve() == directory.resolve():
                raise ValueError(f"{directory} cannot be a copy of itself. Name another directory for the copy.")
            self.manifest["from"] = str(source.resolve())
        self.source = Path(self.manifest["from"] or bundled("notebooks"))

    @cached_property
    def course(self) -> Course:
        return collect_course(self.source, self.directory)

    def migrate_results(self) -> str:
        """Append to the answer logs the results that only saved outputs hold. Return a warning if a write fails."""
        root = self.directory.resolve()
        for directory in iterate_lesson_directories(root):
            if directory.is_relative_to(self.source) and self.source.is_relative_to(root):
                continue
            log = AnswerLog(directory)
            for path in list_notebooks(directory):
                with suppress(ValueError, OSError):  # `iterate_changes` reports a damaged lesson
                    for answer in migrate_saved_results(path, read_notebook(path), log.read_answers()):
                        if warning := log.append(answer):
                            return f"{path}: {warning}"
        return ""

    def iterate_changes(self, restore: bool = False) -> Iterator[Change]:
        """Yield the change that each file needs. If `restore` is true, files that the learner deleted are added."""
        for name in self.course.files:
            try:
                if name in self.file_hashes and not restore and not (self.directory / name).exists():
                    yield Change("deleted", name)
                elif change := self._compare_notebook(name) if name.endswith(".ipynb") else self._compare_file(name):
                    yield change
            except (ValueError, OSError) as error:
                yield Change("skip", name, reason=str(error))

    def apply_change(self, change: Change) -> Path:
        """Write `change.content`, and return its path."""
        path = self.directory / change.name
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.manifest["from"]:  # an interrupted copy must not be completed from the bundled course
            self.save_manifest()
        if change.action == "update":
            previous = path.read_bytes()
            backup_path = _create_unique_path(self.directory / BACKUP_DIRECTORY / change.name, previous)
            backup_path.parent.mkdir(parents=True, exist_ok=True)
            save(backup_path, previous)
        elif change.action == "conflict":
            path = _create_unique_path(path, change.content)
        save(path, change.content)
        self._record_delivery(change.name)
        return path

    def list_withdrawn_files(self) -> list[str]:
        """Return the names of the learner's files that the course no longer has."""
        return [
            name for name in self.file_hashes if name not in self.course.files and (self.directory / name).is_file()
        ]

    def save_manifest(self) -> None:
        path = self.directory / MANIFEST_FILENAME
        if self.manifest != _read_manifest(path):
            save(path, json.dumps(self.manifest, indent=1, sort_keys=True))

    def _record_delivery(self, name: str) -> None:
        """A notebook's stamp holds its hashes, so the manifest needs only its name."""
        self.file_hashes[name] = "" if name.endswith(".ipynb") else hash_bytes(self.course.files[name].read_bytes())

    def _compare_file(self, name: str) -> Change | None:
        upstream = self.course.files[name].read_bytes()
        path = self.directory / name
        if not path.exists():
            return Change("add", name, upstream)
        local_hash = hash_bytes(path.read_bytes())
        base_hash = self.file_hashes.get(name)
        if hash_bytes(upstream) in (local_hash, base_hash):
            self._record_delivery(name)
            return None
        return Change("update" if local_hash == base_hash else "conflict", name, upstream)

    def _compare_notebook(self, name: str) -> Change | None:
        if name in self.course.errors:
            raise ValueError(self.course.errors[name])
        if number := self.course.solved_cells.get(name):
            raise ValueError(
                f"{self.source / name}, cell {number} holds its author's answer. The author must put the stub back, "
                "run the cell and save, or tag the cell keep-answer."
            )
        upstream = self.course.notebooks[name]
        content = serialize_notebook(upstream)
        path = self.directory / name
        if not path.exists():
            return Change("add", name, self._merge_renamed_notebook(upstream) or content)
        if content != (existing := path.read_bytes()) and content.startswith(existing):  # truncated, so it has no work
            return Change("add", name, content)
        try:
            local = read_notebook(path)
            base = read_base_hashes(local, path)
            if "evalkit" not in local.metadata and not any(match_base_ids(local.cells, base)):
                raise ValueError(f"{path} is not a copy of the lesson of that name.")
        except ValueError as error:
            raise ValueError(f"{error} To get a fresh copy, rename yours and run evalkit lab --restore.") from None
        self._record_delivery(name)
        if "evalkit" in local.metadata and list(base.items()) == list(read_base_hashes(upstream, path).items()):
            return None
        return Change("update", name, serialize_notebook(merge_notebooks(local, upstream, base)))

    def _merge_renamed_notebook(self, upstream: Any) -> bytes | None:
        """Merge the withdrawn notebook that shares most of its cell ids with `upstream`, if there is one."""
        for name in self.list_withdrawn_files():
            with suppress(ValueError):  # not a notebook
                local = read_notebook(self.directory / name)
                base = read_base_hashes(local, Path(name))
                if 2 * sum(cell.id in base for cell in upstream.cells) > len(base):
                    return serialize_notebook(merge_notebooks(local, upstream, base))
        return None


def _create_unique_path(path: Path, content: bytes) -> Path:
    """Add the date and a hash of `content` to the name, so that different content is never overwritten."""
    return path.with_stem(f"{path.stem}-{date.today()}-{hash_bytes(content)[:6]}")


def _read_manifest(path: Path) -> dict[str, Any]:
    """The value of "from" is empty for the bundled course."""
    if not path.exists():
        return {"format": MANIFEST_FORMAT, "from": "", "files": {}}
    with suppress(ValueError, KeyError, TypeError):
        manifest = json.loads(path.read_bytes())
        if manifest["format"] == MANIFEST_FORMAT:
            return {"format": MANIFEST_FORMAT, "from": str(manifest["from"] or ""), "files": dict(manifest["files"])}
    raise ValueError(f"{path} is damaged, or from a newer release. Delete it and, for a teacher's course, give --from.")
