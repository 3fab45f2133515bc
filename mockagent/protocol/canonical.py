"""What a card's signature covers (section 8.4.1)."""

from typing import Any

from mockagent.protocol import card, older_cards, wire
from mockagent.protocol.jsontext import Json
from mockagent.protocol.shapes import Shape, fields_of, shape_of

_OLD_FIELDS = {"protocolVersion", "url", "preferredTransport", "additionalInterfaces", "security"}
_NEW_FIELDS = {"supportedInterfaces", "securityRequirements", "extendedAgentCard", *older_cards.SCHEME_TYPES}
_OLD_DEFAULTS = [
    ("protocolVersion", older_cards.FULL_VERSION),
    ("preferredTransport", wire.JSONRPC),
    *(("type", name) for name in older_cards.SCHEME_TYPES.values()),
]


def by_the_specification(served: Json) -> Any:
    """Without the default values of fields that are neither required nor `optional`."""
    return _without_defaults(served, shape_of(card.AgentCard), keep_unknown=True)


def by_the_sdks(served: Json) -> Any:
    """The official 1.x verifiers also drop unknown fields, and everything that is empty."""
    known_fields = _without_defaults(served, shape_of(card.AgentCard), keep_unknown=False)
    return _without_empties(known_fields)


def by_the_old_sdk(served: Json) -> Any:
    """0.3 defines no canonical form. Its Python verifier takes the 0.3 fields that are not at their default."""
    known = {*card.AgentCard.__struct_encode_fields__, *_OLD_FIELDS, older_cards.EXTENDED_CARD_FLAGS[0]}
    known_fields = {key: item for key, item in served.items() if key in known}
    return _without_empties(_only_old(known_fields))


def _without_defaults(value: Any, shape: Shape, keep_unknown: bool) -> Any:
    if shape.is_struct and isinstance(value, dict):
        return _fields_without_defaults(value, shape.kind, keep_unknown)
    if shape.kind is list:
        return [_without_defaults(item, shape.args[0], keep_unknown) for item in value]
    if shape.kind is dict:
        return {key: _without_defaults(item, shape.args[0], keep_unknown) for key, item in value.items()}
    return value


def _fields_without_defaults(value: Json, struct: Any, keep_unknown: bool) -> Json:
    shapes = {field.name: field.shape for field in fields_of(struct).values()}
    kept = {}
    for key, item in value.items():
        shape = shapes.get(key)
        if shape is None:
            if keep_unknown:
                kept[key] = item
        elif item or card.KEPT in shape.notes or shape.is_struct:
            kept[key] = _without_defaults(item, shape, keep_unknown)
    return kept


def _only_old(value: Any) -> Any:
    if isinstance(value, dict):
        old = {key: item for key, item in value.items() if key not in _NEW_FIELDS}
        return {key: _only_old(item) for key, item in old.items() if (key, item) not in _OLD_DEFAULTS}
    if isinstance(value, list):
        return [_only_old(item) for item in value]
    return value


def _without_empties(value: Any) -> Any:
    """None if nothing is left."""
    if isinstance(value, dict):
        fields = {key: _without_empties(item) for key, item in value.items()}
        value = {key: item for key, item in fields.items() if item is not None}
    elif isinstance(value, list):
        items = [_without_empties(item) for item in value]
        value = [item for item in items if item is not None]
    if value in ({}, [], ""):
        return None
    return value
