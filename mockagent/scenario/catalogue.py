"""Finding scenario files by name."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

SUFFIXES = (".yaml", ".yml", ".json")
_NAME = re.compile(r"\w[\w .+-]{0,99}")
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the built-in scenarios inside the package. A checkout has them beside it.
BUILT_IN = _PACKAGE / "_scenarios"
if not BUILT_IN.is_dir():
    BUILT_IN = _PACKAGE.parent / "scenarios"


def is_path(reference: str) -> bool:
    return "/" in reference or "\\" in reference or reference.lower().endswith(SUFFIXES)


@cache
def _built_in_files() -> dict[str, Path]:
    """By name. They lie in a folder for each subject, and their names are unique."""
    return {path.stem: path for path in sorted(BUILT_IN.glob("*/*.yaml"))}


def subject_of(path: Path) -> str | None:
    """None for a user's own file."""
    if path.parent.parent == BUILT_IN:
        return path.parent.name
    return None


def folder_of(path: Path) -> Path:
    """Where a name in this file is first looked for."""
    return BUILT_IN if subject_of(path) else path.parent


def find(name: str, folders: Iterable[Path]) -> Iterator[Path]:
    """The files of that name, the nearest first. A name can reach nothing outside the folders."""
    if not _NAME.fullmatch(name) or len(name.encode()) >= 200:
        return
    for folder in folders:
        if folder == BUILT_IN and name in _built_in_files():
            yield _built_in_files()[name]
        for suffix in SUFFIXES:
            path = folder / f"{name}{suffix}"
            if path.is_file():
                yield path


def names(folders: Iterable[Path]) -> list[str]:
    stems: set[str] = set()
    for folder in folders:
        if folder == BUILT_IN:
            stems.update(_built_in_files())
        if not folder.is_dir():
            continue
        for path in folder.iterdir():
            if path.suffix in SUFFIXES and _NAME.fullmatch(path.stem):
                stems.add(path.stem)
    return sorted(stems)
