"""One journal entry."""

from collections.abc import Mapping, Sequence

from msgspec import Raw, Struct

from mockagent.agent.clock import timestamp
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.jsontext import Json, dumps, loads


class Entry(Struct, gc=False):
    """Bodies stay encoded: that is compact, and nothing can change them afterwards."""

    agent: str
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
    # These five, and those after `open`, are not shown. Findings need them.
    dialect: Dialect
    states_version: bool
    extensions: Sequence[str]
    decoded: bool
    card_mark: int
    """Differs between two entries if the agent's card changed between them."""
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
    ended_millis: int = 0
    scripted: bool = False
    """Whether its error came from a rule or a fault."""
    card: bytes | None = None
    """The card that a fetch delivered or confirmed."""
    reply_headers: Mapping[str, str] | None = None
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
