"""One journal entry."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Raw, Struct

from mockagent import types
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.protocol.model import Artifact, Event, Message
from mockagent.protocol.times import timestamp
from mockagent.scenario.matcher import Conversation


class ReceivedSend(Struct, frozen=True, gc=False):
    """A valid message, with the rest of its request."""

    message: Message
    params: Json
    """In their 1.0 form."""
    extensions: Sequence[str]


class JournalEntry(Struct, gc=False, kw_only=True):
    """`request`, `response` and `events` are the bytes on the wire, for showing. Readers use the typed values."""

    millis: int
    operation: str | None
    binding: str | None
    version: str | None
    method: str | None
    rpc_method: str | None
    path: str
    headers: Mapping[str, str]
    query: Mapping[str, str]
    secret_headers: frozenset[str]
    task_id: str | None
    connection: int | None = None
    seq: int = 0
    """Zero until the entry is in the journal."""
    envelope: Raw | None = None
    request: Raw | None = None
    status: int | None = None
    response: Raw | None = None
    events: list[Raw] | None = None
    error: types.EntryError | None = None
    rule: int | None = None
    faults: tuple[str, ...] = ()
    note: str | None = None
    open: bool = True
    reply_headers: Sequence[tuple[str, str]] = ()
    # These are not shown.
    received: ReceivedSend | None = None
    results: list[Event] = []
    """Each task, message or update that the agent answered with, before any fault changed its JSON."""
    conversation: Conversation | None = None
    """What the agent knew of that message's conversation."""
    delivered: str = ""
    """The event of a webhook delivery, in words."""
    row: Json | None = None
    """Its line on the dashboard, once that is made and can no longer change."""
    size: int = 0
    """The bytes that the journal counts for it, and zero once it has been dropped."""

    @property
    def is_kept(self) -> bool:
        """Whether it is in the journal."""
        return self.size > 0

    @property
    def credentials(self) -> Json:
        """The places in which a request or its reply carries them."""
        return {"headers": dict(self.headers), "query": dict(self.query), "responseHeaders": dict(self.reply_headers)}

    @property
    def state(self) -> str | None:
        """The task's state, if the last result showed it."""
        if not self.results:
            return None
        return self.results[-1].state

    @property
    def said(self) -> str:
        """The text of the client's message."""
        if self.received is None:
            return ""
        return self.received.message.text

    @property
    def answered(self) -> str:
        """All the text that the agent answered with."""
        return self.answered_with(str)

    def answered_with(self, shown: Callable[[str], str]) -> str:
        """`shown` changes the text of each part. Chunks are joined, and a space stands between the rest."""
        pieces: list[str] = []
        for result in self.results:
            text = " ".join(texts_in(result, shown))
            if not text:
                continue
            is_appended = result.artifact_update and result.artifact_update.append
            if pieces and not is_appended:
                pieces.append(" ")
            pieces.append(text)
        return "".join(pieces)

    def encode(self) -> bytes:
        shown: types.Entry = {
            "seq": self.seq,
            "time": timestamp(self.millis),
            "operation": self.operation,
            "binding": self.binding,
            "version": self.version,
            "method": self.method,
            "rpcMethod": self.rpc_method,
            "path": self.path,
            "query": dict(self.query),
            "headers": dict(self.headers),
            "envelope": self.envelope,
            "request": self.request,
            "status": self.status,
            "responseHeaders": {name.lower(): value for name, value in self.reply_headers},
            "response": self.response,
            "events": self.events,
            "error": self.error,
            "taskId": self.task_id,
            "rule": self.rule,
            "faults": list(self.faults),
            "note": self.note,
            "open": self.open,
            "connection": self.connection,
        }
        return dumps(shown)

    def as_json(self) -> types.Entry:
        entry: types.Entry = loads(self.encode())
        return entry


def texts_in(event: Event, shown: Callable[[str], str] = str) -> list[str]:
    holders: list[Message | Artifact | None] = [event.message]
    if event.artifact_update:
        holders.append(event.artifact_update.artifact)
    if event.status_update:
        holders.append(event.status_update.status.message)
    if event.task:
        holders += event.task.artifacts or []
        holders.append(event.task.status.message)
    texts = []
    for holder in holders:
        if holder is None:
            continue
        text = "".join(shown(part.text or "") for part in holder.parts)
        if text:
            texts.append(text)
    return texts
