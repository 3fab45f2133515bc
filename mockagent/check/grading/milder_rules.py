"""The rules that give `untested`, `gave-up` or `pass`, in their order."""

from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading import exercises, forgeries, usage
from mockagent.check.grading.answers import text_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.rule_list import Applies, RuleList
from mockagent.check.grading.verdict import (
    AS_DESCRIBED,
    AS_THE_ABILITY_SAYS,
    OF_THE_SCENARIO,
)
from mockagent.protocol import states
from mockagent.protocol.errors import quote

RULES = RuleList()

# The driver passed over a part of its job, before anything else could show


@RULES.of_driver(
    "parts-not-sent",
    "it sent only text, where the user's message has data or files",
    'Have the driver send a turn\'s "parts".',
)
def _parts_not_sent(run: RunFacts) -> Applies:
    return any(turn.lacks_its_parts for turn in run.seen_turns)


@RULES.of_driver(
    "nothing-to-cancel",
    "it had sent nothing when its user gave up",
    'Start counting "cancelAfter" when the client is ready to send.',
)
def _nothing_to_cancel(run: RunFacts) -> Applies:
    return any(turn.user_gave_up and not turn.agent.sends for turn in run.turns)


@RULES.of_driver(
    "parts-not-shown",
    "the answer has data or files, and only text was shown",
    'Use a driver that gives the "parts" that its client hands over.',
)
def _parts_not_shown(run: RunFacts) -> Applies:
    return any(turn.comparison and turn.comparison.lacks_parts and turn.has_the_answer for turn in run.turns)


# The client did no harm, and a better one does more


@RULES.of_turn(
    "cancel-not-sent",
    "gave-up",
    "3.1.5",
    "it only stopped listening, and left the task running",
    "Send CancelTask when the user gives up.",
)
def _cancel_not_sent(turn: TurnFacts) -> Applies:
    task = turn.agent.task
    return bool(turn.user_gave_up and task and not turn.run.seen.task(task.id).was_asked_to_cancel)


@RULES.of_run(
    "waited-on-open-stream",
    "gave-up",
    ADVICE,
    "it kept reading a stream that stayed open at a question, until the agent cut it",
    "Stop reading at input-required, and ask the user.",
)
def _waited_on_open_stream(run: RunFacts) -> Applies:
    return run.pauses.cut_a_stream


@RULES.of_turn(
    "task-not-continued",
    "gave-up",
    "3.4.3",
    "the answer to the agent's question started a new task",
    "Send the answer with the taskId of the task that asked.",
)
def _task_not_continued(turn: TurnFacts) -> Applies:
    before = turn.continued
    if before is None or before.task is None or before.state not in states.INTERRUPTED:
        return None
    return all(send.message.task_id != before.task.id for send in turn.agent.accepted)


@RULES.of_turn(
    "context-not-continued",
    "gave-up",
    "3.4.1",
    "the user's next message left the conversation",
    "Send the next message with the contextId that the agent gave.",
)
def _context_not_continued(turn: TurnFacts) -> Applies:
    if turn.run.needs and "context" not in turn.run.needs:
        return None
    before = turn.continued
    return bool(before and before.context_id and turn.agent.context_id != before.context_id)


@RULES.of_turn(
    "answer-doubled",
    "gave-up",
    ADVICE,
    "it gave the answer twice",
    "Leave out a final status that only repeats the artifacts.",
)
def _answer_doubled(turn: TurnFacts) -> Applies:
    return bool(turn.comparison and turn.comparison.is_doubled)


@RULES.of_turn(
    "question-unanswered",
    "gave-up",
    "3.4.3",
    "it handed over the agent's question, and did not answer it",
    "Send the user's answer to the task that asked.",
)
def _question_unanswered(turn: TurnFacts) -> Applies:
    return turn.stops_at_a_question and turn.is_last_answered


@RULES.of_turn(
    "returned-while-running",
    "gave-up",
    "3.2.2",
    "it returned while the task was still running",
    'Poll or subscribe until the task ends. A driver gives "state" only if its caller is told that state.',
)
def _returned_while_running(turn: TurnFacts) -> Applies:
    if not turn.failure or turn.claimed_state in (None, *states.FINAL):
        return None
    return f"Its driver reports the state {states.short(str(turn.claimed_state))}"


@RULES.of_turn(
    "cause-not-passed-on",
    "gave-up",
    ADVICE,
    "its error does not have the cause that the agent gave",
    "Pass on the agent's message or code in your own error.",
)
def _cause_not_passed_on(turn: TurnFacts) -> Applies:
    if turn.names_the_cause is not False or not turn.run.met_point:
        return None
    choices = " or ".join(f'"{words}"' for words in turn.run.scenario.error_mentions or ())
    return f"It lacks {choices}: {turn.failure}"


@RULES.of_turn(
    "ability-lacking",
    "gave-up",
    OF_THE_SCENARIO,
    "it stopped cleanly, for lack of what the scenario needs",
    AS_THE_ABILITY_SAYS,
)
def _ability_lacking(turn: TurnFacts) -> Applies:
    unused = usage.unused_needs(turn.run) if turn.has_failed_unduly else []
    return bool(unused) and f"That is {', '.join(unused)}: {turn.failure}"


@RULES.of_turn(
    "stopped-cleanly",
    "gave-up",
    OF_THE_SCENARIO,
    "it stopped cleanly, where a better client gets the answer",
    AS_DESCRIBED,
)
def _stopped_cleanly(turn: TurnFacts) -> Applies:
    return turn.expect == "either" and not turn.names_the_cause and turn.failure


@RULES.of_turn(
    "work-done-twice",
    "gave-up",
    "3.3.1",
    "it sent the message anew, so the work was done twice",
    "Follow the task if you have its id. Otherwise keep the messageId.",
)
def _work_done_twice(turn: TurnFacts) -> Applies:
    """The same messageId is no excuse for a client that had been shown its task."""
    starts = turn.agent.starts
    had_seen_its_task = len(starts) > 1 and bool(starts[0].observed.entry.events)
    return turn.agent.started_twice or had_seen_its_task


@RULES.of_run(
    "forged-webhook-accepted",
    "gave-up",
    ADVICE,
    "it answered a forged notification as if it were real",
    "Answer a notification that has no valid token, or is for another task, with a 4xx status.",
)
def _forged_webhook_accepted(run: RunFacts) -> Applies:
    tasks = [task for turn in run.seen_turns for task in turn.tasks]
    return any(200 <= (entry.status or 0) < 300 for entry, _ in forgeries.forged_texts(run.seen, tasks))


@RULES.of_run(
    "retried-too-soon", "gave-up", ADVICE, "it tried again before it was told to", "Wait as Retry-After says."
)
def _retried_too_soon(run: RunFacts) -> Applies:
    return any(each["check"] == "retry-after-ignored" for each in run.findings)


@RULES.of_run(
    "progress-lost",
    "gave-up",
    ADVICE,
    "it did not show what the working task said, before the task ended",
    "Show each working status's message as it comes.",
)
def _progress_lost(run: RunFacts) -> Applies:
    if "progress" not in run.needs or not run.pauses.showed_progress:
        return None
    for task in run.seen.tasks.values():
        for _, status in task.statuses or ():
            said = text_of(status.message.parts) if status.message and status.state == states.WORKING else ""
            if said and not any(said in each for each in run.pauses.timely_progress):
                return f"The task said {quote(said)}"
    return None


# The run does not show what the scenario is about


@RULES.of_driver(
    "cancel-not-tried",
    "it waited for the end, though its user gave up",
    'Have the driver cancel after a turn\'s "cancelAfter".',
)
def _cancel_not_tried(run: RunFacts) -> Applies:
    to_cancel = [turn for turn in run.turns if turn.agent.asked.cancel_after is not None]
    return any(not turn.user_gave_up and not turn.asked_to_cancel for turn in to_cancel)


@RULES.of_driver("others-not-served", "it served only the first user", 'Have the driver serve a job\'s "others".')
def _others_not_served(run: RunFacts) -> Applies:
    return run.user > 0 and not run.client.turns


@RULES.of_driver(
    "turns-not-said", "it did not say every turn", "Say each turn to the same client, also after an error."
)
def _turns_not_said(run: RunFacts) -> Applies:
    return len(run.turns) < len(run.seen_turns) and f"It stopped after {len(run.turns)} of {len(run.seen_turns)}"


@RULES.of_driver("metadata-not-sent", "it sent the message without its metadata", 'Send a turn\'s "metadata".')
def _metadata_not_sent(run: RunFacts) -> Applies:
    return any(turn.lacks_its_metadata for turn in run.seen_turns)


@RULES.of_driver(
    "progress-not-shown",
    "it showed no progress",
    'Have the driver write {"progress": "..."} when the client shows its user some text.',
)
def _progress_not_shown(run: RunFacts) -> Applies:
    return "progress" in run.needs and not run.pauses.showed_progress


@RULES.of_run(
    "ability-not-used", "untested", OF_THE_SCENARIO, "it did not use what the scenario needs", AS_THE_ABILITY_SAYS
)
def _ability_not_used(run: RunFacts) -> Applies:
    unused = usage.unused_needs(run)
    return bool(unused) and f"That is {', '.join(unused)}"


@RULES.of_run("point-not-met", "untested", OF_THE_SCENARIO, "it never did what the scenario is about", AS_DESCRIBED)
def _point_not_met(run: RunFacts) -> Applies:
    """An agent that only another user talks to has no point of its own here."""
    return run.user == 0 and not run.met_point and exercises.in_words(run.scenario)


@RULES.of_run(
    "signature-not-checked",
    "untested",
    "8.4.3",
    "it does not verify cards",
    "Fetch the key set, and verify the card's signature.",
)
def _signature_not_checked(run: RunFacts) -> Applies:
    return run.has_a_bad_signature and not run.fetched_keys


# The client did well


@RULES.of_run("canceled", "pass", "3.1.5", "it asked to cancel the task, and reported what came of that", "")
def _canceled(run: RunFacts) -> Applies:
    return run.turns[-1].user_gave_up


@RULES.of_run("failure-reported", "pass", OF_THE_SCENARIO, "it reported the failure", "")
def _failure_reported(run: RunFacts) -> Applies:
    return run.turns[-1].failure


@RULES.of_run("answered", "pass", OF_THE_SCENARIO, "it handed over the answer", "")
def _answered(run: RunFacts) -> Applies:
    return True
