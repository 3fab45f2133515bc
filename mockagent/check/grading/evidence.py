"""All that the grader knows of one run, besides what the client handed back."""

from typing import NamedTuple

from mockagent import types
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.observations import RunObservations
from mockagent.scenario.schema import Scenario
from mockagent.suites import Suite


class Evidence(NamedTuple):
    scenario: Scenario
    suite: Suite
    is_loose: bool
    """Whether the user asked for the loose comparison."""
    seen: RunObservations
    turns: list[TurnFacts]
    findings: list[types.Finding]

    @property
    def compares_exactly(self) -> bool:
        return self.suite.has_exact_answers and not self.is_loose
