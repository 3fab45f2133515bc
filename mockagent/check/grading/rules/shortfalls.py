"""The rules for a client that did no harm, and fell short of what a good one does."""

from collections.abc import Iterator

from mockagent.agent.findings.registry import ADVICE
from mockagent.agent.findings.warnings import RETRY_AFTER_IGNORED
from mockagent.check.grading import circumstances
from mockagent.check.grading.answers import text_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.rules.requests import refused_mistakes, repeat_in_words
from mockagent.check.grading.verdict import AS_DESCRIBED, OF_THE_SCENARIO, Proof, rule_of_a_run, rule_of_a_turn
from mockagent.protocol import states
from mockagent.protocol.errors import quote

_LONGEST_ERROR = 300

# The probes say whether it is to blame


@rule_of_a_turn("no-answer", "by-blame", OF_THE_SCENARIO, "it failed, where a good client gets further", AS_DESCRIBED)
def no_answer(turn: TurnFacts) -> Proof | None:
    """A failure that a mistake in a request has brought about is that mistake's."""
    run = turn.run
    if not turn.failure or turn.failure_is_due or refused_mistakes(run):
        return None
    if not run.has_token and run.balks_at_no_token:
        return None
    ability = _ability_called_for(turn)
    if circumstance := circumstances.of_a_failure(turn):
        return Proof(f"{_start_of(turn.failure).rstrip('.')}. {circumstance}", ability=ability)
    return Proof(turn.failure, ability=ability)


def _start_of(error: str) -> str:
    """It is cut after a word, because a credential that is cut in two would not be masked."""
    end = error.find(" ", _LONGEST_ERROR)
    return error if end < 0 else f"{error[:end]} [...]"


def _ability_called_for(turn: TurnFacts) -> str:
    """By what the agent said, whatever the scenario's `needs` are."""
    statuses = [status for task in turn.agent.tasks for _, status in turn.run.seen.task(task.id).statuses or ()]
    if any(status.message and status.message.data for status in statuses):
        return "data"
    return "questions" if turn.agent.state in states.INTERRUPTED else ""


@rule_of_a_turn(
    "cause-not-passed-on",
    "by-blame",
    ADVICE,
    "its error does not have the cause that the agent gave",
    "Pass on the agent's message or code in your own error.",
)
def cause_not_passed_on(turn: TurnFacts) -> Proof | None:
    if not turn.failure_is_due or turn.names_the_cause is not False:
        return None
    choices = " or ".join(f'"{words}"' for words in turn.run.scenario.error_mentions or ())
    return Proof(f"It does not say {choices}: {turn.failure}", ability="error-detail")


@rule_of_a_turn(
    "cancel-not-sent",
    "by-blame",
    ADVICE,
    "it only stopped listening, and left the task running",
    "Send CancelTask when the user gives up.",
)
def cancel_not_sent(turn: TurnFacts) -> Proof | None:
    task = turn.agent.task
    if turn.user_gave_up and task and not turn.run.seen.task(task.id).was_asked_to_cancel:
        return Proof(ability="cancel")
    return None


@rule_of_a_turn(
    "task-not-continued",
    "by-blame",
    ADVICE,
    "the answer to the agent's question started a new task",
    "Send the answer with the taskId of the task that asked.",
)
def task_not_continued(turn: TurnFacts) -> Proof | None:
    before = turn.continued
    if before is None or before.task is None or before.state not in states.INTERRUPTED:
        return None
    if any(send.message.task_id == before.task.id for send in turn.agent.accepted):
        return None
    return Proof(ability="questions")


@rule_of_a_turn(
    "context-not-continued",
    "by-blame",
    ADVICE,
    "the user's next message left the conversation",
    "Send the next message with the contextId that the agent gave.",
)
def context_not_continued(turn: TurnFacts) -> Proof | None:
    """After a question it is the task that must go on."""
    before = turn.continued
    if before is None or not before.context_id or before.state in states.INTERRUPTED:
        return None
    return Proof(ability="context") if turn.agent.context_id != before.context_id else None


@rule_of_a_run(
    "progress-lost",
    "by-blame",
    ADVICE,
    "it did not show what the working task said, before the task ended",
    "Show each working status's message as it comes.",
)
def progress_lost(run: RunFacts) -> Iterator[Proof]:
    if not run.pauses.awaited_progress or not run.pauses.showed_progress:
        return
    shown_to_it = [status for task in run.seen.tasks.values() for _, status in task.statuses or ()]
    working = [status.message for status in shown_to_it if status.message and status.state == states.WORKING]
    for said in [*(text_of(message.parts) for message in working), run.pauses.awaited_progress]:
        if said and not any(said in each for each in run.pauses.timely_progress):
            yield Proof(f"The task said {quote(said)}", ability="progress")


# A correct client may do these


@rule_of_a_turn(
    "question-unanswered",
    "gave-up",
    ADVICE,
    "it handed over the agent's question, and did not answer it",
    "Send the user's answer to the task that asked.",
)
def question_unanswered(turn: TurnFacts) -> Proof | None:
    return Proof() if turn.stops_at_a_question and turn.is_last_answered else None


@rule_of_a_run(
    "waited-on-open-stream",
    "gave-up",
    ADVICE,
    "it kept reading a stream that stayed open at a question, until the agent cut it",
    "Stop reading at input-required, and ask the user.",
)
def waited_on_open_stream(run: RunFacts) -> Iterator[Proof]:
    if run.pauses.cut_a_stream:
        yield Proof()


@rule_of_a_turn(
    "answer-doubled",
    "gave-up",
    ADVICE,
    "it gave the answer twice",
    "Leave out a final status that only repeats the artifacts.",
)
def answer_doubled(turn: TurnFacts) -> Proof | None:
    return Proof() if turn.comparison and turn.comparison.is_doubled else None


@rule_of_a_turn(
    "needless-retry",
    "gave-up",
    ADVICE,
    "it sent the message again, though the agent had replied to it",
    "Read the reply that came, and follow its task. An agent need not know a message by its id.",
)
def needless_retry(turn: TurnFacts) -> Proof | None:
    for first, again in turn.agent.repeats:
        if first.was_replied_to:
            return Proof(repeat_in_words(first, again))
    return None


@rule_of_a_run(
    RETRY_AFTER_IGNORED.name, "gave-up", ADVICE, "it tried again before it was told to", RETRY_AFTER_IGNORED.fix
)
def retry_after_ignored(run: RunFacts) -> Iterator[Proof]:
    for each in run.findings:
        if each["check"] == RETRY_AFTER_IGNORED.name:
            yield Proof(finding=each)
