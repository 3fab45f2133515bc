"""The server that a request has reached: its agents, its public URL and its base URLs."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Protocol
from urllib.parse import urlsplit

from flask import current_app, request
from msgspec import Struct

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Base
from mockagent.agent.fleet import Fleet
from mockagent.errors import ControlError
from mockagent.protocol.errors import quote
from mockagent.protocol.http import gunzip
from mockagent.web.environ import Environ

CONTEXT_KEY = "mockagent.context"
_ZIPPED = ("gzip", "x-gzip")
_HOST = re.compile(r"([\w.-]{1,255}|\[[0-9a-fA-F:.]+\])(:\d{1,5})?", re.ASCII)


class Certificates(Protocol):
    ca_pem: bytes

    def client_pem(self, name: str) -> bytes: ...


class ServerContext(Struct):
    fleet: Fleet
    public_url: str | None
    control_token: str | None
    on_loopback: bool
    certificates: Certificates | None
    planned_grpc_port: Callable[[bool], int]
    """As `Dependencies.grpc_port`, but it opens nothing."""
    has_one_agent: bool = False
    own_url: str = "http://localhost/"

    def base(self, environ: Environ, agent_path: str = "") -> Base:
        if self.public_url:
            return base_at(self.public_url + agent_path)
        host = environ.get("HTTP_HOST") or f"{environ['SERVER_NAME']}:{environ['SERVER_PORT']}"
        return _base_for(environ["wsgi.url_scheme"], host, environ.get("SCRIPT_NAME", ""), agent_path)

    def read_body(self, environ: Environ) -> bytes:
        """The socket server has refused a larger body already. Another WSGI server has not."""
        limit = self.fleet.dependencies.limits.body_bytes
        stated = environ.get("CONTENT_LENGTH", "")
        length = int(stated) if stated.isdecimal() else None
        body: bytes = b""
        if length is None and environ.get("wsgi.input_terminated"):
            body = environ["wsgi.input"].read(limit + 1)
        elif length and length <= limit:
            body = environ["wsgi.input"].read(length)
        if (length or len(body)) > limit:
            raise too_large(limit)
        if environ.get("HTTP_CONTENT_ENCODING", "").lower() in _ZIPPED:
            return _unzipped(body, limit)
        return body


def _unzipped(body: bytes, limit: int) -> bytes:
    """A body that is not what it claims to be is left for the binding to refuse."""
    try:
        plain = gunzip(body, limit + 1)
    except ValueError:
        return body
    if len(plain) > limit:
        raise too_large(limit)
    return plain


def too_large(limit: int) -> ControlError:
    return ControlError(413, f"the request body is larger than {limit} bytes. Send less, or raise the limit body-bytes")


@lru_cache(maxsize=2048)
def _base_for(scheme: str, host: str, root: str, agent_path: str) -> Base:
    try:
        if _HOST.fullmatch(host):
            return base_at(f"{scheme}://{host}{root}/{agent_path}")
    except ValueError:
        pass
    raise ControlError(400, f"the Host header {quote(host)} is no host name")


def base_at(url: str) -> Base:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if ":" in host:
        host = f"[{host}]"
    default_port = 443 if parts.scheme == "https" else 80
    return Base(url, host, parts.port or default_port)


def context_of(environ: Environ) -> ServerContext:
    """In-process agents share one Flask app, and each socket server names its own context."""
    context: ServerContext = environ.get(CONTEXT_KEY) or current_app.extensions[CONTEXT_KEY]
    return context


def current_context() -> ServerContext:
    return context_of(request.environ)


def base_of(agent: Agent) -> Base:
    return current_context().base(request.environ, agent.path)
