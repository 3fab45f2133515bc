"""Posting webhooks, to the addresses that the guard allows and to no others.

It writes to a bare socket. That follows no redirect and no proxy, and is out of the reach of libraries such as vcrpy,
which a test may have patched into every HTTP client of the process.
"""

import socket
import threading
from contextlib import suppress
from urllib.parse import SplitResult, quote, urlsplit

import httptools

from mockagent import realtime
from mockagent.agent.dependencies import DeliveryError, WebhookReply
from mockagent.limits import Limits
from mockagent.webhooks.guard import Blocked, WebhookGuard

USER_AGENT = "mockagent"
_MOST_REPLY_BYTES = 65536


class Sender:
    def __init__(self, guard: WebhookGuard, limits: Limits) -> None:
        self._guard = guard
        self._seconds = limits.webhook_seconds
        self._lock = threading.Lock()
        self._sockets: set[socket.socket] = set()
        self._closed = False

    def refusal(self, url: str) -> str | None:
        try:
            self._guard.addresses(url)
        except Blocked as blocked:
            return str(blocked)
        return None

    def send(self, method: str, url: str, headers: dict[str, str], body: bytes) -> WebhookReply:
        """Only a GET waits for the reply's body. Raises DeliveryError."""
        failure: Exception | None = None
        try:
            # The guard is asked again, because a name can resolve differently than at registration.
            for address in self._guard.addresses(url):
                try:
                    return self._send(address, method, urlsplit(url), headers, body)
                except ConnectionRefusedError as error:
                    failure = error
                except (OSError, ValueError, httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
                    failure = failure or error
                    break
        except Blocked as blocked:
            failure = blocked
        raise DeliveryError("Undelivered", f"no reply from the webhook: {failure}")

    def _send(self, address: str, method: str, url: SplitResult, headers: dict[str, str], body: bytes) -> WebhookReply:
        head = _request_head(method, url, headers, len(body))
        is_https = url.scheme == "https"
        default_port = 443 if is_https else 80
        port = url.port or default_port
        deadline = realtime.monotonic() + self._seconds
        # TLS takes the plain socket over, so `close` is given a duplicate to shut down.
        with socket.create_connection((address, port), self._seconds) as plain, plain.dup() as handle:
            with self._lock:
                if self._closed:
                    raise OSError("the mock is stopping")
                self._sockets.add(handle)
            try:
                sock = plain
                if is_https:
                    sock = _secured(plain, url.hostname)
                with sock:
                    sock.sendall(head.encode("latin-1") + body)
                    return _ReplyReader(wants_body=method == "GET").read(sock, deadline)
            finally:
                with self._lock:
                    self._sockets.discard(handle)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


def _request_head(method: str, url: SplitResult, headers: dict[str, str], body_length: int) -> str:
    target = url.path or "/"
    if url.query:
        target += f"?{url.query}"
    target = quote(target, safe="/?%&=+:@,;$!*'()")
    host = url.netloc.rpartition("@")[2]
    defaults = {"Host": host, "User-Agent": USER_AGENT, "Connection": "close"}
    fields = "".join(f"{name}: {value}\r\n" for name, value in (defaults | headers).items())
    return f"{method} {target} HTTP/1.1\r\n{fields}Content-Length: {body_length}\r\n\r\n"


class _ReplyReader:
    def __init__(self, wants_body: bool) -> None:
        self._wants_body = wants_body
        self._parser = httptools.HttpResponseParser(self)
        self._status = 0
        self._body = b""
        self._is_done = False

    def read(self, sock: socket.socket, deadline: float) -> WebhookReply:
        room = _MOST_REPLY_BYTES
        while not self._is_done and room > 0:
            sock.settimeout(max(deadline - realtime.monotonic(), 0.001))
            data = sock.recv(room)
            if not data:
                break
            room -= len(data)
            try:
                self._parser.feed_data(data)
            except httptools.HttpParserError:
                if not self._status:
                    raise
                break
        if not self._status:
            raise OSError("the connection closed without a reply")
        return WebhookReply(self._status, self._body)

    # httptools calls these.

    def on_headers_complete(self) -> None:
        status = self._parser.get_status_code()
        if status >= 200:
            self._status = status
            self._is_done = not self._wants_body

    def on_body(self, piece: bytes) -> None:
        self._body += piece

    def on_message_complete(self) -> None:
        self._is_done = bool(self._status)


def _secured(plain: socket.socket, host: str | None) -> socket.socket:
    import ssl

    return ssl.create_default_context().wrap_socket(plain, server_hostname=host)
