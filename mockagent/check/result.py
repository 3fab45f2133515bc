"""The result of one trial, as the reports and `check_client` give it. Credentials are masked in all of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypedDict

from msgspec.structs import replace as replace_fields

from mockagent import types
from mockagent.agent.findings.registry import ADVICE
from mockagent.agent.journal import report
from mockagent.check import difference
from mockagent.check.ability_summary import AbilityStanding, Evidence
from mockagent.check.grading.answers import status_parts, text_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.rules import Graded, breakdowns, closing, requests, results
from mockagent.check.grading.verdict import AS_DESCRIBED, OF_THE_SCENARIO, Grade
from mockagent.check.job import ClientRun, TurnResult
from mockagent.check.text import shortened
from mockagent.check.trial import Trial
from mockagent.masking import Masker
from mockagent.protocol import states
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import abilities
from mockagent.scenario.schema import Scenario

_KEPT_CHARACTERS = 10_000
_KEPT_ENTRIES = 200
_NO_RESULT = "no result"
_AN_ERROR = "an error: "
_LONGEST_IN_AN_ENTRY = 50_000
_MAY_COME_FROM_THE_JOB_BEFORE = (results.never_called, breakdowns.hung, breakdowns.died, breakdowns.answered_twice)


class Explanation(TypedDict):
    """The fields of a result that one rule gives."""

    grade: Grade
    rule: str
    reason: str
    cause: str
    section: str
    fix: str
    difference: str
    lacks: list[str]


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
    difference: str
    """Of a wrong answer: both texts, with the first difference marked."""
    also: list[Explanation]
    """Of a failure, the other rules that it breaks."""
    needs: list[str]
    """The abilities that it takes to pass."""
    lacks: list[str]
    """The abilities for whose lack the client is not blamed."""
    after: str | None
    """The scenario of an earlier job that the failure may come from."""
    findings: list[types.Finding]
    seconds: float
    expected: str
    real: str
    """What the client handed back for its last turn."""
    stdout: str
    stderr: str
    exchange: list[types.Entry]
    """The last journal entries."""
    dropped: int
    """How many came before those."""
    standings: dict[str, AbilityStanding] = field(default_factory=dict)
    """Not public: what the probes of its needs have shown, if they have run."""
    intricacy: int = 0
    """Not public: how much goes on in its scenario."""
    only_mistakes: list[str] = field(default_factory=list)
    """Not public: the findings that the agent let pass, if the client would have passed without them."""

    @property
    def has_result(self) -> bool:
        return self.real != _NO_RESULT

    @property
    def has_an_error(self) -> bool:
        return self.real.startswith(_AN_ERROR)

    @property
    def rules(self) -> list[str]:
        return [self.rule, *(each["rule"] for each in self.also)]

    @property
    def detail(self) -> str:
        """Its reason, less what the cause has said."""
        return self.reason.replace(f"{self.cause}. ", "")

    def told_by(self, rule: str) -> "Result":
        """With that one of its rules in front."""
        for each in self.also:
            if each["rule"] == rule:
                return replace(self, **each)
        return self

    @property
    def shortfall(self) -> "Result":
        """With its `gave-up` in front, if it has one behind a mistake that the agent let pass."""
        return next((replace(self, **each) for each in self.also if each["grade"] == "gave-up"), self)

    @property
    def evidence(self) -> Evidence:
        is_passed_over = self.rule == closing.job_passed_over.name
        lacks = self.shortfall.lacks
        return Evidence(
            self.scenario, self.grade, self.needs, lacks, is_passed_over, self.standings, self.only_mistakes
        )


def result_of(trial: Trial, graded: list[Graded], keeps_exchange: bool) -> Result:
    """The first of the verdicts gives the grade."""
    verdict = graded[0].verdict
    world = trial.world
    facts = trial.job.everyone[verdict.user]
    run = facts.client
    served = world.users[verdict.user][1]
    journal = served.agent.journal
    entries = journal.entries()
    secrets = journal.secrets()
    for user, _ in world.users:
        if user.token:
            secrets.add(user.token)
    masker = Masker(served.agent.behaviour.secret_headers, secrets)
    kept = entries[-_KEPT_ENTRIES:] if keeps_exchange else []

    def shown(text: str) -> str:
        return shortened(text, _KEPT_CHARACTERS, masker.mask)

    def explained(each: Graded) -> Explanation:
        proof = each.verdict.proof
        reason = _reason(each, trial.job, shown).replace(served.origin, "{url}")  # the same on every port
        return {
            "grade": each.grade,
            "rule": each.verdict.name,
            "reason": report.printable(reason, 500),
            "cause": each.verdict.rule.cause,
            "section": _section(each, trial.job.scenario),
            "fix": _fix(each, trial.job.scenario),
            "difference": difference.marked(*map(masker.mask, proof.difference)) if proof.difference else "",
            "lacks": each.lacks,
        }

    turn_number = verdict.proof.turn
    if turn_number is None:  # the last that the client came to
        turn_number = max(len(run.turns), 1) - 1
    job_before = run.job_before if verdict.rule in _MAY_COME_FROM_THE_JOB_BEFORE else None
    return Result(
        scenario=world.reference,
        description=_description(trial.job.scenario),
        subject=world.agents[0].subject,
        **explained(graded[0]),
        also=[explained(each) for each in graded[1:]],
        needs=abilities.with_foundations(trial.job.scenario.needs),
        after=job_before or facts.earlier_job or facts.other_job,
        findings=masker.mask([finding for each in trial.job.everyone for finding in each.findings]),
        seconds=round(trial.seconds, 3),
        expected=shown(_expected(facts, turn_number)),
        real=shown(_real(run, turn_number)),
        stdout=shown(run.stdout),
        stderr=shown(run.stderr),
        exchange=[report.masked_and_shortened(entry, _LONGEST_IN_AN_ENTRY, secrets) for entry in kept],
        dropped=journal.dropped + len(entries) - len(kept),
        only_mistakes=[each.verdict.name for each in graded] if _has_only_mistakes(graded) else [],
        intricacy=_intricacy(trial.job.scenario),
    )


def _has_only_mistakes(graded: list[Graded]) -> bool:
    return all(each.verdict.rule is requests.finding for each in graded)


def _intricacy(scenario: Scenario) -> int:
    """By the length of all that it sets up."""
    return len(dumps(replace_fields(scenario, name="", description="", tags=[], section="", error_mentions=None)))


def _description(scenario: Scenario) -> str:
    return " ".join(scenario.description.split())


def _reason(graded: Graded, job: RunFacts, shown: Callable[[str], str]) -> str:
    """`shown` masks the part that can quote the client."""
    rule, proof, user = graded.verdict
    if proof.finding:
        return shown(proof.finding["message"].removesuffix(proof.finding["fix"]).strip())
    lack = f"It lacks {' and '.join(graded.lacks)}" if graded.lacks else ""
    reason = ". ".join(filter(None, [rule.cause, lack, shown(proof.detail).rstrip(".")]))
    if proof.turn is not None and len(job.everyone[user].seen_turns) > 1:
        reason = f"turn {proof.turn + 1}: {reason}"
    if user:
        reason = f"user {user + 1}: {reason}"
    return reason


def _section(graded: Graded, scenario: Scenario) -> str:
    """No section requires what a correct client may leave."""
    rule, proof, _ = graded.verdict
    if proof.finding:
        return proof.finding["section"]
    if graded.grade in ("gave-up", "untested") or scenario.section == ADVICE:
        return ADVICE
    if rule.section == OF_THE_SCENARIO:
        return scenario.section or ADVICE
    return rule.section


def _fix(graded: Graded, scenario: Scenario) -> str:
    rule, proof, _ = graded.verdict
    if proof.finding:
        return proof.finding["fix"]
    if graded.lacks:
        return " ".join(abilities.ABILITIES[name].does for name in graded.lacks)
    if rule.fix == AS_DESCRIBED:
        return _description(scenario) or "Find the cause in the client's error, and in the exchange."
    return proof.fix or rule.fix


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
        return _AN_ERROR + result.error
    real = result.text.strip()
    if result.parts:
        real += f" {dumps(result.parts).decode()}"
    if result.state:
        real += f" (in the state {result.state})"
    return real.strip() or "an empty answer"
