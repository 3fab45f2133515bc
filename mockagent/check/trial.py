"""One scenario, on an agent of its own, for one run of the client."""

from collections.abc import Callable

from mockagent import realtime
from mockagent.agent.agent import Agent
from mockagent.agent.auth.tokens import Grant
from mockagent.agent.call.variables import scope_for
from mockagent.agent.findings import ObservedRequest
from mockagent.agent.journal import report
from mockagent.agent.journal.masking import Masker
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.tasks.content import parts_of
from mockagent.check import difference
from mockagent.check.grading.answers import answers_of, status_parts, text_of
from mockagent.check.grading.conversation import divide
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.observations import RunObservations
from mockagent.check.grading.rules import grade
from mockagent.check.job import ClientRun, Job, JobTurn
from mockagent.check.result import Result
from mockagent.check.settings import Settings
from mockagent.check.text import shortened
from mockagent.control.context import base_at
from mockagent.protocol import states
from mockagent.protocol.jsontext import dumps
from mockagent.scenario import values
from mockagent.scenario.loader import Loaded
from mockagent.scenario.schema import Scenario
from mockagent.server.server import Server

DEFAULT_TOKEN = "mockagent-check-token"
_KEPT_CHARACTERS = 10_000
_KEPT_ENTRIES = 200
_LONGEST_IN_AN_ENTRY = 50_000


class Trial:
    def __init__(self, server: Server, reference: str, loaded: Loaded, settings: Settings) -> None:
        """Raises MissingExtraError, and ValueError for a turn whose template fails."""
        self.reference = reference
        self.scenario = loaded.scenario
        self.seen = RunObservations(loaded.scenario.exercises)
        self._settings = settings
        self._agent = server.context.fleet.create(loaded)
        self._agent.observe_requests(self.seen.see)
        url = server.url + self._agent.path
        self.job = Job(url, _token_for(self._agent), _turns_of(self.scenario, url, settings.message))
        self._began = realtime.monotonic()

    @property
    def was_contacted(self) -> bool:
        return self.seen.was_contacted

    @property
    def has_got_a_message(self) -> bool:
        return bool(self.seen.sends)

    def before_each_request(self, prepare: Callable[[], None]) -> None:
        """`prepare` runs while the request does not yet count as seen."""

        def see(observed: ObservedRequest) -> None:
            prepare()
            self.seen.see(observed)

        self._agent.observe_requests(see)

    def begin(self) -> None:
        self._began = realtime.monotonic()

    def result_of(self, run: ClientRun) -> Result:
        seconds = round(realtime.monotonic() - self._began, 3)
        agent = self._agent
        facts = self._facts(run)
        verdict = grade(facts)

        entries = agent.journal.entries()
        masker = Masker(agent.behaviour.secret_headers, [self.job.token])
        exchange = [
            report.masked_and_shortened(entry, _LONGEST_IN_AN_ENTRY, masker) for entry in entries[-_KEPT_ENTRIES:]
        ]

        def shown(text: str) -> str:
            return shortened(text, _KEPT_CHARACTERS, masker.mask)

        turn_number = verdict.turn
        if turn_number is None:  # the last that the client came to
            turn_number = max(len(run.turns), 1) - 1
        marked = ""
        if verdict.difference:
            marked = masker.mask(difference.marked(*map(masker.mask_known, verdict.difference)))
        return Result(
            scenario=self.reference,
            description=" ".join(self.scenario.description.split()),
            grade=verdict.rule.grade,
            rule=verdict.rule.name,
            reason=report.printable(shown(verdict.reason), 500),
            cause=verdict.rule.cause,
            section=verdict.rule.section,
            fix=verdict.rule.fix,
            findings=facts.findings,
            seconds=seconds,
            expected=shown(_expected(facts, turn_number)),
            real=shown(_real(run, turn_number)),
            difference=marked,
            stdout=shown(run.stdout),
            stderr=shown(run.stderr),
            exchange=exchange,
            dropped=agent.journal.dropped + len(entries[:-_KEPT_ENTRIES]),
        )

    def _facts(self, run: ClientRun) -> RunFacts:
        self.seen.finish()
        failures = self._agent.log.failures
        return RunFacts(
            scenario=self.scenario,
            client=run,
            seen=self.seen,
            seen_turns=divide(self.job.turns, self.seen, self._agent.tasks()),
            findings=self._agent.findings(self._settings.suite),
            is_loose=self._settings.is_loose,
            mock_failure=failures[0].strip().splitlines()[-1] if failures else "",
        )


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
        return "no result"
    result = run.turns[number]
    if result.error is not None:
        return f"an error: {result.error}"
    real = result.text.strip()
    if result.parts:
        real += f" {dumps(result.parts).decode()}"
    if result.state:
        real += f" (in the state {result.state})"
    return real.strip() or "an empty answer"


def _token_for(agent: Agent) -> str:
    """A credential that the scenario's first scheme lets in."""
    behaviour = agent.behaviour
    names: list[str] = []
    for requirement in behaviour.requirements:
        names += requirement
    names += behaviour.scenario.credentials
    first = names[0] if names else ""
    if first in behaviour.oauth_schemes:
        return agent.issue_token(Grant("check", tuple(behaviour.scopes)))
    listed = behaviour.scenario.credentials.get(first)
    return listed[0] if listed else DEFAULT_TOKEN
