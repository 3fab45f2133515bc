"""What an agent's authorization server has issued: codes, access tokens and refresh tokens."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from mockagent.limits import Limits


class TokenKind(NamedTuple):
    name: str
    seconds: int


ACCESS = TokenKind("access token", 3600)
REFRESH = TokenKind("refresh token", 30 * 86400)
CODE = TokenKind("authorization code", 600)
DEVICE = TokenKind("device code", 600)


class Grant(NamedTuple):
    client: str
    scopes: tuple[str, ...]
    login: str = ""
    """Shared by all that came of one approval."""
    request: dict[str, str] = {}
    """What the authorization request said that its code must be held to."""
    approved_at: int | None = None
    """When the user logged in, in seconds since 1970."""


class Tokens:
    def __init__(self, now: Callable[[], float], limits: Limits) -> None:
        self.limit_remark = ""
        """For the end of a refusal, once a token has been forgotten."""
        self._now = now
        self._most = limits.tokens
        self._lock = threading.Lock()
        self._grants: OrderedDict[tuple[TokenKind, str], tuple[Grant, float]] = OrderedDict()

    def issue(self, kind: TokenKind, grant: Grant, token: str | None = None) -> str:
        token = token or secrets.token_hex(16)
        with self._lock:
            self._grants[kind, token] = grant, self._now() + kind.seconds
            if len(self._grants) > self._most:
                self._grants.popitem(last=False)
                self.limit_remark = f" It may have been forgotten, to make room (limit tokens: {self._most})."
        return token

    def valid(self, kind: TokenKind, token: str) -> Grant | None:
        grant, expires_at = self._grants.get((kind, token), (None, 0))
        if expires_at <= self._now():
            return None
        return grant

    def has_expired(self, kind: TokenKind, token: str) -> bool:
        return (kind, token) in self._grants and self.valid(kind, token) is None

    def spend(self, kind: TokenKind, token: str) -> bool:
        """Of two requests that spend one token, the first has it."""
        with self._lock:
            return self._grants.pop((kind, token), None) is not None

    def revoke(self, is_meant: Callable[[TokenKind, Grant], bool]) -> int:
        with self._lock:
            keys = []
            for (kind, token), (grant, _) in self._grants.items():
                if is_meant(kind, grant):
                    keys.append((kind, token))
            for key in keys:
                del self._grants[key]
        return len(keys)

    def expire_all(self) -> int:
        """Access tokens only, so that a test can see its client refresh one."""
        return self.revoke(lambda kind, grant: kind is ACCESS)
