"""A second port for the same agents, opened when a fault first names it. A redirect to it leaves the origin."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from mockagent.control.context import CONTEXT_KEY, ServerContext
from mockagent.limits import Limits
from mockagent.server.connection import App
from mockagent.server.listener import Listener

if TYPE_CHECKING:
    from mockagent.server.tls import Authority


class OtherPort:
    def __init__(
        self, app: App, context: Callable[[], ServerContext], host: str, limits: Limits, tls: "Authority | None"
    ) -> None:
        self._app = app
        self._context = context
        self._host = host
        self._limits = limits
        self._tls = tls
        self._lock = threading.Lock()
        self._listener: Listener | None = None
        self._is_closed = False

    def port(self) -> int:
        """Raises OSError."""
        with self._lock:
            if self._is_closed:
                raise ConnectionAbortedError("the server has stopped")
            if self._listener is None:
                ssl_context = self._tls.server_context if self._tls else None
                environ = {CONTEXT_KEY: self._context()}
                self._listener = Listener(self._app, self._host, 0, self._limits, environ, ssl_context)
            return self._listener.port

    def hang_up(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._listener:
            self._listener.hang_up()

    def join(self) -> None:
        if self._listener:
            self._listener.join()
