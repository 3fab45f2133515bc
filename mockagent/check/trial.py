"""One scenario, on an agent of its own, for one run of the client."""

from collections.abc import Callable
from dataclasses import dataclass

from mockagent import realtime, types
from mockagent.agent.agent import Agent
from mockagent.agent.auth.tokens import Grant
from mockagent.agent.journal import report
from mockagent.agent.journal.masking import Masker
from mockagent.check import answers
from mockagent.check.grade import Evidence, Grade, Ran, grade
from mockagent.check.witness import RunObservations
from mockagent.scenario.loader import Loaded
from mockagent.server.server import Server

DEFAULT_MESSAGE = "Hello from mockagent check"
DEFAULT_TOKEN = "mockagent-check-token"
DEFAULT_SECONDS = 30.0
_KEPT_CHARACTERS = 10_000
_KEPT_ENTRIES = 200

Client = Callable[[dict[str, str]], Ran]
"""Takes the `url`, the `message` and the `token`."""


@dataclass
class Result:
    scenario: str
    description: str
    grade: Grade
    reason: str
    findings: list[types.Finding]
    seconds: float
    expected: str
    stdout: str
    stderr: str
    exchange: list[types.Entry]
    """The last journal entries, masked."""
    dropped: int
    """How many came before those."""


class Trial:
    def __init__(self, server: Server, reference: str, loaded: Loaded) -> None:
        """Raises MissingExtraError."""
        self.reference = reference
        self.scenario = loaded.scenario
        self.witness = RunObservations(loaded.scenario.exercises)
        self._agent = server.context.fleet.create(loaded)
        self._agent.observe_requests(self.witness.see)
        self._url = server.url + self._agent.path

    def run(self, client: Client, message: str, with_new: bool) -> Result:
        agent, token, began = self._agent, _token_for(self._agent), realtime.monotonic()
        ran = client({"url": self._url, "message": message, "token": token})
        seconds = round(realtime.monotonic() - began, 3)
        evidence = Evidence(self.scenario, message, self.witness, agent.tasks(), agent.findings(with_new))
        outcome, reason = grade(ran, evidence)
        if agent.log.failures:
            outcome, reason = "fail", f"the mock itself failed: {agent.log.failures[0].strip().splitlines()[-1]}"
        entries = agent.journal.entries()

        masker = Masker(agent.behaviour.secret_headers, [token])
        exchange = [report.masked(entry, masker) for entry in entries[-_KEPT_ENTRIES:]]

        def shown(text: str) -> str:
            return _shortened(masker.mask(text))

        return Result(
            scenario=self.reference,
            description=" ".join(self.scenario.description.split()),
            grade=outcome,
            reason=report.printable(shown(reason), 300),
            findings=evidence.findings,
            seconds=seconds,
            expected=shown(_expected(evidence)),
            stdout=shown(ran.stdout),
            stderr=shown(ran.stderr),
            exchange=exchange,
            dropped=agent.journal.dropped + len(entries[:-_KEPT_ENTRIES]),
        )


def _expected(evidence: Evidence) -> str:
    if evidence.scenario.expect == "failure":
        return "a clean failure"
    given = answers.answers_in(evidence.tasks, evidence.witness.direct_replies)
    answer = (
        "\n".join(map("".join, given[-1])) if given else "the agent's answer, which it did not get as far as giving"
    )
    return answer + "\n(or a clean failure)" * (evidence.scenario.expect == "either")


def _shortened(text: str) -> str:
    left_out = len(text) - 2 * _KEPT_CHARACTERS
    if left_out <= 0:
        return text
    return f"{text[:_KEPT_CHARACTERS]}\n({left_out} characters are left out)\n{text[-_KEPT_CHARACTERS:]}"


def _token_for(agent: Agent) -> str:
    """A credential that the scenario's first scheme lets in."""
    behaviour = agent.behaviour
    required = [name for way in behaviour.requirements for name in way]
    name = next(iter(required or behaviour.scenario.credentials), "")
    if name in behaviour.oauth_schemes:
        return agent.issue_token(Grant("check", tuple(behaviour.scopes)))
    return next(iter(behaviour.scenario.credentials.get(name, ())), DEFAULT_TOKEN)
