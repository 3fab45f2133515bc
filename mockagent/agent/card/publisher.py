"""The card as it is served: with this client's URLs, and with validators for its cache."""

import hashlib
import threading
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base
from mockagent.agent.call.variables import scope_for
from mockagent.agent.card import signing
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import stem
from mockagent.protocol import dialects, wire
from mockagent.protocol.card import MUTUAL_TLS
from mockagent.protocol.jsontext import Json, dumps, present
from mockagent.scenario import endpoints, patches, templates
from mockagent.scenario.fake import Fake

_CACHED_BASES = 16


class ServedCard(NamedTuple):
    body: bytes
    etag: str


def as_served(card: Any) -> ServedCard:
    body = dumps(card)
    digest = hashlib.sha256(body).hexdigest()[:32]
    return ServedCard(body, f'"{digest}"')


def _requires_mutual_tls(behaviour: Behaviour) -> bool:
    names = chain.from_iterable(behaviour.requirements)
    return any(MUTUAL_TLS in behaviour.schemes[name] for name in names)


class Publisher:
    """Builds one scenario's cards for one agent."""

    def __init__(self, behaviour: Behaviour, seed: int, agent_path: str, grpc_port: Callable[[bool], int]) -> None:
        """Raises ScenarioError if the scenario needs something that this installation lacks."""
        scenario = behaviour.scenario
        self._endpoints = endpoints.advertised(scenario)
        self._agent_path = agent_path
        self._grpc_port = 0
        advertises_own_grpc = any(each.binding == wire.GRPC and not each.url for each in self._endpoints)
        if behaviour.interfaces[wire.GRPC] or advertises_own_grpc:
            self._grpc_port = grpc_port(_requires_mutual_tls(behaviour))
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
                    oldest = next(iter(self._served))
                    del self._served[oldest]
                self._served[base] = as_served(self.public(base))
            return self._served[base]

    def public(self, base: Base) -> Any:
        discovery = self._behaviour.scenario.discovery
        scope = self._scope(base)
        if discovery.card is None:
            card = self.build(self._behaviour.card, base)
        else:
            card = templates.render(discovery.card, scope)
        return patches.apply(card, discovery.patch, scope)

    def _scope(self, base: Base) -> templates.Scope:
        # A fresh source each time, so that fake text does not change the card between fetches.
        scope = scope_for(base, Fake(stem(self._seed)))
        scope["base"]["grpc"] = f"{base.host}:{self._grpc_port}"
        return scope

    def build(self, card: Json, base: Base) -> Json:
        scenario = self._behaviour.scenario
        scope = self._scope(base)
        interfaces = []
        for endpoint in self._endpoints:
            for version in dict.fromkeys(scenario.versions):
                if version in dialects.SPOKEN_OVER[endpoint.binding]:
                    interfaces.append(self._interface(endpoint, version, base, scope))
        first = {"name": card["name"], "description": card["description"], "supportedInterfaces": interfaces}
        built = dialects.card_for(scenario.versions, first | templates.render_card_urls(card, scope))
        if scenario.discovery.sign:
            return signing.sign(built, scenario.discovery.sign, base.url)
        return built

    def _interface(self, endpoint: endpoints.Endpoint, version: str, base: Base, scope: templates.Scope) -> Json:
        binding = wire.BINDINGS[endpoint.binding]
        if endpoint.binding == wire.GRPC:
            url = scope["base"]["grpc"]
            tenant = (self._agent_path + endpoint.tenant).rstrip("/")
        else:
            url = binding.scheme + base.url.removeprefix("http") + endpoint.path[1:]
            tenant = endpoint.tenant
        if endpoint.url:
            url = templates.render_text(endpoint.url, scope)
        if not dialects.BY_VERSION[version].has_tenants:
            tenant = ""
        return present(
            url=url,
            protocolBinding=binding.card_name or endpoint.binding,
            protocolVersion=version,
            tenant=tenant or None,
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
        self.last_base = base
        self._announced = min(self.valid_from, self._now())
        return self._announced
