"""The Agent Card of protocol 0.3."""

from collections.abc import Sequence

from mockagent.protocol import card
from mockagent.protocol.jsontext import Json, present
from mockagent.protocol.older_cards import EXTENDED_CARD_FLAGS, FULL_VERSION, HISTORY_FLAG, SCHEME_TYPES

VERSION = "0.3"


def card_for(versions: Sequence[str], current: Json) -> Json:
    """A 1.0 card as a 1.0 card, as a 0.3 card, or as one that clients of both can use."""
    capabilities = current["capabilities"]
    if VERSION not in versions:
        return current | {"capabilities": _without(capabilities, HISTORY_FLAG)}
    keeps_current = set(versions) != {VERSION}
    result = _with_old_security(current, keeps_current) | present(
        protocolVersion=FULL_VERSION,
        **_old_interface_fields(current),
        skills=[_with_old_security(skill, keeps_current) for skill in current["skills"]],
        **{EXTENDED_CARD_FLAGS[0]: capabilities.get("extendedAgentCard")},
    )
    if "securitySchemes" in current:
        result["securitySchemes"] = _old_schemes(current["securitySchemes"], keeps_current)
    if not keeps_current:
        del result["supportedInterfaces"]
        result["capabilities"] = _without(capabilities, "extendedAgentCard")
    return result


def _old_interface_fields(current: Json) -> Json:
    entries = [
        {"url": interface.get("url"), "transport": interface.get("protocolBinding")}
        for interface in current["supportedInterfaces"]
        if interface.get("protocolVersion") == VERSION
    ]
    if not entries:
        return {}
    preferred = entries[0]
    fields: Json = {"url": preferred["url"], "preferredTransport": preferred["transport"]}
    if len(entries) > 1:
        fields["additionalInterfaces"] = entries
    return fields


def _with_old_security(holder: Json, keeps_current: bool) -> Json:
    """A card or a skill."""
    result = dict(holder)
    if "securityRequirements" in holder:
        result["security"] = card.requirements_of(holder)
        if not keeps_current:
            del result["securityRequirements"]
    return result


def _old_schemes(schemes: Json, keeps_current: bool) -> Json:
    if keeps_current:
        return {name: scheme | _old_scheme(scheme) for name, scheme in schemes.items()}
    return {name: _old_scheme(scheme) for name, scheme in schemes.items()}


def _old_scheme(scheme: Json) -> Json:
    kind, settings = card.scheme_parts(scheme)
    old = {"type": SCHEME_TYPES[kind]}
    for key, item in settings.items():
        old_key = "in" if key == "location" else key
        old[old_key] = item
    return old


def _without(holder: Json, unwanted: str) -> Json:
    return {key: item for key, item in holder.items() if key != unwanted}
