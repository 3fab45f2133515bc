"""Watching a task: waiting for it to settle, or reading its event log."""

from collections.abc import Callable
from typing import Protocol

from mockagent.agent.request.call import Call
from mockagent.agent.tasks.engine import Engine
from mockagent.agent.tasks.task import Task, state_in
from mockagent.protocol.errors import TASK_NOT_FOUND, A2AError
from mockagent.protocol.jsontext import Json


class Watcher(Protocol):
    call: Call
    engine: Engine

    def wait(self, deadline: float | None) -> None: ...


def watch(watcher: Watcher, task: Task, is_ready: Callable[[], bool]) -> None:
    """Move the task until `is_ready`, staying through its pauses. Call it without the lock."""
    engine, waiter = watcher.engine, watcher.call.waiter
    while True:
        with engine.lock:
            while not is_ready():
                if task.steps and (task.steps[-1].hold or task.steps[-1].wait):
                    waiter.check()  # a client that has left must not carry the task past a pause
                if not engine.step(task):
                    break
            if task.gone:
                raise A2AError(TASK_NOT_FOUND, f"Task {task.id} is gone: {task.gone}.", taskId=task.id)
            if is_ready():
                return
            task.waiting.append(waiter)
            deadline = engine.deadline(task)
        try:
            watcher.wait(deadline)
        finally:
            with engine.lock:
                if waiter in task.waiting:
                    task.waiting.remove(waiter)


class Stream:
    """An opening event and then, for a task, its log from that moment on. Make it under the lock."""

    def __init__(self, opening: Json, task: Task | None = None, ends_at: frozenset[str] = frozenset()) -> None:
        self.task = task
        self.ended = False
        self._opening: Json | None = opening
        self._ends_at = ends_at
        self._position = len(task.log) if task else 0

    def next(self, watcher: Watcher) -> Json:
        event, self._opening = self._opening, None
        if event is None:
            task = self.task
            assert task is not None
            watch(watcher, task, lambda: len(task.log) > self._position)
            event = task.log[self._position]
            self._position += 1
        self.ended = self.task is None or state_in(event) in self._ends_at
        return event
