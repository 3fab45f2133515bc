"""A whole run, as every report sees it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mockagent.agent.findings.registry import FINDINGS
from mockagent.check.ability_summary import AbilityResult, sum_up
from mockagent.check.baseline import NEVER_EXCUSED, Baseline, GradeChange
from mockagent.check.grading.rules import breakdowns
from mockagent.check.grading.rules.results import never_called
from mockagent.check.result import Result
from mockagent.scenario.abilities import BY_PROBE
from mockagent.scenario.loader import DEFAULT_SCENARIO

NOTHING_PASSED = "No scenario passed, so this run shows nothing that the client can do."
_COMPARED_CHARACTERS = 80
_WRITE_A_BASELINE = "--baseline a2a-baseline.yaml --update-baseline"


class RuleGroup(NamedTuple):
    """The results that one rule gave."""

    results: list[Result]
    is_known: bool = False
    """Whether they are failures that the baseline expects."""

    @property
    def first(self) -> Result:
        return self.cases[0][0]

    @property
    def label(self) -> str:
        return "known failure" if self.is_known else self.first.grade

    @property
    def cases(self) -> list[list[Result]]:
        """Its results by what they share, the widest first. In each, the simplest scenario leads."""
        return _grouped(sorted(self.results, key=_simplicity), _symptom)


def _simplicity(result: Result) -> tuple[bool, bool, int, int]:
    return result.scenario != DEFAULT_SCENARIO, result.scenario not in BY_PROBE, len(result.needs), result.intricacy


def _symptom(result: Result) -> str:
    """What the results of one bug have in common, in whichever turn and for whichever user it shows."""
    if result.rule in FINDINGS:
        return result.rule
    if result.lacks:
        return result.lacks[-1]
    detail = re.sub(r"^(?:(?:user|turn) \d+: )+", "", result.detail)
    if detail == result.cause:
        return result.subject
    return re.sub(r"[\w-]*\d[\w-]*", "", detail.partition(". ")[0])[:_COMPARED_CHARACTERS]


class NextStep(NamedTuple):
    sentence: str
    words: str
    """What to type."""


@dataclass
class Run:
    baseline: Baseline
    """As it was before the run."""
    reproduce: Callable[[Result], str]
    update_command: str
    """This run once more, with --update-baseline."""
    updates_baseline: bool = False
    required: frozenset[str] = frozenset()
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped_by: str | None = None
    """The name of a signal."""
    selected: int = 0
    """How many scenarios were to run."""

    @property
    def error(self) -> str | None:
        """What is wrong with the run as a whole. Such a run updates no baseline."""
        if self.stopped_by:
            graded = f"{len(self.results)} of {self.selected} scenarios"
            return f"The run was stopped by {self.stopped_by}, after {graded}. For a verdict, run it again to its end."
        for result in self.results:
            if result.rule == breakdowns.mock_failed.name:
                return f"The mock itself failed in {result.scenario}, so not every grade is the client's. {result.fix}"
        for result in self.graded("fail") if self.baseline.path else ():
            if rules := [rule for rule in result.rules if rule in NEVER_EXCUSED]:
                return f"No baseline can keep {rules[0]}, because it may fall on any job. Mend it in {result.scenario}."
        return None if self.graded("pass") else NOTHING_PASSED

    @property
    def has_failed(self) -> bool:
        return bool(self.error or self.unmet or (self.changes and not self.updates_baseline))

    @property
    def is_only_better(self) -> bool:
        """Whether all that fails the run is that the baseline is out of date."""
        if self.error or self.unmet or self.updates_baseline:
            return False
        return bool(self.changes) and not any(change.is_worse for change in self.changes)

    @property
    def outcome(self) -> str:
        if self.stopped_by:
            return "was stopped"
        if self.is_only_better:
            return "did better than its baseline"
        if self.has_failed:
            return "failed"
        return "updated the baseline" if self.updates_baseline else "passed"

    @property
    def changes(self) -> list[GradeChange]:
        """What departs from the baseline, first what is worse. With no baseline, that is each failure."""
        changes = filter(None, map(self.baseline.change, self.results))
        return sorted(changes, key=lambda change: not change.is_worse)

    @property
    def changed_entries(self) -> list[GradeChange]:
        return [change for change in self.changes if change.known]

    @property
    def next_step(self) -> NextStep | None:
        if self.error or self.updates_baseline:
            return None
        path = self.baseline.path
        if path is None:
            return NextStep("To keep these grades, and fail only on a change, add:", _WRITE_A_BASELINE)
        if self.is_only_better:
            return NextStep(f"No grade is worse. The run fails until {path} has the better ones:", self.update_command)
        if self.changes:
            return NextStep(f"If these grades are what you want, accept them into {path}:", self.update_command)
        return None

    def graded(self, *grades: str) -> list[Result]:
        results = []
        for grade in grades:
            results += [result for result in self.results if result.grade == grade]
        return results

    @property
    def to_fix(self) -> list[RuleGroup]:
        """By rule: first each new failure and each grade that fell, and then the known failures."""
        new = []
        for change in self.changes:
            told = [change.result.told_by(rule) for rule in change.new_rules]
            new += [result for result in told if result.grade == "fail" or change.known]
        changed = {result.scenario for result in new}
        known = [result for result in self.graded("fail") if result.scenario not in changed]
        return [*by_rule(new), *(group._replace(is_known=True) for group in by_rule(known))]

    @property
    def other_shortfalls(self) -> list[RuleGroup]:
        """Those that neither the list to fix nor a lacking ability accounts for. They are often bugs."""
        fallen = {change.result.scenario for change in self.changed_entries if change.is_worse}
        gave_up = [result.shortfall for result in self.results if result.shortfall.grade == "gave-up"]
        unexplained = [*gave_up, *(each for each in self.graded("untested") if not each.needs)]
        return by_rule(each for each in unexplained if not (each.lacks or each.scenario in fallen))

    @property
    def abilities(self) -> list[AbilityResult]:
        return sum_up((result.evidence for result in self.results), was_stopped=bool(self.stopped_by))

    @property
    def shows_abilities(self) -> bool:
        """A client that never reached an agent has one trouble, and no table."""
        return any(never_called.name not in each.rules and each.has_result for each in self.results)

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
    """The widest first, since the others often follow from its bug."""
    return [RuleGroup(each) for each in _grouped(results, lambda result: (result.grade, result.rule))]


def _grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return sorted(groups.values(), key=len, reverse=True)
