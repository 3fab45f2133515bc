"""Media types: what a part is, and whether a list of modes takes it."""

from collections.abc import Iterable, Sequence

from mockagent.protocol import wire
from mockagent.protocol.model import Part

TEXT = "text/plain"
UNKNOWN = "application/octet-stream"
DEFAULT_MODES = (TEXT, wire.JSON)
# Modes from before they had to be media types. `file` stands for any file part.
_OLD_MODES = {"text": "text/*", "json": wire.JSON, "data": wire.JSON, "*": "*/*"}
_FILE = "file"
_NOT_FILES = ("text/*", *DEFAULT_MODES)


def essence(mode: str) -> str:
    """Lower case, without parameters."""
    bare = mode.partition(";")[0].strip().lower()
    return _OLD_MODES.get(bare, bare)


def is_json(content_type: str) -> bool:
    return content_type == wire.JSON or essence(content_type).endswith(("/json", "+json"))


def type_of(part: Part) -> str:
    if part.media_type:
        return part.media_type
    if part.text is not None:
        return TEXT
    if not part.is_file:
        return wire.JSON
    return _guess_file_type(part)


def _guess_file_type(part: Part) -> str:
    import mimetypes

    name = part.filename
    if not name and part.url:
        without_fragment = part.url.partition("#")[0]
        name = without_fragment.partition("?")[0]
    extension = name.rpartition(".")[2]
    guessed, _ = mimetypes.guess_type(f"file.{extension}")
    return guessed or UNKNOWN


def overlap(first: str, second: str) -> bool:
    """Whether two modes, either of which may be a wildcard, name a common media type."""
    first = essence(first)
    second = essence(second)
    if first == _FILE:
        return second not in _NOT_FILES
    if second == _FILE:
        return first not in _NOT_FILES
    first_type, _, first_subtype = first.partition("/")
    second_type, _, second_subtype = second.partition("/")
    return _agree(first_type, second_type) and _agree(first_subtype, second_subtype)


def _agree(first: str, second: str) -> bool:
    return first == second or "*" in (first, second)


def any_overlap(firsts: Iterable[str], seconds: Sequence[str]) -> bool:
    for first in firsts:
        for second in seconds:
            if overlap(first, second):
                return True
    return False


def accepts(modes: Sequence[str], part: Part) -> bool:
    """Text with no type passes for any kind of text, and data for any kind of JSON. In 0.3 neither can state one."""
    if is_one_of(modes, part):
        return True
    if part.media_type or part.is_file:
        return False
    if part.text is not None:
        return any_overlap(["text/*"], modes)
    return any(map(is_json, modes))


def is_one_of(modes: Sequence[str], part: Part) -> bool:
    media_type = type_of(part)
    if media_type in modes:
        return True
    for mode in modes:
        if essence(mode) == _FILE:
            if part.is_file:
                return True
        elif overlap(mode, media_type):
            return True
    return False
