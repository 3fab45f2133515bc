"""Moving a task on where a client would otherwise wait until the timeout.

- A `hold` is released once the client has shown the task's progress, or once every user has sent a message.
- A task that asks for authorization goes on, as when its user has approved elsewhere (section 7.6.2).
- A stream that stays open at a question is cut.

What the client does not bring about itself happens after a grace period.
"""

from collections.abc import Iterator
from contextlib import suppress

from mockagent.agent.agent import Agent
from mockagent.check.grading.answers import status_parts, text_of
from mockagent.check.grading.facts import Pauses
from mockagent.errors import ControlError
from mockagent.protocol import states
from mockagent.protocol.model import Task, TaskStatus
from mockagent.scenario.schema import Scenario

GRACE_SECONDS = 2.0
_LOOK_SECONDS = 0.02


class Unblocker:
    def __init__(self, scenario: Scenario, agents: list[Agent]) -> None:
        """It works on the first agent's clock, and so until that agent is closed."""
        self.pauses = Pauses()
        self._agents = agents
        self._clock = agents[0].clock
        self._users_at_once = len(scenario.others) + 1 if scenario.together else 0
        self._releases_holds = scenario.together or "progress" in scenario.needs
        self._first_seen: dict[str, tuple[TaskStatus, float]] = {}
        """By task, its status and the time at which that was first seen."""
        can_block = any(_has_a_blocking_step(agent.behaviour.scenario) for agent in agents)
        if can_block or self._releases_holds:
            self._look()

    def note_progress(self, text: str) -> None:
        self.pauses.showed_progress = True
        if any(self._unfinished()) and len(self.pauses.timely_progress) < 1000:
            self.pauses.timely_progress.append(text)

    def _unfinished(self) -> Iterator[tuple[Task, Agent]]:
        for agent in self._agents:
            for task in agent.tasks(only_unfinished=True):
                yield task, agent

    def _look(self) -> None:
        unfinished = list(self._unfinished())
        if self._users_at_once and len(unfinished) >= self._users_at_once:
            self.pauses.users_overlapped = True
        for task, agent in unfinished:
            with suppress(ControlError):  # the task has just ended
                self._unblock(task, agent)
        self._clock.call_at(self._clock.now() + _LOOK_SECONDS, self._look)

    def _unblock(self, task: Task, agent: Agent) -> None:
        is_overdue = self._seconds_in_its_status(task) > GRACE_SECONDS
        if task.status.state == states.AUTH_REQUIRED:
            if is_overdue:
                self.pauses.was_approved = True
                agent.advance(task.id)
        elif task.status.state == states.INPUT_REQUIRED:
            if is_overdue:
                self._cut_streams(task, agent)
        elif self._releases_holds and agent.is_held(task.id):
            has_not_moved = task in agent.tasks()  # or the status that was read is not the one before the hold
            if is_overdue or self.pauses.users_overlapped or (has_not_moved and self._has_shown_progress_of(task)):
                agent.advance(task.id)

    def _seconds_in_its_status(self, task: Task) -> float:
        status, since = self._first_seen.get(task.id, (None, 0.0))
        if status != task.status:
            since = self._clock.now()
            self._first_seen[task.id] = task.status, since
        return self._clock.now() - since

    def _has_shown_progress_of(self, task: Task) -> bool:
        said = text_of(status_parts(task))
        return bool(said) and any(said in shown for shown in self.pauses.timely_progress)

    def _cut_streams(self, task: Task, agent: Agent) -> None:
        for observed in agent.client.requests:
            if not observed.ended_millis and observed.call.streams and observed.entry.task_id == task.id:
                self.pauses.cut_a_stream = True
                observed.call.caller.waiter.close()


def _has_a_blocking_step(scenario: Scenario) -> bool:
    return any(step.status in states.INTERRUPTED for step in scenario.all_steps())
