"""The result of one trial, as the reports and `check_client` give it. Credentials are masked in all of it."""

from dataclasses import dataclass

from mockagent import types
from mockagent.agent.journal import report
from mockagent.check import difference
from mockagent.check.ability_summary import Evidence
from mockagent.check.grading import usage
from mockagent.check.grading.answers import status_parts, text_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.verdict import Grade, Verdict
from mockagent.check.job import ClientRun, TurnResult
from mockagent.check.settings import Settings
from mockagent.check.text import shortened
from mockagent.check.world import World
from mockagent.masking import Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import dumps

_KEPT_CHARACTERS = 10_000
_KEPT_ENTRIES = 200
_NO_RESULT = "no result"
_LONGEST_IN_AN_ENTRY = 50_000


@dataclass
class Result:
    scenario: str
    description: str
    subject: str
    """The folder of a built-in scenario, and empty for a user's own."""
    grade: Grade
    rule: str
    """The name of the rule or the finding that gave the grade."""
    reason: str
    cause: str
    """The rule in words, which are the same in every scenario."""
    section: str
    """Of the specification or of another standard, or `advice`."""
    fix: str
    needs: list[str]
    """The abilities that it takes to pass."""
    short_of: str
    """The one of those that any other grade counts against."""
    was_passed_over: bool
    """Whether the driver left out a part of the job."""
    after: str | None
    """The scenario of an earlier job that the failure may come from."""
    findings: list[types.Finding]
    seconds: float
    expected: str
    real: str
    """What the client handed back for its last turn."""
    difference: str
    """Of a wrong answer: both texts, with the first difference marked."""
    stdout: str
    stderr: str
    exchange: list[types.Entry]
    """The last journal entries."""
    dropped: int
    """How many came before those."""

    @property
    def has_result(self) -> bool:
        return self.real != _NO_RESULT

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.scenario, self.grade, self.needs, self.short_of, self.was_passed_over)


def result_of(world: World, job: RunFacts, verdict: Verdict, settings: Settings, seconds: float) -> Result:
    short_of = ""
    if verdict.rule.grade != "pass" and job.needs:
        short_of = (usage.unused_needs(job) or job.needs)[0]
    facts = job.everyone[verdict.user]
    run = facts.client
    served = world.users[verdict.user][1]
    journal = served.agent.journal
    entries = journal.entries()
    secrets = journal.secrets()
    for user, _ in world.users:
        secrets.add(user.token)
    masker = Masker(served.agent.behaviour.secret_headers, secrets)
    kept = entries[-_KEPT_ENTRIES:] if settings.keeps_exchange else []
    exchange = [report.masked_and_shortened(entry, _LONGEST_IN_AN_ENTRY, secrets) for entry in kept]

    def shown(text: str) -> str:
        return shortened(text, _KEPT_CHARACTERS, masker.mask)

    turn_number = verdict.turn
    if turn_number is None:  # the last that the client came to
        turn_number = max(len(run.turns), 1) - 1
    marked = ""
    if verdict.difference:
        marked = difference.marked(*map(masker.mask, verdict.difference))
    reason = verdict.reason.replace(served.url, "{url}")  # so that it is the same on every port
    return Result(
        scenario=world.reference,
        description=" ".join(job.scenario.description.split()),
        subject=world.agents[0].subject,
        grade=verdict.rule.grade,
        rule=verdict.rule.name,
        reason=report.printable(shown(reason), 500),
        cause=verdict.rule.cause,
        section=verdict.rule.section,
        fix=verdict.rule.fix,
        needs=job.needs,
        short_of=short_of,
        was_passed_over=verdict.rule.is_of_the_driver,
        after=facts.earlier_job or facts.other_job,
        findings=masker.mask([finding for each in job.everyone for finding in each.findings]),
        seconds=round(seconds, 3),
        expected=shown(_expected(facts, turn_number)),
        real=shown(_real(run, turn_number)),
        difference=marked,
        stdout=shown(run.stdout),
        stderr=shown(run.stderr),
        exchange=exchange,
        dropped=journal.dropped + len(entries) - len(kept),
    )


def _expected(facts: RunFacts, number: int) -> str:
    turn = facts.seen_turns[number]
    expect = facts.scenario.expect if number == len(facts.seen_turns) - 1 else "answer"
    if turn.asked.cancel_after is not None:
        return "a CancelTask, and then the task's real state"
    if expect == "failure":
        return "a clean failure"
    expected = "the agent's answer, which it did not get as far as giving"
    if answers := TurnFacts(facts, number, turn, TurnResult()).answers:
        expected = answers[0].text
        if answers[0].other_parts:
            expected += f" {dumps(answers[0].other_parts).decode()}"
    elif turn.task and turn.state in states.INTERRUPTED:
        expected = text_of(status_parts(turn.task))
    if expect == "either":
        expected += " (or a clean failure)"
    return expected


def _real(run: ClientRun, number: int) -> str:
    if not run.turns:
        return _NO_RESULT
    result = run.turns[number]
    if result.error is not None:
        return f"an error: {result.error}"
    real = result.text.strip()
    if result.parts:
        real += f" {dumps(result.parts).decode()}"
    if result.state:
        real += f" (in the state {result.state})"
    return real.strip() or "an empty answer"
