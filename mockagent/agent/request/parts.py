"""The parts of an agent that outlast a switch and a reset, as a request is handed them."""

from typing import NamedTuple

from mockagent.agent.dependencies import Dependencies
from mockagent.agent.journal.journal import Journal
from mockagent.agent.journal.log import AgentLog
from mockagent.agent.sources.clock import Clock
from mockagent.agent.state.served import ScenarioHolder


class AgentParts(NamedTuple):
    agent_id: str
    dependencies: Dependencies
    clock: Clock
    journal: Journal
    log: AgentLog
    scenarios: ScenarioHolder
