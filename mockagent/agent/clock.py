"""Time: timestamps, and one thread that wakes the tasks which run by themselves."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache


@lru_cache(maxsize=4)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@lru_cache(maxsize=4)
def timestamp(millis: int) -> str:
    """The format of section 5.6.1."""
    return f"{_second(millis // 1000)}.{millis % 1000:03}Z"


def http_date(text: str) -> float | None:
    """Seconds since the epoch, or None for anything that is no date."""
    try:
        parts = parsedate_tz(text) if len(text) < 40 else None
        return parts and mktime_tz(parts)
    except (ValueError, OverflowError, IndexError):
        return None


class Clock:
    def __init__(self) -> None:
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._closed = False

    def now(self) -> float:
        """Monotonic seconds."""
        return time.monotonic()

    def millis(self) -> int:
        """Milliseconds since the epoch."""
        return time.time_ns() // 1_000_000

    def call_at(self, when: float, job: Callable[[], None]) -> Callable[[], None]:
        """Returns a function that cancels the call."""
        timer = (when, next(self._order), job)
        with self._changed:
            if not self._closed:
                heapq.heappush(self._timers, timer)
                self._changed.notify()
                if self._thread is None:
                    self._thread = threading.Thread(target=self._run, name="mockagent-clock", daemon=True)
                    self._thread.start()
        return lambda: self._cancel(timer)

    def _cancel(self, timer: tuple[float, int, Callable[[], None]]) -> None:
        with self._changed:
            if timer in self._timers:
                self._timers.remove(timer)
                heapq.heapify(self._timers)

    def _run(self) -> None:
        while job := self._next_due():
            job()

    def _next_due(self) -> Callable[[], None] | None:
        with self._changed:
            while not self._closed:
                left = self._timers[0][0] - self.now() if self._timers else None
                if left is not None and left <= 0:
                    return heapq.heappop(self._timers)[2]
                self._changed.wait(left and min(left, threading.TIMEOUT_MAX))
        return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._timers.clear()
            self._changed.notify()
        if self._thread:
            self._thread.join()
