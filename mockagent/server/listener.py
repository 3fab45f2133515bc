"""The socket server: a thread for each connection.

The usual WSGI servers each lack something that a mock needs: starting in a thread of someone else's
test process within a millisecond, keeping connections alive, carrying flask-sock, or letting a
fault reach the socket.
"""

import selectors
import socket
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from mockagent import realtime
from mockagent.limits import Limits
from mockagent.server import wsgi
from mockagent.server.client_socket import ClientSocket
from mockagent.server.connection import App, converse
from mockagent.web.environ import Environ

if TYPE_CHECKING:
    from ssl import SSLContext

_BACKLOG = 2048
_FAREWELL_SECONDS = 0.25


class Listener:
    def __init__(
        self,
        app: App,
        host: str,
        port: int,
        limits: Limits,
        environ: Environ | None = None,
        tls: "SSLContext | None" = None,
    ) -> None:
        """Raises OSError if the address cannot be had."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        self._socket = socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both)
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        name = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
        name = f"[{name}]" if ":" in name else name
        self.url = f"{'https' if tls else 'http'}://{name}:{self.port}/"
        self._tls = tls
        self._app = app
        self._limits = limits
        self._environ = wsgi.server_environ(name, self.port) | (environ or {})
        self._threads: dict[ClientSocket, threading.Thread] = {}
        self._last_to_end: threading.Thread | None = None
        self._lock = threading.Lock()
        self._alarm, self._bell = socket.socketpair()
        self._acceptor = threading.Thread(target=self._run, name="mockagent-accept", daemon=True)
        self._acceptor.start()

    def _run(self) -> None:
        tick = min(self._limits.socket_seconds / 4, 1)
        next_look = realtime.monotonic() + tick
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            selector.register(self._alarm, selectors.EVENT_READ)
            while not any(key.fileobj is self._alarm for key, _ in selector.select(tick)):
                self._accept()
                if (now := realtime.monotonic()) >= next_look:
                    next_look = now + tick
                    for client in list(self._threads):
                        if (client.deadline or now) < now:
                            client.expire()

    def _accept(self) -> None:
        try:
            sock, _ = self._socket.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return
        except OSError:  # out of descriptors: the backlog holds the client until one is free
            threading.Event().wait(0.05)
            return
        sock.setblocking(True)
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # a peer can vanish under an idle stream
        client = ClientSocket(sock, self._limits.socket_seconds)
        if len(self._threads) < self._limits.connections:
            thread = threading.Thread(target=self._serve, args=(client,), name="mockagent-connection", daemon=True)
            self._threads[client] = thread
            try:
                thread.start()
                return
            except RuntimeError:  # the system's own limit on threads
                del self._threads[client]
        message = f"the server has {len(self._threads)} connections. Close some, or raise the limit connections"
        with sock, suppress(OSError):
            sock.setblocking(False)
            sock.send(wsgi.refusal(503, message))
            sock.shutdown(socket.SHUT_WR)
            sock.recv(65536)

    def _serve(self, client: ClientSocket) -> None:
        try:
            converse(client, self._app, self._environ, self._limits, self._tls)
        finally:
            client.close()
            # Each thread joins the one that ended before it, so that `close` need only join the last.
            with self._lock:
                previous, self._last_to_end = self._last_to_end, self._threads.pop(client)
            if previous:
                previous.join()

    def hang_up(self) -> None:
        """Stop accepting, and end every connection."""
        self._bell.close()
        self._acceptor.join()
        self._socket.close()
        self._alarm.close()
        clients = list(self._threads)
        # On threads of their own, because a client that has stopped reading blocks its goodbye.
        farewells = [threading.Thread(target=job, daemon=True) for each in clients if (job := each.farewell)]
        for thread in farewells:
            thread.start()
        until = realtime.monotonic() + _FAREWELL_SECONDS
        for thread in farewells:
            thread.join(max(until - realtime.monotonic(), 0))
        for client in clients:
            client.interrupt()
        for thread in farewells:
            thread.join()

    def join(self) -> None:
        for thread in list(self._threads.values()):
            thread.join()
        if self._last_to_end:
            self._last_to_end.join()
