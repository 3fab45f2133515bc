"""Turning ProtoJSON, in any of its legal spellings, into a validated request."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from mockagent.protocol.errors import A2AError, invalid, quote
from mockagent.protocol.jsontext import fold
from mockagent.protocol.shapes import Field, Shape, fields_of, shape_of

T = TypeVar("T", bound=msgspec.Struct)

_INTEGER = re.compile(r"-?\d{1,18}(\.0*)?([eE]\+?\d)?", re.ASCII)
_URL_SAFE = str.maketrans("-_", "+/")
_REWORDINGS = [
    (r"Expected `(?:str|array)` of length >= 1", "must not be empty"),
    (r"Expected `int` >= (\S+)", r"must be at least \1"),
    (r"Expected `int` <= (\S+)", r"must be at most \1"),
    (r"Expected `(\w+)[^`]*`, got `(\w+)`", r"must be of type \1, not \2"),
    (r"Invalid base64.*", "must be base64"),
    (r".*datetime.*", "must be a timestamp such as 2025-10-28T10:30:00Z"),
]


def parse(params: Any, struct: type[T]) -> tuple[T, bool]:
    """The request, and whether it was spelt canonically. Raises InvalidParams, naming the field."""
    try:
        return msgspec.convert(params, struct), True
    except msgspec.ValidationError:
        pass
    try:
        return msgspec.convert(normalise(params, struct), struct), False
    except msgspec.ValidationError as error:
        raise _explain(str(error)) from None


def normalise(params: Any, struct: type[msgspec.Struct]) -> Any:
    """Canonical names and values, without nulls and unknown fields."""
    return _normalise(params, shape_of(struct), "")


def _normalise(value: Any, shape: Shape, path: str) -> Any:
    if shape.is_struct and isinstance(value, dict):
        fields = fields_of(shape.kind)
        result = {}
        for key, item in value.items():
            field = _field_named(key, fields)
            if field is None:
                continue
            if item is not None or field.shape.kind is Any:
                result[field.name] = _normalise(item, field.shape, f"{path}.{field.name}")
        return result
    if shape.kind is list and isinstance(value, list):
        return [_normalise(item, shape.args[0], f"{path}[{index}]") for index, item in enumerate(value)]
    if shape.kind is Literal:
        return _enum(value, shape.args, path[1:])
    if shape.kind is int and isinstance(value, str | float) and _INTEGER.fullmatch(str(value)):
        return int(float(value))
    if shape.kind is bool and value in ("true", "false"):
        return value == "true"
    if shape.kind is bytes and isinstance(value, str):
        missing = -len(value) % 4
        return value.translate(_URL_SAFE).ljust(len(value) + missing, "=")
    return value


class WrittenKey(NamedTuple):
    """One key of a request, outside the user's own data."""

    path: str
    key: str
    value: Any
    field: Field | None
    """None if the data model has no such field."""
    lookalike: Field | None
    """The field that it names, if case and punctuation are passed over."""


def keys_in(params: Any, shape: Shape, path: str = "") -> Iterator[WrittenKey]:
    if shape.is_struct and isinstance(params, dict):
        for key, item in params.items():
            field = _field_named(key, fields_of(shape.kind))
            yield WrittenKey(path + key, key, item, field, fields_of(shape.kind).get(fold(key)))
            if field:
                yield from keys_in(item, field.shape, f"{path}{key}.")
    elif shape.kind is list and isinstance(params, list):
        for item in params:
            yield from keys_in(item, shape.args[0], path)


def _field_named(key: str, fields: dict[str, Field]) -> Field | None:
    """ProtoJSON knows a field by its JSON name and its proto name, and by no other."""
    field = fields.get(fold(key))
    if field is None:
        return None
    if key == field.name or key == _proto_name(field.name):
        return field
    return None


def _proto_name(json_name: str) -> str:
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), json_name)


def _enum(value: Any, names: tuple[str, ...], field: str) -> str:
    for number, name in enumerate(names):
        if value in (name, number, str(number)) and not isinstance(value, bool):
            return name
    raise invalid(field, f"is {quote(value)}, but must be one of {', '.join(names[1:])}")


def _explain(complaint: str) -> A2AError:
    problem, _, place = complaint.partition(" - at `$")
    field = place.strip(".`")
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", problem):
        return invalid(f"{field}.{missing[1]}".lstrip("."), "is required")
    for pattern, wording in _REWORDINGS:
        problem = re.sub(pattern, wording, problem)
    return invalid(field or "params", problem)
