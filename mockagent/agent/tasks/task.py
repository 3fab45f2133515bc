"""One task: its state, its ordered event log, and the steps that it has yet to run."""

from collections.abc import Callable
from typing import Protocol

from mockagent.agent.request.call import Base
from mockagent.agent.request.waiter import Waiter
from mockagent.protocol.jsontext import Json
from mockagent.scenario.schema import Step


class Listener(Protocol):
    """A push config, as its task sees it."""

    config: Json
    watching: bool

    def offer(self, event: Json) -> None: ...

    def close(self) -> None: ...


class Task:
    """Read and changed only under its engine's lock. The JSON that it hands out is never changed again."""

    status: Json
    state: str
    input: Json
    """The latest message that started or resumed it."""
    base: Base
    skill: str | None = None
    millis = 0
    order = 0
    """Rises with each status change in the agent. ListTasks sorts and pages by it."""
    indexed_as: tuple[int, str] | None = None
    size = 0
    moved_at = 0.0
    """When the previous step ended, which is when a `wait` starts."""
    released_holds = 0
    by_clock = False
    cancel_timer: Callable[[], None] | None = None
    gone: str | None = None
    """Why the agent no longer has it."""

    def __init__(self, task_id: str, context_id: str, owner: str | None) -> None:
        self.id = task_id
        self.context_id = context_id
        self.owner = owner
        self.history: list[Json] = []
        self.artifacts: dict[str, Json] = {}
        self.log: list[Json] = []
        self.steps: list[Step] = []
        """In reverse order, like `chunks`: the next is the last."""
        self.chunks: list[Json] = []
        self.waiting: list[Waiter] = []
        self.listeners: dict[str, Listener] = {}

    def snapshot(self, history_length: int | None = None, with_artifacts: bool = True) -> Json:
        task: Json = {"id": self.id, "contextId": self.context_id, "status": self.status}
        if with_artifacts and self.artifacts:
            task["artifacts"] = [{**each, "parts": each["parts"][:]} for each in self.artifacts.values()]
        if history_length != 0:  # section 3.2.4
            task["history"] = self.history[-(history_length or 0) :]
        return task

    def store_chunk(self, artifact: Json, append: bool) -> None:
        known = self.artifacts.get(artifact["artifactId"])
        if append and known:
            known["parts"] += artifact["parts"]
        else:
            self.artifacts[artifact["artifactId"]] = {**artifact, "parts": artifact["parts"][:]}

    def publish(self, event: Json) -> None:
        self.log.append(event)
        for listener in self.listeners.values():
            listener.offer(event)
        self.wake()

    def wake(self) -> None:
        while self.waiting:
            self.waiting.pop().wake()

    def stop_timer(self) -> None:
        if self.cancel_timer:
            self.cancel_timer()
            self.cancel_timer = None

    def discard(self, reason: str) -> None:
        self.gone = reason
        self.stop_timer()
        while self.listeners:
            self.listeners.popitem()[1].close()
        self.wake()


def state_in(event: Json) -> str | None:
    """The state that a Task, or a result or event that wraps one, shows."""
    holder = event.get("task") or event.get("statusUpdate") or event
    status = holder.get("status")
    return status.get("state") if isinstance(status, dict) and "contextId" in holder else None
