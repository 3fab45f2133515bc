"""The waiting end of one request. Every wait in the agent goes through it, so each can be woken."""

from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Protocol

# An idle connection cannot announce that its client left, so a wait looks this often.
_LOOK_SECONDS = 1.0


class ClientGone(Exception):
    """Nobody is left to answer."""


class PeerConnection(Protocol):
    number: int
    before_waiting: Callable[[], None]

    @property
    def is_open(self) -> bool: ...

    def has_left(self) -> bool: ...


class Waiter:
    __slots__ = ("_wakeups", "closed", "connection")

    def __init__(self, connection: PeerConnection | None = None) -> None:
        self.connection = connection
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self.closed = False

    def wake(self) -> None:
        self._wakeups.put(None)

    def close(self) -> None:
        self.closed = True
        self.wake()

    def before_waiting(self) -> None:
        """Lets the server give this thread's other work to another."""
        if self.connection:
            self.connection.before_waiting()

    def wait(self, seconds: float | None) -> None:
        """Returns when woken, after `seconds`, or sooner. Raises ClientGone."""
        if not self.closed:
            self.before_waiting()
            timeout = _LOOK_SECONDS
            if seconds is not None:
                timeout = min(max(seconds, 0), _LOOK_SECONDS)
            with suppress(Empty):
                self._wakeups.get(timeout=timeout)
        self.check()

    def check(self) -> None:
        """Raises ClientGone."""
        if self.closed or (self.connection and self.connection.has_left()):
            raise ClientGone
