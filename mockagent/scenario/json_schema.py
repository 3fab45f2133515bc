"""The scenario format as JSON Schema, for editors.

It describes the usual spellings. The loader takes more, and checks what a schema cannot.
"""

from typing import Any, Literal

from msgspec import Meta

from mockagent.protocol import card, older_cards
from mockagent.protocol.jsontext import Json, fold, present
from mockagent.protocol.shapes import Shape, fields_of
from mockagent.scenario import reader, values
from mockagent.scenario.keys import Like, Nested, Words, note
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
    schema: Json
    if written := note(shape.notes, values.ValueReader):
        schema = written.schema()
    elif note(shape.notes, Nested):
        schema = {"anyOf": [{"type": "string"}, {"$ref": "#"}]}
    elif like := note(shape.notes, Like):
        schema = _struct(like.struct, definitions)
    elif shape.is_struct:
        schema = _struct(shape.kind, definitions)
    elif shape.kind is list:
        item = _schema(shape.args[0], definitions)
        schema = {"anyOf": [{"type": "array", "items": item}, item]}
    elif shape.kind is dict:
        schema = {"type": "object", "additionalProperties": _nullable(_schema(shape.args[0], definitions))}
    else:
        schema = {"enum": list(shape.args)} if shape.kind is Literal else _SCALARS[shape.kind]
    if words := note(shape.notes, Words):
        schema = {"anyOf": [{"enum": list(words.words)}, schema]}
    for meta in shape.notes:
        if isinstance(meta, Meta):
            schema = schema | present(description=meta.description, minimum=meta.ge, maximum=meta.le)
    return schema


def _nullable(schema: Json) -> Json:
    """Null removes an inherited key."""
    bare = {key: item for key, item in schema.items() if key != "description"}
    return present(description=schema.get("description"), anyOf=[*bare.get("anyOf", [bare]), {"type": "null"}])


def _struct(struct: Any, definitions: Json) -> Json:
    is_card = issubclass(struct, card.CardPart)
    name = f"Card{struct.__name__}" if is_card else struct.__name__
    if name not in definitions:
        definitions[name] = {}  # rules nest
        fields = reader.card_fields(struct) if is_card else fields_of(struct)
        properties = {field.name: _nullable(_schema(field.shape, definitions)) for field in fields.values()}
        mapping: Json = {"type": "object", "properties": properties}
        if not is_card:
            mapping |= {"patternProperties": {r"^(x-|\$schema$)": {}}, "additionalProperties": False}
        forms = [mapping]
        if short := getattr(struct, "SHORT", None) or older_cards.SHORT_FORMS.get(struct):
            forms.append(_schema(fields[fold(short)].shape, definitions))
        if words := getattr(struct, "WORDS", None):
            forms.append({"enum": list(words)})
        body = {"anyOf": forms} if len(forms) > 1 else mapping
        definitions[name] = present(description=struct.__doc__) | body
    return {"$ref": f"#/$defs/{name}"}
