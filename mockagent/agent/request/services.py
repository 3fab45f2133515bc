"""What a request uses of its agent. These outlast a switch and a reset."""

from typing import NamedTuple

from mockagent.agent.dependencies import Dependencies
from mockagent.agent.journal.journal import Journal
from mockagent.agent.journal.log import AgentLog
from mockagent.agent.sources.clock import Clock
from mockagent.agent.state.served import ScenarioHolder


class AgentServices(NamedTuple):
    agent_id: str
    dependencies: Dependencies
    clock: Clock
    journal: Journal
    log: AgentLog
    scenarios: ScenarioHolder
