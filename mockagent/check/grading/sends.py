"""A client's messages, and what came of each."""

from msgspec import Struct

from mockagent.agent.findings import ObservedRequest
from mockagent.protocol.jsontext import as_list, as_object, loads
from mockagent.protocol.model import Message, Part
from mockagent.scenario.effects import Misleads


class SeenSend(Struct):
    """A message from the client, and what came of it."""

    seq: int
    message: Message
    observed: ObservedRequest

    @property
    def seen_millis(self) -> int:
        return self.observed.entry.millis

    @property
    def task_id(self) -> str | None:
        """Of the task that took the message."""
        entry = self.observed.entry
        was_taken = entry.results or entry.events is not None or not (entry.error or self.observed.document)
        return entry.task_id if was_taken and not self.reply else None

    @property
    def reply(self) -> Message | None:
        """The agent's direct reply, as the client got it."""
        entry = self.observed.entry
        if not entry.results or entry.results[0].message is None:
            return None
        reply = entry.results[0].message
        if Misleads.ALTERED not in self.observed.misled:
            return reply
        on_the_wire = entry.events[0] if entry.events else entry.response
        return _altered_reply(reply, bytes(on_the_wire or b"null"))

    @property
    def was_accepted(self) -> bool:
        return bool(self.task_id or self.reply)

    @property
    def was_replied_to(self) -> bool:
        """Whether the client was sent an event or a whole reply."""
        if self.observed.entry.events is not None:
            return bool(self.observed.entry.events)
        return self.was_accepted and not self.observed.entry.faults


def _altered_reply(reply: Message, on_the_wire: bytes) -> Message:
    """A fault may have changed its text. A reply has no task that could say otherwise."""
    result = as_object(loads(on_the_wire))
    sent = as_object(result.get("message")) or result
    written = as_list(sent.get("parts") or sent.get("content"))
    texts = [as_object(part).get("text") for part in written]
    parts = [Part(text=str(text)) for text in texts if text is not None]
    parts += [part for part in reply.parts if part.text is None]
    return Message(reply.message_id, reply.role, parts, reply.context_id)


def sends_in(requests: list[ObservedRequest]) -> list[SeenSend]:
    with_a_binding = [each for each in requests if each.call.binding]
    return [SeenSend(each.entry.seq, each.call.message, each) for each in with_a_binding if each.call.message]
