"""What follows from a scenario: what its card claims, and what the agent really does."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal
from urllib.parse import unquote

import msgspec

from mockagent.agent.call.call import Call
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, wire
from mockagent.protocol.jsontext import Json, as_object, dumps
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario import cards, endpoints
from mockagent.scenario.loader import Loaded
from mockagent.scenario.matcher import Conversation, Matching
from mockagent.scenario.values import url_path


class Behaviour:
    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.scenario = scenario = loaded.scenario
        self.card = cards.public_card(scenario)
        self.extended_card = cards.extended_card(scenario)

        self.claimed = {each.flag: self.card["capabilities"].get(each.flag, False) for each in CAPABILITIES}
        # A client that has the extended card uses it in place of the public one (section 3.1.11).
        offered = [self.card, self.extended_card] if self.extended_card else [self.card]
        self.actual = {flag: any(each["capabilities"].get(flag) for each in offered) for flag in self.claimed}
        self.actual["extendedAgentCard"] = self.claimed["extendedAgentCard"]
        overrides = msgspec.to_builtins(scenario.actual.capabilities) or {}
        self.actual |= {flag: value for flag, value in overrides.items() if value is not None}
        self._offered = offered

        self.versions = scenario.actual.versions or scenario.versions
        self.spoken = {name: [v for v in self.versions if v in over] for name, over in dialects.SPOKEN_OVER.items()}
        """The versions that each binding answers in."""
        self.interfaces: dict[str, dict[str, frozenset[str]]] = {binding: {} for binding in wire.BINDINGS}
        """For each binding, the tenants at each path that answers. A path is decoded, and has no closing slash."""
        for binding, path, tenant, _ in endpoints.served(scenario):
            paths = self.interfaces[binding]
            path = unquote(path).rstrip("/")
            paths[path] = paths.get(path, frozenset()) | {tenant}
        self.extensions = fields.extensions_of(offered[-1]) | fields.extensions_of(self.card)
        self.required_extensions = [uri for uri, required in fields.extensions_of(self.card).items() if required]
        self.schemes: Json = offered[-1].get("securitySchemes", {}) | self.card.get("securitySchemes", {})
        self.requirements = fields.requirements_of(self.card)
        self.skills = {skill["id"]: skill for each in offered for skill in each["skills"]}
        self.skill_requirements = [way for skill in self.skills.values() for way in fields.requirements_of(skill)]
        self.secret_headers = fields.api_key_names({"securitySchemes": self.schemes})
        shown = scenario.versions, scenario.interfaces, scenario.discovery.patch, scenario.discovery.card
        self.card_mark = hash(dumps((self.card, shown)))
        self.routes = {
            read(url_path(path)): route for path, route in scenario.routes.items() for read in (str, unquote)
        }
        self.oauth_paths = cards.oauth_paths(self.schemes)
        self.oauth_schemes = [name for name, each in self.schemes.items() if {fields.OAUTH2, fields.OPENID} & set(each)]
        has_openid = any(fields.OPENID in each for each in self.schemes.values())
        self.openid_scopes = ["openid", "profile", "email", "offline_access"] if has_openid else []
        """Those that OpenID Connect defines, which a card need not list."""
        self._modes: dict[tuple[str, str | None], list[str]] = {}

    def matching(self, call: Call, conversation: Callable[[], Conversation], state: str | None = None) -> Matching:
        budget = call.budget if self.loaded.is_from_network else None
        return Matching(call.subject(state), budget, conversation)

    @cached_property
    def needs_pkce(self) -> bool:
        settings = (self.schemes[name].get(fields.OAUTH2, {}) for name in self.oauth_schemes)
        return any(each.get("flows", {}).get("authorizationCode", {}).get("pkceRequired") for each in settings)

    @property
    def has_keys(self) -> bool:
        """Whether it signs anything: its card, its webhooks or ID tokens."""
        return bool(self.scenario.discovery.sign or self.scenario.webhooks.sign or self.openid_scopes)

    @cached_property
    def scopes(self) -> list[str]:
        """Every OAuth2 scope that the card declares or requires."""
        settings = (self.schemes[name].get(fields.OAUTH2, {}) for name in self.oauth_schemes)
        flows = [as_object(flow) for each in settings for flow in each.get("flows", {}).values()]
        ways = [way for holder in (*self._offered, *self.skills.values()) for way in fields.requirements_of(holder)]
        groups = (
            [as_object(flow.get("scopes")) for flow in flows],
            [way.get(name, []) for way in ways for name in self.oauth_schemes],
        )
        return list(dict.fromkeys(scope for group in groups for scopes in group for scope in scopes))

    def modes(self, direction: Literal["Input", "Output"], skill: str | None = None) -> list[str]:
        """The media types that the agent really takes or gives."""
        if (direction, skill) not in self._modes:
            actual = self.scenario.actual
            modes = actual.input_modes if direction == "Input" else actual.output_modes
            if modes is None:
                holders = [each for each in self._offered if skill in (None, *(s["id"] for s in each["skills"]))]
                modes = [mode for each in holders for mode in fields.modes_of(each, direction, skill)]
            self._modes[direction, skill] = list(dict.fromkeys(modes))
        return self._modes[direction, skill]
