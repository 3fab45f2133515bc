"""What all versions share on the wire: the table of bindings, headers, paths and media types."""

from collections.abc import Mapping
from enum import Flag, auto
from typing import NamedTuple


class Can(Flag):
    """What a way of talking can express. Each fault effect says which of these it needs."""

    NOTHING = 0
    HTTP = auto()
    """The reply has a status, headers and a body of bytes, and a stream is Server-Sent Events."""
    JSON = auto()
    """Results are JSON, which may take any shape."""
    BREAK = auto()
    """The connection can be reset, or closed with no goodbye."""
    ENVELOPE = auto()
    """Results travel in JSON-RPC envelopes."""


class Binding(NamedTuple):
    module: str
    """Its codec, in the package `bindings`."""
    default_path: str
    can: Can
    scheme: str = "http"
    """Of its URL, without TLS. One that has a port of its own has none."""
    card_name: str | None = None
    """A binding outside the specification goes by a URI in a card (section 5.8)."""
    alias: str | None = None


JSONRPC = "JSONRPC"
REST = "HTTP+JSON"
WEBSOCKET = "WEBSOCKET"
GRPC = "GRPC"
_WEBSOCKET_URI = "https://a2a-protocol.org/bindings/experimental-websocket/v1"
BINDINGS = {
    JSONRPC: Binding("jsonrpc", "/", Can.HTTP | Can.JSON | Can.BREAK | Can.ENVELOPE),
    REST: Binding("rest", "/rest", Can.HTTP | Can.JSON | Can.BREAK, alias="rest"),
    WEBSOCKET: Binding(
        "websocket",
        "/ws",
        Can.JSON | Can.BREAK | Can.ENVELOPE,
        scheme="ws",
        card_name=_WEBSOCKET_URI,
        alias="ws",
    ),
    GRPC: Binding("grpc", "/", Can.NOTHING, scheme=""),  # its library keeps the socket to itself
}


def _binding_names() -> dict[str, str]:
    names = {}
    for name, binding in BINDINGS.items():
        names[name] = name
        if binding.card_name:
            names[binding.card_name] = name
        if binding.alias:
            names[binding.alias] = name
    return names


BINDING_NAMES = _binding_names()
"""Each binding, by every name that it goes by."""

VERSION_HEADER = "A2A-Version"
TOKEN_HEADER = "X-A2A-Notification-Token"
VERSION_KEY = VERSION_HEADER.lower()

CARD_PATH = "/.well-known/agent-card.json"
LEGACY_CARD_PATH = "/.well-known/agent.json"
WELL_KNOWN_PATHS = (CARD_PATH, LEGACY_CARD_PATH)

JSON = "application/json"
A2A_JSON = "application/a2a+json"
SSE = "text/event-stream"


def major_minor(version: str) -> str:
    """A patch number plays no part in negotiation (section 3.6)."""
    return ".".join(version.strip().split(".")[:2])


def service_parameter(key: str, headers: Mapping[str, str], query: Mapping[str, str]) -> str:
    """A header, or the query parameter that may stand in for it (section 3.6.1)."""
    if key in headers or not query:
        return headers.get(key, "")
    for name, value in query.items():
        if name.lower() == key:
            return value
    return ""
