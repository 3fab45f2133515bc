"""Names that the bindings share: versions, bindings, headers, paths and media types."""

from collections.abc import Mapping

V1 = "1.0"
V03 = "0.3"
VERSIONS = (V1, V03)

JSONRPC = "JSONRPC"
REST = "HTTP+JSON"
WEBSOCKET = "WEBSOCKET"
GRPC = "GRPC"
BINDINGS = (JSONRPC, REST, WEBSOCKET, GRPC)
# A binding outside the specification goes by a URI in a card (section 5.8).
CARD_NAMES = {WEBSOCKET: "https://a2a-protocol.org/bindings/experimental-websocket/v1"}
BINDING_ALIASES = {"rest": REST, "ws": WEBSOCKET, **{uri: name for name, uri in CARD_NAMES.items()}}
SPOKEN_OVER = {JSONRPC: VERSIONS, REST: VERSIONS, WEBSOCKET: (V1,), GRPC: (V1,)}

VERSION_HEADER = "A2A-Version"
EXTENSIONS_HEADER = {V1: "A2A-Extensions", V03: "X-A2A-Extensions"}
TOKEN_HEADER = "X-A2A-Notification-Token"
VERSION_KEY = VERSION_HEADER.lower()
EXTENSIONS_KEYS = tuple(name.lower() for name in EXTENSIONS_HEADER.values())

CARD_PATH = "/.well-known/agent-card.json"
LEGACY_CARD_PATH = "/.well-known/agent.json"
WELL_KNOWN_PATHS = (CARD_PATH, LEGACY_CARD_PATH)

JSON = "application/json"
A2A_JSON = "application/a2a+json"
SSE = "text/event-stream"


def major_minor(version: str) -> str:
    """A patch number plays no part in negotiation (section 3.6)."""
    return version if version == V1 else ".".join(version.strip().split(".")[:2])


def service_parameter(key: str, headers: Mapping[str, str], query: Mapping[str, str]) -> str:
    """A header, or the query parameter that may stand in for it (section 3.6.1)."""
    if key in headers or not query:
        return headers.get(key, "")
    return next((value for name, value in query.items() if name.lower() == key), "")
