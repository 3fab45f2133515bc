"""The OAuth2 access tokens that an agent has issued."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import NamedTuple

LIFETIME_SECONDS = 3600
_MOST = 10_000


class Grant(NamedTuple):
    client: str
    scopes: frozenset[str]
    expires_at: float


class Tokens:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._lock = threading.Lock()
        self._grants: OrderedDict[str, Grant] = OrderedDict()

    def issue(self, client: str, scopes: Iterable[str]) -> str:
        token = secrets.token_hex(16)
        with self._lock:
            self._grants[token] = Grant(client, frozenset(scopes), self._now() + LIFETIME_SECONDS)
            if len(self._grants) > _MOST:
                self._grants.popitem(last=False)
        return token

    def valid(self, token: str) -> Grant | None:
        grant = self._grants.get(token)
        return grant if grant and grant.expires_at > self._now() else None

    def expire_all(self) -> int:
        with self._lock:
            count = len(self._grants)
            self._grants.clear()
        return count
