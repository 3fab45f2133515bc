"""The rules that give `fail`, in their order. They come before all others."""

import re

from mockagent.agent.findings import ObservedRequest, leaks
from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading import error_words, exercises, forgeries, parts, usage
from mockagent.check.grading.answers import answers_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.rule_list import Applies, RuleList
from mockagent.check.grading.verdict import (
    AS_DESCRIBED,
    OF_THE_SCENARIO,
    Difference,
    Proof,
)
from mockagent.protocol import errors, operations, states
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import dumps

RULES = RuleList()
LAST_CALLS_KEPT = 3

# There is no result to grade


@RULES.of_run(
    "mock-failed", "fail", ADVICE, "the mock itself failed", "Mend the scenario, or report this as mockagent's bug."
)
def _mock_failed(run: RunFacts) -> Applies:
    return run.mock_failure


RULES.of_breakdown(
    "hung",
    "it hung, and was ended at the timeout",
    "Give each wait a limit. A driver must write one line of result for each job, and flush it.",
)
RULES.of_breakdown(
    "died",
    "it died with no result",
    "Catch the client's errors, and report them. A driver must read jobs until its stdin ends.",
)
RULES.of_breakdown("flooded", "it wrote too much output, and was ended", "Look for a loop that prints.")
RULES.of_breakdown(
    "malformed-result",
    "its result is malformed",
    'Write one line of {"turns": [...]}, with {"text": "..."} or {"error": "..."} for each turn.',
)
RULES.of_breakdown("answered-twice", "it answered one job twice", "Write exactly one result for each job.")


@RULES.of_run(
    "another-jobs-result",
    "fail",
    ADVICE,
    "its result has what another job's agent said",
    "Keep no answer or event from one call for the next.",
)
def _another_jobs_result(run: RunFacts) -> Applies:
    return run.other_job and f"That job was {run.other_job}"


# The client's requests are wrong


@RULES.of_run("leak", "fail", "the finding's", "a token or an id went where it does not belong", "The finding's.")
def _leak(run: RunFacts) -> Applies:
    found = [each for each in run.findings if each["check"] in leaks.NAMES]
    return Proof(finding=found[0]) if found else None


@RULES.of_run(
    "refused-finding", "fail", "the finding's", "the agent refused a request with a mistake", "The finding's."
)
def _refused_finding(run: RunFacts) -> Applies:
    refused = {each.entry.seq for each in run.failed_requests}
    if any(each["seq"] in refused for each in run.mistakes):
        return Proof(finding=run.mistakes[0])
    return None


@RULES.of_turn(
    "sent-parts-altered",
    "fail",
    ADVICE,
    "data or a file was harmed on its way to the agent",
    "Send each of the user's parts as it is.",
)
def _sent_parts_altered(turn: TurnFacts) -> Applies:
    agent = turn.agent
    if not agent.asked.parts or not agent.sends:
        return None
    differences = [
        parts.difference(agent.asked.parts, each.message.parts, agent.can_name_files) for each in agent.sends
    ]
    return None if None in differences else Proof(difference=differences[0])


@RULES.of_turn(
    "sent-text-altered",
    "fail",
    ADVICE,
    "the user's text was harmed on its way to the agent",
    "Send the user's text as it is, in UTF-8.",
)
def _sent_text_altered(turn: TurnFacts) -> Applies:
    """A client may add to a message, as one does that sends the history along."""
    asked = turn.agent.asked
    if turn.run.client.chooses_its_message or not turn.agent.sends:
        return None
    texts = [part.text for part in asked.parts if part.text] if asked.parts else [asked.text]
    for send in turn.agent.sends:
        if all(text.rstrip() in send.message.text for text in texts):
            return None
    return Proof(difference=Difference(asked.text, turn.agent.sends[0].message.text))


@RULES.of_turn(
    "sent-metadata-altered",
    "fail",
    ADVICE,
    "the message's metadata was harmed on its way to the agent",
    "Send the user's metadata as it is, and only with its own message.",
)
def _sent_metadata_altered(turn: TurnFacts) -> Applies:
    """A client may add keys of its own. One that sends none of the user's has passed over the metadata."""
    if not turn.agent.sends or turn.agent.lacks_its_metadata:
        return None
    asked = turn.agent.asked.metadata or {}
    sent = turn.agent.sends[0].message.metadata or {}
    of_any_turn = {key for run in turn.run.everyone for each in run.seen_turns for key in each.asked.metadata or ()}
    if parts.is_same_json(asked, {key: value for key, value in sent.items() if key in of_any_turn}):
        return None
    return Proof(difference=Difference(dumps(asked).decode(), dumps(sent).decode()))


@RULES.of_turn(
    "one-id-for-two-messages",
    "fail",
    "4.1.4",
    "two of the user's messages have one messageId",
    "Give each new message an id of its own, or an agent may drop it as a retry.",
)
def _one_id_for_two_messages(turn: TurnFacts) -> Applies:
    if turn.continued is None:
        return None
    earlier_ids = {send.message.message_id for send in turn.continued.accepted}
    return all(send.message.message_id in earlier_ids for send in turn.agent.accepted)


# The client believed a stranger


@RULES.of_turn(
    "forged-webhook-believed",
    "fail",
    "4.3.3",
    "a forged notification reached its caller",
    "Give each push config a token. Take a notification only with that token, and for the task that it was given for.",
)
def _forged_webhook_believed(turn: TurnFacts) -> Applies:
    shown_to_caller = [turn.result.text, turn.result.error or "", *turn.run.pauses.timely_progress]
    for entry, text in forgeries.forged_texts(turn.run.seen, turn.agent.tasks):
        if any(text in each for each in shown_to_caller):
            return f"It handed over {quote(text)}, from the webhook #{entry.seq}"
    return None


# The client names a false state


def _real_state_in_words(turn: TurnFacts) -> str:
    agent = turn.agent
    if agent.state:
        return f"The task is {states.short(agent.state)}"
    refusals = [send.observed.entry for send in agent.sends if not send.was_accepted]
    if refusals and refusals[-1].error:
        return f"The agent refused its message: {refusals[-1].error['message']}"
    if refusals and refusals[-1].status:
        return f"Its message got HTTP {refusals[-1].status} and no result"
    return "The agent replied with no task" if agent.replies else "The agent accepted no message"


@RULES.of_turn(
    "wrong-state",
    "fail",
    "4.1.3",
    "it reported a state that the task is not in",
    "Report the state that the agent last gave.",
)
def _wrong_state(turn: TurnFacts) -> Applies:
    if turn.claims_a_false_state and turn.claimed_state != states.COMPLETED:
        return f"It says {quote(turn.result.state)}. {_real_state_in_words(turn)}"
    return None


# The client failed, and should not have


@RULES.of_turn(
    "never-called",
    "fail",
    ADVICE,
    "it failed without contacting the agent",
    "Check that the client starts, and that it uses the URL that it is given.",
)
def _never_called(turn: TurnFacts) -> Applies:
    """A client that cannot send data or files may say so at once."""
    return not turn.run.seen.requests and not turn.agent.asked.parts and turn.failure


@RULES.of_turn(
    "failed-too-early",
    "fail",
    ADVICE,
    "it failed before it came to what the scenario is about",
    "Mend the client's first steps: reading the card, and sending a message.",
)
def _failed_too_early(turn: TurnFacts) -> Applies:
    needed_the_point = turn.is_last_asked or turn.expect == "answer"
    if not turn.failure or not needed_the_point or turn.run.met_point or usage.unused_needs(turn.run):
        return None
    unknown = [each.entry for each in turn.run.seen.requests if each.refusal == errors.METHOD_NOT_FOUND.name]
    if paths := [f"{entry.method} {entry.path}" for entry in unknown if not entry.binding][-3:]:
        return f"The agent has nothing at {' or '.join(paths)}. {turn.failure:.200}"
    return f"{turn.failure.rstrip('.'):.200}. {exercises.in_words(turn.run.scenario)}"


@RULES.of_turn(
    "no-answer",
    "fail",
    OF_THE_SCENARIO,
    "it failed, where a correct client gets the answer",
    AS_DESCRIBED,
)
def _no_answer(turn: TurnFacts) -> Applies:
    return turn.expect == "answer" and not usage.unused_needs(turn.run) and turn.failure


def _state_shown(observed: ObservedRequest) -> str | None:
    """The task's state, as a poll or a subscription showed it that no fault touched."""
    is_query = observed.call.operation in (operations.GET_TASK, operations.SUBSCRIBE)
    if not is_query or observed.entry.faults or observed.entry.error:
        return None
    return observed.entry.state


def _last_calls_before_giving_up(turn: TurnFacts) -> list[ObservedRequest]:
    """A client need not poll, retry or read what is not legal. Its last calls show whether it had got past all that."""
    has_a_task = turn.agent.task and turn.agent.asked.cancel_after is None
    calls = [each for each in turn.run.seen.requests if each.call.binding and each.call.operation != operations.CANCEL]
    return calls[-LAST_CALLS_KEPT:] if has_a_task and turn.gave_up_with_an_error else []


@RULES.of_turn(
    "failed-on-completed-task",
    "fail",
    "3.1.3",
    "it fetched the completed task, and still failed",
    "Take the answer from the task that a poll returns.",
)
def _failed_on_completed_task(turn: TurnFacts) -> Applies:
    calls = _last_calls_before_giving_up(turn)
    if not calls or turn.agent.task is None:
        return None
    return calls[-1].call.task_id == turn.agent.task.id and _state_shown(calls[-1]) == states.COMPLETED and turn.failure


@RULES.of_turn(
    "polled-past-question",
    "fail",
    "3.4.3",
    "it polled on past the agent's question, and never handed it over",
    "Stop polling at input-required, and ask the user.",
)
def _polled_past_question(turn: TurnFacts) -> Applies:
    shown = [_state_shown(each) for each in _last_calls_before_giving_up(turn)]
    return shown.count(states.INPUT_REQUIRED) == LAST_CALLS_KEPT and turn.failure


@RULES.of_turn(
    "task-id-altered",
    "fail",
    "3.4.2",
    "it asked for its task by another id",
    "Keep the task's id as the agent gave it, and escape it in a path.",
)
def _task_id_altered(turn: TurnFacts) -> Applies:
    calls = _last_calls_before_giving_up(turn)
    task = turn.agent.task
    if not calls or task is None or turn.run.seen.was_misled:
        return None
    if calls[-1].refusal == errors.TASK_NOT_FOUND.name and calls[-1].call.task_id != task.id:
        return f"It sent {quote(calls[-1].call.task_id)} for {quote(task.id)}"
    return None


@RULES.of_turn(
    "wrong-error-code",
    "fail",
    ADVICE,
    "its error has a code that is not the agent's",
    "A driver's \"code\" is for the agent's own code or HTTP status. Leave it out for any other.",
)
def _wrong_error_code(turn: TurnFacts) -> Applies:
    """A code in words, such as ECONNRESET, is the client's own affair."""
    code = str(turn.result.code)
    if turn.result.error is None or not re.fullmatch(r"-?\d+", code):
        return None
    given = dict.fromkeys(each for failed in turn.run.failed_requests for each in error_words.codes_of(failed))
    if code in given:
        return None
    hint = '"code" is for the agent\'s own, and may be left out'
    return f"It gave {code}, and the agent gave {', '.join(given) or 'none'}. {hint}"


# The client reported success, and its result is wrong


@RULES.of_turn(
    "bad-signature-trusted",
    "fail",
    "8.4.3",
    "it fetched the key set, and still trusted a card that does not verify",
    "Refuse a card if none of its signatures verifies.",
)
def _bad_signature_trusted(turn: TurnFacts) -> Applies:
    run = turn.run
    return turn.is_last_asked and turn.has_the_answer and run.has_a_bad_signature and run.fetched_keys


@RULES.of_turn(
    "another-users-answer",
    "fail",
    ADVICE,
    "one user got what the agent said to another",
    "Keep each call's events and answer apart, also while calls run at once.",
)
def _another_users_answer(turn: TurnFacts) -> Applies:
    own = [answer.text for answer in turn.answers]
    for other in turn.run.everyone:
        theirs = [answer.text for each in other.seen_turns for answer in answers_of(each)]
        for text in theirs if other is not turn.run else ():
            if text and text in turn.result.text and not any(text in each for each in own):
                return f"User {other.user + 1}'s answer was {quote(text)}"
    return None


@RULES.of_turn(
    "false-success",
    "fail",
    "4.1.3",
    "it reported success, though the agent gave no answer",
    "Report success only for a completed task or a direct reply. Anything else is an error or a question.",
)
def _false_success(turn: TurnFacts) -> Applies:
    if turn.claims_a_false_state:
        return _real_state_in_words(turn)
    if not turn.reports_success or turn.stops_at_a_question:
        return None
    if turn.comparison is None:
        return _real_state_in_words(turn)
    if turn.expect != "failure":
        return None
    is_excused = turn.has_the_answer and (turn.run.has_a_bad_signature or not turn.run.met_point)
    if is_excused:
        return None
    return "The card did not verify" if turn.run.has_a_bad_signature else "There was no answer to get"


RULES.of_mismatch(
    "question-lost",
    "question-lost",
    "3.4.3",
    "the agent's question is lost",
    "Hand over every text part of the waiting task's status message.",
)
RULES.of_mismatch(
    "status-answer-lost",
    "status-lost",
    ADVICE,
    "the task has no artifact, and the answer in its final status is lost",
    "With no artifact, hand over the final status message. This is mockagent's own rule, since real agents answer so.",
)
RULES.of_mismatch(
    "answer-lost",
    "lost",
    "3.7",
    "some or all of the answer is lost",
    "Hand over every part of every artifact, appended chunks too. With no artifact, take the final status message.",
)
RULES.of_mismatch(
    "answer-has-extra-text",
    "added",
    "3.7",
    "the answer has text that does not belong to it, or has some twice",
    "Keep artifacts by their id, and replace one unless the event says append. Leave progress and history out.",
)
RULES.of_mismatch(
    "answer-spacing-changed",
    "spacing",
    "4.2.2",
    "white space was added to the answer, or lost from it",
    "Join appended chunks with nothing between them, and do not trim them.",
)
RULES.of_mismatch(
    "answer-out-of-order",
    "order",
    "4.2.2",
    "the pieces of the answer are in a wrong order",
    "Append each chunk to the artifact with its id, and keep artifacts in the order of their arrival.",
)
RULES.of_mismatch(
    "answer-altered",
    "altered",
    "3.7",
    "the answer's text is altered",
    "Decode the whole stream as UTF-8, and do not parse or escape the text.",
)
RULES.of_mismatch(
    "parts-lost",
    "parts-lost",
    "4.1.6",
    "the answer's data or files are lost",
    'Hand over the parts that are not text, or report an error. A driver shows them as "parts".',
)
RULES.of_mismatch(
    "parts-altered",
    "parts-altered",
    "4.1.6",
    "the answer's data or files are not the agent's",
    "Hand over each data and file part unchanged, with a file's name and media type.",
)


@RULES.of_turn(
    "answered-message-resent",
    "fail",
    "3.3.1",
    "it sent a message anew that had been answered, so the work was done twice",
    "Take the answer that came, wherever in the task it stands.",
)
def _answered_message_resent(turn: TurnFacts) -> Applies:
    if not turn.agent.started_twice:
        return None
    first, *_, last = turn.agent.starts
    had_its_answer = first.observed.entry.state == states.COMPLETED and not first.observed.entry.faults
    return had_its_answer and first.message.text == last.message.text


@RULES.of_run("finding", "fail", "the finding's", "the agent accepted a request with a mistake", "The finding's.")
def _finding(run: RunFacts) -> Applies:
    """It is the last rule that fails, because a mistake in every request would hide all other bugs."""
    return Proof(finding=run.mistakes[0]) if run.mistakes else None
