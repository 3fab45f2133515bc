"""Posting webhooks, to the addresses that the guard has checked and to no others."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, quote, urlsplit

from mockagent.agent.request.delivery import DeliveryError
from mockagent.limits import Limits
from mockagent.webhooks.guard import Blocked, WebhookGuard

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor


class Sender:
    def __init__(self, guard: WebhookGuard, limits: Limits) -> None:
        self._guard = guard
        self._limits = limits
        self._lock = threading.Lock()
        self._pool: ThreadPoolExecutor | None = None
        self._sockets: set[socket.socket] = set()
        self._closed = False

    def refusal(self, url: str) -> str | None:
        try:
            self._guard.addresses(url)
        except Blocked as blocked:
            return str(blocked)
        return None

    def submit(self, job: Callable[[], None]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        with self._lock:
            if not self._closed:
                # A thread for each busy config, so that a receiver that hangs holds up no other.
                self._pool = self._pool or ThreadPoolExecutor(self._limits.connections, "mockagent-webhook")
                self._pool.submit(job)

    def post(self, url: str, headers: dict[str, str], body: bytes) -> int:
        from http.client import HTTPException

        from urllib3.exceptions import HTTPError

        failure: Exception | None = None
        try:
            # Checked again, because a name can resolve differently than at registration.
            for address in self._guard.addresses(url):
                try:
                    return self._post(address, urlsplit(url), headers, body)
                except ConnectionRefusedError as error:
                    failure = error
                except (OSError, HTTPException, HTTPError, ValueError) as error:
                    failure = failure or error
                    break
        except Blocked as blocked:
            failure = blocked
        raise DeliveryError("Undelivered", f"no reply from the webhook: {failure}")

    def _post(self, address: str, url: SplitResult, headers: dict[str, str], body: bytes) -> int:
        """One request on a connection of its own. A bare connection follows no redirect and no proxy."""
        from urllib3.connection import HTTPConnection

        port = url.port or (443 if url.scheme == "https" else 80)
        seconds = self._limits.webhook_seconds
        connection = HTTPConnection(address, port, timeout=seconds)
        with socket.create_connection((address, port), seconds) as plain, plain.dup() as handle:
            with self._lock:
                if self._closed:
                    raise OSError("the mock is stopping")
                self._sockets.add(handle)
            try:
                plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.sock = _secured(plain, url.hostname) if url.scheme == "https" else plain
                target = quote((url.path or "/") + (f"?{url.query}" if url.query else ""), safe="/?%&=+:@,;$!*'()")
                own = {"Host": url.netloc.rpartition("@")[2], "User-Agent": "mockagent", "Connection": "close"}
                connection.request("POST", target, body, own | headers, preload_content=False)
                response = connection.getresponse()
                response.close()
                return response.status
            finally:
                connection.close()
                with self._lock:
                    self._sockets.discard(handle)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _secured(plain: socket.socket, host: str | None) -> socket.socket:
    import ssl

    return ssl.create_default_context().wrap_socket(plain, server_hostname=host)
