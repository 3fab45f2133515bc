"""The agents of one server: the default one, and isolated ones that come and go."""

import itertools
import re
import threading
from collections.abc import Iterator

from mockagent import realtime
from mockagent.agent.agent import DEFAULT_ID, Agent
from mockagent.agent.dependencies import Dependencies
from mockagent.errors import ControlError
from mockagent.protocol.errors import quote
from mockagent.scenario.errors import UnknownScenarioError
from mockagent.scenario.loader import Loaded

_ID = re.compile(r"[^\x00-\x1f/]{1,200}")


def _no_agent(agent_id: str) -> ControlError:
    return ControlError(404, f"there is no agent {quote(agent_id)}. _mock/agents lists them")


class Fleet:
    def __init__(self, loaded: Loaded, dependencies: Dependencies) -> None:
        self.dependencies = dependencies
        self.default = Agent(DEFAULT_ID, loaded, dependencies)
        self._isolated: dict[str, Agent] = {}
        self._listed: set[str] = set()
        """The scenarios whose cards the registry gave out before they had an agent."""
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Agent]:
        return iter([self.default, *list(self._isolated.values())])

    def get(self, agent_id: str | None, may_create: bool = True) -> Agent:
        """An id of the form NAME or NAME~ANYTHING makes its agent on first use."""
        if agent_id is None or agent_id == DEFAULT_ID:
            self.default.touch()
            return self.default
        agent = self._isolated.get(agent_id)
        if agent is None:
            if not may_create:
                raise _no_agent(agent_id)
            loaded = self._scenario_named_by(agent_id)
            with self._lock:
                agent = self._isolated.get(agent_id)  # another request may have made it meanwhile
                if agent is None:
                    agent = self._add(agent_id, loaded)
        agent.touch()
        return agent

    def _scenario_named_by(self, agent_id: str) -> Loaded:
        name = agent_id.partition("~")[0]
        try:
            if not _ID.fullmatch(agent_id):
                raise UnknownScenarioError("An id has at most 200 printable characters.")
            return self.dependencies.loader.load_name(name)
        except UnknownScenarioError as error:
            raise ControlError(404, f"there is no agent {quote(agent_id)}: {error}") from None

    def create(self, loaded: Loaded) -> Agent:
        with self._lock:
            while True:
                agent_id = f"agent-{next(self._numbers)}"
                if agent_id not in self._isolated:
                    return self._add(agent_id, loaded)

    def _add(self, agent_id: str, loaded: Loaded) -> Agent:
        limits = self.dependencies.limits
        agent = Agent(agent_id, loaded, self.dependencies)
        if agent_id in self._listed:
            agent.card_was_listed()
        if len(self._isolated) >= limits.agents:
            unwatched = (each for each in self._isolated.values() if not each.has_waiting_requests)
            idlest = min(unwatched, key=lambda each: each.used_at, default=None)
            if idlest is None or realtime.monotonic() - idlest.used_at < limits.agent_idle_seconds:
                remedies = "DELETE _mock/agents/ID removes one, and DELETE _mock/agents all."
                remedies += " Or raise the limit agents, or lower agent-idle-seconds"
                raise ControlError(429, f"the server has {limits.agents} agents. {remedies}")
            self._isolated.pop(idlest.id).discard()
        self._isolated[agent_id] = agent
        return agent

    def card_was_listed(self, agent_id: str) -> None:
        if agent_id == DEFAULT_ID:
            self.default.card_was_listed()
        elif agent := self._isolated.get(agent_id):
            agent.card_was_listed()
        else:
            self._listed.add(agent_id)

    def delete(self, agent_id: str) -> None:
        if agent_id == DEFAULT_ID:
            raise ControlError(409, "the default agent cannot be deleted. POST _mock/reset clears it")
        with self._lock:
            agent = self._isolated.pop(agent_id, None)
        if agent is None:
            raise _no_agent(agent_id)
        agent.discard()

    def delete_all(self) -> None:
        with self._lock:
            agents = self._isolated
            self._isolated = {}
        for agent in agents.values():
            agent.discard()

    def close(self) -> None:
        for agent in self:
            agent.close()
