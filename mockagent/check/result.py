"""The result of one trial, as the reports and `check_client` give it. Credentials are masked in all of it."""

from dataclasses import dataclass

from mockagent import types
from mockagent.agent.journal import report
from mockagent.check import difference
from mockagent.check.grading.answers import answers_of, status_parts, text_of
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.verdict import Grade, Verdict
from mockagent.check.job import ClientRun
from mockagent.check.job_agent import JobAgent
from mockagent.check.text import shortened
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


def result_of(reference: str, served: JobAgent, facts: RunFacts, verdict: Verdict, seconds: float) -> Result:
    run = facts.client
    journal = served.agent.journal
    entries = journal.entries()
    secrets = journal.secrets()
    secrets.add(served.token)
    masker = Masker(served.agent.behaviour.secret_headers, secrets)
    exchange = [report.masked_and_shortened(entry, _LONGEST_IN_AN_ENTRY, secrets) for entry in entries[-_KEPT_ENTRIES:]]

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
        scenario=reference,
        description=" ".join(served.scenario.description.split()),
        subject=served.subject,
        grade=verdict.rule.grade,
        rule=verdict.rule.name,
        reason=report.printable(shown(reason), 500),
        cause=verdict.rule.cause,
        section=verdict.rule.section,
        fix=verdict.rule.fix,
        findings=masker.mask(facts.findings),
        seconds=round(seconds, 3),
        expected=shown(_expected(facts, turn_number)),
        real=shown(_real(run, turn_number)),
        difference=marked,
        stdout=shown(run.stdout),
        stderr=shown(run.stderr),
        exchange=exchange,
        dropped=journal.dropped + len(entries[:-_KEPT_ENTRIES]),
    )


def _expected(facts: RunFacts, number: int) -> str:
    turn = facts.seen_turns[number]
    expect = facts.scenario.expect if number == len(facts.seen_turns) - 1 else "answer"
    if turn.asked.cancel_after is not None:
        return "a CancelTask, and then the task's real state"
    if expect == "failure":
        return "a clean failure"
    expected = "the agent's answer, which it did not get as far as giving"
    if answers := answers_of(turn):
        expected = answers[-1].text
        if answers[-1].other_parts:
            expected += f" {dumps(answers[-1].other_parts).decode()}"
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
