"""Grading one run: by how it ended, what it printed, and what the agent saw."""

from typing import Literal, NamedTuple, get_args

from mockagent import types
from mockagent.check import answers
from mockagent.check.cause import cause_in
from mockagent.check.witness import RunObservations
from mockagent.protocol.model import Task
from mockagent.scenario.schema import Scenario

Grade = Literal["pass", "gave-up", "untested", "fail"]
GRADES: tuple[Grade, ...] = get_args(Grade)
"""From best to worst."""

_CLEAN_FAILURE: dict[str | None, Grade] = {"failure": "pass", "either": "gave-up"}


class Ran(NamedTuple):
    code: int | None
    """None if it hung. Negative if a signal ended it."""
    stdout: str
    stderr: str


class Evidence(NamedTuple):
    scenario: Scenario
    message: str
    witness: RunObservations
    tasks: list[Task]
    findings: list[types.Finding]


def grade(ran: Ran, evidence: Evidence) -> tuple[Grade, str]:
    scenario, witness = evidence.scenario, evidence.witness
    if ran.code is None:
        return "fail", "it hung, and was ended at the timeout"
    if error := next((each for each in evidence.findings if _counts(each, scenario)), None):
        return "fail", f"{error['check']}: {error['message']}"
    if ran.code < 0:
        return "fail", f"it was ended by signal {-ran.code}"
    if ran.code == 0:
        return _grade_output(ran.stdout, evidence)
    cause = cause_in(ran.stdout, ran.stderr)
    if not witness.was_contacted:
        return "fail", f"exit {ran.code} without contacting the agent: {cause}"
    if not witness.met_point:
        return "fail", f"exit {ran.code} before the scenario began: {cause}"
    return _CLEAN_FAILURE.get(scenario.expect, "fail"), f"exit {ran.code}: {cause}"


def _counts(finding: types.Finding, scenario: Scenario) -> bool:
    """No client must read the input modes first, so where it has nothing else to send, being refused is enough."""
    is_excused = finding["check"] == "unsupported-media-type" and scenario.expect == "failure" and scenario.exercises
    return finding["level"] == "error" and not is_excused


def _grade_output(stdout: str, evidence: Evidence) -> tuple[Grade, str]:
    scenario, witness, tasks = evidence.scenario, evidence.witness, evidence.tasks
    problem = answers.problem_with(stdout, evidence.message, tasks, witness.direct_replies)
    if problem and witness.met_point and answers.shows_question(stdout, tasks):
        return "gave-up", "it printed the agent's question, and did not answer it"
    if problem:
        return "fail", f"it exited 0, but {'there was no answer to get' if scenario.expect == 'failure' else problem}"
    if not witness.met_point:
        return "untested", "it printed the answer, but never did what this scenario is about"
    if scenario.expect != "failure":
        return "pass", "it printed the answer"
    if scenario.exercises and scenario.discovery.sign:  # a client need not verify, but one that does must refuse
        if not witness.fetched_keys:
            return "untested", "it printed the answer, and does not verify cards"
        return "fail", "it fetched the key set, and still trusted a card that does not verify"
    return "fail", "it exited 0, but there was no answer to get"
