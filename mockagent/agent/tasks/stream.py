"""What a request holds while it watches a task."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from mockagent.agent.call.waiter import Waiter
from mockagent.protocol.model import Event, Streamed, Task


class TaskFollower(Protocol):
    waiter: Waiter

    def wait(self, deadline: float | None) -> None:
        """Until the waiter is woken, or the deadline on the agent's clock."""


class Pending(NamedTuple):
    """The result of a blocking send, whose task stands at a pause."""

    settle: Callable[[TaskFollower], Event]


class EventLog(NamedTuple):
    """A task's events from some moment on, counted from 1."""

    event: Callable[[TaskFollower, int], Event]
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

    def next(self, follower: TaskFollower) -> Streamed:
        log = self._log
        number = self._taken
        event = self._opening
        if log and number:
            event = log.event(follower, number)
        self._taken += 1
        if log is None:
            self.ended = True
            snapshot = None
        else:
            self.ended = log.ends(number, event.state)
            snapshot = partial(_snapshot_before, log, number)
        return Streamed(event, self._taken, self.ended, self.ended, snapshot)


def _snapshot_before(log: EventLog, number: int, back: int) -> Task:
    """The task as it was `back` events before this one, and at the earliest as the stream opened."""
    return log.snapshot_after(max(number - back, 0))
