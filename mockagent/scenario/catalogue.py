"""Finding scenario files by name."""

import os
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
def _built_in_folders() -> dict[str, Path]:
    """The subject's folder for each built-in name. The names are unique."""
    folders = {}
    for folder in filter(Path.is_dir, BUILT_IN.iterdir()):
        for file_name in os.listdir(folder):  # a Path for each would add milliseconds to a start
            if file_name.endswith(".yaml"):
                folders[file_name.removesuffix(".yaml")] = folder
    return folders


def subject_of(path: Path) -> str | None:
    """None for a user's own file."""
    if path.parent.parent == BUILT_IN:
        return path.parent.name
    return None


def has_label(wanted: str, labels: Iterable[str | None]) -> bool:
    """Whether `--tag` finds a scenario with these tags, folder and needs. A plural may be given in the singular."""
    return any(label in (wanted, f"{wanted}s") for label in labels)


def folder_of(path: Path) -> Path:
    """Where a name in this file is first looked for."""
    return BUILT_IN if subject_of(path) else path.parent


def find(name: str, folders: Iterable[Path]) -> Iterator[Path]:
    """The files of that name, the nearest first. A name can reach nothing outside the folders."""
    if not _NAME.fullmatch(name) or len(name.encode()) >= 200:
        return
    for folder in folders:
        if folder == BUILT_IN:
            if name in _built_in_folders():
                yield _built_in_folders()[name] / f"{name}.yaml"
            continue
        for suffix in SUFFIXES:
            path = folder / f"{name}{suffix}"
            if path.is_file():
                yield path


def names(folders: Iterable[Path]) -> list[str]:
    stems: set[str] = set()
    for folder in folders:
        if folder == BUILT_IN:
            stems.update(_built_in_folders())
        if not folder.is_dir():
            continue
        for path in folder.iterdir():
            if path.suffix in SUFFIXES and _NAME.fullmatch(path.stem):
                stems.add(path.stem)
    return sorted(stems)
