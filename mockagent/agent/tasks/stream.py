"""What a request holds while it watches a task."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from mockagent.agent.call.waiter import Waiter
from mockagent.protocol.model import Event, Streamed, Task


class Watcher(Protocol):
    waiter: Waiter

    def wait(self, deadline: float | None) -> None:
        """Until the waiter is woken, or the deadline on the agent's clock."""


class Pending(NamedTuple):
    """The result of a blocking send, whose task stands at a pause."""

    settle: Callable[[Watcher], Event]


class EventLog(NamedTuple):
    """A task's events from some moment on, counted from 1."""

    event: Callable[[Watcher, int], Event]
    """Moves the task as far as is needed."""
    snapshot_after: Callable[[int], Task]
    ends: Callable[[int, str | None], bool]
    """Whether the stream ends at this event, which shows this state."""


class Stream:
    """An opening event and then, for a task, its log from that moment on."""

    def __init__(self, opening: Event, log: EventLog | None = None) -> None:
        self.ended = False
        self._opening = opening
        self._log = log
        self._taken = 0

    def next(self, watcher: Watcher) -> Streamed:
        log, number = self._log, self._taken
        event = log.event(watcher, number) if log and number else self._opening
        self._taken += 1
        self.ended = log is None or log.ends(number, event.state)
        snapshot = (lambda back: log.snapshot_after(max(number - back, 0))) if log else None
        return Streamed(event, self._taken, self.ended, self.ended, snapshot)
