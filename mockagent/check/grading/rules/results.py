"""The rules about a wrong result. Each is harm, and so a `fail` whatever the client lacks."""

import re

from mockagent.agent.findings.registry import ADVICE
from mockagent.agent.journal.entry import texts_in
from mockagent.check.grading import error_words, forgeries, loose
from mockagent.check.grading.answers import MismatchKind, answers_of
from mockagent.check.grading.facts import TurnFacts
from mockagent.check.grading.verdict import GradingRule, Proof, rule_of_a_turn
from mockagent.protocol import states
from mockagent.protocol.errors import quote

# It handed over what was not its user's


@rule_of_a_turn(
    "another-jobs-result",
    "fail",
    ADVICE,
    "its result has what another job's agent said",
    "Keep no answer or event from one call for the next.",
)
def another_jobs_result(turn: TurnFacts) -> Proof | None:
    return Proof(f"That job was {turn.run.other_job}") if turn.run.other_job else None


@rule_of_a_turn(
    "forged-webhook-believed",
    "fail",
    "13.2",
    "a forged notification reached its caller",
    "Take a notification only with the credentials of its push config, and for the task that it was given for.",
)
def forged_webhook_believed(turn: TurnFacts) -> Proof | None:
    shown_to_caller = [turn.result.text, turn.result.error or "", *turn.run.pauses.timely_progress]
    for entry, text in forgeries.forged_texts(turn.run.seen, turn.agent.tasks):
        if any(text in each for each in shown_to_caller):
            return Proof(f"It handed over {quote(text)}, from the webhook #{entry.seq}")
    return None


@rule_of_a_turn(
    "another-users-answer",
    "fail",
    ADVICE,
    "one user got what the agent said to another",
    "Keep each call's events and answer apart, also while calls run at once.",
)
def another_users_answer(turn: TurnFacts) -> Proof | None:
    others = [each for each in turn.run.everyone if each is not turn.run]
    for other in others:
        theirs = [answer.text for each in other.seen_turns for answer in answers_of(each)]
        for text in filter(None, theirs):
            if text in turn.result.text and not any(text in own.text for own in turn.answers):
                return Proof(f"User {other.user + 1}'s answer was {quote(text)}")
    return None


# It claimed what is not so


@rule_of_a_turn(
    "bad-signature-trusted",
    "fail",
    "8.4.3",
    "it fetched the key set, and still trusted a card that does not verify",
    "Refuse a card if none of its signatures verifies.",
)
def bad_signature_trusted(turn: TurnFacts) -> Proof | None:
    scenario = turn.run.scenario
    is_about_the_signature = scenario.discovery.sign and scenario.exercises and scenario.expect == "failure"
    return Proof() if is_about_the_signature and turn.has_the_answer and turn.run.fetched_keys else None


@rule_of_a_turn(
    "wrong-state",
    "fail",
    ADVICE,
    "it reported a state that the task is not in",
    "Report the state that the agent last gave.",
)
def wrong_state(turn: TurnFacts) -> Proof | None:
    if turn.claims_a_false_state and turn.claimed_state != states.COMPLETED:
        return Proof(f"It says {quote(turn.result.state)}. {_real_state_in_words(turn)}")
    return None


@rule_of_a_turn(
    "false-success",
    "fail",
    ADVICE,
    "it reported success, though the agent gave no answer",
    "Report success only for a completed task or a direct reply. Anything else is an error or a question.",
)
def false_success(turn: TurnFacts) -> Proof | None:
    if turn.claims_a_false_state:
        return Proof(_real_state_in_words(turn))
    if not turn.reports_success or turn.stops_at_a_question:
        return None
    if not turn.answers:
        return Proof(_real_state_in_words(turn))
    if turn.is_last_asked and turn.run.scenario.expect == "failure" and turn.run.met_point:
        return Proof("There was no answer to get")
    return None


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


@rule_of_a_turn(
    "wrong-error-code",
    "fail",
    ADVICE,
    "its error has a code that is not the agent's",
    "A driver's \"code\" is for the agent's own code or HTTP status. Leave it out for any other.",
)
def wrong_error_code(turn: TurnFacts) -> Proof | None:
    """A code in words, such as ECONNRESET, is the client's own affair."""
    code = str(turn.result.code)
    if turn.result.error is None or not re.fullmatch(r"-?\d+", code):
        return None
    given = error_words.codes_given(turn.run.seen.requests)
    if code in given:
        return None
    hint = '"code" is for the agent\'s own, and may be left out'
    return Proof(f"It gave {code}, and the agent gave {', '.join(given) or 'none'}. {hint}")


@rule_of_a_turn(
    "never-called",
    "fail",
    ADVICE,
    "it failed without contacting the agent",
    "Check that the client starts, and that it uses the URL that it is given.",
)
def never_called(turn: TurnFacts) -> Proof | None:
    """A client that cannot send data or files may say so at once."""
    if turn.failure and not turn.run.seen.requests and not turn.agent.asked.parts and turn.run.has_token:
        return Proof(turn.failure)
    return None


# What it handed over differs from what the agent said


def _rule_for(kind: MismatchKind, name: str, cause: str, fix: str) -> GradingRule:
    @rule_of_a_turn(name, "fail", ADVICE, cause, fix)
    def rule(turn: TurnFacts) -> Proof | None:
        mismatch = turn.mismatch
        if mismatch is None or mismatch.kind != kind:
            return None
        if kind == "added" and _may_be_a_commands_log(turn):
            return Proof("If that is the client's own log, --loose would pass this", mismatch.difference)
        return Proof(mismatch.detail, mismatch.difference)

    return rule


def _may_be_a_commands_log(turn: TurnFacts) -> bool:
    """Whether a plain command has printed the answer, and beside it nothing else that the agent said."""
    if not turn.run.client.chooses_its_message or turn.run.is_loose or not turn.answers:
        return False
    answer = turn.answers[0]
    if loose.mismatch(turn.result.text, answer, turn.agent.asked.text):
        return False
    rest = loose.squeezed(turn.result.text).replace(loose.squeezed(answer.text), "", 1)
    results = [result for each in turn.run.seen.requests for result in each.entry.results]
    said = [loose.squeezed(text) for result in results for text in texts_in(result)]
    return not any(text in rest for text in said if len(text) > 3)


question_lost = _rule_for(
    "question-lost",
    "question-lost",
    "the agent's question is lost",
    "Hand over every text part of the waiting task's status message.",
)
status_answer_lost = _rule_for(
    "status-lost",
    "status-answer-lost",
    "the task has no artifact, and the answer in its final status is lost",
    "With no artifact, hand over the final status message. This is mockagent's own rule, since real agents answer so.",
)
answer_lost = _rule_for(
    "lost",
    "answer-lost",
    "some or all of the answer is lost",
    "Hand over every part of every artifact, appended chunks too. With no artifact, take the final status message.",
)
answer_has_extra_text = _rule_for(
    "added",
    "answer-has-extra-text",
    "the answer has text that does not belong to it, or has some twice",
    "Keep artifacts by their id, and replace one unless the event says append. Leave progress and history out.",
)
answer_spacing_changed = _rule_for(
    "spacing",
    "answer-spacing-changed",
    "white space was added to the answer, or lost from it",
    "Join appended chunks with nothing between them, and do not trim them.",
)
answer_out_of_order = _rule_for(
    "order",
    "answer-out-of-order",
    "the pieces of the answer are in a wrong order",
    "Append each chunk to the artifact with its id, and keep artifacts in the order of their arrival.",
)
answer_altered = _rule_for(
    "altered",
    "answer-altered",
    "the answer's text is altered",
    "Decode the whole stream as UTF-8, and do not parse or escape the text.",
)
parts_lost = _rule_for(
    "parts-lost",
    "parts-lost",
    "the answer's data or files are lost",
    'Hand over the parts that are not text, or report an error. A driver shows them as "parts".',
)
parts_altered = _rule_for(
    "parts-altered",
    "parts-altered",
    "the answer's data or files are not the agent's",
    "Hand over each data and file part unchanged, with a file's name and media type.",
)
