"""What changed between two cards, and what that means for a client."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Publisher
from mockagent.clone.fetch import FoundCard
from mockagent.clone.infer import Inference
from mockagent.clone.write import masked_card
from mockagent.control.context import base_at
from mockagent.protocol import card as fields
from mockagent.protocol import media, older_cards
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, dumps, fold
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario.loader import Loaded, Loader

_EXPLAINED = {
    "supportedinterfaces",
    "url",
    "preferredtransport",
    "additionalinterfaces",
    "protocolversion",
    "capabilities",
    "security",
    "securityrequirements",
    "securityschemes",
    "skills",
    "signatures",
    "defaultinputmodes",
    "defaultoutputmodes",
    *map(fold, older_cards.EXTENDED_CARD_FLAGS),
}
_VERBS: dict[Literal["Input", "Output"], str] = {"Input": "takes", "Output": "answers in"}


class Change(NamedTuple):
    can_break: bool
    text: str


class _Place(NamedTuple):
    path: str
    tenant: str


def changes_since(loaded: Loaded, found: FoundCard) -> list[Change]:
    """Those that can break a client come first. The real card is cloned too, so that URLs which cloning moves agree."""
    cloned = Loader().load(Inference(found).scenario)
    before = _masked_card(loaded)
    after = _masked_card(cloned)
    old = understand(before)
    new = understand(after)
    changes = [
        *_capabilities(old, new),
        *_extensions(old, new),
        *_interfaces(old, new),
        *_security(old, new),
        *_oauth_endpoints(loaded.scenario.real_oauth_paths, cloned.scenario.real_oauth_paths),
        *_modes(old, new),
        *_skills(old, new),
        *_others(before, after),
    ]
    return sorted(changes, key=lambda change: not change.can_break)


def _masked_card(loaded: Loaded) -> Any:
    publisher = Publisher(Behaviour(loaded), 0, "", lambda mutual: 1)
    card = publisher.public(base_at("http://agent/"))
    return masked_card(card)


def _capabilities(old: Json, new: Json) -> Iterator[Change]:
    for flag, _, instead in CAPABILITIES:
        had = old["capabilities"].get(flag)
        has = new["capabilities"].get(flag)
        if had and not has:
            yield Change(True, f"{flag} was withdrawn. {instead}")
        elif has and not had:
            yield Change(False, f"{flag} is now offered.")


def _extension_params(card: Json) -> Json:
    return {each.get("uri"): each.get("params") for each in card["capabilities"].get("extensions", [])}


def _extensions(old: Json, new: Json) -> Iterator[Change]:
    before = fields.extensions_of(old)
    after = fields.extensions_of(new)
    for uri in before | after:
        if uri not in after:
            yield Change(True, f"the extension {uri} was withdrawn.")
        elif after[uri] and not before.get(uri):
            yield Change(True, f"the extension {uri} is now required. A request that does not declare it is refused.")
        elif before.get(uri) != after[uri]:
            yield Change(False, f"the extension {uri} is now optional.")
    old_params = _extension_params(old)
    new_params = _extension_params(new)
    for uri in before:
        if uri in after and old_params[uri] != new_params[uri]:
            yield Change(after[uri], f"the params of the extension {uri} are now {_short(new_params[uri])}.")


def _places(card: Json) -> dict[str, _Place]:
    places: dict[str, _Place] = {}
    for interface in card["supportedInterfaces"]:
        path = urlsplit(interface["url"])._replace(scheme="", netloc="").geturl()
        place = _Place(path.removeprefix("/cloned"), interface.get("tenant", ""))
        name = f"{interface['protocolBinding']} {interface['protocolVersion']}"
        if place != places.get(name):
            places[_unused_name(name, places)] = place
    return places


def _unused_name(name: str, places: dict[str, _Place]) -> str:
    candidate = name
    number = 1
    while candidate in places:
        number += 1
        candidate = f"{name} (number {number})"
    return candidate


def _interfaces(old: Json, new: Json) -> Iterator[Change]:
    before = _places(old)
    after = _places(new)
    for name in before | after:
        if name not in after:
            yield Change(True, f"the interface {name} was withdrawn. A client needs one of: {', '.join(after)}.")
        elif name not in before:
            yield Change(False, f"the interface {name} is now offered.")
        elif before[name].tenant != after[name].tenant:
            tenant = after[name].tenant
            yield Change(True, f'the interface {name} now has the tenant "{tenant}". Send that in each request.')
        elif before[name].path.rstrip("/") != after[name].path.rstrip("/"):
            yield Change(True, f"the interface {name} moved from {before[name].path} to {after[name].path}.")
    if before.keys() == after.keys() and list(before) != list(after):
        yield Change(False, f"the interfaces are now preferred in this order: {', '.join(after)}.")


def _ways_in(holder: Json) -> list[str]:
    ways = fields.requirements_of(holder) or [{}]
    return sorted(_way_in_words(way) for way in ways)


def _way_in_words(way: Json) -> str:
    schemes = []
    for name in sorted(way):
        scopes = way[name] or ""
        schemes.append(f"{name} {scopes}".strip())
    return " and ".join(schemes) or "no credentials"


def _security(old: Json, new: Json, who: str = "the agent") -> Iterator[Change]:
    before = _ways_in(old)
    after = _ways_in(new)
    if before != after:
        can_break = "no credentials" not in after and not set(before) <= set(after)
        yield Change(can_break, f"{who} now takes {', or '.join(after)}, where it took {', or '.join(before)}.")
    had = old.get("securitySchemes", {})
    has = new.get("securitySchemes", {})
    for name in had | has:
        if had.get(name) == has.get(name):
            continue
        if name not in had:
            yield Change(False, f"the security scheme {name} is new.")
        elif name not in has:
            yield Change(True, f"the security scheme {name} was withdrawn.")
        else:
            yield Change(True, f"the security scheme {name} is now {_short(has[name])}.")


def _oauth_endpoints(before: dict[str, str], after: dict[str, str]) -> Iterator[Change]:
    for name, path in before.items():
        if after.get(name, path) != path:
            yield Change(True, f"the OAuth2 endpoint {name} moved from {path} to {after[name]}.")


def _modes(old: Json, new: Json) -> Iterator[Change]:
    for direction, verb in _VERBS.items():
        key = f"default{direction}Modes"
        yield from _mode_changes("the agent", verb, old.get(key, []), new.get(key, []))


def _skill_modes(old: Json, new: Json, skill: str) -> Iterator[Change]:
    """A skill that has no modes of its own has the agent's."""
    for direction, verb in _VERBS.items():
        key = f"default{direction}Modes"
        before = fields.modes_of(old, direction, skill)
        after = fields.modes_of(new, direction, skill)
        if before != old.get(key, []) or after != new.get(key, []):
            yield from _mode_changes(f"the skill {skill}", verb, before, after)


def _mode_changes(who: str, verb: str, before: list[str], after: list[str]) -> Iterator[Change]:
    for mode in before:
        if mode not in after:
            yield Change(not media.any_overlap([mode], after), f"{who} no longer {verb} {mode}.")
    for mode in after:
        if mode not in before:
            yield Change(False, f"{who} now {verb} {mode}.")


def _skills(old: Json, new: Json) -> Iterator[Change]:
    before = {skill.get("id"): skill for skill in old.get("skills", [])}
    after = {skill.get("id"): skill for skill in new.get("skills", [])}
    for name in before | after:
        if name not in after:
            yield Change(True, f"the skill {name} was withdrawn.")
            continue
        if name not in before:
            yield Change(False, f"the skill {name} is new.")
            continue
        yield from _skill_modes(old, new, name or "")
        yield from _security(before[name], after[name], f"the skill {name}")
        for key in ("name", "description", "tags", "examples"):
            if before[name].get(key) != after[name].get(key):
                yield Change(False, f"the {key} of the skill {name} changed.")


def _others(before: Json, after: Json) -> Iterator[Change]:
    was_signed = bool(before.get("signatures"))
    is_signed = bool(after.get("signatures"))
    if was_signed and not is_signed:
        yield Change(True, "the card is no longer signed.")
    elif is_signed and not was_signed:
        yield Change(False, "the card is now signed.")
    for key in before | after:
        if fold(key) not in _EXPLAINED and before.get(key) != after.get(key):
            yield Change(False, f"{key} changed from {_short(before.get(key))} to {_short(after.get(key))}.")


def _short(value: Any) -> str:
    text = dumps(value).decode()
    if len(text) <= 100:
        return text
    return text[:100] + "..."
