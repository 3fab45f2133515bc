"""What follows from a scenario: what its card claims, and what the agent really does."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Literal
from urllib.parse import unquote

import msgspec

from mockagent.agent.call.call import Call
from mockagent.agent.matcher_index import MatcherIndex
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, wire
from mockagent.protocol.jsontext import Json, as_object, dumps
from mockagent.protocol.operations import CAPABILITIES
from mockagent.scenario import cards, endpoints
from mockagent.scenario.loader import Loaded
from mockagent.scenario.matcher import Conversation, Matching
from mockagent.scenario.schema import Route, Rule, Scenario
from mockagent.scenario.values import url_path


class Behaviour:
    def __init__(self, loaded: Loaded) -> None:
        scenario = loaded.scenario
        self.loaded = loaded
        self.scenario = scenario
        self.card = cards.public_card(scenario)
        self.extended_card = cards.extended_card(scenario)
        # A client that has the extended card uses it in place of the public one (section 3.1.11).
        self._offered = [self.card]
        if self.extended_card:
            self._offered.append(self.extended_card)
        fullest_card = self._offered[-1]

        self.claimed = {each.flag: self.card["capabilities"].get(each.flag, False) for each in CAPABILITIES}
        self.actual = self._actual_capabilities()

        self.versions = scenario.actual.versions or scenario.versions
        self.spoken: dict[str, list[str]] = {}
        """The versions that each binding answers in."""
        for binding, possible in dialects.SPOKEN_OVER.items():
            self.spoken[binding] = [version for version in self.versions if version in possible]
        self.interfaces = _interfaces_of(scenario)
        """For each binding, the tenants at each path that answers. A path is decoded, and has no closing slash."""
        self.routes = _routes_of(scenario)

        public_extensions = fields.extensions_of(self.card)
        self.extensions = fields.extensions_of(fullest_card) | public_extensions
        self.required_extensions = [uri for uri, is_required in public_extensions.items() if is_required]

        self.skills: dict[str, Json] = {}
        for card in self._offered:
            for skill in card["skills"]:
                self.skills[skill["id"]] = skill

        self.schemes: Json = fullest_card.get("securitySchemes", {}) | self.card.get("securitySchemes", {})
        self.requirements = fields.requirements_of(self.card)
        self.skill_requirements = _requirements_of_all(self.skills.values())
        self.secret_headers = fields.api_key_names({"securitySchemes": self.schemes})
        self.oauth_paths = cards.oauth_paths(self.schemes)
        self.oauth_schemes = [name for name, scheme in self.schemes.items() if _is_oauth(scheme)]
        self.openid_scopes: list[str] = []
        """Those that OpenID Connect defines, which a card need not list."""
        if any(fields.OPENID in scheme for scheme in self.schemes.values()):
            self.openid_scopes = ["openid", "profile", "email", "offline_access"]

        card_settings = (scenario.versions, scenario.interfaces, scenario.discovery.patch, scenario.discovery.card)
        self.card_mark = hash(dumps((self.card, card_settings)))
        """Differs between two scenarios that serve different cards."""
        self._indexes: dict[int, tuple[list[Rule], MatcherIndex]] = {}
        """By the identity of a list, which holding the list keeps its own."""
        self._modes: dict[tuple[str, str | None], list[str]] = {}

    def _actual_capabilities(self) -> dict[str, bool]:
        actual = {}
        for flag in self.claimed:
            actual[flag] = any(card["capabilities"].get(flag) for card in self._offered)
        actual["extendedAgentCard"] = self.claimed["extendedAgentCard"]
        overrides = msgspec.to_builtins(self.scenario.actual.capabilities) or {}
        for flag, value in overrides.items():
            if value is not None:
                actual[flag] = value
        return actual

    @cached_property
    def names_other_port(self) -> bool:
        """Whether a fault's template may need `base.otherUrl`."""
        return b"otherUrl" in dumps(self.scenario.faults)

    def index_of(self, rules: list[Rule]) -> MatcherIndex:
        """For the scenario's own rules, or for those of a question."""
        if id(rules) not in self._indexes:
            self._indexes[id(rules)] = (rules, MatcherIndex(rule.when for rule in rules))
        return self._indexes[id(rules)][1]

    def matching(self, call: Call, conversation: Callable[[], Conversation], state: str | None = None) -> Matching:
        budget = None
        if self.loaded.is_from_network:
            budget = call.budget
        return Matching(call.subject(state), budget, conversation)

    def _oauth_flows(self) -> Iterator[Json]:
        """The `flows` of each OAuth2 scheme."""
        for name in self.oauth_schemes:
            settings = self.schemes[name].get(fields.OAUTH2, {})
            yield settings.get("flows", {})

    @cached_property
    def needs_pkce(self) -> bool:
        return any(flows.get("authorizationCode", {}).get("pkceRequired") for flows in self._oauth_flows())

    @property
    def has_keys(self) -> bool:
        """Whether it signs anything: its card, its webhooks or ID tokens."""
        return bool(self.scenario.discovery.sign or self.scenario.webhooks.sign or self.openid_scopes)

    @cached_property
    def scopes(self) -> list[str]:
        """Every OAuth2 scope that the card declares or requires."""
        scopes: list[str] = []
        for flows in self._oauth_flows():
            for flow in flows.values():
                declared = as_object(flow).get("scopes")
                scopes.extend(as_object(declared))
        for requirement in _requirements_of_all(self._offered) + self.skill_requirements:
            for name in self.oauth_schemes:
                scopes.extend(requirement.get(name, []))
        return list(dict.fromkeys(scopes))

    def modes(self, direction: Literal["Input", "Output"], skill: str | None = None) -> list[str]:
        """The media types that the agent really takes or gives."""
        key = (direction, skill)
        if key not in self._modes:
            if direction == "Input":
                modes = self.scenario.actual.input_modes
            else:
                modes = self.scenario.actual.output_modes
            if modes is None:
                modes = self._declared_modes(direction, skill)
            self._modes[key] = list(dict.fromkeys(modes))
        return self._modes[key]

    def _declared_modes(self, direction: Literal["Input", "Output"], skill: str | None) -> list[str]:
        modes: list[str] = []
        for card in self._offered:
            skill_ids = [each["id"] for each in card["skills"]]
            if skill is None or skill in skill_ids:
                modes += fields.modes_of(card, direction, skill)
        return modes


def _interfaces_of(scenario: Scenario) -> dict[str, dict[str, frozenset[str]]]:
    interfaces: dict[str, dict[str, frozenset[str]]] = {binding: {} for binding in wire.BINDINGS}
    for binding, written_path, tenant, _ in endpoints.served(scenario):
        paths = interfaces[binding]
        path = unquote(written_path).rstrip("/")
        paths[path] = paths.get(path, frozenset()) | {tenant}
    return interfaces


def _routes_of(scenario: Scenario) -> dict[str, Route]:
    """Each route under its path, both with percent-encoding and without."""
    routes = {}
    for written_path, route in scenario.routes.items():
        path = url_path(written_path)
        routes[path] = route
        routes[unquote(path)] = route
    return routes


def _requirements_of_all(cards_or_skills: Iterable[Json]) -> list[dict[str, list[str]]]:
    requirements = []
    for each in cards_or_skills:
        requirements += fields.requirements_of(each)
    return requirements


def _is_oauth(scheme: Json) -> bool:
    return fields.OAUTH2 in scheme or fields.OPENID in scheme
