"""One trial: a scenario's job is given to the client, and what comes back is graded."""

from collections.abc import Callable

from mockagent import realtime
from mockagent.agent.findings import Client
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.rules import grade
from mockagent.check.grading.sends import sends_in
from mockagent.check.job import ClientRun, Job
from mockagent.check.loader import CheckLoader
from mockagent.check.result import Result, result_of
from mockagent.check.settings import Settings
from mockagent.check.world import World
from mockagent.protocol import dialects, operations
from mockagent.scenario.loader import Loaded

RunClient = Callable[[Job, float], ClientRun]
"""Gives a job to the client, and waits for so many seconds at most."""

_SLOWNESSES = (1, 4, 16)
_BOTH_VERSIONS = {"versions": list(dialects.BY_VERSION)}


def run_trial(loader: CheckLoader, reference: str, loaded: Loaded, settings: Settings, run_client: RunClient) -> Result:
    """Raises ValueError.

    A cancel is graded only if the message comes before the user gives up, and that goes by the driver's own stopwatch.
    If the message was late, the job is given again with all its pauses longer. A `fail` is never run again.
    """
    for slowness in _SLOWNESSES:
        with World(loader, reference, loaded, settings, slowness) as world:
            began = realtime.monotonic()
            began_millis = world.agents[0].agent.clock.millis()
            run = run_client(world.job, settings.timeout * slowness)
            seconds = realtime.monotonic() - began
            facts = world.facts(run)
            if not loader.protocol and _may_speak_only_older(facts):
                _offer_both_versions(facts, loader, reference, settings, run_client)
            verdict = grade(facts)
            result = result_of(world, facts, verdict, settings, seconds)
        if verdict.rule.grade in ("pass", "fail") or not _was_late_for_a_cancel(facts, began_millis):
            break
    return result


def _may_speak_only_older(facts: RunFacts) -> bool:
    """Whether it failed at an agent of the current version alone, and never stated a version itself."""
    offers_older = dialects.UNSTATED.version in facts.scenario.versions
    has_failed = any(turn.failure for turn in facts.turns)
    return has_failed and bool(facts.seen.requests) and not _stated_a_version(facts.seen) and not offers_older


def _stated_a_version(seen: Client) -> bool:
    calls = [each.call for each in seen.requests if each.call.operation != operations.WEBHOOK]
    return any(call.dialect.is_stated and (call.binding or call.stated_version) for call in calls)


def _offer_both_versions(
    facts: RunFacts, loader: CheckLoader, reference: str, settings: Settings, run_client: RunClient
) -> None:
    """One more job, which tells a client of the older version from a client with a bug. It adds to the facts."""
    with World(loader, reference, loader.as_written.load(_BOTH_VERSIONS), settings, slowness=1) as world:
        facts.client.breakdown = run_client(world.job, settings.timeout).breakdown
        seen = world.agents[0].seen
        facts.speaks_only_older = any(send.was_accepted for send in sends_in(seen.requests)) and not _stated_a_version(
            seen
        )


def _was_late_for_a_cancel(facts: RunFacts, began_millis: int) -> bool:
    """Whether a message took more than half of the time that its user would wait."""
    for turn in facts.turns:
        patience = turn.agent.asked.cancel_after
        if patience is None:
            continue
        if not turn.agent.sends:
            return True
        seconds = (turn.agent.sends[0].seen_millis - began_millis) / 1000
        if seconds > patience / 2:
            return True
    return False
