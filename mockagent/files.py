"""Writing a user's file so that nothing is lost."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old content or the new, whenever the process ends. Raises OSError."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        path.write_text(text, "utf-8")
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
