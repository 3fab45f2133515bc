"""An agent's tasks: bounded in number and size, and indexed so that a page costs the same at any size."""

from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from mockagent.agent.tasks.task import ANYONE, LiveTask
from mockagent.limits import Limits
from mockagent.protocol import states

Key = tuple[str | None, str | None, str | None]
"""An owner, then a context and a state, where None means any."""


class Page(NamedTuple):
    tasks: list[LiveTask]
    total: int
    has_more: bool


class TaskStore:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tasks: dict[str, LiveTask] = {}
        self._unfinished: OrderedDict[str, None] = OrderedDict()
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._bytes = 0
        self._orders = 0
        # Most tasks change several times and are never listed, so indexing waits for the next page.
        self._unindexed: dict[str, LiveTask] = {}
        self._indexes: dict[Key, list[int]] = {}
        self._by_order: dict[int, LiveTask] = {}

    def __iter__(self) -> Iterator[LiveTask]:
        return iter(self._tasks.values())

    def get(self, task_id: str) -> LiveTask | None:
        return self._tasks.get(task_id)

    def add(self, task: LiveTask) -> None:
        self._tasks[task.id] = task
        self._unfinished[task.id] = None

    def status_changed(self, task: LiveTask) -> None:
        if task.gone:
            return
        self._orders += 1
        task.order = self._orders
        self._unindexed.pop(task.id, None)
        self._unindexed[task.id] = task
        if task.state in states.FINAL:
            del self._unfinished[task.id]
            self._finished[task.id] = None

    def grow(self, task: LiveTask, size: int) -> None:
        """Count bytes against the limits, and make room: the oldest go first, finished before unfinished."""
        if task.gone:
            return
        task.size += size
        self._bytes += size
        while len(self._tasks) > self._limits.tasks or self._bytes > self._limits.task_bytes:
            self._evict(self._next_to_evict(growing=task))

    def _next_to_evict(self, growing: LiveTask) -> LiveTask:
        """The task that is growing goes only when no other is left."""
        for task_id in chain(self._finished, self._unfinished):
            if task_id != growing.id:
                return self._tasks[task_id]
        return self._tasks[growing.id]

    def _evict(self, task: LiveTask) -> None:
        del self._tasks[task.id]
        for holder in (self._finished, self._unfinished, self._unindexed):
            holder.pop(task.id, None)
        self._unindex(task)
        self._bytes -= task.size
        task.discard("it was dropped to stay within the limits tasks and task-bytes")

    def page(self, key: Key, since_millis: float | None, before_order: int | None, size: int) -> Page:
        """Newest status first (section 3.1.4)."""
        for task in self._unindexed.values():
            self._unindex(task)
            task.indexed_as = (task.order, task.state)
            self._by_order[task.order] = task
            for each in _keys(task, task.state):
                self._indexes.setdefault(each, []).append(task.order)
        self._unindexed.clear()

        orders = self._indexes.get(key, [])
        if preset := self._indexes.get((ANYONE, *key[1:])):
            orders = sorted(orders + preset)
        oldest = 0
        if since_millis is not None:
            oldest = bisect_left(orders, since_millis, key=lambda order: self._by_order[order].millis)
        end = len(orders)
        if before_order is not None:
            end = bisect_left(orders, before_order)
        start = max(oldest, end - size)
        tasks = [self._by_order[order] for order in reversed(orders[start:end])]
        has_more = bool(tasks) and start > oldest
        return Page(tasks, total=len(orders) - oldest, has_more=has_more)

    def _unindex(self, task: LiveTask) -> None:
        if task.indexed_as:
            order, state = task.indexed_as
            del self._by_order[order]
            for key in _keys(task, state):
                orders = self._indexes[key]
                del orders[bisect_left(orders, order)]
                if not orders:
                    del self._indexes[key]


def _keys(task: LiveTask, state: str) -> list[Key]:
    return [
        (task.owner, None, None),
        (task.owner, None, state),
        (task.owner, task.context_id, None),
        (task.owner, task.context_id, state),
    ]
