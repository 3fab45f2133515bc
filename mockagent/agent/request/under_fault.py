"""A request as its effects see it: what they may read of it, and do to it."""

from typing import Any
from urllib.parse import urlsplit

from mockagent.agent.auth import admission
from mockagent.agent.call.call import Call
from mockagent.agent.call.variables import AnsweredMessage, call_variable, scope_for
from mockagent.agent.faults.trigger import target_of
from mockagent.agent.request.entry_writer import EntryWriter
from mockagent.agent.request.services import AgentServices
from mockagent.agent.request.sleeper import Sleeper
from mockagent.agent.state.served import ServedScenario
from mockagent.agent.tasks import TaskFacts
from mockagent.agent.tasks.content import agent_message, artifact_of, optional_text, parts_of, updates_of
from mockagent.protocol.errors import A2AError
from mockagent.protocol.model import ArtifactUpdate, Message, Task
from mockagent.scenario.content import ArtifactContent, Content
from mockagent.scenario.effects import Target
from mockagent.scenario.matcher import Conversation
from mockagent.scenario.patterns import Groups
from mockagent.scenario.templates import Scope


class RequestUnderFault:
    """The `AffectedRequest` of `scenario.effects`, which explains each method."""

    def __init__(
        self,
        call: Call,
        served: ServedScenario,
        services: AgentServices,
        writer: EntryWriter,
        sleeper: Sleeper,
    ) -> None:
        self.served = served
        self.groups: Groups = {}
        """Those of the regular expressions of the faults that are due."""
        self._call = call
        self._state = served.state
        self._dependencies = services.dependencies
        self._scenarios = services.scenarios
        self._writer = writer
        self._sleeper = sleeper

    @property
    def target(self) -> Target:
        return target_of(self._call)

    def now(self) -> float:
        return self._sleeper.now()

    def sleep_until(self, deadline: float | None) -> None:
        self._sleeper.sleep_until(deadline)

    def note(self, text: str) -> None:
        self._writer.entry.note = text

    def finish(self) -> None:
        self._writer.close()

    def step_task(self) -> None:
        self._state.tasks.step(self._task_id)

    def finish_task(self) -> None:
        self._state.tasks.run_to_end(self._task_id)

    def expire_tokens(self) -> None:
        self._state.tokens.expire_all()

    def switch(self, target: Any) -> None:
        behaviour = self.served.behaviour
        loaded = self._dependencies.loader.load_switch(target, behaviour.loaded)
        self._scenarios.switch(loaded, only_from=behaviour)
        self.served = self._scenarios.served._replace(state=self._state)
        self._writer.record_switch(self.served.behaviour)

    def agent_message(self, content: Content) -> Message:
        return agent_message(content, self.scope(), self._state.seeded.new_id)

    def artifact_updates(self, content: ArtifactContent, task: Task) -> list[ArtifactUpdate]:
        scope = self.scope()
        artifact_id = optional_text(content.id, scope)
        if not artifact_id and content.append and task.artifacts:
            artifact_id = task.artifacts[-1].artifact_id
        whole = artifact_of(content, artifact_id or self._state.seeded.new_id(), parts_of(content, scope), scope)
        return updates_of(whole, content, scope, metadata=None)

    def scope(self) -> Scope:
        call = self._call
        task = self._task()
        conversation = self.conversation()
        message = call.message
        number = conversation.turn
        # Once the task has taken the message, the conversation has moved on, and the task has the message's turn.
        if task and (message is None or message is task.turn.message):
            message = task.turn.message
            number = task.turn.number
        turn = AnsweredMessage(
            message=message,
            number=number,
            memory=conversation.memory,
            groups=self.groups,
            call=call_variable(call),
        )
        fake = self._state.seeded.fake
        scope = scope_for(call.http.base, fake, turn, self._task_id, self._context_id(task), call.budget)
        if self.served.behaviour.names_other_port:
            base = call.http.base
            address = f"{base.host}:{self._dependencies.other_port()}"
            scope["base"]["otherUrl"] = urlsplit(base.url)._replace(netloc=address).geturl()
        return scope

    def conversation(self) -> Conversation:
        """Faults come before admission, so a caller that would be refused has no conversation."""
        call = self._call
        task = self._task()
        is_send = call.binding and call.message
        if task and not is_send:
            return self._state.memory.recall(task.owner, task.context_id)._replace(turn=0)
        if call.message is None:
            return Conversation()
        try:
            owner = admission.identity_of(call, self.served.behaviour, self._state.tokens)
        except A2AError:
            return Conversation(turn=1)
        return self._state.memory.recall(owner, self._context_id(task))

    @property
    def _task_id(self) -> str:
        return self._writer.entry.task_id or ""

    def _task(self) -> TaskFacts | None:
        return self._state.tasks.facts(self._task_id)

    def _context_id(self, task: TaskFacts | None) -> str:
        if task:
            return task.context_id
        if self._call.message:
            return self._call.message.context_id
        return ""
