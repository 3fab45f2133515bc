"""One journal entry."""

from collections.abc import Mapping

from msgspec import Raw, Struct

from mockagent.protocol.jsontext import Json, dumps, loads
from mockagent.protocol.times import timestamp


class Entry(Struct, gc=False, kw_only=True):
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
    error: Json | None = None
    rule: int | None = None
    faults: tuple[str, ...] = ()
    note: str | None = None
    open: bool = True
    size: int = 0
    """The bytes that the journal counts for it, and zero once it has been dropped."""

    def encode(self) -> bytes:
        return dumps(
            {
                "seq": self.seq,
                "time": timestamp(self.millis),
                "operation": self.operation,
                "binding": self.binding,
                "version": self.version,
                "method": self.method,
                "path": self.path,
                "headers": self.headers,
                "request": self.request,
                "status": self.status,
                "response": self.response,
                "events": self.events,
                "error": self.error,
                "taskId": self.task_id,
                "rule": self.rule,
                "faults": self.faults,
                "note": self.note,
                "open": self.open,
            }
        )

    def as_json(self) -> Json:
        entry: Json = loads(self.encode())
        return entry
