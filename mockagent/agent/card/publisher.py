"""The card as it is served: with this client's URLs, and with validators for its cache."""

import hashlib
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.agent.call.variables import scope_for
from mockagent.agent.card import signing
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import stem
from mockagent.protocol import dialects, wire
from mockagent.protocol.card import MUTUAL_TLS
from mockagent.protocol.jsontext import Json, dumps, merge_patch, present
from mockagent.scenario import endpoints, templates
from mockagent.scenario.fake import Fake

_CACHED_BASES = 16


class ServedCard(NamedTuple):
    body: bytes
    etag: str


def as_served(card: Any) -> ServedCard:
    body = dumps(card)
    return ServedCard(body, f'"{hashlib.sha256(body).hexdigest()[:32]}"')


class Publisher:
    """Builds one scenario's cards for one agent."""

    def __init__(self, behaviour: Behaviour, seed: int, agent_path: str, grpc_port: Callable[[bool], int]) -> None:
        """Raises ScenarioError if the scenario needs something that this installation lacks."""
        scenario = behaviour.scenario
        self._endpoints = endpoints.advertised(scenario)
        self._agent_path = agent_path
        self._grpc_port = 0
        if behaviour.interfaces[wire.GRPC] or any(
            each.binding == wire.GRPC and not each.url for each in self._endpoints
        ):
            mutual = any(MUTUAL_TLS in behaviour.schemes[name] for way in behaviour.requirements for name in way)
            self._grpc_port = grpc_port(mutual)
        if scenario.discovery.sign or scenario.webhooks.sign:
            signing.signing_key()
        self._behaviour = behaviour
        self._seed = seed
        self._served: dict[Base, ServedCard] = {}
        self._lock = threading.Lock()

    def served(self, base: Base) -> ServedCard:
        with self._lock:
            if base not in self._served:
                if len(self._served) >= _CACHED_BASES:
                    del self._served[next(iter(self._served))]
                self._served[base] = as_served(self.public(base))
            return self._served[base]

    def public(self, base: Base) -> Any:
        discovery, scope = self._behaviour.scenario.discovery, self._scope(base)
        card = (
            self.build(self._behaviour.card, base)
            if discovery.card is None
            else templates.render(discovery.card, scope)
        )
        return merge_patch(card, templates.render(discovery.patch, scope))

    def _scope(self, base: Base) -> templates.Scope:
        # A fresh source each time, so that fake text does not change the card between fetches.
        scope = scope_for(base, Fake(stem(self._seed)))
        scope["base"]["grpc"] = f"{base.host}:{self._grpc_port}"
        return scope

    def build(self, card: Json, base: Base) -> Json:
        scenario, scope = self._behaviour.scenario, self._scope(base)
        interfaces = [
            self._interface(endpoint, version, base, scope)
            for endpoint in self._endpoints
            for version in dict.fromkeys(scenario.versions)
            if version in dialects.SPOKEN_OVER[endpoint.binding]
        ]
        first = {"name": card["name"], "description": card["description"], "supportedInterfaces": interfaces}
        built = dialects.card_for(scenario.versions, first | templates.render_card_urls(card, scope))
        return signing.sign(built, scenario.discovery.sign, base.url) if scenario.discovery.sign else built

    def _interface(self, endpoint: endpoints.Endpoint, version: str, base: Base, scope: templates.Scope) -> Json:
        binding = wire.BINDINGS[endpoint.binding]
        url, tenant = binding.scheme + base.url.removeprefix("http") + endpoint.path[1:], endpoint.tenant
        if endpoint.binding == wire.GRPC:
            url, tenant = scope["base"]["grpc"], (self._agent_path + tenant).rstrip("/")
        return present(
            url=templates.render_text(endpoint.url, scope) if endpoint.url else url,
            protocolBinding=binding.card_name or endpoint.binding,
            protocolVersion=version,
            tenant=tenant if tenant and dialects.BY_VERSION[version].has_tenants else None,
        )


class Freshness:
    """Last-Modified, which counts whole seconds, for a card that can change twice in one."""

    def __init__(self, clock: Clock) -> None:
        self.last_base: Base | None = None
        """Where the card was last fetched."""
        self._clock = clock
        self.valid_from = self._now()
        """The earliest If-Modified-Since that proves the client has the current card."""
        self._announced = 0

    def _now(self) -> int:
        return self._clock.millis() // 1000

    def changed(self, seconds_ahead: int = 0) -> None:
        self.valid_from = max(self._now() + seconds_ahead, self._announced + 1)

    def fetched(self, base: Base) -> int:
        """Returns the Last-Modified to announce."""
        self.last_base, self._announced = base, min(self.valid_from, self._now())
        return self._announced
