"""A whole run, as every report sees it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from mockagent.check.baseline import Baseline
from mockagent.check.result import Result


class CauseGroup(NamedTuple):
    cause: str
    results: list[Result]
    is_known: bool
    """Whether the baseline expects all of these."""


@dataclass
class Run:
    suite: str
    baseline: Baseline
    reproduce: Callable[[Result], str]
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped_by: str | None = None
    """The name of a signal."""

    @property
    def objections(self) -> dict[str, str]:
        """Why the run fails, by scenario."""
        objections = {}
        for result in self.results:
            if why := self.baseline.objection(result):
                objections[result.scenario] = why
        return objections

    @property
    def outcome(self) -> str:
        if self.stopped_by:
            return "was stopped"
        if self.objections:
            return "failed"
        return "passed"

    def graded(self, *grades: str) -> list[Result]:
        results = []
        for grade in grades:
            results += [result for result in self.results if result.grade == grade]
        return results

    @property
    def causes(self) -> list[CauseGroup]:
        """The failures by cause: first the new ones, and of those first the widest."""
        objections = self.objections
        by_cause: dict[str, list[Result]] = {}
        new_first = sorted(self.graded("fail"), key=lambda result: result.scenario not in objections)
        for result in new_first:
            by_cause.setdefault(result.cause, []).append(result)
        groups = []
        for cause, results in by_cause.items():
            groups.append(CauseGroup(cause, results, is_known=results[0].scenario not in objections))
        return sorted(groups, key=lambda group: (group.is_known, -len(group.results)))

    @property
    def totals(self) -> str:
        return totals_of([result.grade for result in self.results])


def totals_of(grades: list[str]) -> str:
    count = Counter(grades)
    totals = f"{count['pass']} passed, {count['gave-up']} gave up, {count['fail']} failed"
    if count["untested"]:
        totals += f", {count['untested']} untested"
    return totals
