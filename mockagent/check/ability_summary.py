"""Summing a run up by ability: what the client has, and what it lacks."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mockagent.scenario import abilities
from mockagent.scenario.abilities import ABILITIES, Ability

Status = Literal["works", "partly", "absent", "untested"]
_MOST_NAMES = 3


class Evidence(NamedTuple):
    """What one scenario's result says about abilities."""

    scenario: str
    grade: str
    needs: list[str]
    short_of: str
    """The need that any grade but `pass` counts against."""
    was_passed_over: bool
    """Whether the driver left out the part of the job that would have shown it."""


class AbilityResult(NamedTuple):
    ability: Ability
    evidence: list[Evidence]

    @property
    def missed(self) -> list[str]:
        return [each.scenario for each in self.evidence if each.grade != "pass"]

    @property
    def status(self) -> Status:
        if all(each.was_passed_over for each in self.evidence):
            return "untested"
        if not self.missed:
            return "works"
        return "absent" if len(self.missed) == len(self.evidence) else "partly"

    @property
    def score(self) -> str:
        """Such as `5 of 9`."""
        if self.status in ("absent", "untested"):
            return ""
        return f"{len(self.evidence) - len(self.missed)} of {len(self.evidence)}"

    @property
    def remark(self) -> str:
        if self.status == "partly":
            more = ", ..." if len(self.missed) > _MOST_NAMES else ""
            return f"not {', '.join(self.missed[:_MOST_NAMES])}{more}"
        return self.ability.does if self.status == "absent" else ""


def sum_up(results: Iterable[Evidence]) -> list[AbilityResult]:
    """Each ability, over the scenarios whose other needs the client has shown."""
    everything = list(results)
    shown = {need for each in everything if each.grade == "pass" for need in each.needs}
    summary = []
    for name, ability in ABILITIES.items():
        evidence = []
        for each in everything:
            is_about_it = name in each.needs if each.grade == "pass" else each.short_of == name
            if is_about_it and set(each.needs) <= shown | {name}:
                evidence.append(each)
        summary.append(AbilityResult(ability, evidence))
    return summary


def as_lines(summary: list[AbilityResult]) -> list[str]:
    """A row for each fallback, and for any other ability that falls short."""
    rows: dict[str, list[str]] = {}
    folded: dict[str, list[str]] = {"works": [], "untested": []}
    for each in summary:
        is_a_working_fallback = each.status == "works" and each.ability.group == abilities.FALLBACKS
        if each.status in folded and not is_a_working_fallback:
            folded[each.status].append(each.ability.name)
        else:
            row = f"  {each.ability.name:17} {each.status:7} {each.score:>9}  {each.remark}"
            rows.setdefault(each.ability.group, []).append(row.rstrip())
    if not rows and not folded["works"]:
        return []
    lines = [line for group, of_group in rows.items() for line in (group, *of_group)]
    for label, names in (("Also works", folded["works"]), ("Untested", folded["untested"])):
        if names:
            lines.append(f"{label}: {', '.join(names)}")
    if any(each.remark for each in summary):
        lines.append(f"mockagent's {abilities.DOCS} has a section for each. --tag NAME runs its scenarios.")
    return lines
