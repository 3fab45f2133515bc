"""The scenario that an agent serves, and how a switch or a reset replaces it."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Freshness, Publisher
from mockagent.agent.dependencies import Dependencies
from mockagent.agent.faults.trigger import Trigger
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.state.rule_counts import RuleCounts
from mockagent.agent.state.state import State
from mockagent.scenario.loader import Loaded
from mockagent.scenario.preset_tasks import as_task


class ServedScenario(NamedTuple):
    """Replaced as a whole, so that a request sees one scenario from its start to its end."""

    state: State
    behaviour: Behaviour
    publisher: Publisher
    trigger: Trigger
    rule_counts: RuleCounts


class ScenarioHolder:
    def __init__(
        self,
        starting: Loaded,
        *,
        agent_id: str,
        agent_path: str,
        dependencies: Dependencies,
        clock: Clock,
        report_failure: Callable[[Exception], None],
    ) -> None:
        self.freshness = Freshness(clock)
        self._starting = starting
        self._agent_id = agent_id
        self._agent_path = agent_path
        self._dependencies = dependencies
        self._clock = clock
        self._report_failure = report_failure
        self._lock = threading.Lock()
        self.served = self._prepare(starting, self._new_state(epoch=0))

    def switch(self, loaded: Loaded, only_from: Behaviour | None = None) -> None:
        """The state stays. Of two requests that trigger one switch, the first makes it."""
        with self._lock:
            if only_from is None or only_from is self.served.behaviour:
                self.served = self._prepare(loaded, self.served.state)
                self.freshness.changed()

    def reset(self, on_new_epoch: Callable[[int], None]) -> None:
        """`on_new_epoch` runs when the old state is closed, and no request can have the new one yet."""
        with self._lock:
            old_state = self.served.state
            fresh = self._prepare(self._starting, self._new_state(old_state.epoch + 1))
            old_state.close()
            on_new_epoch(fresh.state.epoch)
            self.served = fresh
            self.freshness.changed()

    def release_state(self) -> None:
        """Put an empty, closed state in the place of the real one, whose memory is then free."""
        empty = self._new_state(epoch=0)
        empty.close()
        self.served = self.served._replace(state=empty)

    def _seed_of(self, loaded: Loaded) -> int:
        if self._dependencies.seed is None:
            return loaded.scenario.seed
        return self._dependencies.seed

    def _new_state(self, epoch: int) -> State:
        seeded = SeededSource(self._seed_of(self._starting), self._agent_id + self._dependencies.id_salt)
        return State(epoch, seeded, self._dependencies.limits, self._clock, self._report_failure)

    def _prepare(self, loaded: Loaded, state: State) -> ServedScenario:
        behaviour = Behaviour(loaded)
        seed = self._seed_of(loaded)
        publisher = Publisher(behaviour, seed, self._agent_path, self._dependencies.grpc_port)
        state.seeded.reseed(seed)
        tasks = [as_task(each) for each in loaded.scenario.tasks]
        state.tasks.preset(tasks)
        state.judge.allow_contexts(task.context_id for task in tasks)
        return ServedScenario(state, behaviour, publisher, Trigger(loaded.scenario.faults), RuleCounts())
