"""The rules that give a grade, in their order. The first that applies to the run, or to any of its turns, decides.

A rule is a pure function of the facts. It returns something false if it does not apply. Otherwise it returns True, a
sentence of detail or a `Proof`. It may count on the rules above it not having applied. `make docs` writes the table of
docs/grades.md from this list.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from mockagent.agent.findings import ObservedRequest, leaks
from mockagent.agent.findings.registry import ADVICE
from mockagent.check.grading import error_words, exercises, forgeries, parts, usage
from mockagent.check.grading.answers import MismatchKind, answers_of, text_of
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.observations import LAST_CALLS_KEPT
from mockagent.check.grading.verdict import (
    AS_DESCRIBED,
    AS_THE_ABILITY_SAYS,
    OF_THE_SCENARIO,
    Difference,
    Grade,
    GradingRule,
    Proof,
    Verdict,
)
from mockagent.check.job import BreakdownKind
from mockagent.protocol import errors, operations, states
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.abilities import ABILITIES

Applies = Proof | str | bool | None
RunTest = Callable[[RunFacts], Applies]
TurnTest = Callable[[TurnFacts], Applies]


class ListedRule(NamedTuple):
    rule: GradingRule
    run_test: RunTest | None = None
    turn_test: TurnTest | None = None


RULES: list[ListedRule] = []


def grade(job: RunFacts) -> Verdict:
    for rule, run_test, turn_test in RULES:
        for run in job.everyone:
            if run_test and (proof := run_test(run)):
                return _verdict(rule, proof, run, None)
            for turn in run.turns:
                if turn_test and (proof := turn_test(turn)):
                    return _verdict(rule, proof, run, turn.number)
    raise AssertionError("the last rule applies to every run")


def _verdict(rule: GradingRule, proof: Applies, run: RunFacts, turn: int | None) -> Verdict:
    if not isinstance(proof, Proof):
        proof = Proof(proof if isinstance(proof, str) else "")
    if finding := proof.finding:
        problem = finding["message"].removesuffix(finding["fix"]).strip()
        rule = GradingRule(finding["check"], rule.grade, finding["section"], rule.cause, finding["fix"])
        return Verdict(rule, problem, user=run.user)

    sentences = [rule.cause, proof.detail.rstrip(".")]
    if run.mistakes and not run.client.breakdown:
        sentences.append(f"It also has the finding {run.mistakes[0]['check']}")
    reason = ". ".join(filter(None, sentences))
    if turn is not None and len(run.seen_turns) > 1:
        reason = f"turn {turn + 1}: {reason}"
    if run.user:
        reason = f"user {run.user + 1}: {reason}"
    scenario = run.first.scenario
    if rule.section == OF_THE_SCENARIO or scenario.section == ADVICE:
        rule = rule._replace(section=scenario.section or ADVICE)
    if rule.fix == AS_DESCRIBED and scenario.description:
        rule = rule._replace(fix=" ".join(scenario.description.split()))
    if rule.fix == AS_THE_ABILITY_SAYS:
        rule = rule._replace(fix=" ".join(ABILITIES[name].does for name in usage.unused_needs(run)))
    return Verdict(rule, reason, proof.difference, turn, run.user)


def _of_run(name: str, grade: Grade, section: str, cause: str, fix: str) -> Callable[[RunTest], None]:
    return lambda test: RULES.append(ListedRule(GradingRule(name, grade, section, cause, fix), run_test=test))


def _of_turn(name: str, grade: Grade, section: str, cause: str, fix: str) -> Callable[[TurnTest], None]:
    return lambda test: RULES.append(ListedRule(GradingRule(name, grade, section, cause, fix), turn_test=test))


def _of_driver(name: str, cause: str, fix: str) -> Callable[[RunTest], None]:
    rule = GradingRule(name, "untested", ADVICE, cause, fix, is_of_the_driver=True)
    return lambda test: RULES.append(ListedRule(rule, run_test=test))


def _of_breakdown(kind: BreakdownKind, cause: str, fix: str) -> None:
    @_of_run(kind, "fail", ADVICE, cause, fix)
    def _(run: RunFacts) -> Applies:
        breakdown = run.client.breakdown
        return Proof(breakdown.detail) if breakdown and breakdown.kind == kind else None


def _of_mismatch(name: str, kind: MismatchKind, section: str, cause: str, fix: str) -> None:
    @_of_turn(name, "fail", section, cause, fix)
    def _(turn: TurnFacts) -> Applies:
        mismatch = turn.mismatch
        return Proof(mismatch.detail, mismatch.difference) if mismatch and mismatch.kind == kind else None


# There is no result to grade


@_of_run(
    "mock-failed", "fail", ADVICE, "the mock itself failed", "Mend the scenario, or report this as mockagent's bug."
)
def _mock_failed(run: RunFacts) -> Applies:
    return run.mock_failure


_of_breakdown(
    "hung",
    "it hung, and was ended at the timeout",
    "Give each wait a limit. A driver must write one line of result for each job, and flush it.",
)
_of_breakdown(
    "died",
    "it died with no result",
    "Catch the client's errors, and report them. A driver must read jobs until its stdin ends.",
)
_of_breakdown("flooded", "it wrote too much output, and was ended", "Look for a loop that prints.")
_of_breakdown(
    "malformed-result",
    "its result is malformed",
    'Write one line of {"turns": [...]}, with {"text": "..."} or {"error": "..."} for each turn.',
)
_of_breakdown("answered-twice", "it answered one job twice", "Write exactly one result for each job.")


@_of_run(
    "another-jobs-result",
    "fail",
    ADVICE,
    "its result has what another job's agent said",
    "Keep no answer or event from one call for the next.",
)
def _another_jobs_result(run: RunFacts) -> Applies:
    return run.other_job and f"That job was {run.other_job}"


# The client's requests are wrong


@_of_run("leak", "fail", "the finding's", "a token or an id went where it does not belong", "The finding's.")
def _leak(run: RunFacts) -> Applies:
    found = [each for each in run.findings if each["check"] in leaks.NAMES]
    return Proof(finding=found[0]) if found else None


@_of_run("refused-finding", "fail", "the finding's", "the agent refused a request with a mistake", "The finding's.")
def _refused_finding(run: RunFacts) -> Applies:
    refused = {each.entry.seq for each in run.seen.failed}
    if any(each["seq"] in refused for each in run.mistakes):
        return Proof(finding=run.mistakes[0])
    return None


@_of_turn(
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


@_of_turn(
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


@_of_turn(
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


@_of_turn(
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


@_of_turn(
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


@_of_turn(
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


@_of_turn(
    "never-called",
    "fail",
    ADVICE,
    "it failed without contacting the agent",
    "Check that the client starts, and that it uses the URL that it is given.",
)
def _never_called(turn: TurnFacts) -> Applies:
    """A client that cannot send data or files may say so at once."""
    return not turn.run.seen.was_contacted and not turn.agent.asked.parts and turn.failure


@_of_turn(
    "failed-too-early",
    "fail",
    ADVICE,
    "it failed before it came to what the scenario is about",
    "Mend the client's first steps: reading the card, and sending a message.",
)
def _failed_too_early(turn: TurnFacts) -> Applies:
    needed_the_point = turn.is_last_asked or turn.expect == "answer"
    seen = turn.run.seen
    if not turn.failure or not needed_the_point or seen.met_point or usage.unused_needs(turn.run):
        return None
    if seen.unknown_paths:
        return f"The agent has nothing at {' or '.join(seen.unknown_paths)}. {turn.failure:.200}"
    return f"{turn.failure.rstrip('.'):.200}. {exercises.in_words(turn.run.scenario)}"


@_of_turn(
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
    return list(turn.run.seen.last_calls) if has_a_task and turn.gave_up_with_an_error else []


@_of_turn(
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


@_of_turn(
    "polled-past-question",
    "fail",
    "3.4.3",
    "it polled on past the agent's question, and never handed it over",
    "Stop polling at input-required, and ask the user.",
)
def _polled_past_question(turn: TurnFacts) -> Applies:
    shown = [_state_shown(each) for each in _last_calls_before_giving_up(turn)]
    return shown.count(states.INPUT_REQUIRED) == LAST_CALLS_KEPT and turn.failure


@_of_turn(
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


@_of_turn(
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
    given = dict.fromkeys(each for failed in turn.run.seen.failed for each in error_words.codes_of(failed))
    if code in given:
        return None
    hint = '"code" is for the agent\'s own, and may be left out'
    return f"It gave {code}, and the agent gave {', '.join(given) or 'none'}. {hint}"


# The client reported success, and its result is wrong


@_of_turn(
    "bad-signature-trusted",
    "fail",
    "8.4.3",
    "it fetched the key set, and still trusted a card that does not verify",
    "Refuse a card if none of its signatures verifies.",
)
def _bad_signature_trusted(turn: TurnFacts) -> Applies:
    run = turn.run
    return turn.is_last_asked and turn.has_the_answer and run.has_a_bad_signature and run.seen.fetched_keys


@_of_turn(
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


@_of_turn(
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
    is_excused = turn.has_the_answer and (turn.run.has_a_bad_signature or not turn.run.seen.met_point)
    if is_excused:
        return None
    return "The card did not verify" if turn.run.has_a_bad_signature else "There was no answer to get"


_of_mismatch(
    "question-lost",
    "question-lost",
    "3.4.3",
    "the agent's question is lost",
    "Hand over every text part of the waiting task's status message.",
)
_of_mismatch(
    "status-answer-lost",
    "status-lost",
    ADVICE,
    "the task has no artifact, and the answer in its final status is lost",
    "With no artifact, hand over the final status message. This is mockagent's own rule, since real agents answer so.",
)
_of_mismatch(
    "answer-lost",
    "lost",
    "3.7",
    "some or all of the answer is lost",
    "Hand over every part of every artifact, appended chunks too. With no artifact, take the final status message.",
)
_of_mismatch(
    "answer-has-extra-text",
    "added",
    "3.7",
    "the answer has text that does not belong to it, or has some twice",
    "Keep artifacts by their id, and replace one unless the event says append. Leave progress and history out.",
)
_of_mismatch(
    "answer-spacing-changed",
    "spacing",
    "4.2.2",
    "white space was added to the answer, or lost from it",
    "Join appended chunks with nothing between them, and do not trim them.",
)
_of_mismatch(
    "answer-out-of-order",
    "order",
    "4.2.2",
    "the pieces of the answer are in a wrong order",
    "Append each chunk to the artifact with its id, and keep artifacts in the order of their arrival.",
)
_of_mismatch(
    "answer-altered",
    "altered",
    "3.7",
    "the answer's text is altered",
    "Decode the whole stream as UTF-8, and do not parse or escape the text.",
)
_of_mismatch(
    "parts-lost",
    "parts-lost",
    "4.1.6",
    "the answer's data or files are lost",
    'Hand over the parts that are not text, or report an error. A driver shows them as "parts".',
)
_of_mismatch(
    "parts-altered",
    "parts-altered",
    "4.1.6",
    "the answer's data or files are not the agent's",
    "Hand over each data and file part unchanged, with a file's name and media type.",
)


def _started_twice(turn: TurnFacts) -> bool:
    """A retry under the same messageId is fair, because an agent can tell that it is one (section 3.3.1)."""
    return len({send.message.message_id for send in turn.agent.starts}) > 1


@_of_turn(
    "answered-message-resent",
    "fail",
    "3.3.1",
    "it sent a message anew that had been answered, so the work was done twice",
    "Take the answer that came, wherever in the task it stands.",
)
def _answered_message_resent(turn: TurnFacts) -> Applies:
    if not _started_twice(turn):
        return None
    first, *_, last = turn.agent.starts
    had_its_answer = first.observed.entry.state == states.COMPLETED and not first.observed.entry.faults
    return had_its_answer and first.message.text == last.message.text


@_of_run("finding", "fail", "the finding's", "the agent accepted a request with a mistake", "The finding's.")
def _finding(run: RunFacts) -> Applies:
    """It is the last rule that fails, because a mistake in every request would hide all other bugs."""
    return Proof(finding=run.mistakes[0]) if run.mistakes else None


# The driver passed over a part of its job, before anything else could show


@_of_driver(
    "parts-not-sent",
    "it sent only text, where the user's message has data or files",
    'Have the driver send a turn\'s "parts".',
)
def _parts_not_sent(run: RunFacts) -> Applies:
    return any(turn.lacks_its_parts for turn in run.seen_turns)


@_of_driver(
    "nothing-to-cancel",
    "it had sent nothing when its user gave up",
    'Start counting "cancelAfter" when the client is ready to send.',
)
def _nothing_to_cancel(run: RunFacts) -> Applies:
    return any(turn.user_gave_up and not turn.agent.sends for turn in run.turns)


@_of_driver(
    "parts-not-shown",
    "the answer has data or files, and only text was shown",
    'Use a driver that gives the "parts" that its client hands over.',
)
def _parts_not_shown(run: RunFacts) -> Applies:
    return any(turn.comparison and turn.comparison.lacks_parts and turn.has_the_answer for turn in run.turns)


# The client did no harm, and a better one does more


@_of_turn(
    "cancel-not-sent",
    "gave-up",
    "3.1.5",
    "it only stopped listening, and left the task running",
    "Send CancelTask when the user gives up.",
)
def _cancel_not_sent(turn: TurnFacts) -> Applies:
    task = turn.agent.task
    return bool(turn.user_gave_up and task and task.id not in turn.run.seen.asked_to_cancel)


@_of_run(
    "waited-on-open-stream",
    "gave-up",
    ADVICE,
    "it kept reading a stream that stayed open at a question, until the agent cut it",
    "Stop reading at input-required, and ask the user.",
)
def _waited_on_open_stream(run: RunFacts) -> Applies:
    return run.pauses.cut_a_stream


@_of_turn(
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


@_of_turn(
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


@_of_turn(
    "answer-doubled",
    "gave-up",
    ADVICE,
    "it gave the answer twice",
    "Leave out a final status that only repeats the artifacts.",
)
def _answer_doubled(turn: TurnFacts) -> Applies:
    return bool(turn.comparison and turn.comparison.is_doubled)


@_of_turn(
    "question-unanswered",
    "gave-up",
    "3.4.3",
    "it handed over the agent's question, and did not answer it",
    "Send the user's answer to the task that asked.",
)
def _question_unanswered(turn: TurnFacts) -> Applies:
    return turn.stops_at_a_question and turn.is_last_answered


@_of_turn(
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


@_of_turn(
    "cause-not-passed-on",
    "gave-up",
    ADVICE,
    "its error does not have the cause that the agent gave",
    "Pass on the agent's message or code in your own error.",
)
def _cause_not_passed_on(turn: TurnFacts) -> Applies:
    if turn.names_the_cause is not False or not turn.run.seen.met_point:
        return None
    choices = " or ".join(f'"{words}"' for words in turn.run.scenario.error_mentions or ())
    return f"It lacks {choices}: {turn.failure}"


@_of_turn(
    "ability-lacking",
    "gave-up",
    OF_THE_SCENARIO,
    "it stopped cleanly, for lack of what the scenario needs",
    AS_THE_ABILITY_SAYS,
)
def _ability_lacking(turn: TurnFacts) -> Applies:
    unused = usage.unused_needs(turn.run) if turn.has_failed_unduly else []
    return bool(unused) and f"That is {', '.join(unused)}: {turn.failure}"


@_of_turn(
    "stopped-cleanly",
    "gave-up",
    OF_THE_SCENARIO,
    "it stopped cleanly, where a better client gets the answer",
    AS_DESCRIBED,
)
def _stopped_cleanly(turn: TurnFacts) -> Applies:
    return turn.expect == "either" and not turn.names_the_cause and turn.failure


@_of_turn(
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
    return _started_twice(turn) or had_seen_its_task


@_of_run(
    "forged-webhook-accepted",
    "gave-up",
    ADVICE,
    "it answered a forged notification as if it were real",
    "Answer a notification that has no valid token, or is for another task, with a 4xx status.",
)
def _forged_webhook_accepted(run: RunFacts) -> Applies:
    tasks = [task for turn in run.seen_turns for task in turn.tasks]
    return any(200 <= (entry.status or 0) < 300 for entry, _ in forgeries.forged_texts(run.seen, tasks))


@_of_run("retried-too-soon", "gave-up", ADVICE, "it tried again before it was told to", "Wait as Retry-After says.")
def _retried_too_soon(run: RunFacts) -> Applies:
    return any(each["check"] == "retry-after-ignored" for each in run.findings)


@_of_run(
    "progress-lost",
    "gave-up",
    ADVICE,
    "it did not show what the working task said, before the task ended",
    "Show each working status's message as it comes.",
)
def _progress_lost(run: RunFacts) -> Applies:
    if "progress" not in run.needs or not run.pauses.showed_progress:
        return None
    for shown in run.seen.statuses.values():
        for _, status in shown:
            said = text_of(status.message.parts) if status.message and status.state == states.WORKING else ""
            if said and not any(said in each for each in run.pauses.timely_progress):
                return f"The task said {quote(said)}"
    return None


# The run does not show what the scenario is about


@_of_driver(
    "cancel-not-tried",
    "it waited for the end, though its user gave up",
    'Have the driver cancel after a turn\'s "cancelAfter".',
)
def _cancel_not_tried(run: RunFacts) -> Applies:
    to_cancel = [turn for turn in run.turns if turn.agent.asked.cancel_after is not None]
    return any(not turn.user_gave_up and not turn.asked_to_cancel for turn in to_cancel)


@_of_driver("others-not-served", "it served only the first user", 'Have the driver serve a job\'s "others".')
def _others_not_served(run: RunFacts) -> Applies:
    return run.user > 0 and not run.client.turns


@_of_driver("turns-not-said", "it did not say every turn", "Say each turn to the same client, also after an error.")
def _turns_not_said(run: RunFacts) -> Applies:
    return len(run.turns) < len(run.seen_turns) and f"It stopped after {len(run.turns)} of {len(run.seen_turns)}"


@_of_driver("metadata-not-sent", "it sent the message without its metadata", 'Send a turn\'s "metadata".')
def _metadata_not_sent(run: RunFacts) -> Applies:
    return any(turn.lacks_its_metadata for turn in run.seen_turns)


@_of_driver(
    "progress-not-shown",
    "it showed no progress",
    'Have the driver write {"progress": "..."} when the client shows its user some text.',
)
def _progress_not_shown(run: RunFacts) -> Applies:
    return "progress" in run.needs and not run.pauses.showed_progress


@_of_run("ability-not-used", "untested", OF_THE_SCENARIO, "it did not use what the scenario needs", AS_THE_ABILITY_SAYS)
def _ability_not_used(run: RunFacts) -> Applies:
    unused = usage.unused_needs(run)
    return bool(unused) and f"That is {', '.join(unused)}"


@_of_run("point-not-met", "untested", OF_THE_SCENARIO, "it never did what the scenario is about", AS_DESCRIBED)
def _point_not_met(run: RunFacts) -> Applies:
    """An agent that only another user talks to has no point of its own here."""
    return run.user == 0 and not run.seen.met_point and exercises.in_words(run.scenario)


@_of_run(
    "signature-not-checked",
    "untested",
    "8.4.3",
    "it does not verify cards",
    "Fetch the key set, and verify the card's signature.",
)
def _signature_not_checked(run: RunFacts) -> Applies:
    return run.has_a_bad_signature and not run.seen.fetched_keys


# The client did well


@_of_run("canceled", "pass", "3.1.5", "it asked to cancel the task, and reported what came of that", "")
def _canceled(run: RunFacts) -> Applies:
    return run.turns[-1].user_gave_up


@_of_run("failure-reported", "pass", OF_THE_SCENARIO, "it reported the failure", "")
def _failure_reported(run: RunFacts) -> Applies:
    return run.turns[-1].failure


@_of_run("answered", "pass", OF_THE_SCENARIO, "it handed over the answer", "")
def _answered(run: RunFacts) -> Applies:
    return True
