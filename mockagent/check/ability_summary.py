"""Summing a run up by ability: what the client has, and what it lacks."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from mockagent.scenario import abilities
from mockagent.scenario.abilities import ABILITIES, Ability
from mockagent.scenario.loader import DEFAULT_SCENARIO

Status = Literal["works", "partly", "absent", "untested"]
NONE_RAN = "none of its scenarios ran"
_MOST_NAMES = 3
_LONGEST_ERROR = 160


class AbilityStanding(NamedTuple):
    """What an ability's probe has shown."""

    status: Status
    why: str = ""
    """The client's own error, if it had one, or what was in the way."""


class Evidence(NamedTuple):
    """What one scenario's result says about abilities. It is about the first of its needs."""

    scenario: str
    grade: str
    needs: list[str]
    lacks: list[str]
    is_passed_over: bool
    standings: dict[str, AbilityStanding]
    only_mistakes: Sequence[str] = ()
    """The findings that the agent let pass, if the client would have passed without them."""


class AbilityResult(NamedTuple):
    ability: Ability
    status: Status
    why: str
    """Of one that is absent or untested."""
    evidence: list[Evidence]
    """The scenarios about it whose other needs the client has, and that the driver did not pass over."""

    @property
    def missed(self) -> list[str]:
        return [each.scenario for each in self.evidence if each.grade != "pass"]

    @property
    def score(self) -> str:
        """Such as `5 of 9`."""
        if self.status in ("absent", "untested"):
            return ""
        return f"{len(self.evidence) - len(self.missed)} of {len(self.evidence)}"

    @property
    def remark(self) -> str:
        if self.status == "partly":
            return f"not {_in_words(self.missed)}"
        return self.why or (self.ability.does if self.status == "absent" else "")

    @property
    def shortcoming(self) -> str:
        """For an ability that is required, and does not work."""
        required = f"{self.ability.name} is required"
        if self.status == "untested":
            return f"{required}, and nothing could show it: {self.why}."
        if self.status == "partly":
            return f"{required}, and works only partly: {self.remark}"
        return f"{required}, and is absent. {self.ability.does} {self.why}".rstrip()


def sum_up(results: Iterable[Evidence], was_stopped: bool = False) -> list[AbilityResult]:
    everything = _less_mistakes_of_every_request(list(results))
    standings = {name: AbilityStanding(*standing) for each in everything for name, standing in each.standings.items()}
    lacking = {name for name, standing in standings.items() if standing.status != "works"}
    summary = []
    for name, ability in ABILITIES.items():
        about_it = [each for each in everything if each.needs[:1] == [name]]
        within_reach = [each for each in about_it if each.grade == "pass" or not _lacks_another(each, lacking)]
        counted = [each for each in within_reach if not each.is_passed_over]
        status, why = _standing_of(standings.get(name), counted) if about_it else AbilityStanding("untested", NONE_RAN)
        if status == "works" and (passed_over := [each.scenario for each in within_reach if each.is_passed_over]):
            status, why = "untested", f"the driver passed over a part of {_in_words(passed_over)}"
        if was_stopped and status in ("works", "untested"):
            status, why = "untested", "the run was stopped"
        summary.append(AbilityResult(ability, status, why, counted))
    return summary


def _less_mistakes_of_every_request(everything: list[Evidence]) -> list[Evidence]:
    """A mistake that shows at the plainest agents is told once, and says nothing of any ability."""
    plainest = [DEFAULT_SCENARIO, *(ABILITIES[name].probe for name in abilities.OF_VERSION.values())]
    everywhere = {name for each in everything if each.scenario in plainest for name in each.only_mistakes}
    return [
        each._replace(grade="pass") if each.only_mistakes and everywhere.issuperset(each.only_mistakes) else each
        for each in everything
    ]


def _lacks_another(evidence: Evidence, lacking: set[str]) -> bool:
    own, *others = evidence.needs
    return bool(lacking.intersection(others) or set(evidence.lacks) - {own})


def _in_words(scenarios: list[str]) -> str:
    return ", ".join(scenarios[:_MOST_NAMES]) + (", ..." if len(scenarios) > _MOST_NAMES else "")


def _standing_of(probe: AbilityStanding | None, counted: list[Evidence]) -> AbilityStanding:
    """`probe` is None if that did not run."""
    passed = [each for each in counted if each.grade == "pass"]
    if probe and probe.status != "works":
        return probe
    if not counted:
        return AbilityStanding("untested", "its scenarios take what the client lacks, or the driver passes over")
    if not probe and not passed:
        return AbilityStanding("untested", "its probe was not selected")
    return AbilityStanding("works" if len(passed) == len(counted) else "partly")


def as_lines(summary: list[AbilityResult]) -> list[str]:
    """A row for each fallback, and for any other ability that falls short. One that no scenario was about has none."""
    rows: dict[str, list[str]] = {}
    working = []
    untested: dict[str, list[str]] = {}
    for each in summary:
        if each.status == "works" and each.ability.group != abilities.FALLBACKS:
            working.append(each.ability.name)
        elif each.status != "untested":
            rows.setdefault(each.ability.group, []).append(_row(each))
        elif each.why != NONE_RAN:
            untested.setdefault(each.why, []).append(each.ability.name)
    lines = [line for group, of_group in rows.items() for line in (group, *of_group)]
    if working:
        lines.append(f"{'Also works' if rows else 'Works'}: {', '.join(working)}")
    lines += [f"Untested: {', '.join(names)} ({why})" for why, names in untested.items()]
    if any(each.status in ("partly", "absent") for each in summary):
        lines.append(f"mockagent's {abilities.DOCS} says what each takes. --tag NAME runs its scenarios.")
    return lines


def _row(result: AbilityResult) -> str:
    remark = result.remark
    if len(remark) > _LONGEST_ERROR:
        remark = remark[:_LONGEST_ERROR] + "..."
    return f"  {result.ability.name:17} {result.status:7} {result.score:>9}  {remark}".rstrip()
