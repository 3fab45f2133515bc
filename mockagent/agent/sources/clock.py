"""An agent's time. All that the agent does by the clock goes through here, so a test can move it."""

import heapq
import itertools
import threading
from collections.abc import Callable

from mockagent import realtime
from mockagent.errors import ControlError

_FURTHEST_SECONDS = 100 * 365 * 86400

Job = Callable[[], None]


class Clock:
    """Real time, plus an offset that only grows. A thread runs the timers, for as long as there are any."""

    def __init__(self) -> None:
        self._offset = 0.0
        self._times: list[tuple[float, int]] = []
        """A heap, which may still name timers that were cancelled."""
        self._jobs: dict[int, Job] = {}
        self._numbers = itertools.count()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._is_running = False
        self._closed = False

    def now(self) -> float:
        """Monotonic seconds."""
        return realtime.monotonic() + self._offset

    def millis(self) -> int:
        """Milliseconds since the epoch."""
        return int((realtime.wall() + self._offset) * 1000)

    def advance(self, seconds: float) -> None:
        """Timers that fall due have run on return."""
        with self._changed:
            if not 0 <= seconds <= _FURTHEST_SECONDS - self._offset:
                raise ControlError(400, "the clock moves only forward, and by 100 years at most")
            self._offset += seconds
            self._changed.notify()
        while job := self._pop_due():
            job()

    def call_at(self, when: float, job: Job) -> Job:
        """Returns a function that cancels the call."""
        with self._changed:
            number = next(self._numbers)
            if not self._closed:
                self._jobs[number] = job
                heapq.heappush(self._times, (when, number))
                self._changed.notify()
                if not self._is_running:
                    self._thread = threading.Thread(target=self._run, name="mockagent-clock", daemon=True)
                    self._thread.start()
                    self._is_running = True
        return lambda: self._cancel(number)

    def _cancel(self, number: int) -> None:
        with self._changed:
            self._jobs.pop(number, None)
            if len(self._times) > 2 * len(self._jobs):
                self._times = sorted((when, each) for when, each in self._times if each in self._jobs)
                self._changed.notify()

    def _pop_due(self) -> Job | None:
        with self._changed:
            while self._times and self._times[0][0] <= self.now():
                _, number = heapq.heappop(self._times)
                if job := self._jobs.pop(number, None):
                    return job
        return None

    def _run(self) -> None:
        while True:
            while job := self._pop_due():
                job()
            with self._changed:
                if not self._times:
                    self._is_running = False
                    return
                next_due, _ = self._times[0]
                self._changed.wait(min(next_due - self.now(), threading.TIMEOUT_MAX))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._times = []
            self._jobs = {}
            self._changed.notify()
        if self._thread:
            self._thread.join()
