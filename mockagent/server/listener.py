"""The socket server. One thread holds the selector, and serves each ready connection itself.

Threads that pass the GIL between cores cost more than a request does, so a connection gets a thread of its own only
once it has to wait. Its thread then hands the selector to a new one, and stays with it. A request that knows that it
will wait says so. For one that is merely slow, the watchdog thread makes the hand-off.

The usual WSGI servers each lack something that a mock needs: starting in a thread of someone else's
test process within a millisecond, keeping connections alive, carrying flask-sock, or letting a
fault reach the socket.
"""

import errno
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
_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
_FAREWELL_SECONDS = 0.25
_LONGEST_STEP_SECONDS = 0.025


def _listening_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET
    if ":" in host:
        family = socket.AF_INET6
    is_dual_stack = host == "::" and socket.has_dualstack_ipv6()
    return socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=is_dual_stack)


def _host_in_url(host: str) -> str:
    name = _LOOPBACK_FOR_WILDCARD.get(host, host)
    if ":" in name:
        return f"[{name}]"
    return name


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
        self._socket = _listening_socket(host, port)
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        name = _host_in_url(host)
        scheme = "https" if tls else "http"
        self.url = f"{scheme}://{name}:{self.port}/"
        self._pid = os.getpid()
        self._tls = tls
        self._app = app
        self._limits = limits
        self._environ = wsgi.server_environ(name, self.port) | (environ or {})
        self._connections: set[Connection] = set()
        self._threads: set[threading.Thread] = set()
        self._last_to_end: threading.Thread | None = None
        self._lock = threading.RLock()
        self._being_served: Connection | None = None
        """The connection that the selector's thread is serving."""
        self._steps_begun = 0
        self._selector_stopped = threading.Event()
        self._stop_receiver, self._stop_sender = socket.socketpair()
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._selector.register(self._stop_receiver, selectors.EVENT_READ)
        if not (self._spawn(self._watch_deadlines) and self._spawn(self._run_selector)):
            self._selector_stopped.set()
            for resource in (self._selector, self._socket, self._stop_receiver, self._stop_sender):
                resource.close()
            raise OSError(errno.EAGAIN, "The system allows no more threads")

    def _spawn(self, job: Callable[[], None]) -> bool:
        def run() -> None:
            try:
                job()
            finally:
                # Each thread joins the one that ended before it, so that `join` need only join the last.
                with self._lock:
                    self._threads.remove(thread)
                    previous = self._last_to_end
                    self._last_to_end = thread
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

    def _run_selector(self) -> None:
        while True:
            for key, _ in self._selector.select():
                if key.fileobj is self._stop_receiver:
                    self._selector_stopped.set()
                    return
                if key.fileobj is self._socket:
                    self._accept()
                elif not self._serve_once(key.data):
                    return

    def _serve_once(self, connection: Connection) -> bool:
        """Whether this thread still holds the selector."""
        self._being_served = connection
        self._steps_begun += 1
        is_open = connection.step()
        with self._lock:
            has_selector = self._being_served is connection
            if has_selector:
                self._being_served = None
        if not has_selector:
            self._serve_until_closed(connection, is_open)
        elif not is_open:
            self._selector.unregister(connection.client)
            self._close(connection)
        return has_selector

    def _hand_off(self, connection: Connection) -> None:
        """Give the selector to a new thread. A request's `Waiter` calls this just before it first waits."""
        with self._lock:
            if self._being_served is connection:
                self._selector.unregister(connection.client)
                self._being_served = None
                if not self._spawn(self._run_selector):
                    self._selector.register(connection.client, selectors.EVENT_READ, connection)
                    self._being_served = connection

    def _serve_until_closed(self, connection: Connection, is_open: bool = True) -> None:
        while is_open:
            is_open = connection.step()
        self._close(connection)

    def _close(self, connection: Connection) -> None:
        connection.client.close()
        self._connections.discard(connection)

    def _watch_deadlines(self) -> None:
        """Hand off the steps that last too long, and end the connections whose time is up."""
        interval = min(self._limits.socket_seconds / 4, 1)
        next_look = 0.0
        steps_at_last_look = 0
        while not self._selector_stopped.wait(_LONGEST_STEP_SECONDS):
            connection = self._being_served
            if connection and self._steps_begun == steps_at_last_look:
                self._hand_off(connection)
            steps_at_last_look = self._steps_begun
            now = realtime.monotonic()
            if now >= next_look:
                next_look = now + interval
                self._expire_overdue(now)

    def _expire_overdue(self, now: float) -> None:
        for connection in list(self._connections):
            deadline = connection.client.deadline
            if deadline and deadline < now:
                connection.client.expire()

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
        if not self._start_serving(sock):
            self._refuse_as_full(sock)

    def _start_serving(self, sock: socket.socket) -> bool:
        """Whether there was room for another connection."""
        if len(self._connections) >= self._limits.connections:
            return False
        client = ClientSocket(sock, self._limits.socket_seconds)
        connection = Connection(client, self._app, self._environ, self._limits, self._tls)
        self._connections.add(connection)
        if not self._tls:  # the selector cannot see what OpenSSL has already read
            client.before_waiting = partial(self._hand_off, connection)
            self._selector.register(client, selectors.EVENT_READ, connection)
            return True
        if self._spawn(partial(self._serve_until_closed, connection)):
            return True
        self._connections.discard(connection)
        return False

    def _refuse_as_full(self, sock: socket.socket) -> None:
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
        self._stop_sender.send(b".")
        self._selector_stopped.wait()
        for key in self._selector.get_map().values():
            if key.data:
                self._close(key.data)
        with suppress(OSError):  # stops the listening even where a forked child holds the socket
            self._socket.shutdown(socket.SHUT_RDWR)
        for each in (self._selector, self._socket, self._stop_receiver, self._stop_sender):
            each.close()
        self._interrupt_clients()

    def _interrupt_clients(self) -> None:
        clients = [each.client for each in list(self._connections)]
        # On threads of their own, because a client that has stopped reading blocks its goodbye.
        farewells = []
        for client in clients:
            if farewell := client.farewell:
                farewells.append(threading.Thread(target=farewell, daemon=True))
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
