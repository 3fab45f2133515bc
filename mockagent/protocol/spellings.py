"""Other ways to write the same result as JSON, which real servers use and a client's parser has to take.

Each works on the JSON of any version. It is walked beside the 1.0 structs, whose names 0.3 nearly all shares. What a
user wrote, in `data` and `metadata`, is never touched.
"""

import base64
import re
from collections.abc import Callable
from typing import Any

import msgspec

from mockagent.protocol import card, model, states
from mockagent.protocol.jsontext import Json, fold
from mockagent.protocol.shapes import Field, Shape, fields_of, shape_of

Respell = Callable[[Json, type], Json]
"""Takes one object, and the struct that it stands for."""

_ROOTS_BY_KEY: dict[str, type] = {
    "capabilities": card.AgentCard,
    "tasks": model.TaskPage,
    "messageId": model.Message,
    "artifact": model.ArtifactUpdate,
    "taskId": model.StatusUpdate,
    "status": model.Task,
}
_ONE_OFS = (model.Event, card.Scheme, card.Flows)
_PART_CONTENTS = ("text", "raw", "url", "data")
_DEFAULTS: dict[Any, Any] = {str: "", bool: False, list: [], dict: {}}


def respelt(result: Any, respell: Respell) -> Any:
    if not isinstance(result, dict):
        return result
    roots = [struct for key, struct in _ROOTS_BY_KEY.items() if key in result]
    return _walk(result, shape_of(roots[0] if roots else model.Event), respell)


def _walk(value: Any, shape: Shape, respell: Respell) -> Any:
    if shape.kind is list and isinstance(value, list):
        return [_walk(item, shape.args[0], respell) for item in value]
    if not shape.is_struct or not isinstance(value, dict):
        return value
    fields = fields_of(shape.kind)
    walked = dict(value)
    for key, item in value.items():
        if field := fields.get(fold(key)):
            walked[key] = _walk(item, field.shape, respell)
    return respell(walked, shape.kind)


def optional_fields(struct: Any) -> list[Field]:
    """Those that a sender may leave out, other than the members of a oneof."""
    if struct in _ONE_OFS:
        return []
    by_name = fields_of(struct)
    if issubclass(struct, card.CardPart):
        return [field for field in by_name.values() if field.name not in card.REQUIRED]
    optional = [each.encode_name for each in msgspec.structs.fields(struct) if not each.required]
    return [by_name[fold(name)] for name in optional if name not in _PART_CONTENTS]


def _absent(holder: Json, struct: type) -> list[Field]:
    absent = [field for field in optional_fields(struct) if field.name not in holder]
    if struct is model.Part and "kind" in holder:  # a part of 0.3 keeps the rest in its `file`
        return [field for field in absent if field.name == "metadata"]
    return absent


def with_nulls(holder: Json, struct: type) -> Json:
    return holder | {field.name: None for field in _absent(holder, struct)}


def with_defaults(holder: Json, struct: type) -> Json:
    has_a_default = [field for field in _absent(holder, struct) if field.shape.kind in _DEFAULTS]
    return holder | {field.name: _DEFAULTS[field.shape.kind] for field in has_a_default}


def with_unknown_field(holder: Json, struct: type) -> Json:
    if struct in _ONE_OFS:
        return holder
    return {"futureField": {"since": ["1.1"]}} | holder


def with_keys_reversed(holder: Json, struct: type) -> Json:
    return dict(reversed(holder.items()))


def with_proto_names(holder: Json, struct: type) -> Json:
    return {re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), key): item for key, item in holder.items()}


def with_enum_numbers(holder: Json, struct: type) -> Json:
    numbered = dict(holder)
    for key, names in (("state", states.STATES), ("role", model.ROLES)):
        if holder.get(key) in names:
            numbered[key] = names.index(holder[key])
    return numbered


def with_url_safe_bytes(holder: Json, struct: type) -> Json:
    if struct is not model.Part or not isinstance(holder.get("raw"), str):
        return holder
    content = base64.b64decode(holder["raw"])
    return holder | {"raw": base64.urlsafe_b64encode(content).decode().rstrip("=")}
