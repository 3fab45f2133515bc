"""All that the grader knows of one run, besides what the client handed back."""

from typing import NamedTuple

from mockagent import types
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.observations import RunObservations
from mockagent.scenario.schema import Scenario


class Evidence(NamedTuple):
    scenario: Scenario
    is_loose: bool
    """Whether the user asked for the loose comparison."""
    seen: RunObservations
    turns: list[TurnFacts]
    findings: list[types.Finding]
