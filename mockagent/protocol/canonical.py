"""What a card's signature covers (section 8.4.1)."""

from typing import Any

from mockagent.protocol import card, older_cards, wire
from mockagent.protocol.jsontext import Json
from mockagent.protocol.shapes import Shape, fields_of, shape_of

_OLD_FIELDS = {"protocolVersion", "url", "preferredTransport", "additionalInterfaces", "security"}
_NEW_FIELDS = {"supportedInterfaces", "securityRequirements", "extendedAgentCard", *older_cards.SCHEME_TYPES}
_OLD_DEFAULTS = [("protocolVersion", older_cards.FULL_VERSION), ("preferredTransport", wire.JSONRPC)]
_OLD_DEFAULTS += [("type", name) for name in older_cards.SCHEME_TYPES.values()]


def by_the_specification(served: Json) -> Any:
    """Without the default values of fields that are neither required nor `optional`."""
    return _without_defaults(served, shape_of(card.AgentCard), keep_unknown=True)


def by_the_sdks(served: Json) -> Any:
    """The official 1.x verifiers also drop unknown fields, and everything that is empty."""
    return _without_empties(_without_defaults(served, shape_of(card.AgentCard), keep_unknown=False))


def by_the_old_sdk(served: Json) -> Any:
    """0.3 defines no canonical form. Its Python verifier takes the 0.3 fields that are not at their default."""
    known = {*card.AgentCard.__struct_encode_fields__, *_OLD_FIELDS, older_cards.EXTENDED_CARD_FLAGS[0]}
    return _without_empties(_only_old({key: item for key, item in served.items() if key in known}))


def _without_defaults(value: Any, shape: Shape, keep_unknown: bool) -> Any:
    if shape.is_struct and isinstance(value, dict):
        known = dict(fields_of(shape.kind).values())
        return {
            key: _without_defaults(item, known[key], keep_unknown) if key in known else item
            for key, item in value.items()
            if (keep_unknown if key not in known else card.KEPT in known[key].notes or item or known[key].is_struct)
        }
    if shape.kind is list:
        return [_without_defaults(item, shape.args[0], keep_unknown) for item in value]
    if shape.kind is dict:
        return {key: _without_defaults(item, shape.args[0], keep_unknown) for key, item in value.items()}
    return value


def _only_old(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = ((key, item) for key, item in value.items() if key not in _NEW_FIELDS)
        return {key: _only_old(item) for key, item in pairs if (key, item) not in _OLD_DEFAULTS}
    return [_only_old(item) for item in value] if isinstance(value, list) else value


def _without_empties(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _without_empties(item)) is not None} or None
    if isinstance(value, list):
        return [kept for item in value if (kept := _without_empties(item)) is not None] or None
    return None if value == "" else value
