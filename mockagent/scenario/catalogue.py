"""Finding scenario files by name."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

SUFFIXES = (".yaml", ".yml", ".json")
_NAME = re.compile(r"\w[\w .+-]{0,99}")
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the built-in scenarios inside the package. A checkout has them beside it.
BUILT_IN = _PACKAGE / "_scenarios" if (_PACKAGE / "_scenarios").is_dir() else _PACKAGE.parent / "scenarios"


def is_path(reference: str) -> bool:
    return "/" in reference or "\\" in reference or reference.lower().endswith(SUFFIXES)


def find(name: str, folders: Iterable[Path]) -> Iterator[Path]:
    """The files of that name, the nearest first. A name can reach nothing outside the folders."""
    if _NAME.fullmatch(name) and len(name.encode()) < 200:
        for folder in folders:
            yield from (path for suffix in SUFFIXES if (path := folder / f"{name}{suffix}").is_file())


def names(folders: Iterable[Path]) -> list[str]:
    files = (path for folder in folders if folder.is_dir() for path in folder.iterdir())
    return sorted({path.stem for path in files if path.suffix in SUFFIXES and _NAME.fullmatch(path.stem)})
