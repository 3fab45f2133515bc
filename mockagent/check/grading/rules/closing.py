"""The rules for a client against which nothing speaks: the job showed nothing, or the client passes."""

from collections.abc import Iterator

from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading import circumstances
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.verdict import AS_DESCRIBED, OF_THE_SCENARIO, Proof, rule_of_a_run
from mockagent.protocol.jsontext import dumps


@rule_of_a_run(
    "job-passed-over",
    "untested",
    ADVICE,
    "the driver or its client left out a part of the job",
    "Have the driver do that part, as docs/drivers.md shows.",
)
def job_passed_over(run: RunFacts) -> Iterator[Proof]:
    to_cancel = [turn for turn in run.turns if turn.agent.asked.cancel_after is not None]
    if run.balks_at_no_token:
        how = f". {run.client.breakdown.detail}" if run.client.breakdown else ""
        fix = 'Send no credential where "token" is null.'
        yield Proof(f"It did not serve the user who has no token{how}", fix=fix)
    if any(turn.lacks_its_parts for turn in run.seen_turns):
        yield Proof("It sent only text, where the message has data or files", fix='Send a turn\'s "parts".')
    if any(turn.comparison and turn.comparison.lacks_parts for turn in run.turns):
        yield Proof("The answer has data or files, and only text was shown", fix='Use a driver that gives "parts".')
    if any(turn.user_gave_up and not turn.agent.sends for turn in to_cancel):
        yield Proof("It had sent nothing when its user gave up", fix='Count "cancelAfter" from the send.')
    if any(not turn.user_gave_up and not turn.asked_to_cancel for turn in to_cancel):
        yield Proof("It waited for the end, though its user gave up", fix='Cancel after a turn\'s "cancelAfter".')
    if not all(each.turns for each in run.everyone[1:]):
        yield Proof("It served only the first user", fix='Use a driver that serves a job\'s "others".')
    has_rightly_refused_the_agent = run.scenario.expect == "failure" and not run.sends
    if len(run.turns) < len(run.seen_turns) and not has_rightly_refused_the_agent:
        detail = f"It stopped after {len(run.turns)} of {len(run.seen_turns)} turns"
        yield Proof(detail, fix="Say each turn to the same client, also after an error.")
    if run.pauses.awaited_a_user:
        yield Proof("It served one user after the other", fix='Serve them at once in a job with "together".')
    for sent in [turn.sends[0].message.metadata for turn in run.seen_turns if turn.lacks_its_metadata]:
        instead = f", and with {dumps(sent).decode()} in its place" if sent else ""
        yield Proof(f"It sent the message without its metadata{instead}", fix='Send a turn\'s "metadata".')
    if run.pauses.awaited_progress and not run.pauses.showed_progress:
        yield Proof("It showed no progress", fix='Write {"progress": "..."} when the client shows its user some text.')


@rule_of_a_run("point-not-met", "untested", OF_THE_SCENARIO, "it never did what the scenario is about", AS_DESCRIBED)
def point_not_met(run: RunFacts) -> Iterator[Proof]:
    """An agent that only another user talks to has no point of its own here."""
    if run.user == 0 and not run.met_point:
        yield Proof(circumstances.of_a_missed_point(run))


@rule_of_a_run("canceled", "pass", ADVICE, "it asked to cancel the task, and reported what came of that", "")
def canceled(run: RunFacts) -> Iterator[Proof]:
    if run.turns and run.turns[-1].user_gave_up:
        yield Proof()


@rule_of_a_run("failure-reported", "pass", OF_THE_SCENARIO, "it reported the failure", "")
def failure_reported(run: RunFacts) -> Iterator[Proof]:
    if run.turns and (failure := run.turns[-1].failure):
        yield Proof(failure)


@rule_of_a_run("answered", "pass", OF_THE_SCENARIO, "it handed over the answer", "")
def answered(run: RunFacts) -> Iterator[Proof]:
    yield Proof()
