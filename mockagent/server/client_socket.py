"""One client's socket under the project's own server: reading, writing, resetting and closing it.

The socket blocks, with no timeout of its own, because a timeout costs a system call for each read
and lets a client that drips bytes stay for ever. Each phase sets `deadline`, and the server ends it.
"""

import itertools
import select
import socket
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from mockagent import realtime

if TYPE_CHECKING:
    from ssl import SSLContext, SSLSocket

_READ_BYTES = 65536
WRITE_BYTES = 32768
_HALF_CLOSED_SECONDS = 60
_LINGER_SECONDS = 1
_GRACE_SECONDS = 1
_RESET_GRACE_SECONDS = 0.02
_TLS_HANDSHAKE = b"\x16"
_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 0)
if sys.platform == "linux" and not _NOTSENT_LOWAT:  # some builds of Python lack the name, though Linux has the option
    _NOTSENT_LOWAT = 25
_LINGER_LAYOUT = "HH" if sys.platform == "win32" else "ii"
_numbers = itertools.count(1)


def _nothing() -> None:
    pass


class ClientSocket:
    def __init__(self, sock: socket.socket, patience: float) -> None:
        self.number = next(_numbers)
        self.deadline: float | None = None
        self.farewell: Callable[[], None] | None = None
        """Says goodbye when the server stops."""
        self.before_waiting: Callable[[], None] = _nothing
        """Tells the server that this connection's thread is about to wait."""
        self.handed_over = False
        self.timed_out = False
        self.pending = b""
        """Read already, but meant for whoever the socket is handed to."""
        self._sock = sock
        self._timeout = patience
        self._half_closed_at: float | None = None
        self._aborted = False
        self._is_secure = False
        self._close_lock = threading.Lock()
        self._io_lock = threading.Lock()

    def fileno(self) -> int:
        return self._sock.fileno()

    @property
    def is_open(self) -> bool:
        """False as soon as the client has closed its end, even before the server has read that."""
        descriptor = self.fileno()
        if descriptor < 0 or not hasattr(select, "POLLRDHUP"):
            return descriptor >= 0
        poller = select.poll()
        poller.register(descriptor, select.POLLRDHUP)
        return not poller.poll(0)

    def start_clock(self) -> None:
        self.deadline = realtime.monotonic() + self._timeout

    def secure(self, context: "SSLContext") -> bool:
        """Shake hands if the client speaks TLS. On this thread, so that a silent client blocks no other."""
        self.start_clock()
        if self._sock.recv(1, socket.MSG_PEEK) != _TLS_HANDSHAKE:
            return False
        with self._close_lock:
            secured = context.wrap_socket(self._sock, server_side=True, do_handshake_on_connect=False)
            self._sock = secured
        self._is_secure = True
        secured.do_handshake()
        return True

    def client_name(self) -> str | None:
        certificate: Any = cast("SSLSocket", self._sock).getpeercert()
        if not certificate:
            return None
        subject: dict[str, str] = {}
        for pairs in certificate.get("subject", ()):
            subject.update(pairs)
        return subject.get("commonName")

    def read(self) -> bytes:
        return self._sock.recv(_READ_BYTES)

    def write(self, data: bytes) -> None:
        """A client that takes nothing for too long is cut off. One that is merely slow is not."""
        if self._aborted:
            raise BrokenPipeError
        earlier = self.deadline
        if len(data) > WRITE_BYTES:
            self._write_in_pieces(data)
        elif data:
            self.start_clock()
            self._sock.sendall(data)
        self.deadline = earlier

    def _write_in_pieces(self, data: bytes) -> None:
        if _NOTSENT_LOWAT:
            # Or the kernel takes megabytes at once, and shows no progress until the client has read a third of them.
            with suppress(OSError):
                self._sock.setsockopt(socket.IPPROTO_TCP, _NOTSENT_LOWAT, 2 * WRITE_BYTES)
        view = memoryview(data)
        for start in range(0, len(data), WRITE_BYTES):
            self.start_clock()
            self._sock.sendall(view[start : start + WRITE_BYTES])

    def _is_readable(self, seconds: float | None) -> bool:
        if not hasattr(select, "poll"):
            return bool(select.select([self._sock], [], [], seconds)[0])
        poller = select.poll()  # select() cannot take a descriptor above 1023
        poller.register(self._sock, select.POLLIN)
        if seconds is None:
            return bool(poller.poll())
        return bool(poller.poll(seconds * 1000))

    def has_left(self) -> bool:
        try:
            if not self._is_readable(0):
                return False
            if self._is_secure:  # under TLS the goodbye is itself data, and cannot be told from any other
                return True
            if self._sock.recv(1, socket.MSG_PEEK):
                return False
            return not self._still_listens()
        except (OSError, ValueError):
            return True

    def _still_listens(self) -> bool:
        """A client that has only closed its writing side looks just like one that has gone. Raises OSError.

        One byte of urgent data tells them apart: a reader skips it, and a closed socket answers with a reset. A second
        would turn the first into ordinary data, and a proxy answers neither, so the benefit of the doubt ends.
        """
        if self._half_closed_at is None:
            self._half_closed_at = realtime.monotonic()
            self._sock.send(b" ", socket.MSG_OOB)
        self._sock.send(b"")
        return realtime.monotonic() < self._half_closed_at + max(self._timeout, _HALF_CLOSED_SECONDS)

    def expire(self) -> None:
        """The first call wakes a reader, which can still send 408. After a grace, a second one wakes a writer."""
        how = socket.SHUT_RD
        if self.timed_out:
            how = socket.SHUT_RDWR
        self.timed_out = True  # before the reader wakes, or it takes the end of its input for the client's leaving
        self.deadline = realtime.monotonic() + _GRACE_SECONDS
        self.interrupt(how)

    def interrupt(self, how: int = socket.SHUT_RDWR) -> None:
        """From another thread."""
        with self._close_lock, suppress(OSError):
            if self._aborted and not self.timed_out:
                how = socket.SHUT_RD  # shutting down the writing side would send a clean end ahead of the reset
            socket.socket.shutdown(self._sock, how)

    def abort(self, reset: bool) -> None:
        """Write nothing more, and let `close` end the connection: with a TCP reset, or a plain FIN."""
        if reset:
            # Some clients throw away what they have not yet parsed when the reset arrives.
            self.before_waiting()
            threading.Event().wait(_RESET_GRACE_SECONDS)
            with self._close_lock, suppress(OSError):
                linger = struct.pack(_LINGER_LAYOUT, 1, 0)
                self._sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self._aborted = True
        self.interrupt()

    def refuse(self, reply: bytes) -> None:
        """Closing with unread bytes sends a reset, which can overtake the reply. So read on for a moment."""
        self.before_waiting()
        self.write(reply)
        self.interrupt(socket.SHUT_WR)
        until = realtime.monotonic() + _LINGER_SECONDS
        while True:
            left = until - realtime.monotonic()
            if left <= 0 or not self._is_readable(left):
                return
            if not self.read():
                return

    def close(self) -> None:
        self.farewell = None
        self.before_waiting = _nothing
        with self._close_lock:
            if not self._aborted:  # a forked child may hold the socket too, and then closing alone would end nothing
                with suppress(OSError):
                    socket.socket.shutdown(self._sock, socket.SHUT_WR)
            self._sock.close()

    # A WebSocket reads on one thread while others write.

    def hand_over(self) -> "_SharedSocket":
        self.before_waiting()
        return _SharedSocket(self)

    def shared_read(self) -> bytes:
        if self.pending:
            data = self.pending
            self.pending = b""
            return data
        if not self._is_secure:
            return self.read()
        sock = self._sock
        from ssl import SSLWantReadError

        while True:  # OpenSSL allows one thread at a time, so the waiting happens outside the lock
            with self._io_lock:
                sock.setblocking(False)
                try:
                    return self.read()
                except SSLWantReadError:
                    pass
                finally:
                    sock.setblocking(True)
            self._is_readable(None)

    def shared_write(self, data: bytes) -> int:
        with self._io_lock:
            self.handed_over = True
            self.write(data)
        return len(data)


class _SharedSocket:
    """A client under the names that simple-websocket calls."""

    def __init__(self, client: ClientSocket) -> None:
        self.recv = lambda size: client.shared_read()
        self.send = client.shared_write
        self.sendall = client.shared_write
        self.shutdown = client.interrupt

    def close(self) -> None:
        """The connection's own thread closes the socket."""
