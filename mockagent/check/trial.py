"""One trial: a scenario's job is given to the client, and what comes back is graded."""

from collections.abc import Callable
from contextlib import closing

from mockagent import realtime
from mockagent.agent.call.variables import scope_for
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.tasks.content import parts_of
from mockagent.check import marks
from mockagent.check.grading.conversation import divide
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.rules import grade
from mockagent.check.job import ClientRun, Job, JobTurn
from mockagent.check.job_agent import JobAgent
from mockagent.check.loader import CheckLoader
from mockagent.check.result import Result, result_of
from mockagent.check.settings import Settings
from mockagent.control.context import base_at
from mockagent.scenario import values
from mockagent.scenario.loader import Loaded
from mockagent.scenario.schema import Scenario

RunClient = Callable[[Job, float], ClientRun]
"""Gives a job to the client, and waits for so many seconds at most."""

_SLOWNESSES = (1, 4, 16)


def run_trial(loader: CheckLoader, reference: str, loaded: Loaded, settings: Settings, run_client: RunClient) -> Result:
    """Raises ValueError.

    A cancel is graded only if the message comes before the user gives up, and that goes by the driver's own stopwatch.
    If the message was late, the job is given again with all its pauses longer. A `fail` is never run again.
    """
    for slowness in _SLOWNESSES:
        with closing(JobAgent(loader, reference, loaded, settings.host, slowness)) as served:
            turns = _turns_of(served.scenario, served.url, settings.message)
            job = Job(served.url, served.token, turns, served.could_lead_to)
            began = realtime.monotonic()
            began_millis = served.agent.clock.millis()
            run = run_client(job, settings.timeout * slowness)
            seconds = realtime.monotonic() - began
            facts = _facts_of(served, job, run, settings)
            result = result_of(reference, served, facts, grade(facts), seconds)
        if result.grade in ("pass", "fail") or not _was_late_for_a_cancel(facts, began_millis):
            break
    return result


def _facts_of(served: JobAgent, job: Job, run: ClientRun, settings: Settings) -> RunFacts:
    served.seen.finish()
    failures = served.agent.log.failures
    said = " ".join(f"{turn.text} {turn.error}" for turn in run.turns)
    return RunFacts(
        scenario=served.scenario,
        client=run,
        seen=served.seen,
        seen_turns=divide(job.turns, served.seen, served.agent.tasks()),
        findings=served.agent.findings(settings.suite),
        is_loose=settings.is_loose,
        mock_failure=failures[0].strip().splitlines()[-1] if failures else "",
        other_job=marks.other_owner(said, served.mark),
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


def _turns_of(scenario: Scenario, url: str, message: str) -> list[JobTurn]:
    if not scenario.turns:
        return [JobTurn(message)]
    scope = scope_for(base_at(url), SeededSource(scenario.seed, "turns").fake)
    turns = []
    for written in scenario.turns:
        parts = parts_of(written, scope)
        turn = JobTurn("\n".join(part.text for part in parts if part.text is not None))
        if any(part.text is None for part in parts):
            turn.parts = parts
        if written.cancel_after is not None:
            turn.cancel_after = values.seconds(written.cancel_after)
        turns.append(turn)
    return turns
