"""What changed between two cards, and what that means for a client."""

from collections.abc import Iterator
from itertools import count
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Publisher
from mockagent.agent.journal.masking import Masker
from mockagent.clone.fetch import Found
from mockagent.clone.infer import Inference
from mockagent.control.context import base_at
from mockagent.protocol import card as fields
from mockagent.protocol import media, older_cards
from mockagent.protocol.any_card import understand
from mockagent.protocol.jsontext import Json, dumps, fold
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario.loader import Loaded, Loader

_EXPLAINED = {
    *("supportedinterfaces", "url", "preferredtransport", "additionalinterfaces", "protocolversion", "capabilities"),
    *("security", "securityrequirements", "securityschemes", "skills", "signatures"),
    *("defaultinputmodes", "defaultoutputmodes", *map(fold, older_cards.EXTENDED_CARD_FLAGS)),
}
_VERBS: dict[Literal["Input", "Output"], str] = {"Input": "takes", "Output": "answers in"}


class Change(NamedTuple):
    can_break: bool
    text: str


def changes_since(loaded: Loaded, found: Found) -> list[Change]:
    """Those that can break a client come first. The real card is cloned too, so that URLs which cloning moves agree."""
    before, after = (
        Masker(whole_queries=False).mask(_served(each)) for each in (loaded, Loader().load(Inference(found).scenario))
    )
    old, new = understand(before), understand(after)
    changes = [*_capabilities(old, new), *_interfaces(old, new), *_security(old, new), *_modes(old, new)]
    changes += [*_skills(old, new), *_others(before, after)]
    return sorted(changes, key=lambda change: not change.can_break)


def _served(loaded: Loaded) -> Any:
    return Publisher(Behaviour(loaded), 0, "", lambda mutual: 1).public(base_at("http://agent/"))


def _capabilities(old: Json, new: Json) -> Iterator[Change]:
    for flag, _, instead in CAPABILITIES:
        had, has = (bool(card["capabilities"].get(flag)) for card in (old, new))
        if had != has:
            yield Change(had, f"{flag} was withdrawn. {instead}" if had else f"{flag} is now offered.")
    before, after = fields.extensions_of(old), fields.extensions_of(new)
    for uri in before | after:
        if uri not in after:
            yield Change(True, f"the extension {uri} was withdrawn.")
        elif after[uri] and not before.get(uri):
            yield Change(True, f"the extension {uri} is now required. A request that does not declare it is refused.")
        elif before.get(uri) != after[uri]:
            yield Change(False, f"the extension {uri} is now optional.")
    old_params, new_params = (
        {each.get("uri"): each.get("params") for each in card["capabilities"].get("extensions", [])}
        for card in (old, new)
    )
    for uri in before:
        if uri in after and old_params[uri] != new_params[uri]:
            yield Change(after[uri], f"the params of the extension {uri} are now {_short(new_params[uri])}.")


def _interfaces(old: Json, new: Json) -> Iterator[Change]:
    def places(card: Json) -> dict[str, tuple[str, str]]:
        found: dict[str, tuple[str, str]] = {}
        for each in card["supportedInterfaces"]:
            path = urlsplit(each["url"])._replace(scheme="", netloc="").geturl().removeprefix("/cloned")
            name = f"{each['protocolBinding']} {each['protocolVersion']}"
            names = (name if number == 1 else f"{name} (number {number})" for number in count(1))
            if (place := (path, each.get("tenant", ""))) != found.get(name):
                found[next(each for each in names if each not in found)] = place
        return found

    before, after = places(old), places(new)
    for name in before | after:
        if name not in after:
            yield Change(True, f"the interface {name} was withdrawn. A client needs one of: {', '.join(after)}.")
        elif name not in before:
            yield Change(False, f"the interface {name} is now offered.")
        elif before[name][1] != after[name][1]:
            yield Change(
                True, f'the interface {name} now has the tenant "{after[name][1]}". Send that in each request.'
            )
        elif before[name][0].rstrip("/") != after[name][0].rstrip("/"):
            yield Change(True, f"the interface {name} moved from {before[name][0]} to {after[name][0]}.")
    if before.keys() == after.keys() and list(before) != list(after):
        yield Change(False, f"the interfaces are now preferred in this order: {', '.join(after)}.")


def _ways_in(holder: Json) -> list[str]:
    ways = fields.requirements_of(holder) or [{}]
    return sorted(
        " and ".join(f"{name} {way[name] or ''}".strip() for name in sorted(way)) or "no credentials" for way in ways
    )


def _security(old: Json, new: Json, who: str = "the agent") -> Iterator[Change]:
    before, after = _ways_in(old), _ways_in(new)
    if before != after:
        can_break = "no credentials" not in after and not set(before) <= set(after)
        yield Change(can_break, f"{who} now takes {', or '.join(after)}, where it took {', or '.join(before)}.")
    had, has = (card.get("securitySchemes", {}) for card in (old, new))
    for name in had | has:
        if had.get(name) != has.get(name):
            what = (
                "is new" if name not in had else "was withdrawn" if name not in has else f"is now {_short(has[name])}"
            )
            yield Change(name in had, f"the security scheme {name} {what}.")


def _modes(old: Json, new: Json, skill: str | None = None) -> Iterator[Change]:
    """A skill that has no modes of its own has the agent's."""
    who = "the agent" if skill is None else f"the skill {skill}"
    for direction, verb in _VERBS.items():
        defaults = [card.get(f"default{direction}Modes", []) for card in (old, new)]
        before, after = defaults if skill is None else [fields.modes_of(card, direction, skill) for card in (old, new)]
        if skill is not None and [before, after] == defaults:
            continue
        for mode in (each for each in before if each not in after):
            yield Change(not media.any_overlap([mode], after), f"{who} no longer {verb} {mode}.")
        for mode in (each for each in after if each not in before):
            yield Change(False, f"{who} now {verb} {mode}.")


def _skills(old: Json, new: Json) -> Iterator[Change]:
    before, after = ({each.get("id"): each for each in card.get("skills", [])} for card in (old, new))
    for name in before | after:
        if name not in after or name not in before:
            yield Change(name in before, f"the skill {name} {'was withdrawn' if name in before else 'is new'}.")
            continue
        yield from _modes(old, new, name or "")
        yield from _security(before[name], after[name], f"the skill {name}")
        for key in ("name", "description", "tags", "examples"):
            if before[name].get(key) != after[name].get(key):
                yield Change(False, f"the {key} of the skill {name} changed.")


def _others(before: Json, after: Json) -> Iterator[Change]:
    if bool(before.get("signatures")) != bool(after.get("signatures")):
        yield Change(
            not after.get("signatures"), f"the card is {'now' if after.get('signatures') else 'no longer'} signed."
        )
    for key in before | after:
        if fold(key) not in _EXPLAINED and before.get(key) != after.get(key):
            yield Change(False, f"{key} changed from {_short(before.get(key))} to {_short(after.get(key))}.")


def _short(value: Any) -> str:
    text = dumps(value).decode()
    return text if len(text) <= 100 else text[:100] + "..."
