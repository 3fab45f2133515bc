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
    named = map(str, as_list(field_of(field_of(document, "authentication"), "schemes")))
    oldest = {name: _OLDEST_SCHEMES[fold(name)] for name in named if fold(name) in _OLDEST_SCHEMES}
    if oldest and not result.get("securitySchemes"):
        result["securitySchemes"] = oldest
        result["securityRequirements"] = [{"schemes": {name: {}}} for name in oldest]
    return result


def interfaces_in(document: Any) -> list[tuple[Json, Json]]:
    """Each object that advertises an endpoint, with its meaning as a 1.0 interface."""
    stated = field_of(document, "protocolVersion")
    listed = [(each, stated or dialects.CURRENT.version) for each in as_list(field_of(document, "supportedInterfaces"))]
    older = [document] if field_of(document, "url") is not None else []
    listed += [
        (each, stated or dialects.UNSTATED.version)
        for each in older + as_list(field_of(document, "additionalInterfaces"))
    ]
    return [(holder, _interface(holder, version)) for holder, version in listed if isinstance(holder, dict)]


def _interface(holder: Json, default_version: Any) -> Json:
    binding = str(field_of(holder, "protocolBinding", "transport", "preferredTransport") or wire.JSONRPC)
    version = str(field_of(holder, "protocolVersion") or default_version).removeprefix("v")
    tenant = field_of(holder, "tenant")
    return present(
        url=str(field_of(holder, "url") or ""),
        protocolBinding=_BINDINGS.get(fold(binding), binding),
        protocolVersion=wire.major_minor(version),
        tenant=tenant if isinstance(tenant, str) and tenant else None,
    )


def _keep(value: Any, shape: Shape) -> Any:
    """The value if it fits the shape, with what does not fit left out. Otherwise None."""
    if shape.is_struct:
        value = older_cards.upgraded(value, shape.kind)
        if not isinstance(value, dict):
            return None
        fields = fields_of(shape.kind)
        known = ((fields[fold(key)], item) for key, item in value.items() if fold(key) in fields)
        return present(**{field.name: _keep(item, field.shape) for field, item in known})
    if shape.kind is list:
        items = [_keep(item, shape.args[0]) for item in ([value] if isinstance(value, str) else as_list(value))]
        return [item for item in items if item is not None] if isinstance(value, list | str) else None
    if shape.kind is dict:
        pairs = ((key, _keep(item, shape.args[0])) for key, item in as_object(value).items())
        return {key: item for key, item in pairs if item is not None}
    if shape.kind is bool and value in ("true", "false"):
        return value == "true"
    if shape.kind is Literal:
        return str(value).lower() if str(value).lower() in shape.args else None
    return value if shape.kind is Any or isinstance(value, shape.kind) else None
