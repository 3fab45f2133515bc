"""The facts that the rules read: of a whole run, and of each turn. Nothing here gives a grade."""

from dataclasses import dataclass, field
from functools import cached_property

from mockagent import types
from mockagent.agent.card.signing import KEY_SET_PATH
from mockagent.agent.findings import Client, ObservedRequest
from mockagent.check.grading import comparison, error_words, exercises
from mockagent.check.grading.answers import (
    AgentAnswer,
    Mismatch,
    answers_as_streamed,
    answers_of,
    as_downloaded,
    separate_parts,
    without_earlier,
)
from mockagent.check.grading.comparison import Comparison
from mockagent.check.grading.conversation import SeenTurn
from mockagent.check.grading.sends import SeenSend
from mockagent.check.job import ClientRun, TurnResult
from mockagent.protocol import operations, states
from mockagent.protocol.model import Part
from mockagent.scenario import values
from mockagent.scenario.schema import Scenario

_NO_STATE = ("", "unknown", "unspecified", "task_state_unspecified")


@dataclass
class Pauses:
    """What happened while a job's tasks stood still."""

    awaited_progress: str = ""
    """What a task had said, when it last waited at a `hold` for the client to show that."""
    showed_progress: bool = False
    timely_progress: list[str] = field(default_factory=list)
    """What the client showed before its task ended."""
    awaited_a_user: bool = False
    """Whether a task waited in vain for all the users to talk at once."""
    cut_a_stream: bool = False
    ran_out: bool = False
    """Whether the agent went on because the client had taken too long."""


@dataclass
class RunFacts:
    """Of one user's conversation. Most jobs have only one."""

    scenario: Scenario
    """Of this user's agent."""
    client: ClientRun
    seen: Client
    """The client, as this user's agent knows it."""
    seen_turns: list[SeenTurn]
    """One for each turn of the job."""
    findings: list[types.Finding]
    is_loose: bool = False
    mock_failure: str = ""
    other_job: str | None = None
    """The scenario of another job, whose answer is in this result."""
    earlier_job: str | None = None
    """The scenario of another job, whose token or id is in these requests."""
    pauses: Pauses = field(default_factory=Pauses)
    most_connections: int = 0
    """That were open at once. They are counted only for a scenario with `conduct`."""
    has_token: bool = True
    user: int = 0
    everyone: list["RunFacts"] = field(default_factory=list, repr=False, compare=False)
    """The facts of each user of the job, these among them."""

    def __post_init__(self) -> None:
        self.everyone = self.everyone or [self]

    @property
    def first(self) -> "RunFacts":
        return self.everyone[0]

    @property
    def users_of_its_agent(self) -> list["RunFacts"]:
        return [each for each in self.everyone if each.seen is self.seen]

    @cached_property
    def met_point(self) -> bool:
        points = self.scenario.exercises
        if points is None:
            return bool(self.seen.requests)
        return any(exercises.is_met(point, self.seen) for point in points)

    @property
    def clients_requests(self) -> list[ObservedRequest]:
        """All but the webhooks, which the agent sends."""
        return [each for each in self.seen.requests if each.call.operation != operations.WEBHOOK]

    @property
    def sends(self) -> list[SeenSend]:
        return [send for turn in self.seen_turns for send in turn.sends]

    @cached_property
    def turns(self) -> list["TurnFacts"]:
        """Those that have a result."""
        numbered = enumerate(self.client.turns)
        return [TurnFacts(self, number, self.seen_turns[number], result) for number, result in numbered]

    @property
    def balks_at_no_token(self) -> bool:
        """Whether the driver stopped as it read a job with a null token, or as it came to that user."""
        unserved = [each for each in self.everyone if not any(send.was_accepted for send in each.sends)]
        if all(each.has_token for each in unserved):
            return False
        return not unserved[0].has_token or not self.first.seen.requests

    @property
    def fetched_keys(self) -> bool:
        return any(each.call.http.path == KEY_SET_PATH for each in self.seen.requests)


@dataclass
class TurnFacts:
    run: RunFacts
    number: int
    agent: SeenTurn
    """The agent's side of the turn."""
    result: TurnResult
    """The client's side."""

    @property
    def is_last_asked(self) -> bool:
        return self.number == len(self.run.seen_turns) - 1

    @property
    def is_last_answered(self) -> bool:
        return self.number == len(self.run.client.turns) - 1

    @property
    def continued(self) -> SeenTurn | None:
        """The last turn before that the agent accepted, if the client had its ids to go on with in this one."""
        earlier = [turn for turn in self.run.turns[: self.number] if turn.agent.accepted]
        if not earlier or not self.agent.accepted or self.run.seen.was_misled:
            return None
        last = earlier[-1]
        return None if last.failure and not last.failure_is_due else last.agent

    # The state that the client reports

    @cached_property
    def claimed_state(self) -> str | None:
        """In the protocol's spelling or, if the protocol has no such state, in the client's."""
        written = self.result.state or ""
        if self.result.error is not None or written.lower() in _NO_STATE:
            return None
        try:
            return values.task_state(written)
        except ValueError:
            return written

    @property
    def claims_a_false_state(self) -> bool:
        claimed = self.claimed_state
        if claimed is None or any(task.status.state == claimed for task in self.agent.tasks):
            return False
        if claimed == states.COMPLETED:
            return not self.agent.replies
        if claimed in states.SETTLED:
            return True
        # A running task may have moved on since the client last heard of it.
        shown = [status.state for task in self.agent.tasks for _, status in self.run.seen.task(task.id).statuses or ()]
        return claimed not in shown

    # A turn ends in one of three ways: the user gave up, the client failed, or it reported success

    @property
    def asked_to_cancel(self) -> bool:
        return any(self.run.seen.task(task.id).was_asked_to_cancel for task in self.agent.tasks)

    @cached_property
    def user_gave_up(self) -> bool:
        """Whether the job's `cancelAfter` took effect, so that no answer is due."""
        agent = self.agent
        if agent.asked.cancel_after is None:
            return False
        if agent.task is None:
            return not agent.sends
        if self.run.seen.task(agent.task.id).was_asked_to_cancel:
            return agent.state != states.COMPLETED or self.result.error is not None
        return agent.state not in states.SETTLED

    @cached_property
    def failure(self) -> str | None:
        """What the client said in place of an answer: an error, or that the task has failed or is still running."""
        if self.user_gave_up:
            return None
        if self.result.error is not None:
            return self.result.error or "(no message)"
        if self.claimed_state in (None, states.COMPLETED, *states.INTERRUPTED):
            return None
        return f"the task is {states.short(str(self.claimed_state))}"

    @property
    def reports_success(self) -> bool:
        return not self.user_gave_up and self.failure is None

    # A failure

    @property
    def names_the_cause(self) -> bool | None:
        """Whether the failure has one of the scenario's `errorMentions`. None if this turn has none to have."""
        wanted = self.run.scenario.error_mentions
        if not (self.failure and wanted and self.is_last_asked):
            return None
        return error_words.mentions(self.result, wanted)

    @property
    def failure_is_due(self) -> bool:
        """Whether a good client fails in this turn too. A scenario's `expect` is about its last turn."""
        scenario = self.run.scenario
        if self.claimed_state not in (None, *states.FINAL):  # it has left before the task's end
            return False
        if self.is_last_asked or not self.agent.sends:
            may_fail_with_the_cause = scenario.expect == "either" and bool(scenario.error_mentions)
            met_the_trouble = self.run.met_point or any(send.observed.entry.faults for send in self.agent.sends)
            return met_the_trouble and (scenario.expect == "failure" or may_fail_with_the_cause)
        if self.agent.accepted:
            return self.agent.state in states.FINAL and not answers_of(self.agent)
        return any(send.observed.refusal is None for send in self.agent.sends)  # a refusal that it had not earned

    # An answer or a question

    @cached_property
    def comparison(self) -> Comparison | None:
        """With the nearest of the answers that are fair. None if no success is reported, or the agent gave none."""
        if not self.reports_success:
            return None
        run = self.run
        is_separate = separate_parts(run.seen.requests)
        compared = [
            comparison.compare(self.result, each, self.agent, is_separate, run.is_loose) for each in self.answers
        ]
        return min(compared, key=lambda each: each.badness, default=None)

    @cached_property
    def answers(self) -> list[AgentAnswer]:
        """Each that is fair to hand over, with the plainest first."""
        run = self.run
        answers = answers_of(self.agent)[::-1]
        if answers and self.is_last_asked and run.user == 0 and run.scenario.answer is not None:
            return [AgentAnswer([[Part(text=run.scenario.answer)]], remark=[])]
        answers += answers_as_streamed(self.agent, run.seen_turns[: self.number])
        earlier = run.turns[: self.number]
        beside_questions = [turn.result.text for turn in earlier if turn.agent.state in states.INTERRUPTED]
        if beside_questions:
            answers += [without_earlier(answer, beside_questions) for answer in answers]
        with_urls = [answer for answer in answers if any(part.url for part in answer.other_parts)]
        return answers + [as_downloaded(answer, run.seen.requests) for answer in with_urls]

    @property
    def has_the_answer(self) -> bool:
        return self.comparison is not None and self.comparison.mismatch is None

    @cached_property
    def stops_at_a_question(self) -> bool:
        """Whether the task waits for the user, and the client has let its caller know."""
        task = self.agent.task
        if not self.reports_success or self.has_the_answer:
            return False
        if task is None or task.status.state not in states.INTERRUPTED:
            return False
        if not self.is_last_answered:
            return True
        return bool(self.claimed_state) or comparison.shows_question(self.result.text, task)

    @cached_property
    def mismatch(self) -> Mismatch | None:
        """How what the client handed over differs from the agent's question or answer."""
        task = self.agent.task
        if task and self.stops_at_a_question:
            if self.is_last_answered and comparison.shows_question(self.result.text, task):
                return None
            return comparison.question_mismatch(self.result.text, task, self.run.is_loose)
        return self.comparison.mismatch if self.comparison else None
