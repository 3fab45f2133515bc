"""All that the mock uses of simple-websocket's `Server` beyond its documented methods.

The library has no documented way to do these things. tests/web/test_websocket_internals.py fails if it changes.
"""

import socket
import threading
from contextlib import suppress
from typing import Any

MOST_QUEUED = 4
_POLL_SECONDS = 0.005


def bound_the_queue(server: Any) -> None:
    """It would read as fast as the client sends, and queue without bound what is not yet taken."""
    receive = server.sock.recv

    def receive_when_there_is_room(size: int) -> Any:
        while len(server.input_buffer) >= MOST_QUEUED and server.connected:
            _wait_a_moment()
        return receive(size)

    server.sock.recv = receive_when_there_is_room


def _wait_a_moment() -> None:
    threading.Event().wait(_POLL_SECONDS)


def wake_the_receiver(server: Any) -> None:
    """End a `receive` that is waiting, even if the close frame could not be sent."""
    server.connected = False
    server.event.set()


def shut_the_socket(server: Any) -> None:
    with suppress(OSError):
        server.sock.shutdown(socket.SHUT_RDWR)


def join_the_reader(server: Any, seconds: float | None = None) -> None:
    server.thread.join(seconds)
