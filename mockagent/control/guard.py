"""Who may use the control API. A web page that the developer happens to have open may not."""

import hmac
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from flask import request

from mockagent.control.context import current_context
from mockagent.errors import ControlError
from mockagent.protocol.errors import quote
from mockagent.webhooks.guard import is_loopback, literal_address


def _host_and_netloc(url: str) -> tuple[str, str]:
    """The host, and the host with its port."""
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return "", ""
    return parts.hostname or "", parts.netloc


@lru_cache(maxsize=256)
def _is_private(host: str) -> bool:
    """Whether it is an address, or a name that nobody can register, such as `mockagent` or `mockagent.default.svc`."""
    name = host.rstrip(".")
    if literal_address(name) or "." not in name:
        return bool(name)
    stands_for_a_public_name = name.endswith((".example", ".invalid"))  # RFC 2606
    return not stands_for_a_public_name and _public_suffixes().publicsuffix(name) is None


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList  # few servers need it, so a start does not wait for it

    return PublicSuffixList(accept_unknown=False)


def refuse_foreign_caller() -> None:
    context = current_context()
    public_host, public_netloc = _host_and_netloc(context.public_url or "")
    host, netloc = _host_and_netloc("//" + request.headers.get("Host", "localhost"))
    is_public_host = bool(host) and host == public_host
    # Under any other name, the caller may be a web page whose owner has pointed that name here (DNS rebinding).
    is_own_host = is_loopback(host) or is_public_host or (not context.on_loopback and _is_private(host))
    if not is_own_host:
        advice = "Use localhost or an address, or start the mock with --public-url"
        raise ControlError(403, f"the control API refuses the Host {quote(netloc)}. {advice}")
    origin = request.headers.get("Origin")
    if origin is None:
        return
    origin_host, origin_netloc = _host_and_netloc(origin)
    is_own_origin = bool(origin_netloc) and origin_netloc in (netloc, public_netloc)
    if not is_loopback(origin_host) and not is_own_origin:
        advice = "Call it from its own origin, from a loopback one or from outside a browser"
        raise ControlError(403, f"the control API refuses the Origin {quote(origin)}. {advice}")


def require_token() -> None:
    wanted = current_context().control_token
    if not wanted:
        return
    if not hmac.compare_digest(_given_token().strip(b" "), wanted.encode()):
        raise ControlError(401, "the control API needs the header Authorization: Bearer <--control-token>")


def _given_token() -> bytes:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.encode("latin-1")  # which gives back the bytes that WSGI has read so
    if "Upgrade" in request.headers:  # a browser cannot put a header on a WebSocket
        return request.args.get("token", "").encode()
    return b""
