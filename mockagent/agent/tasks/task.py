"""One task: its state, its ordered event log, and the steps that it has yet to run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mockagent.agent.call.call import Base
from mockagent.agent.call.variables import AnsweredMessage
from mockagent.agent.call.waiter import Waiter
from mockagent.agent.tasks import moves
from mockagent.agent.tasks.subscription import Subscription
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Artifact, ArtifactUpdate, Event, Message, Task, TaskStatus, add_chunk
from mockagent.scenario.budget import Budget
from mockagent.scenario.schema import Step

ANYONE = ""
"""The owner of a task that the scenario has preset. A caller's own name is None, or is not empty."""


class Standing(NamedTuple):
    """What decides how a task takes a message. It differs as soon as that does."""

    context_id: str
    skill: str | None
    final_state: str | None
    asked_at: int | None
    """While the task is interrupted, the place of that event in its log."""
    needs_rule: bool
    """Whether it is interrupted and has run out of steps."""
    question: Step | None
    """The step that interrupted it, if that has rules of its own."""


class TaskFacts(NamedTuple):
    """What templates and matchers need to know of a task."""

    context_id: str
    owner: str | None
    turn: AnsweredMessage


class LiveTask:
    """Read and changed only under the lock of `Tasks`."""

    first_status: TaskStatus
    retired: Message | None = None
    """The latest status message to have joined the history."""
    status: TaskStatus
    state: str
    turn = AnsweredMessage()
    """That of the latest message to start or resume it."""
    first_artifacts: Sequence[Artifact] = ()
    first_history_length = 1
    """Before any event, the history is the message that started the task."""
    on_cancel: Sequence[Step] = ()
    is_resting = False
    """Whether the scenario has preset it as running. A message then gives it steps, as one does to a new task."""
    metadata: Json | None = None
    question: Step | None = None
    skill: str | None = None
    millis = 0
    order = 0
    """Rises with each status change in the agent. ListTasks sorts and pages by it."""
    indexed_as: tuple[int, str] | None = None
    size = 0
    turn_size = 0
    """The part of `size` that its turn takes."""
    moved_at = 0.0
    """When the previous step ended, which is when a `wait` starts."""
    released_holds = 0
    by_clock = False
    cancel_timer: Callable[[], None] | None = None
    gone: str | None = None
    """Why the agent no longer has it."""

    def __init__(self, task_id: str, context_id: str, owner: str | None, base: Base) -> None:
        self.id = task_id
        self.context_id = context_id
        self.owner = owner
        self.base = base
        self.budget = Budget()
        self.history: list[Message] = []
        self.artifacts: dict[str, Artifact] = {}
        """Their lists of parts grow, and so are copied for each snapshot."""
        self.log: list[Event] = []
        self.history_lengths: list[int] = []
        """At each event of the log."""
        self.keeps_open: dict[int, bool] = {}
        """What an interrupting step said of streams, by the length of the log just after it."""
        self.steps: list[Step] = []
        """In reverse order, like `chunks`: the next is the last."""
        self.chunks: list[ArtifactUpdate] = []
        self.waiting: list[Waiter] = []
        self.subscriptions: dict[str, Subscription] = {}

    def standing(self) -> Standing:
        final_state = None
        if not moves.allows(self.state, moves.Cause.MESSAGE):
            final_state = self.state
        standing = Standing(self.context_id, self.skill, final_state, asked_at=None, needs_rule=False, question=None)
        if self.is_resting and not final_state:
            return standing._replace(asked_at=len(self.log), needs_rule=True)
        if moves.resumes(self.state, moves.Cause.MESSAGE):
            return standing._replace(asked_at=len(self.log), needs_rule=not self.steps, question=self.question)
        return standing

    def is_visible_to(self, owner: str | None) -> bool:
        return not self.gone and self.owner in (owner, ANYONE)

    @property
    def can_step(self) -> bool:
        return not self.gone and moves.allows(self.state, moves.Cause.STEP)

    def snapshot(self, history_length: int | None = None, with_artifacts: bool = True) -> Task:
        artifacts = None
        if with_artifacts and self.artifacts:
            artifacts = [replace(each, parts=each.parts[:]) for each in self.artifacts.values()]
        # No length means the whole history, and zero means none of it (section 3.2.4).
        if history_length is None:
            history = self.history[:]
        elif history_length == 0:
            history = None
        else:
            history = self.history[-history_length:]
        return Task(self.id, self.context_id, self.status, artifacts, history, self.metadata)

    def snapshot_after(self, events: int) -> Task:
        """As it was when its log had this many events. It is made when it is asked for, so no queue holds copies."""
        status = self.first_status
        artifacts = {each.artifact_id: replace(each, parts=each.parts[:]) for each in self.first_artifacts}
        for event in self.log[:events]:
            if event.status_update:
                status = event.status_update.status
            elif event.artifact_update:
                add_chunk(artifacts, event.artifact_update)
        history_length = self.first_history_length
        if events:
            history_length = self.history_lengths[events - 1]
        history = self.history[:history_length]
        return Task(self.id, self.context_id, status, list(artifacts.values()) or None, history, self.metadata)

    def publish(self, event: Event) -> None:
        if event.artifact_update:
            add_chunk(self.artifacts, event.artifact_update)
        self.log.append(event)
        self.history_lengths.append(len(self.history))
        for subscription in self.subscriptions.values():
            subscription.announce()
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
        while self.subscriptions:
            _, subscription = self.subscriptions.popitem()
            subscription.close()
        self.wake()
