"""A list of grading rules, and the decorators that add to it.

A rule is a pure function of the facts. It returns something false if it does not apply. Otherwise it returns True, a
sentence of detail or a `Proof`. It may count on the rules above it not having applied.
"""

from collections.abc import Callable
from typing import NamedTuple

from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading.answers import MismatchKind
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.verdict import (
    Grade,
    GradingRule,
    Proof,
)
from mockagent.check.job import BreakdownKind

Applies = Proof | str | bool | None
RunTest = Callable[[RunFacts], Applies]
TurnTest = Callable[[TurnFacts], Applies]


class ListedRule(NamedTuple):
    rule: GradingRule
    run_test: RunTest | None = None
    turn_test: TurnTest | None = None


class RuleList(list[ListedRule]):
    def of_run(self, name: str, grade: Grade, section: str, cause: str, fix: str) -> Callable[[RunTest], None]:
        return lambda test: self.append(ListedRule(GradingRule(name, grade, section, cause, fix), run_test=test))

    def of_turn(self, name: str, grade: Grade, section: str, cause: str, fix: str) -> Callable[[TurnTest], None]:
        return lambda test: self.append(ListedRule(GradingRule(name, grade, section, cause, fix), turn_test=test))

    def of_driver(self, name: str, cause: str, fix: str) -> Callable[[RunTest], None]:
        rule = GradingRule(name, "untested", ADVICE, cause, fix, is_of_the_driver=True)
        return lambda test: self.append(ListedRule(rule, run_test=test))

    def of_breakdown(self, kind: BreakdownKind, cause: str, fix: str) -> None:
        @self.of_run(kind, "fail", ADVICE, cause, fix)
        def _(run: RunFacts) -> Applies:
            breakdown = run.client.breakdown
            return Proof(breakdown.detail) if breakdown and breakdown.kind == kind else None

    def of_mismatch(self, name: str, kind: MismatchKind, section: str, cause: str, fix: str) -> None:
        @self.of_turn(name, "fail", section, cause, fix)
        def _(turn: TurnFacts) -> Applies:
            mismatch = turn.mismatch
            return Proof(mismatch.detail, mismatch.difference) if mismatch and mismatch.kind == kind else None
