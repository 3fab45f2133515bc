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
    import mimetypes

    name = part.filename or (part.url or "").partition("#")[0].partition("?")[0]
    return mimetypes.guess_type("file." + name.rpartition(".")[2])[0] or UNKNOWN


def overlap(first: str, second: str) -> bool:
    """Whether two modes, either of which may be a wildcard, name a common media type."""
    first, second = essence(first), essence(second)
    if _FILE in (first, second):
        other = second if first == _FILE else first
        return other not in ("text/*", *DEFAULT_MODES)
    pairs = zip(first.partition("/")[::2], second.partition("/")[::2], strict=True)
    return all(left == right or "*" in (left, right) for left, right in pairs)


def any_overlap(firsts: Iterable[str], seconds: Sequence[str]) -> bool:
    return any(overlap(first, second) for first in firsts for second in seconds)


def accepts(modes: Sequence[str], part: Part) -> bool:
    """Text with no type passes for any kind of text. A 0.3 text part has no way to state one."""
    return is_one_of(modes, part) or (part.text is not None and not part.media_type and any_overlap(["text/*"], modes))


def is_one_of(modes: Sequence[str], part: Part) -> bool:
    media_type = type_of(part)
    if media_type in modes:
        return True
    return any(part.is_file if essence(mode) == _FILE else overlap(mode, media_type) for mode in modes)
