"""Finding the effects that act on one request."""

from mockagent.agent.call.call import Call
from mockagent.agent.faults.stack import NO_EFFECTS, Stack
from mockagent.agent.request.entry_writer import EntryWriter
from mockagent.agent.request.services import AgentServices
from mockagent.agent.request.sleeper import Sleeper
from mockagent.agent.request.under_fault import RequestUnderFault
from mockagent.agent.state.served import ServedScenario
from mockagent.protocol.http import Document


class FaultStage:
    def __init__(
        self,
        call: Call,
        served: ServedScenario,
        services: AgentServices,
        writer: EntryWriter,
        sleeper: Sleeper,
    ) -> None:
        self.effects = NO_EFFECTS
        """Those that act on the request. They are known even if `run` has raised."""
        self._call = call
        self._writer = writer
        self._request = RequestUnderFault(call, served, services, writer, sleeper)

    @property
    def served(self) -> ServedScenario:
        """The scenario that answers, which a `switch` may have changed."""
        return self._request.served

    def run(self, task_state: str | None) -> Document | None:
        """A document that it returns, or an error that it raises, takes the operation's place."""
        if not self.served.behaviour.scenario.faults:
            return None
        document = self._match_and_start(task_state, may_restart=True)
        if self.effects.restarts:  # a switch has acted, so the new scenario's faults are matched too
            document = self._match_and_start(task_state, may_restart=False)
        return document

    def _match_and_start(self, task_state: str | None, may_restart: bool) -> Document | None:
        request = self._request
        served = request.served
        matching = served.behaviour.matching(self._call, request.conversation, task_state)
        due, request.groups = served.trigger.due(self._call, matching, served.state.seeded.draw, may_restart)
        self.effects = Stack.of(due, request)
        self._writer.record_faults(tuple(name for name, _ in due), self.effects.misleads)
        return self.effects.before()
