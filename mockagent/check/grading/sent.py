"""Whether what a driver's user said reached the agent: unharmed, and in the right conversation."""

from mockagent.check.grading import parts
from mockagent.check.grading.conversation import TurnFacts
from mockagent.check.grading.verdict import Difference, Verdict, fail
from mockagent.protocol import states
from mockagent.protocol.model import Message


def grade_content(turn: TurnFacts) -> Verdict | None:
    """A client may add to a message, as one does that sends the history along."""
    verdicts = [_grade_message(turn, send.message) for send in turn.sends]
    if not verdicts or None in verdicts:
        return None
    return verdicts[0]


def _grade_message(turn: TurnFacts, message: Message) -> Verdict | None:
    asked = turn.asked
    if asked.parts and all(part.text is not None for part in message.parts):
        return Verdict("untested", 'it sent only text. It would have had to send the turn\'s "parts"')
    if asked.parts:
        if difference := parts.difference(asked.parts, message.parts, turn.can_name_files):
            return fail("data or a file was harmed on its way to the agent", "", "4.1.6", difference)
    texts = [part.text for part in asked.parts or () if part.text] if asked.parts else [asked.text]
    if not all(text.strip() in message.text for text in texts):
        difference = Difference(asked.text, message.text)
        return fail("the user's text was harmed on its way to the agent", "", "4.1.4", difference)
    return None


def grade_work_done_twice(turn: TurnFacts) -> Verdict | None:
    """A retry under the same messageId is fair, because an agent can tell that it is one (section 3.3.1)."""
    starts = [send for send in turn.sends if send.task_id and not send.message.task_id]
    if len({send.message.message_id for send in starts}) < 2:
        return None
    first = starts[0]
    had_its_answer = first.observed.entry.state == states.COMPLETED and not first.observed.entry.faults
    if had_its_answer and first.message.text == starts[-1].message.text:
        return fail("it sent a message anew that had been answered, so the work was done twice", section="3.3.1")
    advice = "It would have had to follow its task, or keep the messageId"
    return Verdict("gave-up", f"it sent the message anew, so the work was done twice. {advice}")


def grade_continuity(turn: TurnFacts, before: TurnFacts) -> Verdict | None:
    """Section 3.4.3."""
    if not turn.accepted:
        return None
    earlier_ids = {send.message.message_id for send in before.accepted}
    if all(send.message.message_id in earlier_ids for send in turn.accepted):
        detail = "An agent may take the second for a retry of the first, and drop it"
        return fail("two of the user's messages have one messageId", detail, "3.3.1")
    if before.task and before.state in states.INTERRUPTED:
        if all(send.message.task_id != before.task.id for send in turn.accepted):
            detail = "The message must carry the taskId of the task that asked"
            return fail("the answer to the agent's question started a new task", detail, "3.4.3")
    if before.context_id and turn.context_id != before.context_id:
        detail = "The message must carry the contextId that the agent gave"
        return fail("the user's next message left the conversation", detail, "3.4.3")
    return None
