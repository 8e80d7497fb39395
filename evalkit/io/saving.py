"""Write a file whole or not at all."""

import os
import shutil
import tempfile
from pathlib import Path


def save(path: Path, content: str | bytes) -> None:
    """A full disk or an interruption leaves the earlier file as it was."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # a device such as /dev/stdout cannot be swapped
        path.write_bytes(data)
        return
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".evalkit-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the user never heard of the draft
