"""Running a command against several scenarios side by side, each on an agent of its own."""

import re
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from msgspec.structs import replace

from mockagent import realtime
from mockagent.agent.agent import Agent
from mockagent.agent.journal.report import MASK, printable
from mockagent.check.grade import Grade, grade
from mockagent.check.process import Processes
from mockagent.protocol.jsontext import Json
from mockagent.scenario.extras import MissingExtraError
from mockagent.scenario.loader import Loaded, Loader
from mockagent.scenario.schema import ECHO_STEPS, Rule, Step
from mockagent.server.server import Server

OPT_IN = "opt-in"
"""Tags a scenario that a correct client can fail, so that it runs only when asked for."""
DEFAULT_TOKEN = "mockagent-check-token"
# In place of the echo, which could not tell a client that prints its own message from one that got an answer.
_ANSWER = "Eleven herons left at dawn."


@dataclass
class Result:
    scenario: str
    grade: Grade
    reason: str
    findings: list[Json]
    seconds: float


def choose(loader: Loader, names: tuple[str, ...], tags: tuple[str, ...]) -> dict[str, Loaded]:
    """The scenarios to run, by the reference that picks each. Raises ValueError."""
    chosen = {name: loader.load(name) for name in names}
    if tags or not names:
        every = {name: loader.load_name(name) for name in loader.names()}
        known = sorted({tag for each in every.values() for tag in each.scenario.tags})
        if unknown := [tag for tag in tags if tag not in known]:
            raise ValueError(f'no scenario has the tag "{unknown[0]}". The tags are: {", ".join(known)}')
        for name, each in every.items():
            own = each.scenario.tags
            is_wanted = bool(set(tags) & set(own)) if tags else each.scenario.expect is not None
            if is_wanted and (OPT_IN not in own or OPT_IN in tags):
                chosen[name] = each
    return chosen


class Runner:
    def __init__(self, server: Server, command: tuple[str, ...], message: str, seconds: float) -> None:
        self.skipped: dict[str, str] = {}
        self._server = server
        self._command = command
        self._message = message
        self._seconds = seconds
        self._processes = Processes()
        self._agents: dict[str, Agent] = {}

    def add(self, reference: str, loaded: Loaded, required: bool) -> None:
        scenario = replace(loaded.scenario, rules=[_without_echo(rule) for rule in (*loaded.scenario.rules, Rule())])
        try:
            self._agents[reference] = self._server.context.fleet.create(loaded._replace(scenario=scenario))
        except MissingExtraError as error:
            if required:
                raise
            self.skipped[reference] = str(error)

    def results(self, jobs: int) -> Generator[Result, None, None]:
        """As each ends. Raises OSError if the command cannot start."""

        def is_quick(reference: str) -> bool:
            return not any(fault.delay for fault in self._agents[reference].current.behaviour.scenario.faults)

        with ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [pool.submit(self._run, reference) for reference in sorted(self._agents, key=is_quick)]
                yield from (future.result() for future in as_completed(futures))
            finally:
                self._processes.stop()

    def _run(self, reference: str) -> Result:
        agent = self._agents[reference]
        expect = agent.current.behaviour.scenario.expect or "answer"
        given = {"url": self._server.url + agent.path, "message": self._message, "token": _token_for(agent)}
        command = [re.sub(r"\{(url|message|token)\}", lambda found: given[found[1]], word) for word in self._command]
        began = realtime.monotonic()
        ran = self._processes.run(command, {f"A2A_{key.upper()}": value for key, value in given.items()}, self._seconds)
        findings = agent.current.state.judge.findings()
        outcome, reason = grade(ran, expect, agent, findings, self._message)
        shown = printable(reason.replace(given["token"], MASK), 300)
        return Result(reference, outcome, shown, findings, round(realtime.monotonic() - began, 3))


def _without_echo(rule: Rule) -> Rule:
    def answered(step: Step) -> Step:
        is_echo = step.artifact and not (step.artifact.contents or step.artifact.parts)
        return replace(step, artifact=replace(step.artifact, text=_ANSWER)) if step.artifact and is_echo else step

    if rule.reply or rule.error:
        return rule
    return replace(rule, steps=[answered(step) for step in (ECHO_STEPS if rule.steps is None else rule.steps)])


def _token_for(agent: Agent) -> str:
    """A credential that the scenario's first scheme lets in."""
    behaviour = agent.current.behaviour
    required = [name for way in behaviour.requirements for name in way]
    name = next(iter(required or behaviour.scenario.credentials), "")
    if name in behaviour.oauth_schemes:
        return agent.current.state.tokens.issue("check", behaviour.scopes)
    return next(iter(behaviour.scenario.credentials.get(name, ())), DEFAULT_TOKEN)
