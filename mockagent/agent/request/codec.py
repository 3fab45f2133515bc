"""What a binding hands to a `Reply`: how to write an answer as bytes."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from msgspec import Struct

from mockagent.agent.tasks import Stream
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Document, Headers
from mockagent.protocol.requests import Result


class Answer(Struct, frozen=True, kw_only=True):
    """What the agent has to say. Exactly one of the first four fields is set."""

    result: Result | None = None
    stream: Stream | None = None
    error: A2AError | None = None
    document: Document | None = None
    extensions: Sequence[str] = ()
    """Those that both sides declare."""
    headers: Sequence[tuple[str, str]] = ()
    """For a binding that has HTTP headers."""


class Codec(Protocol):
    @property
    def has_envelope(self) -> bool:
        """Whether what it writes is a JSON-RPC envelope."""

    def result(self, result: bytes) -> bytes:
        """A result or an event, from its JSON in the call's version. Raises A2AError if it cannot carry that."""

    def error(self, error: A2AError) -> bytes: ...


class BodyKind(Enum):
    PLAIN = "one result or error"
    EVENTS = "Server-Sent Events"
    NONE = "no body"


class HttpHead(NamedTuple):
    status: int
    headers: Headers
    body: BodyKind = BodyKind.PLAIN
    note: str | None = None
    """For the journal entry."""


class HttpCodec(Codec, Protocol):
    @property
    def error_event_name(self) -> bytes | None:
        """The `event` field of an error in a stream."""

    def head(self, answer: Answer) -> HttpHead:
        """For any answer but a document."""


class EncodedMessage(NamedTuple):
    """One message of a binding that has no HTTP status."""

    body: bytes
    error: A2AError | None
    """What the body stands for, if that is no result."""
