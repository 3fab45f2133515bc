"""Facts of WebSockets (RFC 6455), for the binding and the control API alike."""

from collections.abc import Mapping

SUBPROTOCOL = "a2a.v1"
NORMAL = 1000
GOING_AWAY = 1001
UNSUPPORTED_DATA = 1003
TRY_AGAIN_LATER = 1013


def handshake_problem(method: str | None, headers: Mapping[str, str]) -> str | None:
    """What keeps a request from being a handshake. Header names are in lower case."""
    if method != "GET" or headers.get("upgrade", "").lower() != "websocket":
        return "This URL takes a WebSocket. Connect with a WebSocket client."
    if "upgrade" not in headers.get("connection", "").lower() or not headers.get("sec-websocket-key"):
        return "A WebSocket handshake needs the headers Connection: Upgrade and Sec-WebSocket-Key."
    if headers.get("sec-websocket-version") != "13":
        return "Send Sec-WebSocket-Version: 13."
    return None
