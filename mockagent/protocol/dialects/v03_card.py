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
    old = [each for each in current["supportedInterfaces"] if each.get("protocolVersion") == VERSION]
    entries = [{"url": each.get("url"), "transport": each.get("protocolBinding")} for each in old]
    keeps_current = set(versions) != {VERSION}

    def with_old_security(holder: Json) -> Json:
        kept = holder if keeps_current else _without(holder, "securityRequirements")
        return kept | ({"security": card.requirements_of(holder)} if "securityRequirements" in holder else {})

    result = with_old_security(current) | present(
        protocolVersion=FULL_VERSION,
        url=entries[0]["url"] if entries else None,
        preferredTransport=entries[0]["transport"] if entries else None,
        additionalInterfaces=entries if len(entries) > 1 else None,
        skills=[with_old_security(skill) for skill in current["skills"]],
        **{EXTENDED_CARD_FLAGS[0]: capabilities.get("extendedAgentCard")},
    )
    if "securitySchemes" in current:
        schemes = current["securitySchemes"].items()
        result["securitySchemes"] = {
            name: (each if keeps_current else {}) | _old_scheme(each) for name, each in schemes
        }
    if keeps_current:
        return result
    return _without(result, "supportedInterfaces") | {"capabilities": _without(capabilities, "extendedAgentCard")}


def _old_scheme(scheme: Json) -> Json:
    kind, settings = card.scheme_parts(scheme)
    return {"type": SCHEME_TYPES[kind], **{"in" if key == "location" else key: item for key, item in settings.items()}}


def _without(holder: Json, unwanted: str) -> Json:
    return {key: item for key, item in holder.items() if key != unwanted}
