"""All the waiting of one request: for its task, or for the clock."""

from collections.abc import Callable

from mockagent.agent.call.waiter import Waiter
from mockagent.agent.sources.clock import Clock
from mockagent.agent.state.state import State
from mockagent.protocol.errors import was_reset


class Sleeper:
    """Puts a request to sleep on its `Waiter`, after it has published the request's journal entry."""

    def __init__(self, waiter: Waiter, state: State, clock: Clock, publish_entry: Callable[[], None]) -> None:
        self.waiter = waiter
        self.deferred_job: Callable[[], None] | None = None
        """What must not overtake the reply. It runs once the reply has left, or the request has to wait."""
        self._state = state
        self._clock = clock
        self._publish_entry = publish_entry

    def now(self) -> float:
        return self._clock.now()

    def wait(self, deadline: float | None) -> None:
        """Until woken, the deadline or a little later. Raises ClientGone."""
        self._publish_entry()
        self.run_deferred_job()
        seconds = None
        if deadline is not None:
            seconds = deadline - self.now()
        self._state.waiting.add(self.waiter)
        try:
            if not self._state.closed:
                self.waiter.wait(seconds)
        finally:
            self._state.waiting.discard(self.waiter)

    def sleep_until(self, deadline: float | None) -> None:
        """None is for ever. Raises ClientGone, and an A2AError at a reset."""
        while deadline is None or self.now() < deadline:
            self.wait(deadline)
            if self._state.closed:
                raise was_reset()

    def run_deferred_job(self) -> None:
        job = self.deferred_job
        self.deferred_job = None
        if job:
            job()
