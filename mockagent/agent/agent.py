"""One agent: its way in, and what a test can do to it."""

import threading
import traceback
from collections import deque
from collections.abc import Sequence
from urllib.parse import quote as url_quote

from mockagent import realtime, types
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Call
from mockagent.agent.card.publisher import Freshness, Publisher
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.faults.trigger import Trigger
from mockagent.agent.handlers import AnsweringFunction, Page
from mockagent.agent.journal.journal import Journal
from mockagent.agent.journal.report import printable
from mockagent.agent.request import pipeline
from mockagent.agent.request.reply import Reply
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.state.served import ServedScenario
from mockagent.agent.state.state import State
from mockagent.protocol.model import Task
from mockagent.scenario.errors import TemplateError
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
        self.freshness = Freshness(self.clock)
        self.failures: deque[str] = deque(maxlen=20)
        """Errors inside the mock. A reset keeps them, so that none can pass unseen."""
        self.used_at = realtime.monotonic()
        self.functions: Sequence[AnsweringFunction] = ()
        self.closed = False
        self._starting = loaded
        self._lock = threading.Lock()
        self.served = self._prepare(loaded, self._new_state(0))

    def handle(self, call: Call, page: Page | None = None) -> Reply:
        """Perform the call's operation or, if one is given, serve that page. Raises ClientGone, and nothing else."""
        return pipeline.handle(self, call, page)

    def _seed_of(self, loaded: Loaded) -> int:
        return loaded.scenario.seed if self.dependencies.seed is None else self.dependencies.seed

    def _new_state(self, epoch: int) -> State:
        seeded = SeededSource(self._seed_of(self._starting), self.id + self.dependencies.id_salt)
        return State(epoch, seeded, self.dependencies.limits, self.clock, self.report)

    def _prepare(self, loaded: Loaded, state: State) -> ServedScenario:
        behaviour, seed = Behaviour(loaded), self._seed_of(loaded)
        publisher = Publisher(behaviour, seed, self.path, self.dependencies.grpc_port)
        state.seeded.reseed(seed)
        return ServedScenario(state, behaviour, publisher, Trigger(loaded.scenario.faults))

    def use(self, loaded: Loaded, only_from: Behaviour | None = None) -> None:
        """Tasks, streams and the journal stay. Of two requests that trigger one switch, the first makes it."""
        with self._lock:
            if only_from in (None, self.served.behaviour):
                self.served = self._prepare(loaded, self.served.state)
                self.freshness.changed()

    def reset(self) -> None:
        with self._lock:
            old = self.served.state
            fresh = self._prepare(self._starting, self._new_state(old.epoch + 1))
            old.close()
            self.journal.clear(fresh.state.epoch)
            self.served = fresh
            self.freshness.changed()

    def close(self) -> None:
        self.closed = True
        self.served.state.close()
        self.clock.close()

    def discard(self) -> None:
        """Close it, and free what it holds now: it is full of cycles, which could keep that for long."""
        self.close()
        self.journal.clear(epoch=-1)
        self.served = self.served._replace(state=self._new_state(0))
        self.served.state.close()

    def touch(self) -> None:
        """It is in use, and so not one to drop for being idle."""
        self.used_at = realtime.monotonic()

    def tasks(self, only_unfinished: bool = False) -> list[Task]:
        return self.served.state.tasks.snapshots(only_unfinished)

    def findings(self, with_new: bool) -> list[types.Finding]:
        return self.served.state.judge.findings(with_new)

    def advance(self, task_id: str) -> Task:
        return self.served.state.tasks.advance(task_id)

    def advance_time(self, seconds: float) -> None:
        self.clock.advance(seconds)
        self.served.state.wake_all()

    def expire_tokens(self) -> int:
        return self.served.state.tokens.expire_all()

    def report(self, error: Exception) -> None:
        """Keep an error that is the mock's or its scenario's, and not the client's."""
        is_authors = isinstance(error, TemplateError)
        self.failures.append(str(error) if is_authors else "".join(traceback.format_exception(error)))
        for line in self.failures[-1].splitlines():
            self.log(f"error in the mock: {printable(line, 500)}")

    def log(self, line: str) -> None:
        if self.dependencies.log:
            self.dependencies.log(f"[{self.id}] {line}")
