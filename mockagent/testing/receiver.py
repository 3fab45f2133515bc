"""A webhook receiver for tests."""

import socket
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from mockagent import realtime
from mockagent.bindings.http import as_text
from mockagent.limits import Limits
from mockagent.protocol.jsontext import Json, loads
from mockagent.server.listener import Listener
from mockagent.testing.asynchronous import blocked_loop_advice, in_a_thread
from mockagent.web.environ import HEADERS_KEY, Environ
from mockagent.webhooks.guard import is_loopback


def own_address_toward(server_url: str | None) -> str:
    """The address of this machine that a server in another container can reach. Raises OSError."""
    server = urlsplit(server_url or "")
    if not server.hostname or is_loopback(server.hostname):
        return "127.0.0.1"
    port = server.port or socket.getservbyname(server.scheme)
    with socket.create_connection((server.hostname, port), timeout=10) as connection:
        return str(connection.getsockname()[0])


class WebhookReceiver:
    """Listens from the moment it is made until `close`, or the end of its `with` block."""

    def __init__(self, host: str = "127.0.0.1", status: int = 200) -> None:
        self.status = status
        """What it answers."""
        self.deliveries: list[Json] = []
        """Each has `path`, `headers` (in lower case) and `body`."""
        self._arrived = threading.Condition()
        self._listener: Listener | None = Listener(self._receive, host, 0, Limits())
        self.url = self._listener.url

    def _receive(self, environ: Environ, start_response: Callable[..., Any]) -> list[bytes]:
        token = dict(parse_qsl(environ["QUERY_STRING"])).get("validationToken")
        if token and environ["REQUEST_METHOD"] == "GET":  # a challenge, and no delivery
            start_response("200 OK", [("Content-Type", "text/plain")])
            return [token.encode()]
        raw = environ["wsgi.input"].read()
        try:
            body = loads(raw, Limits().json_depth * 2)
        except ValueError:
            body = as_text(raw)
        start_response(f"{self.status} Webhook", [("Content-Length", "0")])
        with self._arrived:
            self.deliveries.append({"path": environ["PATH_INFO"], "headers": environ[HEADERS_KEY], "body": body})
            self._arrived.notify_all()
        return []

    def wait_for(self, count: int = 1, timeout: float = 5) -> list[Json]:
        """The deliveries, once there are `count` of them. Raises TimeoutError."""
        with self._arrived:
            deadline = realtime.monotonic() + timeout
            while len(self.deliveries) < count:
                seconds_left = deadline - realtime.monotonic()
                if seconds_left <= 0:
                    got = len(self.deliveries)
                    advice = blocked_loop_advice()
                    raise TimeoutError(f"expected {count} webhooks within {timeout:g} s, but got {got}.{advice}")
                self._arrived.wait(seconds_left)
            return list(self.deliveries)

    async def async_wait_for(self, count: int = 1, timeout: float = 5) -> list[Json]:
        """As `wait_for`, and the event loop runs meanwhile."""
        return await in_a_thread(self.wait_for, count, timeout)

    def close(self) -> None:
        listener = self._listener
        self._listener = None
        if listener and not listener.is_inherited:
            listener.hang_up()
            listener.join()

    def __enter__(self) -> "WebhookReceiver":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
