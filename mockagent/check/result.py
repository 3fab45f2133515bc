"""The result of one trial, as the reports and `check_client` give it. Credentials are masked in all of it."""

from dataclasses import dataclass

from mockagent import types
from mockagent.check.grading.verdict import Grade


@dataclass
class Result:
    scenario: str
    description: str
    grade: Grade
    rule: str
    """The name of the rule or the finding that gave the grade."""
    reason: str
    cause: str
    """The rule in words, which are the same in every scenario."""
    section: str
    """Of the specification or of another standard, or `advice`."""
    fix: str
    findings: list[types.Finding]
    seconds: float
    expected: str
    real: str
    """What the client handed back for its last turn."""
    difference: str
    """Of a wrong answer: both texts, with the first difference marked."""
    stdout: str
    stderr: str
    exchange: list[types.Entry]
    """The last journal entries."""
    dropped: int
    """How many came before those."""
