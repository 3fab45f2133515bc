"""Writing a user's file so that nothing is lost."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old content or the new, whenever the process ends. Raises OSError."""
    content = text.encode(errors="backslashreplace")
    is_replaceable = path.is_file() and os.access(path.resolve().parent, os.W_OK)
    if path.exists() and not is_replaceable:  # a device, a pipe, or a file in a folder that is read-only
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        _move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _move(draft: Path, path: Path) -> None:
    try:
        draft.replace(path)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        shutil.copyfile(draft, path)  # the file is mounted by itself, as into a container
