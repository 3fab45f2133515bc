"""The card as it is served: with this client's URLs, and with validators for its cache."""

import hashlib
import threading
from typing import Any, NamedTuple

from mockagent.agent.call import Base
from mockagent.agent.content import scope_for
from mockagent.agent.profile import Profile
from mockagent.protocol import wire
from mockagent.protocol.jsontext import Json, dumps
from mockagent.scenario import templates
from mockagent.scenario.fake import Fake

_CACHED_BASES = 16


class ServedCard(NamedTuple):
    body: bytes
    etag: str


class Publisher:
    """Builds one scenario's cards for one agent."""

    def __init__(self, profile: Profile, seed: str) -> None:
        self._profile = profile
        self._seed = seed
        self._served: dict[Base, ServedCard] = {}
        self._lock = threading.Lock()

    def served(self, base: Base) -> ServedCard:
        with self._lock:
            if base not in self._served:
                if len(self._served) >= _CACHED_BASES:
                    del self._served[next(iter(self._served))]
                body = dumps(self.public(base))
                self._served[base] = ServedCard(body, f'"{hashlib.sha256(body).hexdigest()[:32]}"')
            return self._served[base]

    def public(self, base: Base) -> Any:
        return self.build(self._profile.card, base)

    def build(self, card: Json, base: Base) -> Json:
        # A fresh source each time, so that fake text does not change the card between fetches.
        scope = scope_for(base, Fake(self._seed))
        interfaces = [{"url": base.url, "protocolBinding": wire.JSONRPC, "protocolVersion": wire.V1}]
        first = {"name": card["name"], "description": card["description"], "supportedInterfaces": interfaces}
        return first | templates.render_card_urls(card, scope)


class Freshness:
    """Last-Modified, which counts whole seconds, for a card that can change twice in one."""

    def __init__(self, now: int) -> None:
        self.valid_from = now
        """The earliest If-Modified-Since that proves the client has the current card."""
        self._announced = 0

    def changed(self, now: int) -> None:
        self.valid_from = max(now, self._announced + 1)

    def last_modified(self, now: int) -> int:
        self._announced = min(self.valid_from, now)
        return self._announced
