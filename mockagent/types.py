"""The shapes of the plain dicts that `MockAgent` and the control API give. The OpenAPI document is made from these."""

from typing import Any, Literal, TypedDict

__all__ = ["Artifact", "Entry", "EntryError", "Finding", "Message", "Part", "ReceivedMessage", "Status", "Task"]


class Part(TypedDict, total=False):
    """It has one of text, data, raw and url."""

    text: str
    data: Any
    raw: str
    url: str
    filename: str
    mediaType: str
    metadata: dict[str, Any]


class _RequiredMessageKeys(TypedDict):
    messageId: str
    role: str
    parts: list[Part]


class Message(_RequiredMessageKeys, total=False):
    contextId: str
    taskId: str
    metadata: dict[str, Any]
    extensions: list[str]
    referenceTaskIds: list[str]


class ReceivedMessage(Message):
    """A client's message in its 1.0 form, with its text parts joined by line breaks."""

    text: str


class _RequiredArtifactKeys(TypedDict):
    artifactId: str
    parts: list[Part]


class Artifact(_RequiredArtifactKeys, total=False):
    name: str
    description: str
    metadata: dict[str, Any]
    extensions: list[str]


class _RequiredStatusKeys(TypedDict):
    state: str
    timestamp: str


class Status(_RequiredStatusKeys, total=False):
    message: Message


class _RequiredTaskKeys(TypedDict):
    id: str
    contextId: str
    status: Status


class Task(_RequiredTaskKeys, total=False):
    artifacts: list[Artifact]
    history: list[Message]
    metadata: dict[str, Any]


class Finding(TypedDict):
    """Something that the client did wrong."""

    check: str
    level: Literal["error", "warning"]
    section: str
    message: str
    fix: str
    seq: int


class _RequiredEntryErrorKeys(TypedDict):
    code: int | None
    name: str
    message: str


class EntryError(_RequiredEntryErrorKeys, total=False):
    field: str
    taskId: str
    capability: str
    credentials: str
    extensions: str
    mediaType: str
    supportedVersions: str


class _RequiredEntryKeys(TypedDict):
    seq: int
    time: str
    operation: str | None
    binding: str | None
    version: str | None
    method: str | None
    rpcMethod: str | None
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    envelope: Any
    request: Any
    status: int | None
    responseHeaders: dict[str, str]
    response: Any
    events: list[Any] | None
    error: EntryError | None
    taskId: str | None
    rule: int | None
    faults: list[str]
    note: str | None
    open: bool
    connection: int | None


class Entry(_RequiredEntryKeys, total=False):
    """One request and its reply. Only a masked one has these three."""

    summary: str
    said: str
    answered: str


class Received(TypedDict):
    """A message, with all that a matcher can see of its request."""

    seq: int
    message: ReceivedMessage
    request: dict[str, Any]
    operation: str | None
    rpcMethod: str | None
    binding: str | None
    version: str | None
    path: str
    headers: dict[str, str]
    query: dict[str, str]
    extensions: list[str]
    turn: int
    memory: dict[str, Any]


class Flags(TypedDict):
    streaming: bool
    pushNotifications: bool
    extendedAgentCard: bool


class AgentSummary(TypedDict):
    id: str
    url: str
    scenario: str
    description: str
    claimed: Flags
    actual: Flags
    idleSeconds: float


Agent = AgentSummary
