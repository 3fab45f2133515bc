"""The matcher `like`: a whole message, in which placeholders stand for the values that differ from run to run.

A placeholder is the name of a shape in angle brackets, such as `<uuid>`. A number tells two of one shape apart, as in
`<uuid2>`. To write one literally, double its first bracket.
"""

import re
from collections.abc import Callable
from typing import Any

from msgspec import to_builtins

from mockagent.protocol.jsontext import Json, dumps
from mockagent.protocol.model import Message
from mockagent.scenario.keys import Model
from mockagent.scenario.preset_tasks import Parts

Values = dict[str, Any]
"""What each placeholder stood for, by its name."""

_ISO_TIME = r"(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\d{8}T\d{6})(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?"
_HTTP_TIME = r"[a-z]{3}, \d\d [a-z]{3} \d{4} \d\d:\d\d:\d\d (?:GMT|[+-]\d{4})"
_SHAPES = {
    "uuid": r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    "timestamp": f"{_ISO_TIME}|{_HTTP_TIME}",
    "epoch": r"1[6-9]\d{8}(?:\d{3}|\d{6}|\d{9})?(?:\.\d{1,9})?",
    "hex": r"(?=\d{0,127}[a-f])[0-9a-f]{16,128}",
    "ulid": r"(?-i:0[0-9][0-9A-HJKMNP-TV-Z]{24})",
}
SECRET = "secret"
"""The placeholder for a credential, which may be any text."""
_ALTERNATIVES = "|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items())
VARYING = re.compile(rf"(?<![0-9a-z])(?:{_ALTERNATIVES})(?![0-9a-z])", re.IGNORECASE | re.ASCII)
"""Its `lastgroup` is the shape's name."""
_PLACEHOLDER = re.compile(rf"<(<?)({'|'.join([*_SHAPES, SECRET])})(\d{{0,4}})>")


class LikeMessage(Model):
    SHORT = "parts"
    parts: Parts | None = None


def escaped(text: str) -> str:
    """Text that holds no placeholder, whatever it looks like."""
    return _PLACEHOLDER.sub(lambda found: "<" + found[0], text)


def is_epoch(value: Any) -> bool:
    """Whether it is a number that looks like a time since 1970."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return bool(re.fullmatch(_SHAPES["epoch"], str(value)))


def content_of(part: Json) -> Json:
    """What is compared of a part. A file is known by its URL, name and type, since its bytes often hold a date."""
    for key in ("text", "data"):
        if key in part:
            return {key: part[key]}
    described = {key: part[key] for key in ("url", "filename", "mediaType") if part.get(key)}
    if "raw" in part:
        return {"raw": ""} | described
    return described


def match(like: LikeMessage, message: Message) -> Values | None:
    values: Values = {}
    if _matches(_contents(like.parts), _contents(message.parts), values):
        return values
    return None


def _contents(parts: Any) -> list[Json]:
    return [content_of(part) for part in to_builtins(parts) or ()]


def _matches(pattern: Any, value: Any, values: Values) -> bool:
    if isinstance(pattern, dict) and isinstance(value, dict):
        return pattern.keys() == value.keys() and all(_matches(pattern[key], value[key], values) for key in pattern)
    if isinstance(pattern, list) and isinstance(value, list):
        pairs = zip(pattern, value, strict=False)
        return len(pattern) == len(value) and all(_matches(one, other, values) for one, other in pairs)
    if isinstance(pattern, str) and isinstance(value, str):
        return _matches_text(pattern, value, values)
    if isinstance(pattern, str) and isinstance(value, int | float):
        whole = _PLACEHOLDER.fullmatch(pattern)
        if whole and not whole[1] and (whole[2] == SECRET or (whole[2] == "epoch" and is_epoch(value))):
            values[whole[2] + whole[3]] = value
            return True
    return isinstance(pattern, bool) == isinstance(value, bool) and bool(pattern == value)


def _matches_text(pattern: str, text: str, values: Values) -> bool:
    """From left to right, with no going back, so that no pattern can make it slow."""
    literals, placeholders = _pieces(pattern)
    if not text.startswith(literals[0]):
        return False
    position = len(literals[0])
    for number, (shape, name) in enumerate(placeholders, 1):
        following = literals[number]
        if shape != SECRET:
            found = VARYING.match(text, position)
            end = found.end() if found and found.lastgroup == shape else -1
        elif number == len(placeholders):
            end = len(text) - len(following)
        else:
            end = text.find(following, position + 1)
        if end <= position or not text.startswith(following, end):
            return False
        values[name] = text[position:end]
        position = end + len(following)
    return position == len(text)


def _pieces(pattern: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The texts around the placeholders, and each placeholder's shape and name."""
    literals = [""]
    placeholders = []
    position = 0
    for found in _PLACEHOLDER.finditer(pattern):
        literals[-1] += pattern[position : found.start()]
        position = found.end()
        if found[1]:
            literals[-1] += found[0][1:]
        else:
            placeholders.append((found[2], found[2] + found[3]))
            literals.append("")
    literals[-1] += pattern[position:]
    return literals, placeholders


def key_of_message(message: Message) -> bytes:
    """The message without all that varies. It equals the key of each pattern that takes the message."""
    return dumps(_blanked(_contents(message.parts), lambda text: text))


def key_of_pattern(like: LikeMessage) -> bytes | None:
    """None for one that has a secret, whose shape is not known."""
    contents = _contents(like.parts)
    if f"<{SECRET}".encode() in dumps(contents):
        return None
    return dumps(_blanked(contents, lambda text: " ".join(_pieces(text)[0])))


def _blanked(value: Any, literal_of: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _blanked(value[key], literal_of) for key in sorted(value)}
    if isinstance(value, list):
        return [_blanked(item, literal_of) for item in value]
    if isinstance(value, str):
        return VARYING.sub(" ", literal_of(value))
    if is_epoch(value):
        return " "
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value
