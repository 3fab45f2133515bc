"""One HTTP exchange, from any source."""

import zlib
from collections.abc import Iterable
from enum import Enum
from typing import Any

from msgspec import Struct

from mockagent.limits import MIB

MOST_BYTES = 256 * MIB
"""Of a whole recording."""
_UNREAD_ENCODINGS = {"br": "Brotli", "zstd": "Zstandard"}


class RecordingError(ValueError):
    pass


class Ending(Enum):
    WHOLE = "the reply came to its end"
    BROKEN = "the agent's connection broke"
    OPEN = "the client left first, or the recording ended"


class Recorded(Struct, kw_only=True):
    method: str
    url: str
    request_headers: dict[str, str]
    """Names are in lower case."""
    request_body: bytes
    status: int = 0
    """Zero if there was no reply."""
    headers: dict[str, str] = {}
    body: bytes | bytearray = b""
    why_no_body: str = ""
    """Where a file lacks the body of the reply, words such as `was saved without its body`."""
    ending: Ending = Ending.WHOLE
    began: float = 0
    """In seconds, from any fixed moment."""
    arrivals: list[tuple[int, float]] = []
    """How much of the body had come by when, as far as the source knows."""


def headers_from(pairs: Iterable[tuple[Any, Any]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for written, value in pairs:
        name = str(written).lower()
        earlier = f"{headers[name]}; " if name.endswith("cookie") and name in headers else ""
        headers[name] = earlier + _header_value(value)
    return headers


def _header_value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value)


def decoded(body: bytes, headers: dict[str, str]) -> bytes:
    """Some tools decompress a body and keep its header, so the body decides. Raises RecordingError past the limit."""
    if not body.startswith(b"\x1f\x8b") and "deflate" not in headers.get("content-encoding", ""):
        return body
    for window_bits in (47, -15):  # gzip or zlib, and then bare deflate
        try:
            plain = zlib.decompressobj(window_bits).decompress(body, MOST_BYTES // 4)
        except zlib.error:
            continue
        if len(plain) == MOST_BYTES // 4:
            raise RecordingError(f"a body is larger than {MOST_BYTES // 4 // MIB} MiB once decompressed. Remove it")
        return plain or body
    return body


def why_unreadable(exchange: Recorded) -> str | None:
    """The reply's body may be missing, or still in a compression that `decoded` cannot undo."""
    if exchange.why_no_body:
        return exchange.why_no_body
    name = _UNREAD_ENCODINGS.get(exchange.headers.get("content-encoding", "").strip().lower())
    is_plain = bytes(exchange.body[:40]).lstrip().startswith((b'{"', b"{\n", b"{\r", b"data:", b"event:", b"id:", b":"))
    if name is None or is_plain or not exchange.body:
        return None
    return f"is in {name}"
