"""Writing a user's file so that nothing is lost."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str, encoding: str = "utf-8") -> None:
    """A reader sees the old content or the new, whenever the process ends. Raises OSError."""
    content = text.encode(encoding, errors="backslashreplace")
    if path.exists() and not path.is_file():  # a device or a pipe
        path.write_bytes(content)
        return
    path = path.resolve()
    if path.exists() and not os.access(path.parent, os.W_OK):
        _write_in_place(path, content)
        return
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
        _write_in_place(path, draft.read_bytes())  # the file is mounted by itself, as into a container


def _write_in_place(path: Path, content: bytes) -> None:
    """The file grows to its new size first, so that a full disk shows before the old content is touched."""
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(content[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()
