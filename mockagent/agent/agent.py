"""One agent: its way in, and what a test can do to it."""

from collections.abc import Sequence
from urllib.parse import quote as url_quote
from weakref import WeakValueDictionary

from mockagent import realtime, types
from mockagent.agent.auth.tokens import ACCESS, Grant
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Base, Call
from mockagent.agent.call.waiter import PeerConnection
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.findings import Client
from mockagent.agent.handlers import AnsweringFunction, Page
from mockagent.agent.journal.journal import Journal
from mockagent.agent.journal.log import AgentLog
from mockagent.agent.request.pipeline import Pipeline
from mockagent.agent.request.reply import Reply
from mockagent.agent.request.services import AgentServices
from mockagent.agent.sources.clock import Clock
from mockagent.agent.state.served import ScenarioHolder
from mockagent.agent.state.state import State
from mockagent.protocol.model import Task
from mockagent.scenario.loader import Loaded

DEFAULT_ID = "default"


class Agent:
    def __init__(self, agent_id: str, loaded: Loaded, dependencies: Dependencies) -> None:
        self.id = agent_id
        self.path = "" if agent_id == DEFAULT_ID else f"agents/{url_quote(agent_id)}/"
        """Its base URL, relative to the server's."""
        self.dependencies = dependencies
        self.clock = Clock()
        self.journal = Journal(dependencies.limits)
        self.log = AgentLog(agent_id, dependencies.log)
        self.used_at = realtime.monotonic()
        self.closed = False
        self._connections: WeakValueDictionary[int, PeerConnection] = WeakValueDictionary()
        self._scenarios = ScenarioHolder(
            loaded,
            agent_id=agent_id,
            agent_path=self.path,
            dependencies=dependencies,
            clock=self.clock,
            report_failure=self.log.failure,
        )
        self._pipeline = Pipeline(
            AgentServices(agent_id, dependencies, self.clock, self.journal, self.log, self._scenarios)
        )

    def handle(self, call: Call, page: Page | None = None) -> Reply:
        """Perform the call's operation or, if one is given, serve that page. Raises ClientGone, and nothing else."""
        connection = call.caller.waiter.connection
        if connection and connection.number not in self._connections:
            self._connections[connection.number] = connection
        return self._pipeline.handle(call, page)

    # Its scenario

    @property
    def behaviour(self) -> Behaviour:
        return self._scenarios.served.behaviour

    def card(self, base: Base) -> bytes:
        """As it is served, before any fault. Raises TemplateError."""
        return self._scenarios.served.publisher.served(base).body

    @property
    def last_card_base(self) -> Base | None:
        """Where its card was last fetched."""
        return self._scenarios.freshness.last_base

    def use(self, loaded: Loaded) -> None:
        """Tasks, streams and the journal stay."""
        self._scenarios.switch(loaded)

    def answer_with(self, functions: Sequence[AnsweringFunction]) -> None:
        self._pipeline.functions = functions

    def reset(self) -> None:
        self._scenarios.reset(on_new_epoch=self.journal.clear)

    # Its state

    @property
    def _state(self) -> State:
        return self._scenarios.served.state

    def tasks(self, only_unfinished: bool = False) -> list[Task]:
        return self._state.tasks.snapshots(only_unfinished)

    def task_states(self) -> dict[str, str]:
        """By id, oldest first."""
        return self._state.tasks.states()

    def is_held(self, task_id: str) -> bool:
        return self._state.tasks.is_held(task_id)

    def advance(self, task_id: str) -> Task:
        return self._state.tasks.advance(task_id)

    def run_to_a_pause(self, task_id: str) -> None:
        self._state.tasks.run_to_a_pause(task_id)

    def advance_time(self, seconds: float) -> None:
        self.clock.advance(seconds)
        self._state.wake_all()

    def issue_token(self, grant: Grant) -> str:
        return self._state.tokens.issue(ACCESS, grant)

    def expire_tokens(self) -> int:
        return self._state.tokens.expire_all()

    # What it has seen of its client

    def findings(self) -> list[types.Finding]:
        return self._state.judge.findings()

    @property
    def dropped_findings(self) -> int:
        return self._state.judge.dropped

    @property
    def open_connections(self) -> int:
        connections = [reference() for reference in self._connections.valuerefs()]
        return sum(each.is_open for each in connections if each)

    def card_was_listed(self) -> None:
        self._state.judge.card_was_listed()

    @property
    def client(self) -> Client:
        """Until the next reset."""
        return self._state.judge.client

    # Its life

    def touch(self) -> None:
        """It is in use, and so not one to drop for being idle."""
        self.used_at = realtime.monotonic()

    @property
    def has_waiting_requests(self) -> bool:
        return bool(self._state.waiting)

    def close(self) -> None:
        self.closed = True
        self._state.close()
        self.clock.close()

    def discard(self) -> None:
        """Close it, and free what it holds now: it is full of cycles, which could keep that for long."""
        self.close()
        self.journal.clear(epoch=-1)
        self._scenarios.release_state()
