"""The result of one trial, as the reports and `check_client` give it. Credentials are masked in all of it."""

from dataclasses import dataclass

from mockagent import types
from mockagent.check.grading.verdict import Grade


@dataclass
class Result:
    scenario: str
    description: str
    grade: Grade
    reason: str
    cause: str
    """Of a failure. One bug has the same cause in every scenario."""
    section: str
    """Of the specification, or of another standard."""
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
