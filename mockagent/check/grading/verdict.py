"""A grading rule, and the verdict that it gives."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, get_args

from mockagent import types
from mockagent.check.difference import Difference
from mockagent.check.grading.facts import RunFacts, TurnFacts

Grade = Literal["pass", "gave-up", "untested", "fail"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""From best to worst."""
RuleGrade = Literal[Grade, "by-blame"]
"""`by-blame` is `fail` or `gave-up`, by what the scenario expects and what the client's probes show."""

OF_THE_SCENARIO = "the scenario's"
"""In place of a section, for a rule that rests on whatever its scenario rests on."""
OF_THE_FINDING = "the finding's"
"""In place of a section and a fix, for a rule that passes findings on."""
AS_DESCRIBED = "Do what the scenario's description says."
"""In place of a fix. A verdict has that description."""


class Proof(NamedTuple):
    """What shows that a rule applies."""

    detail: str = ""
    difference: Difference | None = None
    finding: types.Finding | None = None
    ability: str = ""
    """One that it would have taken, whatever the scenario needs."""
    fix: str = ""
    """In place of the rule's own."""
    turn: int | None = None
    """The one that it is about, from 0."""


class GradingRule(NamedTuple):
    name: str
    grade: RuleGrade
    section: str
    """Of the specification, or `advice` for the project's own."""
    cause: str
    """What the client did, in words that are the same in every scenario."""
    fix: str
    proofs: Callable[[RunFacts], Iterable[Proof]]
    """A pure function of one user's facts. It gives nothing if the rule does not apply."""


class Verdict(NamedTuple):
    rule: GradingRule
    proof: Proof
    user: int

    @property
    def name(self) -> str:
        """The rule's, or the id of the finding that it passes on."""
        return self.proof.finding["check"] if self.proof.finding else self.rule.name


RunTest = Callable[[RunFacts], Iterable[Proof]]
TurnTest = Callable[[TurnFacts], Proof | None]


def rule_of_a_run(name: str, grade: RuleGrade, section: str, cause: str, fix: str) -> Callable[[RunTest], GradingRule]:
    return lambda test: GradingRule(name, grade, section, cause, fix, test)


def rule_of_a_turn(
    name: str, grade: RuleGrade, section: str, cause: str, fix: str
) -> Callable[[TurnTest], GradingRule]:
    def decorate(test: TurnTest) -> GradingRule:
        def proofs(run: RunFacts) -> Iterable[Proof]:
            for turn in run.turns:
                if proof := test(turn):
                    yield proof._replace(turn=turn.number)

        return GradingRule(name, grade, section, cause, fix, proofs)

    return decorate
