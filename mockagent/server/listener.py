"""The socket server. One thread holds the selector, and serves each ready connection itself.

Threads that pass the GIL between cores cost more than a request does, so a connection gets a thread of its own only
once it has to wait. Its thread then hands the selector to a new one, and stays with it. A request that knows that it
will wait says so. For one that is merely slow, the keeper thread makes the hand-off.

The usual WSGI servers each lack something that a mock needs: starting in a thread of someone else's
test process within a millisecond, keeping connections alive, carrying flask-sock, or letting a
fault reach the socket.
"""

import os
import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from mockagent import realtime
from mockagent.limits import Limits
from mockagent.server import wsgi
from mockagent.server.client_socket import WRITE_BYTES, ClientSocket
from mockagent.server.connection import App, Connection
from mockagent.web.environ import Environ

if TYPE_CHECKING:
    from ssl import SSLContext

_BACKLOG = 2048
_FAREWELL_SECONDS = 0.25
_LONGEST_TURN_SECONDS = 0.025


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
        self._pid = os.getpid()
        self._tls = tls
        self._app = app
        self._limits = limits
        self._environ = wsgi.server_environ(name, self.port) | (environ or {})
        self._connections: set[Connection] = set()
        self._threads: set[threading.Thread] = set()
        self._last_to_end: threading.Thread | None = None
        self._lock = threading.RLock()
        self._turn: Connection | None = None
        """The connection that the selector's thread is serving."""
        self._turns = 0
        self._released = threading.Event()
        self._alarm, self._bell = socket.socketpair()
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._selector.register(self._alarm, selectors.EVENT_READ)
        self._spawn(self._hold)
        self._spawn(self._keep)

    def _spawn(self, job: Callable[[], None]) -> bool:
        def run() -> None:
            try:
                job()
            finally:
                # Each thread joins the one that ended before it, so that `join` need only join the last.
                with self._lock:
                    self._threads.remove(thread)
                    previous, self._last_to_end = self._last_to_end, thread
                if previous:
                    previous.join()

        thread = threading.Thread(target=run, name="mockagent-server", daemon=True)
        with self._lock:
            try:
                thread.start()
            except RuntimeError:  # the system's own limit on threads
                return False
            self._threads.add(thread)
        return True

    def _hold(self) -> None:
        while True:
            for key, _ in self._selector.select():
                if key.fileobj is self._alarm:
                    self._released.set()
                    return
                if key.fileobj is self._socket:
                    self._accept()
                elif not self._take_turn(key.data):
                    return

    def _take_turn(self, connection: Connection) -> bool:
        """Whether this thread still holds the selector."""
        self._turn, self._turns = connection, self._turns + 1
        is_open = connection.step()
        with self._lock:
            holds = self._turn is connection
            if holds:
                self._turn = None
        if holds and not is_open:
            self._selector.unregister(connection.client)
        if not (holds and is_open):
            self._see_out(connection, is_open)
        return holds

    def _hand_off(self, connection: Connection) -> None:
        with self._lock:
            if self._turn is connection:
                self._selector.unregister(connection.client)
                self._turn = None
                if not self._spawn(self._hold):
                    self._selector.register(connection.client, selectors.EVENT_READ, connection)
                    self._turn = connection

    def _see_out(self, connection: Connection, is_open: bool = True) -> None:
        while is_open:
            is_open = connection.step()
        connection.client.close()
        self._connections.discard(connection)

    def _keep(self) -> None:
        """End the turns that last too long, and the connections whose time is up."""
        tick, next_look, turns = min(self._limits.socket_seconds / 4, 1), 0.0, 0
        while not self._released.wait(_LONGEST_TURN_SECONDS):
            if (connection := self._turn) and self._turns == turns:
                self._hand_off(connection)
            turns = self._turns
            if (now := realtime.monotonic()) >= next_look:
                next_look = now + tick
                for each in list(self._connections):
                    if (each.client.deadline or now) < now:
                        each.client.expire()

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
            if hasattr(socket, "TCP_NOTSENT_LOWAT"):  # or megabytes must drain before a slow reader shows progress
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, WRITE_BYTES)
        client = ClientSocket(sock, self._limits.socket_seconds)
        if len(self._connections) < self._limits.connections:
            connection = Connection(client, self._app, self._environ, self._limits, self._tls)
            self._connections.add(connection)
            if not self._tls:  # the selector cannot see what OpenSSL has already read
                client.before_waiting = partial(self._hand_off, connection)
                self._selector.register(client, selectors.EVENT_READ, connection)
                return
            if self._spawn(partial(self._see_out, connection)):
                return
            self._connections.discard(connection)
        message = f"the server has {len(self._connections)} connections. Close some, or raise the limit connections"
        with sock, suppress(OSError):
            sock.setblocking(False)
            sock.send(wsgi.refusal(503, message))
            sock.shutdown(socket.SHUT_WR)
            sock.recv(65536)

    @property
    def is_inherited(self) -> bool:
        """Whether this is a forked child's copy, which has no threads, and must leave the sockets to the parent."""
        return os.getpid() != self._pid

    def hang_up(self) -> None:
        """Stop accepting, and end every connection."""
        self._bell.send(b".")
        self._released.wait()
        for key in self._selector.get_map().values():
            if key.data:
                self._see_out(key.data, is_open=False)
        with suppress(OSError):  # stops the listening even where a forked child holds the socket
            self._socket.shutdown(socket.SHUT_RDWR)
        for each in (self._selector, self._socket, self._alarm, self._bell):
            each.close()
        clients = [each.client for each in list(self._connections)]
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
        with self._lock:
            threads = list(self._threads)
        for thread in threads:
            thread.join()
        if self._last_to_end:
            self._last_to_end.join()
