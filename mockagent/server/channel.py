"""One client's socket: the only code that reads, writes, resets or closes it.

The socket blocks, with no timeout of its own, because a timeout costs a system call for each read
and lets a client that drips bytes stay for ever. Each phase sets `deadline`, and the server ends it.
"""

import select
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_READ_BYTES = 65536
_WRITE_BYTES = 262144
_LINGER_SECONDS = 1


class Channel:
    def __init__(self, sock: socket.socket, patience: float) -> None:
        self.deadline: float | None = None
        self.farewell: Callable[[], None] | None = None
        """Says goodbye when the server stops."""
        self.handed_over = False
        self.timed_out = False
        self.pending = b""
        """Read already, but meant for whoever the socket is handed to."""
        self._sock = sock
        self._patience = patience
        self._closing = threading.Lock()
        self._sharing = threading.Lock()

    def start_clock(self) -> None:
        self.deadline = time.monotonic() + self._patience

    def read(self) -> bytes:
        return self._sock.recv(_READ_BYTES)

    def write(self, data: bytes) -> None:
        """A client that takes nothing for too long is cut off. One that is merely slow is not."""
        earlier = self.deadline
        for start in range(0, len(data), _WRITE_BYTES):
            self.start_clock()
            self._sock.sendall(data if len(data) <= _WRITE_BYTES else memoryview(data)[start : start + _WRITE_BYTES])
        self.deadline = earlier

    def _is_readable(self, seconds: float | None) -> bool:
        if not hasattr(select, "poll"):
            return bool(select.select([self._sock], [], [], seconds)[0])
        poller = select.poll()  # select() cannot take a descriptor above 1023
        poller.register(self._sock, select.POLLIN)
        return bool(poller.poll(None if seconds is None else seconds * 1000))

    def has_left(self) -> bool:
        try:
            return self._is_readable(0) and not self._sock.recv(1, socket.MSG_PEEK)
        except (OSError, ValueError):
            return True

    def expire(self) -> None:
        """The first call wakes a reader, which can still send 408. A second one wakes a writer."""
        self.interrupt(socket.SHUT_RDWR if self.timed_out else socket.SHUT_RD)
        self.timed_out = True

    def interrupt(self, how: int = socket.SHUT_RDWR) -> None:
        """From another thread."""
        with self._closing, suppress(OSError):
            socket.socket.shutdown(self._sock, how)

    def refuse(self, reply: bytes) -> None:
        """Closing with unread bytes sends a reset, which can overtake the reply. So read on for a moment."""
        self.write(reply)
        self.interrupt(socket.SHUT_WR)
        until = time.monotonic() + _LINGER_SECONDS
        while (left := until - time.monotonic()) > 0 and self._is_readable(left) and self.read():
            pass

    def close(self) -> None:
        self.farewell = None
        with self._closing:
            self._sock.close()

    # The socket as a WebSocket library sees it, with a reader thread beside the writers.

    def hand_over(self) -> "Shared":
        return Shared(self)


class Shared:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def recv(self, size: int) -> bytes:
        channel = self._channel
        data, channel.pending = channel.pending, b""
        return data or channel.read()

    def sendall(self, data: bytes) -> int:
        with self._channel._sharing:
            self._channel.handed_over = True
            self._channel.write(data)
        return len(data)

    send = sendall

    def shutdown(self, how: int) -> None:
        self._channel.interrupt(how)

    def close(self) -> None:
        """The connection's own thread closes the socket."""
