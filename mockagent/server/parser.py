"""HTTP requests from bytes, by httptools, refused at the limits before the memory is spent."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

import httptools

from mockagent.control.context import too_large
from mockagent.errors import ControlError
from mockagent.limits import Limits


class ParsedRequest(NamedTuple):
    method: str
    target: bytes
    version: str
    headers: dict[str, str]
    body: bytes
    keep_alive: bool


@lru_cache(maxsize=256)
def _header_name(raw: bytes) -> str:
    return raw.decode("latin-1").lower()


class RequestParser:
    def __init__(self, limits: Limits) -> None:
        self.requests: deque[ParsedRequest] = deque()
        self.wants_continue = False
        self.is_mid_request = False
        self.after_upgrade = b""
        """What followed a WebSocket handshake in the same read."""
        self._limits = limits
        self._parser = httptools.HttpRequestParser(self)
        self._begin()

    def _begin(self) -> None:
        self._target = b""
        self._headers: dict[str, str] = {}
        self._body = bytearray()
        self._parsed_head_bytes = 0
        self._unparsed_bytes = 0
        self._in_head = True

    def feed(self, data: bytes) -> None:
        """Raises ControlError. Requests that were complete before the fault are kept."""
        self._unparsed_bytes += len(data)
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError as error:
            if isinstance(error.__context__, ControlError):
                raise error.__context__ from None
            message = f"not a valid HTTP request: {error}"
            if data.startswith(b"\x16\x03"):
                message += ". For https, start the mock with --tls"
            raise ControlError(400, message) from None
        # httptools holds on to an unfinished header or trailer, so what it has not reported is bounded here.
        if self._unparsed_bytes > self._limits.head_bytes:
            raise self._head_too_large()

    def _upgrade(self, rest: bytes) -> None:
        """httptools stops at any Upgrade header. Unless it is a WebSocket's, read the request again without it."""
        request = self.requests[-1]
        if request.method == "CONNECT" or request.headers.get("upgrade", "").lower() == "websocket":
            self.after_upgrade = rest
            self.requests[-1] = request._replace(keep_alive=False)
            return
        self.requests.pop()
        fields = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items() if name != "upgrade")
        start = b"%b %b HTTP/%b\r\n" % (request.method.encode(), request.target, request.version.encode())
        self._parser = httptools.HttpRequestParser(self)
        self._headers["upgrade"] = request.headers.get("upgrade", "")  # for the matchers and the journal
        self.feed(start + fields.encode("latin-1") + b"\r\n" + rest)

    def _head_too_large(self) -> ControlError:
        limit = self._limits.head_bytes
        return ControlError(431, f"the request's head is larger than {limit} bytes (limit head-bytes)")

    # httptools calls these.

    def on_url(self, piece: bytes) -> None:
        self.is_mid_request = True
        self._target += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        self._parsed_head_bytes += len(name) + len(value) + 4
        if self._parsed_head_bytes + len(self._target) > self._limits.head_bytes:
            raise self._head_too_large()
        if self._in_head:
            key = _header_name(name)
            text = value.decode("latin-1").rstrip(" \t")
            if key in self._headers:
                separator = "; " if key == "cookie" else ", "
                text = self._headers[key] + separator + text
            self._headers[key] = text

    def on_headers_complete(self) -> None:
        self._in_head = False
        self._unparsed_bytes = 0
        if int(self._headers.get("content-length", 0)) > self._limits.body_bytes:
            raise too_large(self._limits.body_bytes)
        if "host" not in self._headers and self._parser.get_http_version() == "1.1":  # RFC 9112, 3.2
            raise ControlError(400, "an HTTP/1.1 request needs a Host header")
        self.wants_continue = "expect" in self._headers

    def on_body(self, piece: bytes) -> None:
        self._unparsed_bytes = 0
        if len(self._body) + len(piece) > self._limits.body_bytes:
            raise too_large(self._limits.body_bytes)
        self._body += piece

    def on_message_complete(self) -> None:
        parser = self._parser
        method = parser.get_method().decode()
        version = parser.get_http_version()
        keep_alive = parser.should_keep_alive() and version == "1.1"
        self.requests.append(ParsedRequest(method, self._target, version, self._headers, bytes(self._body), keep_alive))
        self.is_mid_request = False
        self.wants_continue = False
        self._begin()
