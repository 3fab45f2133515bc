"""All that can be done to an agent's tasks, each in one hold of the lock."""

import math
import threading
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial

from msgspec import Struct

from mockagent.agent.call.call import Base
from mockagent.agent.call.variables import AnsweredMessage
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.tasks import moves
from mockagent.agent.tasks.engine import Engine
from mockagent.agent.tasks.moves import Cause
from mockagent.agent.tasks.store import Key, TaskStore
from mockagent.agent.tasks.stream import EventLog, Pending, Stream, TaskFollower
from mockagent.agent.tasks.subscription import Subscription
from mockagent.agent.tasks.task import ANYONE, LiveTask, Standing, TaskFacts
from mockagent.errors import ControlError
from mockagent.limits import Limits
from mockagent.protocol import errors, states
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.jsontext import Json, dumps
from mockagent.protocol.model import Event, Message, Streamed, Task
from mockagent.protocol.requests import ListTasks, PushConfig
from mockagent.scenario.preset_tasks import millis_of
from mockagent.scenario.schema import Step


class Follow(Enum):
    """How far a send follows its task."""

    NOT = "it returns at once"
    TO_WORKING = "it returns once the task has begun"
    TO_THE_END = "it blocks until the task has settled"
    BY_STREAM = "it streams"


class Plan(Struct, frozen=True, kw_only=True):
    """What to do with a message. It was decided outside the lock, because matching a rule can be slow."""

    message: Message
    turn: AnsweredMessage | None
    """None keeps the task's own, to ask its question again."""
    metadata: Json | None
    task_id: str
    context_id: str
    owner: str | None
    base: Base
    standing: Standing | None
    """That of the task when the plan was made, or None to start one."""
    steps: Sequence[Step] | None
    """None goes on with those that remain."""
    skill: str | None
    on_cancel: Sequence[Step] | None = None
    by_clock: bool
    follow: Follow
    history_length: int | None
    subscription: Subscription | None


class Moved(Exception):
    """The task no longer stands as it did when the plan was made."""


class Tasks:
    def __init__(
        self, limits: Limits, clock: Clock, seeded: SeededSource, report: Callable[[Exception], object]
    ) -> None:
        self._lock = threading.RLock()
        self._limits = limits
        self._clock = clock
        self._store = TaskStore(limits)
        self._engine = Engine(self._store, clock, seeded, report)
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for task in self._store:
                task.discard("the mock agent was reset")

    def _find(self, task_id: str, owner: str | None) -> LiveTask:
        """Another caller's task looks like a missing one (section 3.3.2)."""
        task = self._store.get(task_id)
        if task is None or not task.is_visible_to(owner):
            raise errors.task_not_found(task_id)
        return task

    def preset(self, tasks: list[Task]) -> None:
        """Add those that are not there yet, the oldest first."""
        millis = {task.id: millis_of(task.status.timestamp) for task in tasks if task.status.timestamp}
        with self._lock:
            for given in sorted(tasks, key=lambda task: millis.get(task.id, math.inf)):
                if self._store.get(given.id) is None:
                    task = LiveTask(given.id, given.context_id, ANYONE, Base("", "", 0))
                    self._engine.preset(task, given, millis.get(given.id))

    # Messages

    def standing(self, task_id: str, owner: str | None) -> Standing | None:
        with self._lock:
            task = self._store.get(task_id)
            if task is None or not task.is_visible_to(owner):
                return None
            return task.standing()

    def _find_unmoved(self, task_id: str, owner: str | None, standing: Standing) -> LiveTask:
        task = self._find(task_id, owner)
        if task.standing() != standing:
            raise Moved
        return task

    def record(self, task_id: str, owner: str | None, standing: Standing, *messages: Message) -> None:
        """Add to a task's history, and leave it where it stands. Raises Moved."""
        with self._lock:
            task = self._find_unmoved(task_id, owner, standing)
            for message in messages:
                self._engine.record(task, message)

    def receive(self, plan: Plan) -> Event | Stream | Pending:
        """Raises Moved."""
        with self._lock:
            if self._closed:
                raise errors.was_reset()
            if plan.standing:
                task = self._resume(plan, plan.standing)
            else:
                task = self._start(plan)
            task.skill = plan.skill
            if plan.steps is not None and plan.turn:
                task.on_cancel = plan.on_cancel or ()
            if plan.by_clock:
                task.by_clock = True
            if plan.metadata:
                task.metadata = (task.metadata or {}) | plan.metadata
                self._store.grow(task, len(dumps(plan.metadata)))
            if plan.subscription:
                self._attach(task, plan.subscription)
                plan.subscription.opening = Event(task=task.snapshot())
            return self._follow(task, plan.follow, plan.history_length)

    def follow(
        self, task_id: str, owner: str | None, follow: Follow, history_length: int | None
    ) -> Event | Stream | Pending:
        """For a message that the task has taken before."""
        with self._lock:
            return self._follow(self._find(task_id, owner), follow, history_length)

    def _follow(self, task: LiveTask, follow: Follow, history_length: int | None) -> Event | Stream | Pending:
        if follow is Follow.TO_THE_END:
            self._engine.run(task)
            if task.state not in states.SETTLED or task.gone:
                self._run_unattended(task)
                return Pending(partial(self._settle, task, history_length))
            return Event(task=task.snapshot(history_length))
        if follow is Follow.TO_WORKING and _starts_by_working(task):
            self._engine.step(task)
        opening = Event(task=task.snapshot(history_length))
        result: Event | Stream = opening
        if follow is Follow.BY_STREAM:
            result = self._stream(opening, task, states.SETTLED)
        self._run_unattended(task)
        return result

    def _start(self, plan: Plan) -> LiveTask:
        task = LiveTask(plan.task_id, plan.context_id, plan.owner, plan.base)
        assert plan.turn
        self._engine.start(task, plan.message, plan.steps or ())
        self._set_turn(task, plan.turn)
        return task

    def _set_turn(self, task: LiveTask, turn: AnsweredMessage) -> None:
        """A task keeps its latest request and the memory of that moment, for its templates."""
        task.turn = turn
        in_history = len(dumps(turn.message))
        in_turn = len(dumps((turn.call, turn.memory)))
        size = max(in_turn - in_history, 0)
        self._store.grow(task, size - task.turn_size)
        task.turn_size = size

    def _resume(self, plan: Plan, standing: Standing) -> LiveTask:
        task = self._find_unmoved(plan.task_id, plan.owner, standing)
        if plan.subscription:
            self._check_room(task, plan.subscription.config)
        self._engine.record(task, plan.message)
        if task.is_resting or moves.resumes(task.state, Cause.MESSAGE):
            if task.owner == ANYONE:
                task.base = plan.base
            self._set_turn(task, plan.turn or task.turn)
            self._engine.resume(task, plan.steps)
        return task

    # Queries

    def poll(self, task_id: str, owner: str | None, history_length: int | None) -> Task:
        with self._lock:
            task = self._find(task_id, owner)
            self._engine.run_through_status(task)
            return task.snapshot(history_length)

    def cancel(self, task_id: str, owner: str | None, how: str) -> Task:
        with self._lock:
            task = self._find(task_id, owner)
            if not moves.allows(task.state, Cause.CANCEL):
                message = f"Task {task.id} is already {task.state}. Read its outcome with GetTask."
                raise A2AError(errors.TASK_NOT_CANCELABLE, message, taskId=task.id)
            if how == "refused":
                message = f"Task {task.id} cannot be canceled. Follow it to its end, or leave it."
                raise A2AError(errors.TASK_NOT_CANCELABLE, message, taskId=task.id)
            if how != "ignored":
                self._engine.cancel(task)
                self._run_unattended(task)
            return task.snapshot()

    def subscribe(self, task_id: str, owner: str | None) -> Stream:
        with self._lock:
            task = self._find(task_id, owner)
            if not moves.allows(task.state, Cause.SUBSCRIBE):
                message = f"Task {task.id} is {task.state} and has no more events. Read it with GetTask."
                raise A2AError(errors.UNSUPPORTED_OPERATION, message, taskId=task.id)
            return self._stream(Event(task=task.snapshot()), task, states.FINAL)

    def page(self, request: ListTasks, owner: str | None, before: int | None) -> tuple[list[Task], int, int | None]:
        """The tasks, how many there are in all, and where the next page starts."""
        state = None
        if request.status != states.UNSPECIFIED:
            state = request.status
        key: Key = (owner, request.context_id or None, state)
        since = None
        if request.status_timestamp_after is not None:
            since = round(request.status_timestamp_after.timestamp() * 1000, 3)
        with self._lock:
            page = self._store.page(key, since, before, request.page_size)
            tasks = [task.snapshot(request.history_length, request.include_artifacts) for task in page.tasks]
            next_position = None
            if page.has_more:
                next_position = page.tasks[-1].order
            return tasks, page.total, next_position

    # For tests and faults, which see every caller's tasks

    def snapshots(self, only_unfinished: bool = False) -> list[Task]:
        """Oldest first, and without moving them."""
        with self._lock:
            tasks = list(self._store)
            if only_unfinished:
                tasks = [task for task in tasks if task.state not in states.FINAL]
            return [task.snapshot() for task in tasks]

    def facts(self, task_id: str) -> TaskFacts | None:
        """For templates and matchers."""
        with self._lock:
            task = self._store.get(task_id)
            if task is None:
                return None
            return TaskFacts(task.context_id, task.owner, task.turn)

    def states(self) -> dict[str, str]:
        """Of every task, oldest first."""
        with self._lock:
            return {task.id: task.state for task in self._store}

    def is_held(self, task_id: str) -> bool:
        """Whether its next step is a `hold` that has not been released."""
        with self._lock:
            task = self._store.get(task_id)
            return bool(task and task.steps and task.steps[-1].hold and not task.released_holds)

    def state_of(self, task_id: str) -> str | None:
        with self._lock:
            task = self._store.get(task_id)
            if task is None:
                return None
            return task.state

    def advance(self, task_id: str) -> Task:
        with self._lock:
            task = self._store.get(task_id)
            if task is None:
                raise ControlError(404, f"there is no task {quote(task_id)}. _mock/tasks lists them")
            if not moves.allows(task.state, Cause.ADVANCE):
                raise ControlError(409, f"task {task_id} is already {states.short(task.state)}")
            self._engine.advance(task)
            self._run_unattended(task)
            return task.snapshot()

    def step(self, task_id: str) -> None:
        with self._lock:
            if task := self._store.get(task_id):
                self._engine.step(task, skip_pauses=True)

    def run_to_a_pause(self, task_id: str) -> None:
        with self._lock:
            if task := self._store.get(task_id):
                self._engine.run(task)

    def run_to_end(self, task_id: str) -> None:
        with self._lock:
            if task := self._store.get(task_id):
                self._engine.run(task, skip_pauses=True)

    # Push configs

    def configs(self, task_id: str, owner: str | None) -> list[PushConfig]:
        with self._lock:
            task = self._find(task_id, owner)
            return [each.config for each in task.subscriptions.values()]

    def add_config(self, subscription: Subscription, owner: str | None) -> None:
        with self._lock:
            task = self._find(subscription.config.task_id, owner)
            self._check_room(task, subscription.config)
            self._attach(task, subscription)

    def remove_config(self, task_id: str, owner: str | None, config_id: str) -> None:
        with self._lock:
            self._detach(self._find(task_id, owner), config_id)

    def _check_room(self, task: LiveTask, config: PushConfig) -> None:
        limit = self._limits.push_configs
        if len(task.subscriptions) >= limit and config.id not in task.subscriptions:
            message = f"Task {task.id} has {limit} push configs. Delete one, or raise the limit push-configs."
            raise A2AError(errors.UNSUPPORTED_OPERATION, message, taskId=task.id)

    def _attach(self, task: LiveTask, subscription: Subscription) -> None:
        self._detach(task, subscription.config.id)
        subscription.position = len(task.log)
        task.subscriptions[subscription.config.id] = subscription
        self._store.grow(task, len(dumps(subscription.config)))

    def _detach(self, task: LiveTask, config_id: str) -> None:
        if subscription := task.subscriptions.pop(config_id, None):
            subscription.close()
            self._store.grow(task, -len(dumps(subscription.config)))

    def _task_of(self, subscription: Subscription) -> LiveTask | None:
        """None once the config is deleted, or its task is gone."""
        if subscription.waiter.closed:
            return None
        return self._store.get(subscription.config.task_id)

    def start_reading(self, subscription: Subscription, on_news: Callable[[], None]) -> None:
        """From now on the config watches its task, unless the guard blocks it."""
        with self._lock:
            if task := self._task_of(subscription):
                subscription.on_news = on_news
                subscription.watching = subscription.refusal is None
                self._run_unattended(task)
                subscription.announce()

    def take(self, subscription: Subscription) -> Streamed | None:
        """The next event to deliver. After None, `on_news` is called again when there is one."""
        with self._lock:
            task = self._task_of(subscription)
            event = subscription.opening
            if task is None or (event is None and subscription.position == len(task.log)):
                subscription.is_being_read = False
                return None
            if event is None:
                event = task.log[subscription.position]
                subscription.position += 1
            subscription.opening = None
            subscription.taken += 1
            position = subscription.position
            earliest = position
            if not event.task:
                earliest -= 1

            def snapshot(back: int) -> Task:
                return self._snapshot_after(task, max(position - back, earliest))

            is_final = event.state in states.FINAL
            return Streamed(event, subscription.taken, is_final, is_final, snapshot)

    # Watching

    def _run_unattended(self, task: LiveTask) -> None:
        """Run a task that the clock or a webhook watches, and come back when its `wait` is over."""
        with self._lock:
            if task.by_clock or any(each.watching for each in task.subscriptions.values()):
                self._engine.run(task)
                task.stop_timer()
                deadline = self._engine.deadline(task)
                if deadline is not None:
                    task.cancel_timer = self._clock.call_at(deadline, partial(self._run_unattended, task))

    def _stream(self, opening: Event, task: LiveTask, ends_at: frozenset[str]) -> Stream:
        start = len(task.log)

        def event(follower: TaskFollower, number: int) -> Event:
            index = start + number - 1

            def logged() -> Event | None:
                if index < len(task.log):
                    return task.log[index]
                return None

            return self._watch(follower, task, logged)

        def snapshot_after(number: int) -> Task:
            return self._snapshot_after(task, start + number)

        def ends(number: int, state: str | None) -> bool:
            keeps_open = task.keeps_open.get(start + number)
            if keeps_open is None:
                return state in ends_at
            return not keeps_open

        return Stream(opening, EventLog(event, snapshot_after, ends))

    def _snapshot_after(self, task: LiveTask, events: int) -> Task:
        with self._lock:
            return task.snapshot_after(events)

    def _settle(self, task: LiveTask, history_length: int | None, follower: TaskFollower) -> Event:
        def result() -> Event | None:
            if task.state not in states.SETTLED:
                return None
            return Event(task=task.snapshot(history_length))

        return self._watch(follower, task, result)

    def _watch(self, follower: TaskFollower, task: LiveTask, wanted: Callable[[], Event | None]) -> Event:
        """Move the task until there is the wanted event, staying through its pauses."""
        waiter = follower.waiter
        while True:
            with self._lock:
                event = wanted()
                while event is None:
                    if task.steps and (task.steps[-1].hold or task.steps[-1].wait):
                        waiter.check()  # a client that has left must not carry the task past a pause
                    if not self._engine.step(task):
                        break
                    event = wanted()
                if task.gone:
                    raise A2AError(errors.TASK_NOT_FOUND, f"Task {task.id} is gone: {task.gone}.", taskId=task.id)
                if event:
                    return event
                task.waiting.append(waiter)
                deadline = self._engine.deadline(task)
            try:
                follower.wait(deadline)
            finally:
                with self._lock:
                    if waiter in task.waiting:
                        task.waiting.remove(waiter)


def _starts_by_working(task: LiveTask) -> bool:
    if task.state != states.SUBMITTED or not task.steps:
        return False
    return task.steps[-1].status == states.WORKING
