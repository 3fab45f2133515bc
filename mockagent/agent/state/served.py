"""What one request sees of its agent."""

from typing import NamedTuple

from mockagent.agent.behaviour import Behaviour
from mockagent.agent.card.publisher import Publisher
from mockagent.agent.faults.trigger import Trigger
from mockagent.agent.state.state import State


class ServedScenario(NamedTuple):
    """Replaced as a whole, so that a request sees one scenario from its start to its end."""

    state: State
    behaviour: Behaviour
    publisher: Publisher
    trigger: Trigger
