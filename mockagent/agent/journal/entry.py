"""One journal entry."""

from collections.abc import Mapping, Sequence

from msgspec import Raw, Struct

from mockagent import types
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.protocol.times import timestamp
from mockagent.scenario.matcher import Conversation


class JournalEntry(Struct, gc=False, kw_only=True):
    """Bodies stay encoded: that is compact, and nothing can change them afterwards."""

    millis: int
    operation: str | None
    binding: str | None
    version: str | None
    method: str | None
    path: str
    headers: Mapping[str, str]
    request: Raw | None
    secret_headers: frozenset[str]
    task_id: str | None
    seq: int = 0
    """Zero until the entry is in the journal."""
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
    sending: tuple[Dialect, str | None, Sequence[str]] | None = None
    """If it has a valid message: its dialect, its JSON-RPC method and its extensions."""
    conversation: Conversation | None = None
    """What the agent knew of that message's conversation."""
    row: Json | None = None
    """Its line on the dashboard, once that is made and can no longer change."""
    size: int = 0
    """The bytes that the journal counts for it, and zero once it has been dropped."""

    def encode(self) -> bytes:
        shown: types.Entry = {
            "seq": self.seq,
            "time": timestamp(self.millis),
            "operation": self.operation,
            "binding": self.binding,
            "version": self.version,
            "method": self.method,
            "path": self.path,
            "headers": dict(self.headers),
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
        }
        return dumps(shown)

    def as_json(self) -> types.Entry:
        entry: types.Entry = loads(self.encode())
        return entry
