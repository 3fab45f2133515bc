"""Running a task's steps, one event at a time. Callers hold the lock of `Tasks`."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mockagent.agent.call.variables import scope_for
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.tasks import content, moves
from mockagent.agent.tasks.store import TaskStore
from mockagent.agent.tasks.task import LiveTask
from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, dumps
from mockagent.protocol.model import ArtifactUpdate, Event, Message, Part, StatusUpdate, Task, TaskStatus
from mockagent.protocol.times import timestamp
from mockagent.scenario import templates
from mockagent.scenario.content import ArtifactContent, Content
from mockagent.scenario.schema import WORKING, Step
from mockagent.scenario.values import seconds

_EVENT_BYTES = 256


class Engine:
    def __init__(
        self, store: TaskStore, clock: Clock, seeded: SeededSource, report: Callable[[Exception], object]
    ) -> None:
        self._store = store
        self._clock = clock
        self._seeded = seeded
        self._report = report
        self._millis = 0

    # Messages

    def start(self, task: LiveTask, message: Message, steps: Sequence[Step]) -> None:
        self._store.add(task)
        self._set_status(task, states.SUBMITTED, None)
        self.record(task, message)
        task.first_status = task.status
        task.steps = list(reversed(steps))

    def preset(self, task: LiveTask, given: Task, millis: int | None) -> None:
        """Take in a task that the scenario has from the start. One that is running rests until something moves it."""
        self._store.add(task)
        self._set_status(task, given.status.state, given.status.message, millis)
        if given.status.timestamp:
            task.status = given.status
        task.first_status = task.status
        task.first_artifacts = given.artifacts or []
        task.artifacts = {each.artifact_id: replace(each, parts=each.parts[:]) for each in task.first_artifacts}
        task.history = list(given.history or ())
        task.first_history_length = len(task.history)
        task.metadata = given.metadata
        if task.can_step:
            task.steps = [Step(hold=True)]
            task.is_resting = True
        self._store.grow(task, len(dumps(given)) + _EVENT_BYTES)

    def record(self, task: LiveTask, message: Message) -> None:
        self._retire_status_message(task)
        task.history.append(replace(message, context_id=task.context_id, task_id=task.id))
        self._store.grow(task, len(dumps(message)) + _EVENT_BYTES)

    def resume(self, task: LiveTask, steps: Sequence[Step] | None = None) -> None:
        """Take an interrupted task back to WORKING, with its remaining steps or with new ones."""
        task.is_resting = False
        if steps is not None:
            task.steps = list(reversed(steps))
        if task.steps and task.steps[-1] == WORKING:
            task.steps.pop()
        self.change_status(task, states.WORKING)

    # Moving

    def step(self, task: LiveTask, skip_pauses: bool = False) -> bool:
        """Publish the task's next event, if it has one now."""
        try:
            while task.can_step:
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
                    self._run_status(task, step, step.status)
                    return True
                if step.artifact:
                    task.chunks = self._chunks(task, step.artifact, step.event_metadata)
                    task.chunks.reverse()
        except Exception as error:  # no watcher may be left hanging on a task that cannot go on
            self._report(error)
            reason = Message(
                message_id=self._seeded.new_id(),
                role="ROLE_AGENT",
                parts=[Part(text=f"The mock failed: {error}")],
                context_id=task.context_id,
                task_id=task.id,
            )
            self.change_status(task, states.FAILED, reason)
            return True
        return False

    def _run_status(self, task: LiveTask, step: Step, state: str) -> None:
        message = None
        if step.has_content:
            message = self._message(task, step)
        metadata = step.event_metadata
        if metadata:
            metadata = templates.render(metadata, self._scope(task))
        task.question = None
        if step.rules:
            task.question = step
        if step.keep_open is not None:
            task.keeps_open[len(task.log) + 1] = step.keep_open
        self.change_status(task, state, message, metadata)

    def run(self, task: LiveTask, skip_pauses: bool = False) -> None:
        while self.step(task, skip_pauses):
            pass

    def run_through_status(self, task: LiveTask, skip_pauses: bool = False) -> None:
        before = task.status
        while task.status is before and self.step(task, skip_pauses):
            pass

    def cancel(self, task: LiveTask) -> None:
        """Its rule may say what comes of that. Unless that ends with a status, the task is canceled."""
        canceled = moves.MOVES[task.state][moves.Cause.CANCEL]
        steps = list(task.on_cancel)
        if not steps or not steps[-1].status:
            steps.append(Step(status=canceled))
        try:
            for number, step in enumerate(steps):
                if task.state in states.FINAL:
                    return
                if step.wait or step.hold:
                    self._stop_gradually(task, steps[number:])
                    return
                if step.status:
                    self._run_status(task, step, step.status)
                elif step.artifact:
                    for chunk in self._chunks(task, step.artifact, step.event_metadata):
                        self._publish_chunk(task, chunk)
        except Exception as error:
            self._report(error)
            self.change_status(task, canceled)

    def _stop_gradually(self, task: LiveTask, steps: list[Step]) -> None:
        if not task.can_step:
            self.change_status(task, states.WORKING)
        task.steps = list(reversed(steps))
        task.chunks = []
        task.moved_at = self._clock.now()
        task.wake()

    def deadline(self, task: LiveTask) -> float | None:
        """When the `wait` that the task stands at is over."""
        if not task.can_step or not task.steps or not task.steps[-1].wait:
            return None
        return task.moved_at + seconds(task.steps[-1].wait)

    def _passes_pause(self, task: LiveTask, skip: bool) -> bool:
        now = self._clock.now()
        deadline = self.deadline(task)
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

    def advance(self, task: LiveTask) -> None:
        """Release the next hold, or else run through the next status."""
        if moves.resumes(task.state, moves.Cause.ADVANCE):
            self.resume(task)
        holds = sum(step.hold for step in task.steps)
        if holds > task.released_holds:
            task.released_holds += 1
            task.wake()
        else:
            self.run_through_status(task, skip_pauses=True)

    # Events

    def change_status(
        self, task: LiveTask, state: str, message: Message | None = None, metadata: Json | None = None
    ) -> None:
        self._retire_status_message(task)
        self._set_status(task, state, message)
        if state in states.FINAL:
            task.steps = []
            task.chunks = []
            task.stop_timer()
        update = StatusUpdate(task.id, task.context_id, task.status, metadata)
        task.publish(Event(status_update=update))
        size = _EVENT_BYTES
        if message or metadata:
            size += len(dumps((message, metadata)))
        self._store.grow(task, size)

    def _set_status(self, task: LiveTask, state: str, message: Message | None, millis: int | None = None) -> None:
        now = self._clock.millis()
        # Never backwards, whatever the system clock does: ListTasks relies on the order.
        self._millis = max(min(millis or now, now), self._millis)
        task.millis = self._millis
        task.moved_at = self._clock.now()
        task.state = state
        task.status = TaskStatus(state, timestamp(task.millis), message)
        self._store.status_changed(task)

    def _retire_status_message(self, task: LiveTask) -> None:
        """A status message joins the history once something follows it."""
        message = task.status.message
        if message and message is not task.retired:
            task.retired = message
            task.history.append(message)

    def _scope(self, task: LiveTask) -> templates.Scope:
        return scope_for(task.base, self._seeded.fake, task.turn, task.id, task.context_id, task.budget)

    def _message(self, task: LiveTask, written: Content) -> Message:
        return content.agent_message(written, self._scope(task), self._seeded.new_id)

    def _chunks(self, task: LiveTask, written: ArtifactContent, event_metadata: Json | None) -> list[ArtifactUpdate]:
        scope = self._scope(task)
        parts = content.parts_of(written, scope)
        if not parts and task.turn.message:
            parts = content.echo(task.turn.message.parts)
        previous_id = None
        if written.append:
            previous_id = next(reversed(task.artifacts), None)
        artifact_id = content.optional_text(written.id, scope) or previous_id or self._seeded.new_id()
        whole = content.artifact_of(written, artifact_id, parts, scope)
        updates = content.updates_of(whole, written, scope, templates.render(event_metadata, scope))
        if written.last_chunk is None and not _is_continued(written.id or previous_id, task):
            updates[-1].last_chunk = True
        return updates

    def _publish_chunk(self, task: LiveTask, update: ArtifactUpdate) -> None:
        task.moved_at = self._clock.now()
        task.publish(Event(artifact_update=update))
        self._store.grow(task, _EVENT_BYTES + len(dumps((update.artifact, update.metadata))))


def _is_continued(artifact_id: str | None, task: LiveTask) -> bool:
    """Whether one of the remaining steps appends to the artifact, which has this id if it was set by hand."""
    later = (step.artifact for step in reversed(task.steps) if step.artifact)
    following = next(later, None)
    if following and following.append and following.id in (None, artifact_id):
        return True
    if artifact_id is None:
        return False
    task.budget.start()
    is_continued = any(each.append and each.id == artifact_id for each in later)
    task.budget.check("steps")
    return is_continued
