"""The world of one job: its agents, its users, and the facts of what went on between them."""

from contextlib import ExitStack

from msgspec.structs import replace

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import MatchSubject
from mockagent.agent.call.variables import scope_for
from mockagent.agent.request.reply import CLIENT_LEFT
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.tasks.content import parts_of
from mockagent.check import leaks, marks
from mockagent.check.grading.conversation import divide, speaker_of
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.sends import sends_in
from mockagent.check.job import ClientRun, Job, JobTurn, TurnResult, User
from mockagent.check.job_agent import JobAgent
from mockagent.check.loader import CheckLoader
from mockagent.check.settings import Settings
from mockagent.check.unblocker import Unblocker
from mockagent.control.context import base_at
from mockagent.protocol import states
from mockagent.protocol.model import Message, Part
from mockagent.scenario import templates, values
from mockagent.scenario.effects import Misleads
from mockagent.scenario.loader import Loaded
from mockagent.scenario.matcher import Conversation, Matching
from mockagent.scenario.schema import Scenario, TurnContent

_ANSWER_TO_ANY_QUESTION = "Yes"


class World(ExitStack):
    def __init__(self, loader: CheckLoader, reference: str, loaded: Loaded, settings: Settings, slowness: int) -> None:
        """Its agents listen on return, and until it is closed. Raises ValueError."""
        super().__init__()
        self.reference = reference
        self._settings = settings
        self.agents: list[JobAgent] = []
        self.users: list[tuple[User, JobAgent]] = []
        try:
            self._populate(loader, loaded, slowness)
        except BaseException:
            self.close()
            raise
        scenario = self.agents[0].scenario
        first, *others = users = [user for user, _ in self.users]
        self._unblocker = Unblocker([each.agent for each in self.agents], users, scenario.together, slowness)
        self.job = Job(reference, first, others, scenario.together, self._unblocker.note_progress, self._could_lead_to)

    def _populate(self, loader: CheckLoader, loaded: Loaded, slowness: int) -> None:
        def start(served: Loaded) -> JobAgent:
            agent = JobAgent(loader, self.reference, served, self._settings.host, slowness)
            self.callback(agent.close)
            self.agents.append(agent)
            return agent

        first = start(loaded)
        self._add_user(first, first.scenario.turns, has_token=True)
        for other in first.scenario.others:
            agent = start(loader.as_written.load_switch(other.agent, loaded)) if other.agent else first
            agent.seen.is_several_users = agent is first
            self._add_user(agent, other.turns, has_token=other.token is not None)

    def _add_user(self, agent: JobAgent, written: list[TurnContent] | None, has_token: bool) -> None:
        if written:
            scope = scope_for(base_at(agent.url), SeededSource(agent.scenario.seed, "turns").fake)
            turns = [_job_turn(each, scope) for each in written]
        else:
            turns = [JobTurn(self._settings.message)]
            if _asks_a_question(agent.scenario, self._settings.message):
                turns.append(JobTurn(_ANSWER_TO_ANY_QUESTION))
        self.users.append((User(agent.url, agent.new_token() if has_token else None, turns), agent))

    def _other_job_in(self, text: str) -> str | None:
        return marks.other_owner(text, [agent.mark for agent in self.agents])

    def _could_lead_to(self, result: str) -> bool:
        return bool(self.agents[0].seen.requests) and self._other_job_in(result) is None

    def facts(self, run: ClientRun) -> RunFacts:
        """Those of the first user, which lead to the others'."""
        for each in self.agents:
            _finish_streams(each.agent)
        unserved: list[list[TurnResult]] = [[] for _ in self.job.others[len(run.others) :]]
        everyone = []
        for number, turns in enumerate([run.turns, *run.others, *unserved]):
            everyone.append(self._facts_of_user(number, replace(run, turns=turns)))
        for facts in everyone:
            facts.everyone = everyone
        leaks.add_findings(self.reference, [user.token for user, _ in self.users], everyone)
        return everyone[0]

    def _facts_of_user(self, number: int, run: ClientRun) -> RunFacts:
        user, served = self.users[number]
        at_this_agent = [each for each, agent in self.users if agent is served]
        sends = [send for send in sends_in(served.seen.requests) if speaker_of(send.message, at_this_agent) is user]
        turns = user.turns[:1] if run.chooses_its_message else user.turns
        findings = served.agent.findings()
        failures = served.agent.log.failures
        return RunFacts(
            scenario=served.scenario,
            client=run,
            seen=served.seen,
            seen_turns=divide(turns, sends, served.seen, served.agent.tasks(), run.turns),
            findings=findings if user is at_this_agent[0] else [],
            is_loose=self._settings.is_loose,
            mock_failure=failures[0].strip().splitlines()[-1] if failures else "",
            other_job=self._other_job_in(" ".join(f"{turn.text} {turn.error}" for turn in run.turns)),
            pauses=self._unblocker.pauses,
            most_connections=served.most_connections,
            has_token=user.token is not None,
            user=number,
        )


def _asks_a_question(scenario: Scenario, text: str) -> bool:
    """Whether the rule that answers this first message has a question among its steps."""
    message = Message("", "ROLE_USER", [Part(text=text)])
    matching = Matching(MatchSubject(message=message), conversation=lambda: Conversation(turn=1))
    rule = next(each for each in scenario.rules if not matching.mismatches(each.when))
    return any(step.status in states.INTERRUPTED for step in rule.steps or ())


def _finish_streams(agent: Agent) -> None:
    """A client that leaves a stream early races with the agent. So that its grade is one, the agent always wins."""
    for observed in list(agent.client.requests):
        task_id = observed.entry.task_id
        was_left = observed.entry.open or observed.entry.note == CLIENT_LEFT
        if task_id and observed.call.streams and was_left and Misleads.LOST not in observed.misled:
            agent.run_to_a_pause(task_id)


def _job_turn(written: TurnContent, scope: templates.Scope) -> JobTurn:
    parts = parts_of(replace(written, metadata=None), scope)
    turn = JobTurn("\n".join(part.text for part in parts if part.text is not None))
    if any(part.text is None for part in parts):
        turn.parts = parts
    if written.cancel_after is not None:
        turn.cancel_after = values.seconds(written.cancel_after)
    if written.metadata:
        turn.metadata = templates.render(written.metadata, scope)
    return turn
