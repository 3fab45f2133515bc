"""Grading one client, whose probes say who is to blame.

A client has an ability if it passes that ability's probe. A probe runs when a grade needs it, and only once.
"""

import threading
from collections import defaultdict
from functools import cached_property, partial

from mockagent.check.ability_summary import AbilityStanding
from mockagent.check.grading import rules
from mockagent.check.grading.rules import breakdowns, closing
from mockagent.check.loader import CheckLoader
from mockagent.check.result import Result, result_of
from mockagent.check.selection import why_left_out
from mockagent.check.settings import Settings
from mockagent.check.trial import RunClient, Trial, run_trial
from mockagent.scenario import abilities
from mockagent.scenario.abilities import ABILITIES, BY_PROBE, OF_VERSION
from mockagent.scenario.loader import Loaded, Loader


class Grader:
    """Its methods may be called from several threads. Each raises ValueError, and what `run_client` raises."""

    def __init__(self, loader: CheckLoader, settings: Settings) -> None:
        self._loader = loader
        self._settings = settings
        self._probes: dict[str, Trial] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def trial(self, reference: str, loaded: Loaded, run_client: RunClient) -> Trial:
        if reference not in BY_PROBE or not loaded.subject:
            return run_trial(self._loader, reference, loaded, self._settings, run_client)
        with self._locks[reference]:
            if reference not in self._probes:
                self._probes[reference] = run_trial(self._loader, reference, loaded, self._settings, run_client)
            return self._probes[reference]

    def needs_probes(self, trial: Trial) -> bool:
        """Whether `result` may give the client more jobs."""
        return _turns_on_blame(trial) or bool(self._abilities_to_probe(trial))

    @cached_property
    def possible_probes(self) -> set[str]:
        return {name for name in BY_PROBE if not self._why_impossible(name)}

    def result(self, trial: Trial, run_client: RunClient) -> Result:
        graded = rules.graded(trial.verdicts, trial.job.scenario.expect, partial(self._lacking, trial, run_client))
        result = result_of(trial, graded, self._settings.keeps_exchange)
        result.standings = {name: self._standing(name, run_client) for name in self._abilities_to_probe(trial)}
        return result

    def _abilities_to_probe(self, trial: Trial) -> list[str]:
        """Those of its needs whose standing its result states."""
        needs = abilities.with_foundations(trial.job.scenario.needs)
        if _turns_on_blame(trial) or self._settings.required.intersection(needs[:1]):
            return needs
        is_a_probe = trial is self._probes.get(trial.world.reference)
        return needs[:1] if is_a_probe else []

    def _lacking(self, trial: Trial, run_client: RunClient, ability: str = "") -> list[str]:
        """Of the scenario's needs and this ability. Every scenario also takes one of its card's versions."""
        scenario = trial.job.scenario
        offered = [OF_VERSION[version] for version in scenario.versions]
        if not self._has_any(offered, run_client) and self._has_any(list(OF_VERSION.values()), run_client):
            return offered
        needs = abilities.with_foundations(filter(None, [*scenario.needs, ability]))
        lacking = [name for name in needs if not self._has_any([name], run_client)]
        if not self._has_any(offered, run_client):  # a client that speaks no version has a bug
            return [name for name in lacking if name not in OF_VERSION.values()]
        return lacking

    def _has_any(self, names: list[str], run_client: RunClient) -> bool:
        for name in names:
            probe = self._probe(name, run_client)
            if probe and probe.has_passed:
                return True
        return False

    def _probe(self, ability: str, run_client: RunClient) -> Trial | None:
        """None if it cannot run here."""
        name = ABILITIES[ability].probe
        if name not in self._probes and self._why_impossible(name):
            return None
        trial = self._probes.get(name) or self.trial(name, Loader().load_name(name), run_client)
        if trial.verdicts[0].rule is breakdowns.mock_failed:  # so no grade that rests on it would be the client's
            failure = result_of(trial, [rules.Graded(trial.verdicts[0], "fail", [])], keeps_exchange=False)
            raise ValueError(f"in the probe {name}, {failure.reason}. {failure.fix}")
        return trial

    def _why_impossible(self, probe: str) -> str | None:
        return why_left_out(self._loader, Loader().load_name(probe), self._settings.says_turns)

    def _standing(self, ability: str, run_client: RunClient) -> AbilityStanding:
        name = ABILITIES[ability].probe
        probe = self._probe(ability, run_client)
        if probe is None:
            return AbilityStanding("untested", f"its probe is left out: {self._why_impossible(name)}")
        if probe.has_passed:
            return AbilityStanding("works")
        if probe.job.client.breakdown:
            return AbilityStanding("untested", "its probe had no result")
        if not self._has_any(list(OF_VERSION.values()), run_client):
            return AbilityStanding("untested", "the client fails at the plainest agents too")
        if others := [each for each in self._lacking(probe, run_client) if each != ability]:
            return AbilityStanding("untested", f"it takes {' and '.join(others)}")
        outcome = rules.outcome_of(probe.verdicts)
        if outcome.rule is closing.job_passed_over:
            return AbilityStanding("untested", "the driver passes over what it takes")
        if outcome.rule is closing.point_not_met:
            return AbilityStanding("absent")
        told = result_of(probe, [rules.Graded(outcome, "gave-up", [])], keeps_exchange=False)
        return AbilityStanding("absent", f"{name}: {told.detail}")


def _turns_on_blame(trial: Trial) -> bool:
    return any(each.rule.grade == "by-blame" for each in trial.verdicts)
