"""A whole run, as every report sees it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mockagent.check.ability_summary import AbilityResult, sum_up
from mockagent.check.baseline import Baseline
from mockagent.check.grading.verdict import GRADES
from mockagent.check.result import Result

NOTHING_PASSED = "No scenario passed, so this run shows nothing that the client can do."


class RuleGroup(NamedTuple):
    """The results that one rule gave."""

    results: list[Result]
    is_known: bool = False
    """Whether they are failures that the baseline expects."""

    @property
    def first(self) -> Result:
        return self.cases[0][0]

    @property
    def cases(self) -> list[list[Result]]:
        """Its results by what they share, the widest first: their whole reason, or else their scenarios' subject."""
        reasons = Counter(result.reason for result in self.results)
        return _grouped(self.results, lambda result: result.reason if reasons[result.reason] > 1 else result.subject)


class GradeChange(NamedTuple):
    result: Result
    known: str
    """The baseline's grade."""

    @property
    def is_worse(self) -> bool:
        return GRADES.index(self.result.grade) > GRADES.index(self.known)


@dataclass
class Run:
    baseline: Baseline
    """As it was before the run."""
    reproduce: Callable[[Result], str]
    updates_baseline: bool = False
    required: frozenset[str] = frozenset()
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped_by: str | None = None
    """The name of a signal."""

    @property
    def objections(self) -> dict[str, str]:
        """Why the run departs from what is expected, by scenario."""
        objections = {}
        for result in self.results:
            if why := self.baseline.objection(result):
                objections[result.scenario] = why
        return objections

    @property
    def error(self) -> str | None:
        """What is wrong with the run as a whole."""
        if self.stopped_by:
            return f"The run was stopped by {self.stopped_by}."
        return None if self.graded("pass") else NOTHING_PASSED

    @property
    def has_failed(self) -> bool:
        return bool(self.error or self.unmet or (self.objections and not self.updates_baseline))

    @property
    def outcome(self) -> str:
        if self.stopped_by:
            return "was stopped"
        if self.has_failed:
            return "failed"
        return "updated the baseline" if self.updates_baseline else "passed"

    @property
    def changes(self) -> list[GradeChange]:
        """The grades that differ from the baseline's, first those that fell."""
        changes = []
        for result in self.results:
            known = self.baseline.grades.get(result.scenario)
            if known and known != result.grade:
                changes.append(GradeChange(result, known))
        return sorted(changes, key=lambda change: not change.is_worse)

    def graded(self, *grades: str) -> list[Result]:
        results = []
        for grade in grades:
            results += [result for result in self.results if result.grade == grade]
        return results

    @property
    def failures(self) -> list[RuleGroup]:
        """By rule: first the new ones, and of those first the widest."""
        objections = self.objections
        new = [result for result in self.graded("fail") if result.scenario in objections]
        known = [result for result in self.graded("fail") if result.scenario not in objections]
        return [*by_rule(new), *(group._replace(is_known=True) for group in by_rule(known))]

    @property
    def abilities(self) -> list[AbilityResult]:
        return sum_up(result.evidence for result in self.results)

    @property
    def unmet(self) -> list[AbilityResult]:
        """The required abilities that do not work."""
        return [each for each in self.abilities if each.ability.name in self.required and each.status != "works"]

    @property
    def totals(self) -> str:
        count = Counter(result.grade for result in self.results)
        totals = f"{count['pass']} passed, {count['gave-up']} gave up, {count['fail']} failed"
        if count["untested"]:
            totals += f", {count['untested']} untested"
        return totals


def by_rule(results: Iterable[Result]) -> list[RuleGroup]:
    """The widest first."""
    return [RuleGroup(each) for each in _grouped(results, lambda result: (result.rule, result.cause))]


def _grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return sorted(groups.values(), key=len, reverse=True)
