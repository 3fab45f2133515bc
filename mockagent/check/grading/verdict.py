"""A grade, and the rule that it rests on."""

from typing import Literal, NamedTuple, get_args

from mockagent import types

Grade = Literal["pass", "gave-up", "untested", "fail"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""From best to worst."""

OF_THE_SCENARIO = "the scenario's"
"""In place of a section, for a rule that rests on whatever its scenario rests on."""
AS_DESCRIBED = "Do what the scenario's description says."
"""In place of a fix. A verdict has that description."""
AS_THE_ABILITY_SAYS = "Do what the ability's section of docs/fallbacks.md says."
"""In place of a fix. A verdict has the sentence of each ability that was not used."""


class Difference(NamedTuple):
    """Two texts that are equal up to the client's first mistake."""

    expected: str
    real: str


class Proof(NamedTuple):
    """What shows that a rule applies."""

    detail: str = ""
    difference: Difference | None = None
    finding: types.Finding | None = None


class GradingRule(NamedTuple):
    name: str
    grade: Grade
    section: str
    """Of the specification, or `advice` for the project's own."""
    cause: str
    """What the client did, in words that are the same in every scenario."""
    fix: str
    is_of_the_driver: bool = False
    """Whether the driver passed over a part of its job, so that the client's ability is not shown either way."""


class Verdict(NamedTuple):
    rule: GradingRule
    reason: str
    """The rule's cause, with the details of this run."""
    difference: Difference | None = None
    turn: int | None = None
    """The one that it is about, from 0."""
    user: int = 0
