"""How tasks move, and everything else that a reset forgets.

A task moves one event at a time, and only when someone calls `step`: a blocking send, a stream, a
poll, a webhook or the clock. Callers hold `lock`.
"""

import hashlib
import random
import threading
from collections.abc import Callable, Sequence
from functools import cached_property

from mockagent.agent.auth.tokens import Tokens
from mockagent.agent.clock import timestamp
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.request.call import Base
from mockagent.agent.request.waiter import Waiter
from mockagent.agent.tasks import content
from mockagent.agent.tasks.store import TaskStore
from mockagent.agent.tasks.task import Task
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, dumps, present
from mockagent.scenario import templates
from mockagent.scenario.fake import Fake
from mockagent.scenario.schema import Artifact, Content, Step
from mockagent.scenario.values import seconds

_WORKING, _ECHO = DEFAULT_STEPS = (Step(status=states.WORKING), Step(artifact=Artifact()))
_EVENT_BYTES = 256


class Engine:
    def __init__(self, seed: str, dependencies: Dependencies, report: Callable[[Exception], object]) -> None:
        self.lock = threading.RLock()
        self.tasks = TaskStore(dependencies.limits)
        self.tokens = Tokens(dependencies.clock.now)
        self.waiting: set[Waiter] = set()
        self.closed = False
        self._clock = dependencies.clock
        self._report = report
        self._ids = 0
        self._millis = 0
        self._seed = seed
        self.fake = Fake(f"{seed}/fake")

    @cached_property
    def chance(self) -> random.Random:
        return random.Random(f"{self._seed}/chance")

    def reseed(self, seed: str) -> None:
        """The id counter runs on, so that ids stay unique."""
        if seed != self._seed:
            self._seed = seed
            self.fake = Fake(f"{seed}/fake")
            vars(self).pop("chance", None)

    def new_id(self) -> str:
        """Shaped like a version 4 UUID."""
        self._ids += 1
        h = hashlib.blake2s(f"{self._seed}/{self._ids}".encode(), digest_size=15).hexdigest()
        return f"{h[:8]}-{h[8:12]}-4{h[12:15]}-a{h[15:18]}-{h[18:]}"

    def close(self) -> None:
        with self.lock:
            self.closed = True
            for task in self.tasks:
                task.discard("the mock agent was reset")
            for waiter in list(self.waiting):
                waiter.wake()

    # Messages

    def create(self, message: Json, base: Base, owner: str | None, steps: Sequence[Step]) -> Task:
        task = Task(self.new_id(), message.get("contextId") or self.new_id(), owner)
        self.tasks.add(task)
        self._set_status(task, states.SUBMITTED)
        self.record(task, message)
        task.input, task.base, task.steps = task.history[-1], base, list(steps)[::-1]
        return task

    def record(self, task: Task, message: Json) -> None:
        self._retire_status_message(task)
        task.history.append({**message, "contextId": task.context_id, "taskId": task.id})
        self.tasks.grow(task, len(dumps(message)) + _EVENT_BYTES)

    def resume(self, task: Task, steps: Sequence[Step] | None = None) -> None:
        """Take an interrupted task back to WORKING, with its remaining steps or with new ones."""
        if steps is not None:
            task.steps = list(steps)[::-1]
        if task.steps and task.steps[-1] == _WORKING:
            task.steps.pop()
        self.change_status(task, states.WORKING)

    def agent_message(self, written: Content, scope: templates.Scope) -> Json | None:
        parts = content.parts_of(written, scope)
        if not parts:
            return None
        return present(
            messageId=self.new_id(),
            contextId=scope["task"]["contextId"],
            taskId=scope["task"]["id"] or None,
            role="ROLE_AGENT",
            parts=parts,
            metadata=templates.render(written.metadata, scope),
        )

    # Moving

    def step(self, task: Task, skip_pauses: bool = False) -> bool:
        """Publish the task's next event, if it has one now."""
        try:
            while task.state not in states.SETTLED and not task.gone:
                if task.chunks:
                    self._publish_chunk(task, task.chunks.pop())
                    return True
                if not task.steps:
                    self.change_status(task, states.COMPLETED)
                    return True
                step = task.steps[-1]
                if (step.hold or step.wait) and not self._passes_pause(task, skip_pauses):
                    return False
                task.steps.pop()
                if step.status:
                    message = self.agent_message(step, self._scope(task)) if step.contents or step.parts else None
                    self.change_status(task, step.status, message)
                    return True
                if step.artifact:
                    task.chunks = self._chunks(task, step.artifact)[::-1]
        except Exception as error:  # no watcher may be left hanging on a task that cannot go on
            self._report(error)
            reason = Content(text=templates.escape(f"The mock failed: {error}"))
            self.change_status(task, states.FAILED, self.agent_message(reason, self._scope(task)))
            return True
        return False

    def run(self, task: Task, skip_pauses: bool = False) -> None:
        while self.step(task, skip_pauses):
            pass

    def run_through_status(self, task: Task, skip_pauses: bool = False) -> None:
        before = task.status
        while task.status is before and self.step(task, skip_pauses):
            pass

    def drive(self, task: Task) -> None:
        """Run a task that the clock or a webhook watches, and come back when its `wait` is over."""
        if task.by_clock or any(listener.watching for listener in task.listeners.values()):
            self.run(task)
            task.stop_timer()
            if (deadline := self.deadline(task)) is not None:
                task.cancel_timer = self._clock.call_at(deadline, lambda: self._wake_up(task))

    def _wake_up(self, task: Task) -> None:
        with self.lock:
            self.drive(task)

    def deadline(self, task: Task) -> float | None:
        """When the `wait` that the task stands at is over."""
        if task.state in states.SETTLED or task.gone or not task.steps or not task.steps[-1].wait:
            return None
        return task.moved_at + seconds(task.steps[-1].wait)

    def _passes_pause(self, task: Task, skip: bool) -> bool:
        now, deadline = self._clock.now(), self.deadline(task)
        if deadline is not None:
            if now < deadline and not skip:
                return False
            task.moved_at = min(now, deadline)
        elif task.released_holds or skip:
            task.released_holds = max(task.released_holds - 1, 0)
            task.moved_at = now
        else:
            return False
        return True

    def advance(self, task: Task) -> None:
        """Release the next hold, or else run through the next status."""
        if task.state in states.INTERRUPTED:
            self.resume(task)
        if sum(step.hold for step in task.steps) > task.released_holds:
            task.released_holds += 1
            task.wake()
        else:
            self.run_through_status(task, skip_pauses=True)
        self.drive(task)

    # Events

    def change_status(self, task: Task, state: str, message: Json | None = None) -> None:
        self._retire_status_message(task)
        self._set_status(task, state, message)
        if state in states.FINAL:
            task.steps, task.chunks = [], []
            task.stop_timer()
        task.publish({"statusUpdate": {"taskId": task.id, "contextId": task.context_id, "status": task.status}})
        self.tasks.grow(task, _EVENT_BYTES + (len(dumps(message)) if message else 0))

    def _set_status(self, task: Task, state: str, message: Json | None = None) -> None:
        # Never backwards, whatever the system clock does: ListTasks relies on the order.
        task.millis = self._millis = max(self._clock.millis(), self._millis)
        task.moved_at = self._clock.now()
        task.state = state
        task.status = {"state": state, "timestamp": timestamp(task.millis)}
        if message:
            task.status["message"] = message
        self.tasks.status_changed(task)

    def _retire_status_message(self, task: Task) -> None:
        """A status message joins the history once something follows it."""
        message = task.status.get("message")
        if message and not any(each is message for each in reversed(task.history)):
            task.history.append(message)

    def _scope(self, task: Task) -> templates.Scope:
        return content.scope_for(task.base, self.fake, task.input, task.id, task.context_id)

    def _chunks(self, task: Task, written: Artifact) -> list[Json]:
        """The artifact updates of one step, less their task's ids."""
        if written is _ECHO.artifact and not task.steps:  # the default, which has nothing to render
            return [
                {
                    "artifact": {"artifactId": self.new_id(), "parts": content.echo(task.input["parts"])},
                    "lastChunk": True,
                }
            ]
        scope = self._scope(task)
        parts = content.parts_of(written, scope) or content.echo(task.input["parts"])
        previous = next(reversed(task.artifacts), None) if written.append else None
        artifact = present(
            artifactId=content.optional_text(written.id, scope) or previous or self.new_id(),
            name=content.optional_text(written.name, scope),
            description=content.optional_text(written.description, scope),
            metadata=templates.render(written.metadata, scope),
        )
        groups = content.in_chunks(parts, written.chunks)
        updates: list[Json] = [{"artifact": {**artifact, "parts": group}, "append": True} for group in groups]
        if written.append is None:
            del updates[0]["append"]
        else:
            updates[0]["append"] = written.append
        if written.last_chunk is not None:
            updates[-1]["lastChunk"] = written.last_chunk
        elif not _is_continued(written.id or previous, task.steps):
            updates[-1]["lastChunk"] = True
        return updates

    def _publish_chunk(self, task: Task, update: Json) -> None:
        task.moved_at = self._clock.now()
        task.store_chunk(update["artifact"], update.get("append", False))
        task.publish({"artifactUpdate": {"taskId": task.id, "contextId": task.context_id, **update}})
        self.tasks.grow(task, _EVENT_BYTES + len(dumps(update)))


def _is_continued(artifact_id: str | None, steps: list[Step]) -> bool:
    """Whether one of the remaining steps appends to the artifact, which has this id if it was set by hand."""
    later = (step.artifact for step in reversed(steps) if step.artifact)
    following = next(later, None)
    if following and following.append and following.id in (None, artifact_id):
        return True
    return artifact_id is not None and any(each.append and each.id == artifact_id for each in later)
