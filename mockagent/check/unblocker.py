"""Moving a task on where a client would otherwise wait until the timeout.

- A `hold` is released once the client has shown the task's progress, or once every user has sent a message.
  Where the scenario's point is a notification, it is released once that can be sent, or has been.
- A task that asks for authorization goes on if the client keeps waiting, as when its user has approved elsewhere
  (section 7.6.2).
- A stream that stays open at a question is cut.

What the client does not bring about itself happens after a grace period.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from mockagent.agent.agent import Agent
from mockagent.check.grading.answers import status_parts, text_of
from mockagent.check.grading.facts import Pauses
from mockagent.check.job import User
from mockagent.errors import ControlError
from mockagent.protocol import operations, states
from mockagent.protocol.model import Task, TaskStatus
from mockagent.scenario.schema import Scenario

GRACE_SECONDS = 2.0
_LOOK_SECONDS = 0.02


@dataclass
class _Standstill:
    """A task's stay in one status."""

    status: TaskStatus
    overdue_at: float
    last_timely_request: int = 0
    """The last that showed the task to the client, before it was overdue."""


class Unblocker:
    def __init__(self, agents: list[Agent], users: list[User], together: bool, slowness: int) -> None:
        """It works on the first agent's clock, and so until that agent is closed."""
        self.pauses = Pauses()
        self._agents = agents
        self._clock = agents[0].clock
        self._users_at_once = len(users) if together else 0
        self._have_overlapped = False
        self._longest_patience = max(turn.cancel_after or 0 for user in users for turn in user.turns)
        self._grace = GRACE_SECONDS * slowness + self._longest_patience
        self._standstills: dict[str, _Standstill] = {}
        if any(_can_stand_still(agent.behaviour.scenario) for agent in agents):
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
            self._have_overlapped = True
        for task, agent in unfinished:
            with suppress(ControlError):  # the task has just ended
                self._unblock(task, agent)
        self._clock.call_at(self._clock.now() + _LOOK_SECONDS, self._look)

    def _unblock(self, task: Task, agent: Agent) -> None:
        standstill = self._standstills.get(task.id)
        if standstill is None or standstill.status != task.status:
            standstill = _Standstill(task.status, self._clock.now() + self._grace)
            self._standstills[task.id] = standstill
        known = agent.client.task(task.id)
        is_overdue = self._clock.now() > standstill.overdue_at
        if not is_overdue:
            standstill.last_timely_request = known.seq

        if task.status.state == states.AUTH_REQUIRED:
            is_awaited = known.open_calls or known.has_webhook or known.seq > standstill.last_timely_request
            if is_overdue and is_awaited:
                self.pauses.ran_out = True
                agent.advance(task.id)
        elif task.status.state == states.INPUT_REQUIRED:
            if is_overdue:
                self._cut_streams(task, agent)
        elif agent.is_held(task.id) and task in agent.tasks():  # or the status is not the one before the hold
            if self._has_what_it_waits_for(task, agent):
                agent.advance(task.id)
            elif is_overdue:
                self.pauses.ran_out = True
                self.pauses.awaited_a_user = bool(self._users_at_once)
                agent.advance(task.id)

    def _has_what_it_waits_for(self, held: Task, agent: Agent) -> bool:
        """It waits for a webhook, or the other users, or a cancel, or else for the client to show its progress."""
        if "notified" in (agent.behaviour.scenario.exercises or ()):
            return _is_done_with_webhook(held, agent)
        if self._users_at_once:
            return self._have_overlapped
        said = text_of(status_parts(held))
        if self._longest_patience or not said:
            return False
        self.pauses.awaited_progress = said
        return any(said in shown for shown in self.pauses.timely_progress)

    def _cut_streams(self, task: Task, agent: Agent) -> None:
        for observed in agent.client.requests:
            if not observed.ended_millis and observed.call.streams and observed.entry.task_id == task.id:
                self.pauses.cut_a_stream = True
                self.pauses.ran_out = True
                observed.call.caller.waiter.close()


def _is_done_with_webhook(held: Task, agent: Agent) -> bool:
    """A submitted task waits for the client to give one, and a working task for the end of a delivery."""
    has_webhook = agent.client.task(held.id).has_webhook
    if held.status.state == states.SUBMITTED:
        return has_webhook
    deliveries = [each for each in agent.client.requests if each.call.operation == operations.WEBHOOK]
    return not has_webhook or any(each.ended_millis for each in deliveries)


def _can_stand_still(scenario: Scenario) -> bool:
    return any(step.hold or step.status in states.INTERRUPTED for step in scenario.all_steps())
