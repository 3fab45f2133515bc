"""Who may use the control API. A web page that the developer happens to have open may not."""

import hmac
from urllib.parse import urlsplit

from flask import request

from mockagent.control.context import current_context
from mockagent.errors import ControlError
from mockagent.protocol.errors import quote
from mockagent.webhooks.guard import is_loopback


def _host_and_netloc(url: str) -> tuple[str, str]:
    """The host, and the host with its port."""
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return "", ""
    return parts.hostname or "", parts.netloc


def refuse_foreign_caller() -> None:
    context = current_context()
    public_host, public_netloc = _host_and_netloc(context.public_url or "")
    host, netloc = _host_and_netloc("//" + request.headers.get("Host", "localhost"))
    is_public_host = bool(host) and host == public_host
    # A foreign Host on a loopback socket means that a name was pointed here (DNS rebinding).
    if context.on_loopback and not is_loopback(host) and not is_public_host:
        advice = "Use localhost, or start the mock with --public-url"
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
    given = _given_token().strip(" ")
    # WSGI reads a header's bytes as Latin-1, and a client may have meant that or UTF-8.
    readings = (given.encode(), given.encode("latin-1", "backslashreplace"))
    if not any(hmac.compare_digest(each, wanted.encode()) for each in readings):
        raise ControlError(401, "the control API needs the header Authorization: Bearer <--control-token>")


def _given_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token
    if "Upgrade" in request.headers:  # a browser cannot put a header on a WebSocket
        return request.args.get("token", "")
    return ""
