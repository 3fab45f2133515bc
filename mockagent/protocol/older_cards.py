"""The spellings of card fields from before 1.0, and what each is called now."""

from typing import Any

from mockagent.protocol import card
from mockagent.protocol.jsontext import Json, fold

SCHEME_TYPES = {
    card.API_KEY: "apiKey",
    card.HTTP_AUTH: "http",
    card.OAUTH2: "oauth2",
    card.OPENID: "openIdConnect",
    card.MUTUAL_TLS: "mutualTLS",
}
EXTENDED_CARD_FLAGS = ("supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard")
FULL_VERSION = "0.3.0"
HISTORY_FLAG = "stateTransitionHistory"


def upgrade_scheme(scheme: Json) -> Json:
    """`{type: http, scheme: bearer}` as a 1.0 scheme. Any other comes back as it is."""
    kinds = {fold(name): kind for kind, name in SCHEME_TYPES.items()}
    kind = kinds.get(fold(str(scheme.get("type"))))
    if kind is None:
        return scheme
    settings = {}
    for key, item in scheme.items():
        if key == "in":
            settings["location"] = item
        elif key != "type":
            settings[key] = item
    return {kind: scheme.get(kind, settings)}


def upgrade_requirement(requirement: Json) -> Json:
    """`{oauth: [read]}` as a 1.0 requirement."""
    if isinstance(requirement.get("schemes"), dict):
        return requirement
    return {"schemes": requirement}


def upgrade_security(holder: Json) -> Json:
    """A card or skill whose `security` list, unless it has the 1.0 one too, is renamed."""
    if not isinstance(holder.get("security"), list):
        return holder
    rest = {key: item for key, item in holder.items() if key != "security"}
    if _spelling_in(rest, "securityRequirements") is None:
        rest["securityRequirements"] = holder["security"]
    return rest


def upgrade_card(written: Json) -> Json:
    """A card with its extended-card flag among the capabilities."""
    result = dict(upgrade_security(written))
    for key in written:
        if fold(key) not in map(fold, EXTENDED_CARD_FLAGS):
            continue
        flag = result.pop(key)
        capabilities_key = _spelling_in(result, "capabilities") or "capabilities"
        capabilities = result.get(capabilities_key) or {}
        if isinstance(capabilities, dict) and _spelling_in(capabilities, "extendedAgentCard") is None:
            result[capabilities_key] = {**capabilities, "extendedAgentCard": flag}
    return result


def _spelling_in(holder: Json, name: str) -> str | None:
    """The key under which `holder` has a field, if it has it."""
    for key in holder:
        if fold(key) == fold(name):
            return key
    return None


_UPGRADES = {
    card.AgentCard: upgrade_card,
    card.Skill: upgrade_security,
    card.Scheme: upgrade_scheme,
    card.SecurityRequirement: upgrade_requirement,
}
SHORT_FORMS = {card.Extension: "uri", card.Skill: "id", card.ScopeList: "list"}
"""The key that a bare value stands for."""


def upgraded(value: Any, struct: Any) -> Any:
    """One object of a card in its 1.0 spelling. What it holds is left as it is."""
    if isinstance(value, dict):
        if struct in _UPGRADES:
            return _UPGRADES[struct](value)
    elif value is not None and struct in SHORT_FORMS:
        return {SHORT_FORMS[struct]: value}
    return value
