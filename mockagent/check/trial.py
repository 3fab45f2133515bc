"""One trial: a scenario's job is given to the client, and the rules are held against what comes back."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from mockagent import realtime
from mockagent.check.grading import rules
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.verdict import Verdict
from mockagent.check.job import ClientRun, Job
from mockagent.check.loader import CheckLoader
from mockagent.check.settings import Settings
from mockagent.check.unblocker import GRACE_SECONDS
from mockagent.check.world import World
from mockagent.scenario.loader import Loaded

RunClient = Callable[[Job, float], ClientRun]
"""Gives a job to the client, and waits for so many seconds at most."""

_SLOWNESSES = (1, 4, 16)
_MILLIS_TO_REACT = 250


class Trial(NamedTuple):
    """It does not yet say who is to blame, which takes the probes."""

    world: World
    job: RunFacts
    verdicts: list[Verdict]
    seconds: float

    @property
    def has_passed(self) -> bool:
        """Whether the client got through, with or without a mistake on the way."""
        return rules.outcome_of(self.verdicts).rule.grade == "pass"


def run_trial(loader: CheckLoader, reference: str, loaded: Loaded, settings: Settings, run_client: RunClient) -> Trial:
    """Raises ValueError.

    A cancel and the agent's grace period go by a stopwatch, and a busy machine must not change a grade. So if the
    client fell short while it was held up, the job is given again with all its pauses longer. Harm always stands.
    """
    for slowness in _SLOWNESSES:
        with World(loader, reference, loaded, settings, slowness) as world:
            clock = world.agents[0].agent.clock
            began = realtime.monotonic()
            began_millis = clock.millis()
            run = run_client(world.job, settings.timeout * slowness)
            seconds = realtime.monotonic() - began
            job = world.facts(run)
            was_held_up = _was_late_for_a_cancel(job, began_millis) or _was_stalled(job, clock.millis(), slowness)
            trial = Trial(world, job, rules.verdicts_on(job), seconds)
        did_harm = any(each.rule.grade == "fail" for each in trial.verdicts if each.rule is not rules.requests.finding)
        if trial.has_passed or did_harm or not was_held_up:
            break
    return trial


def _was_late_for_a_cancel(job: RunFacts, began_millis: int) -> bool:
    """Whether a message took more than half of the time that its user would wait."""
    for turn in job.turns:
        patience = turn.agent.asked.cancel_after
        if patience is None:
            continue
        if not turn.agent.sends:
            return True
        seconds = (turn.agent.sends[0].seen_millis - began_millis) / 1000
        if seconds > patience / 2:
            return True
    return False


def _was_stalled(job: RunFacts, ended_millis: int, slowness: int) -> bool:
    """Whether a stopwatch ran while the client gave no sign of life, and it was not the agent that kept it waiting."""
    has_a_cancel = any(turn.asked.cancel_after is not None for turn in job.seen_turns)
    if not has_a_cancel and not job.pauses.ran_out:
        return False
    requests = [each for run in job.everyone for each in run.clients_requests]
    signs_of_life = [*sorted(each.entry.millis for each in requests), ended_millis]
    for before, after in pairwise(signs_of_life):
        if after - before > GRACE_SECONDS * slowness * 1000:
            last_reply = max(each.ended_millis or after for each in requests if each.entry.millis <= before)
            if after - last_reply > _MILLIS_TO_REACT:
                return True
    return False
