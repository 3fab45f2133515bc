"""The scenario format as JSON Schema, for editors.

It describes the usual spellings. The loader takes more, and validates what a schema cannot.
"""

from typing import Any, Literal

from msgspec import Meta

from mockagent.protocol import card, older_cards
from mockagent.protocol.jsontext import Json, fold, present
from mockagent.protocol.shapes import Shape
from mockagent.scenario import reader, values
from mockagent.scenario.keys import Like, Nested, OrListOf, Words, note
from mockagent.scenario.schema import Scenario

_SCALARS: dict[Any, Json] = {
    str: {"type": ["string", "number"]},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    Any: {},
}


def json_schema() -> Json:
    definitions: Json = {}
    _struct(Scenario, definitions)
    root = definitions.pop(Scenario.__name__)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Scenario",
        **root,
        "$defs": definitions,
    }


def _schema(shape: Shape, definitions: Json) -> Json:
    schema = _bare_schema(shape, definitions)
    if words := note(shape.notes, Words):
        schema = {"anyOf": [{"enum": list(words.words)}, schema]}
    if or_list := note(shape.notes, OrListOf):
        schema = {"anyOf": [schema, {"type": "array", "items": _struct(or_list.struct, definitions)}]}
    for meta in shape.notes:
        if isinstance(meta, Meta):
            schema = schema | present(description=meta.description, minimum=meta.ge, maximum=meta.le)
    return schema


def _bare_schema(shape: Shape, definitions: Json) -> Json:
    """Without the words that may stand for it, its description and its bounds."""
    value_reader: values.ValueReader | None = note(shape.notes, values.ValueReader)
    if value_reader:
        return value_reader.schema()
    if note(shape.notes, Nested):
        return {"anyOf": [{"type": "string"}, {"$ref": "#"}]}
    if like := note(shape.notes, Like):
        return _struct(like.struct, definitions)
    if shape.is_struct:
        return _struct(shape.kind, definitions)
    if shape.kind is list:
        item = _schema(shape.args[0], definitions)
        return {"anyOf": [{"type": "array", "items": item}, item]}
    if shape.kind is dict:
        item = _schema(shape.args[0], definitions)
        return {"type": "object", "additionalProperties": _nullable(item)}
    if shape.kind is Literal:
        return {"enum": list(shape.args)}
    return _SCALARS[shape.kind]


def _nullable(schema: Json) -> Json:
    """Null removes an inherited key."""
    bare = {key: item for key, item in schema.items() if key != "description"}
    forms = bare.get("anyOf", [bare])
    return present(description=schema.get("description"), anyOf=[*forms, {"type": "null"}])


def _struct(struct: Any, definitions: Json) -> Json:
    name = struct.__name__
    if issubclass(struct, card.CardPart):
        name = f"Card{name}"
    if name not in definitions:
        definitions[name] = {}  # rules nest
        definitions[name] = present(description=struct.__doc__) | _definition(struct, definitions)
    return {"$ref": f"#/$defs/{name}"}


def _definition(struct: Any, definitions: Json) -> Json:
    fields = reader.writable_fields(struct)
    properties = {field.name: _nullable(_schema(field.shape, definitions)) for field in fields.values()}
    mapping: Json = {"type": "object", "properties": properties}
    if not issubclass(struct, card.CardPart):
        mapping["patternProperties"] = {r"^(x-|\$schema$)": {}}
        mapping["additionalProperties"] = False
    forms = [mapping]
    short_key = getattr(struct, "SHORT", None) or older_cards.SHORT_FORMS.get(struct)
    if short_key:
        forms.append(_schema(fields[fold(short_key)].shape, definitions))
    if words := getattr(struct, "WORDS", None):
        forms.append({"enum": list(words)})
    if len(forms) == 1:
        return mapping
    return {"anyOf": forms}
