"""JSON as text and as values: bounded decoding, encoding and merge patches."""

import codecs
from itertools import accumulate
from typing import Any

import msgspec

Json = dict[str, Any]

dumps = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_BRACKETS = {"[": 1, "{": 1, "]": -1, "}": -1}
_DEPTH_CHANGE = [_BRACKETS.get(chr(byte), 0) for byte in range(256)]


def loads(text: bytes, max_depth: int | None = None) -> Any:
    """Decode JSON, or raise a ValueError that says why not."""
    if max_depth is not None and nests_deeper(text, max_depth):
        raise ValueError(f"JSON nests deeper than {max_depth} levels (limit json-depth)")
    try:
        return _decode(text.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(str(error)) from None


def nests_deeper(text: bytes, depth: int) -> bool:
    """Measured on the text, so that nothing is built from a document that is refused."""
    if text.count(b"{") + text.count(b"[") <= depth:
        return False
    without_escapes = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = without_escapes.translate(None, _NOT_STRUCTURE)
    between_quotes = structure.replace(b'""', b"").split(b'"')
    outside_strings = b"".join(between_quotes[::2])
    # Bound methods keep the loop over a large body in C.
    depths = accumulate(map(_DEPTH_CHANGE.__getitem__, outside_strings))
    return any(map(depth.__lt__, depths))


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7386. Neither argument is changed."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(as_object(target))
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


def present(**fields: Any) -> Json:
    """An object of the fields that are not None."""
    return {key: value for key, value in fields.items() if value is not None}


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def fold(name: str) -> str:
    """What the camelCase, snake_case and kebab-case spellings of a name have in common."""
    return name.replace("_", "").replace("-", "").replace(" ", "").lower()


def field_of(holder: Any, *names: str) -> Any:
    """The first of these fields that is there, however its name is spelt."""
    folded = {fold(key): item for key, item in as_object(holder).items()}
    for name in names:
        value = folded.get(fold(name))
        if value is not None:
            return value
    return None
