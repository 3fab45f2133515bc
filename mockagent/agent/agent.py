"""One agent: its current scenario, its engine and its journal, and what a test can do to it."""

import threading
import traceback
from collections import deque
from typing import NamedTuple
from urllib.parse import quote as url_quote

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Freshness, Publisher
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.faults.trigger import FaultStage
from mockagent.agent.journal.journal import Journal
from mockagent.agent.journal.report import printable
from mockagent.agent.request.call import Base
from mockagent.agent.tasks.engine import Engine
from mockagent.errors import ControlError
from mockagent.protocol import states
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json
from mockagent.scenario.errors import TemplateError
from mockagent.scenario.loader import Loaded

DEFAULT_ID = "default"


class Current(NamedTuple):
    """Replaced as a whole, so that a request sees one scenario from its start to its end."""

    engine: Engine
    behaviour: Behaviour
    publisher: Publisher
    faults: FaultStage


class Agent:
    def __init__(self, agent_id: str, loaded: Loaded, dependencies: Dependencies) -> None:
        self.id = agent_id
        self.path = "" if agent_id == DEFAULT_ID else f"agents/{url_quote(agent_id)}/"
        """Its base URL, relative to the server's."""
        self.dependencies = dependencies
        self.journal = Journal(dependencies.limits, dependencies.clock.now)
        self.freshness = Freshness(dependencies.clock.millis() // 1000)
        self.failures: deque[str] = deque(maxlen=20)
        """Errors inside the mock. A reset keeps them, so that none can pass unseen."""
        self.used_at = dependencies.clock.now()
        self.card_base: Base | None = None
        """Where its card was last fetched."""
        self.closed = False
        self._starting = loaded
        self._lock = threading.Lock()
        self.current = self._prepare(loaded, None)

    def _prepare(self, loaded: Loaded, engine: Engine | None) -> Current:
        seed = f"{loaded.scenario.seed if self.dependencies.seed is None else self.dependencies.seed}/{self.id}"
        behaviour = Behaviour(loaded)
        publisher = Publisher(behaviour, seed, self.path, self.dependencies.grpc_port)
        engine = engine or Engine(seed, self.dependencies, self.report)
        with engine.lock:
            engine.reseed(seed)
        return Current(engine, behaviour, publisher, FaultStage(loaded.scenario.faults))

    def use(self, loaded: Loaded, only_from: Behaviour | None = None) -> None:
        """Tasks, streams and the journal stay. Of two requests that trigger one switch, the first makes it."""
        with self._lock:
            if only_from not in (None, self.current.behaviour):
                return
            self.current = self._prepare(loaded, self.current.engine)
            self.freshness.changed(self.dependencies.clock.millis() // 1000)

    def reset(self) -> None:
        with self._lock:
            fresh = self._prepare(self._starting, None)
            self.current.engine.close()
            self.journal.clear()
            self.current = fresh
            self.freshness.changed(self.dependencies.clock.millis() // 1000)

    def close(self) -> None:
        self.closed = True
        self.current.engine.close()

    def tasks(self, only_unfinished: bool = False) -> list[Json]:
        """Oldest first, and without moving them."""
        engine = self.current.engine
        with engine.lock:
            return [task.snapshot() for task in engine.tasks if not (only_unfinished and task.state in states.FINAL)]

    def advance(self, task_id: str) -> Json:
        engine = self.current.engine
        with engine.lock:
            task = engine.tasks.get(task_id)
            if task is None:
                raise ControlError(404, f"there is no task {quote(task_id)}. _mock/tasks lists them")
            if task.state in states.FINAL:
                raise ControlError(409, f"task {task_id} is already {states.short(task.state)}")
            engine.advance(task)
            return task.snapshot()

    def expire_tokens(self) -> int:
        engine = self.current.engine
        with engine.lock:
            return engine.tokens.expire_all()

    def report(self, error: Exception) -> None:
        """Keep an error that is the mock's or its scenario's, and not the client's."""
        is_authors = isinstance(error, TemplateError)
        self.failures.append(str(error) if is_authors else "".join(traceback.format_exception(error)))
        for line in self.failures[-1].splitlines():
            self.log(f"error in the mock: {printable(line, 500)}")

    def log(self, line: str) -> None:
        if self.dependencies.log:
            self.dependencies.log(f"[{self.id}] {line}")
