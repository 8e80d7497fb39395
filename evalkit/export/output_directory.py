"""A site's output directory. Only files that a previous build left there are ever replaced."""

import hashlib
import json
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

MANIFEST_FILENAME = ".evalkit-site.json"  # the files of the last build, each with its hash
IGNORED_FILENAMES = ("Thumbs.db", "desktop.ini", "CNAME")  # these and hidden files are left as they are


def prepare_output_directory(directory: Path) -> None:
    _list_built_files(directory)
    directory.mkdir(parents=True, exist_ok=True)
    check_writable(directory)


def check_writable(directory: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=directory).close()
    except OSError as error:
        raise ValueError(f"Nothing can be written in {directory}: {error.strerror}.") from None


def replace_site_files(directory: Path, files: dict[str, bytes]) -> None:
    """Write to a staging directory first, so that a full disk or Ctrl-C leaves the previous build intact."""
    previous_paths = _list_built_files(directory)
    files = files | {MANIFEST_FILENAME: json.dumps({name: _hash_bytes(data) for name, data in files.items()}).encode()}
    with tempfile.TemporaryDirectory(dir=directory, prefix=".evalkit-") as staging_directory:
        for index, data in enumerate(files.values()):
            Path(staging_directory, str(index)).write_bytes(data)
        previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for path in previous_paths:
                path.unlink()
            for index, name in enumerate(files):
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                Path(staging_directory, str(index)).replace(directory / name)
        finally:
            signal.signal(signal.SIGINT, previous_handler)


def _list_built_files(directory: Path) -> list[Path]:
    file_hashes: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        file_hashes = dict(json.loads((directory / MANIFEST_FILENAME).read_text(encoding="utf-8")))
    paths = []
    for path in directory.rglob("*"):
        name = path.relative_to(directory).as_posix()
        if (
            name.startswith(".")
            or "/." in name
            or path.name in IGNORED_FILENAMES
            or (path.is_dir() and not path.is_symlink())
        ):
            continue
        if path.is_symlink() or name not in file_hashes or file_hashes[name] != _hash_bytes(path.read_bytes()):
            raise ValueError(f"{directory} holds {name}, which this command did not write. Choose an empty directory.")
        paths.append(path)
    return paths


def _hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
