"""The rules about what the client sent. Most of that is the findings' work, and these pass it on."""

from collections.abc import Iterator

from mockagent import types
from mockagent.agent.findings import leaks
from mockagent.agent.findings.choices import MESSAGE_ID_REUSED
from mockagent.agent.findings.registry import ADVICE
from mockagent.check.difference import Difference
from mockagent.check.grading import parts
from mockagent.check.grading.conversation import SeenTurn
from mockagent.check.grading.facts import RunFacts, TurnFacts
from mockagent.check.grading.sends import SeenSend
from mockagent.check.grading.verdict import OF_THE_FINDING, Proof, rule_of_a_run, rule_of_a_turn
from mockagent.protocol import errors, states
from mockagent.protocol.jsontext import dumps

_OF_THE_VERSION_HEADER = ("missing-version", "version-with-patch")


@rule_of_a_run("leak", "fail", OF_THE_FINDING, "a credential or an id went where it does not belong", OF_THE_FINDING)
def leak(run: RunFacts) -> Iterator[Proof]:
    for each in run.findings:
        if each["check"] in leaks.NAMES:
            yield Proof(finding=each)


@rule_of_a_run("refused-finding", "fail", OF_THE_FINDING, "the agent refused a request with a mistake", OF_THE_FINDING)
def refused_finding(run: RunFacts) -> Iterator[Proof]:
    for each in refused_mistakes(run):
        yield Proof(finding=each)


@rule_of_a_run("finding", "fail", OF_THE_FINDING, "it made a mistake, which the agent let pass", OF_THE_FINDING)
def finding(run: RunFacts) -> Iterator[Proof]:
    for each in _mistakes(run):
        yield Proof(finding=each)


def refused_mistakes(run: RunFacts) -> list[types.Finding]:
    """A refusal that the scenario has made up is not the mistake's doing. Nor is any, if the agent lets that pass."""
    refusals = {each.entry.seq: each.refusal for each in run.seen.requests}
    mistakes = _mistakes(run)
    let_pass = {each["check"] for each in mistakes if not refusals.get(each["seq"])}
    if errors.VERSION_NOT_SUPPORTED.name not in refusals.values():
        let_pass.update(_OF_THE_VERSION_HEADER)
    return [each for each in mistakes if each["check"] not in let_pass]


def _mistakes(run: RunFacts) -> list[types.Finding]:
    """A job's messages are known to be new ones, so here an id that comes again is more than a warning."""
    serious = [each for each in run.findings if each["level"] == "error" or each["check"] == MESSAGE_ID_REUSED.name]
    return [each for each in serious if not _is_invited(each, run)]


def _is_invited(found: types.Finding, run: RunFacts) -> bool:
    """A client may send and be refused, where that refusal is the agent's duty. An agent may also take anything."""
    scenario = run.scenario
    if found["check"] == "unsupported-media-type":
        takes_anything = scenario.actual.input_modes == ["*/*"]
        return takes_anything or (scenario.expect == "failure" and bool(scenario.exercises))
    if found["check"] == "missing-extension":  # section 3.3.4
        refused = [each.entry.seq for each in run.seen.requests if each.entry.error]
        # A client that has had a message accepted knows the extension, and has no excuse from then on.
        accepted = [send.seq for send in run.sends if send.was_accepted]
        return found["seq"] in refused and all(seq > found["seq"] for seq in accepted)
    return False


@rule_of_a_turn(
    "sent-message-altered",
    "fail",
    ADVICE,
    "the user's message was harmed on its way to the agent",
    "Send the user's text, parts and metadata as they are, in UTF-8, and only with their own message.",
)
def sent_message_altered(turn: TurnFacts) -> Proof | None:
    if not turn.agent.sends or turn.agent.lacks_its_parts or turn.run.client.chooses_its_message:
        return None
    if difference := _difference_in_parts(turn.agent):
        return Proof("Its data or files differ", difference)
    if difference := _difference_in_text(turn.agent):
        return Proof("Its text differs", difference)
    if difference := _difference_in_metadata(turn):
        return Proof("Its metadata differs", difference)
    return None


def _difference_in_parts(turn: SeenTurn) -> Difference | None:
    if not turn.asked.parts:
        return None
    differences = [parts.difference(turn.asked.parts, each.message.parts, turn.can_name_files) for each in turn.sends]
    return None if None in differences else differences[0]


def _difference_in_text(turn: SeenTurn) -> Difference | None:
    """A client may add to a message, as one does that sends the history along."""
    asked = turn.asked
    texts = [part.text for part in asked.parts if part.text] if asked.parts else [asked.text]
    for send in turn.sends:
        if all(text.rstrip() in send.message.text for text in texts):
            return None
    return Difference(asked.text, turn.sends[0].message.text)


def _difference_in_metadata(turn: TurnFacts) -> Difference | None:
    """A client may add keys of its own. One that sends none of the user's has passed over the metadata."""
    if turn.agent.lacks_its_metadata:
        return None
    asked = turn.agent.asked.metadata or {}
    sent = turn.agent.sends[0].message.metadata or {}
    of_any_turn = {key for run in turn.run.everyone for each in run.seen_turns for key in each.asked.metadata or ()}
    if parts.is_same_json(asked, {key: value for key, value in sent.items() if key in of_any_turn}):
        return None
    return Difference(dumps(asked).decode(), dumps(sent).decode())


@rule_of_a_turn(
    "work-done-twice",
    "fail",
    ADVICE,
    "it sent the message anew under another messageId, so the work was done twice",
    "Follow the task if you have its id, and take the answer that came. Otherwise keep the messageId when you retry.",
)
def work_done_twice(turn: TurnFacts) -> Proof | None:
    """A retry under the same messageId is fair, because an agent can tell that it is one (section 3.3.1)."""
    for first, again in turn.agent.repeats:
        if first.message.message_id != again.message.message_id:
            return Proof(repeat_in_words(first, again))
    return None


def repeat_in_words(first: SeenSend, again: SeenSend) -> str:
    entry = first.observed.entry
    if not first.was_replied_to:
        outcome = "lost its reply"
    elif entry.state:
        outcome = f"showed the task as {states.short(entry.state)}"
    else:
        outcome = "was answered"
    return f"{entry.operation} (#{first.seq}) {outcome}, and then came {again.observed.entry.operation} (#{again.seq})"
