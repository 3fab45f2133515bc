"""Threads for deliveries. Each agent has its own share, so that its hung receivers hold up no other agent."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable

MOST_AT_ONCE = 256

Job = Callable[[], None]


class DeliveryQueues:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queues: dict[Hashable, deque[Job]] = {}
        self._running: Counter[Hashable] = Counter()
        self._last_to_end: threading.Thread | None = None
        self._closed = False

    def submit(self, owner: Hashable, job: Job) -> None:
        with self._changed:
            if self._closed:
                return
            self._queues.setdefault(owner, deque()).append(job)
            if self._running[owner] < MOST_AT_ONCE:
                thread = threading.Thread(target=self._work, args=(owner,), name="mockagent-webhook", daemon=True)
                thread.start()
                self._running[owner] += 1

    def _work(self, owner: Hashable) -> None:
        while True:
            with self._changed:
                if self._closed or not self._queues[owner]:
                    self._running[owner] -= 1
                    if not self._running[owner]:
                        del self._running[owner]
                        del self._queues[owner]
                    previous = self._last_to_end
                    self._last_to_end = threading.current_thread()
                    self._changed.notify_all()
                    break
                job = self._queues[owner].popleft()
            job()
        if previous:  # so that `close` need only join the last
            previous.join()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._running)
        if self._last_to_end:
            self._last_to_end.join()
