"""Making sense of a card as it is found in the field: 1.0, 0.3, older, hybrid or flawed."""

from typing import Any, Literal

from mockagent.protocol import card, dialects, older_cards, wire
from mockagent.protocol.jsontext import Json, as_list, as_object, field_of, fold, present
from mockagent.protocol.shapes import Shape, fields_of, shape_of

_BINDINGS = {fold(name): binding for name, binding in wire.BINDING_NAMES.items()}
_OLDEST_SCHEMES: Json = {
    "bearer": {card.HTTP_AUTH: {"scheme": "Bearer"}},
    "basic": {card.HTTP_AUTH: {"scheme": "Basic"}},
    "apikey": {card.API_KEY: {"location": "header", "name": "X-API-Key"}},
    "oauth2": {card.OAUTH2: {}},
}


def understand(document: Any) -> Json:
    """A 1.0 card of all that can be read from `document`. Every value has its proper type."""
    result: Json = _keep(as_object(document), shape_of(card.AgentCard))
    result["supportedInterfaces"] = [interface for _, interface in interfaces_in(document)]
    result.setdefault("capabilities", {})
    oldest = _oldest_schemes_in(document)
    if oldest and not result.get("securitySchemes"):
        result["securitySchemes"] = oldest
        result["securityRequirements"] = [{"schemes": {name: {}}} for name in oldest]
    return result


def _oldest_schemes_in(document: Any) -> Json:
    """The first cards only name their schemes, under `authentication`."""
    authentication = field_of(document, "authentication")
    names = map(str, as_list(field_of(authentication, "schemes")))
    return {name: _OLDEST_SCHEMES[fold(name)] for name in names if fold(name) in _OLDEST_SCHEMES}


def interfaces_in(document: Any) -> list[tuple[Json, Json]]:
    """Each object that advertises an endpoint, with its meaning as a 1.0 interface."""
    stated = field_of(document, "protocolVersion")
    current = as_list(field_of(document, "supportedInterfaces"))
    older = as_list(field_of(document, "additionalInterfaces"))
    if field_of(document, "url") is not None:
        older = [document, *older]
    return [
        *_interfaces(current, stated or dialects.CURRENT.version),
        *_interfaces(older, stated or dialects.UNSTATED.version),
    ]


def _interfaces(holders: list[Any], default_version: Any) -> list[tuple[Json, Json]]:
    return [(holder, _interface(holder, default_version)) for holder in holders if isinstance(holder, dict)]


def _interface(holder: Json, default_version: Any) -> Json:
    binding = str(field_of(holder, "protocolBinding", "transport", "preferredTransport") or wire.JSONRPC)
    version = str(field_of(holder, "protocolVersion") or default_version).removeprefix("v")
    tenant = field_of(holder, "tenant")
    if not isinstance(tenant, str) or not tenant:
        tenant = None
    return present(
        url=str(field_of(holder, "url") or ""),
        protocolBinding=_BINDINGS.get(fold(binding), binding),
        protocolVersion=wire.major_minor(version),
        tenant=tenant,
    )


def _keep(value: Any, shape: Shape) -> Any:
    """The value if it fits the shape, with what does not fit left out. Otherwise None."""
    if shape.is_struct:
        return _keep_fields(value, shape.kind)
    if shape.kind is list:
        return _keep_items(value, shape.args[0])
    if shape.kind is dict:
        kept = {key: _keep(item, shape.args[0]) for key, item in as_object(value).items()}
        return {key: item for key, item in kept.items() if item is not None}
    if shape.kind is bool and value in ("true", "false"):
        return value == "true"
    if shape.kind is Literal:
        word = str(value).lower()
        return word if word in shape.args else None
    if shape.kind is Any or isinstance(value, shape.kind):
        return value
    return None


def _keep_fields(value: Any, struct: Any) -> Json | None:
    value = older_cards.upgraded(value, struct)
    if not isinstance(value, dict):
        return None
    fields = fields_of(struct)
    kept = {}
    for key, item in value.items():
        if field := fields.get(fold(key)):
            kept[field.name] = _keep(item, field.shape)
    return present(**kept)


def _keep_items(value: Any, item_shape: Shape) -> list[Any] | None:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list):
        return None
    kept = [_keep(item, item_shape) for item in value]
    return [item for item in kept if item is not None]
