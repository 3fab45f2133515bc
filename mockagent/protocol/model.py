"""The data model of a2a.proto (sections 4.1 and 4.2): tasks, messages, parts and events.

A value is never changed once it has been handed out, so tasks, events and replies share their pieces freely.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from mockagent.protocol.jsontext import Json

Required = Annotated[str, Meta(min_length=1)]
Role = Literal["ROLE_UNSPECIFIED", "ROLE_USER", "ROLE_AGENT"]
ROLES: tuple[str, ...] = get_args(Role)
"""In the order of their enum numbers."""


class ProtoMessage(Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Part(ProtoMessage):
    text: str | None = None
    raw: bytes | None = None
    url: str | None = None
    data: Any | UnsetType = UNSET
    metadata: Json | None = None
    filename: str = ""
    media_type: str = ""

    def __post_init__(self) -> None:
        others = (self.text is not None) + (self.raw is not None) + (self.url is not None)
        if others and self.data is None:
            self.data = UNSET  # null is a value for `data` only when it stands alone
        if others + (self.data is not UNSET) != 1:
            raise ValueError("must have exactly one of text, raw, url and data")

    @property
    def is_file(self) -> bool:
        return self.raw is not None or self.url is not None


class Message(ProtoMessage):
    message_id: Required
    role: Role
    parts: Annotated[list[Part], Meta(min_length=1)]
    context_id: str = ""
    task_id: str = ""
    metadata: Json | None = None
    extensions: list[str] = []
    reference_task_ids: list[str] = []

    def __post_init__(self) -> None:
        if self.role == "ROLE_UNSPECIFIED":
            raise ValueError("must have the role ROLE_USER")

    @property
    def text(self) -> str:
        return "\n".join([part.text for part in self.parts if part.text is not None])

    @property
    def data(self) -> list[Any]:
        return [part.data for part in self.parts if part.data is not UNSET]


class Artifact(ProtoMessage, kw_only=True):
    artifact_id: str
    name: str | None = None
    description: str | None = None
    metadata: Json | None = None
    extensions: list[str] = []
    parts: list[Part]


class TaskStatus(ProtoMessage):
    state: str
    timestamp: str
    message: Message | None = None


class Task(ProtoMessage):
    id: str
    context_id: str
    status: TaskStatus
    artifacts: list[Artifact] | None = None
    history: list[Message] | None = None
    metadata: Json | None = None


class StatusUpdate(ProtoMessage):
    task_id: str
    context_id: str
    status: TaskStatus
    metadata: Json | None = None


class ArtifactUpdate(ProtoMessage):
    task_id: str
    context_id: str
    artifact: Artifact
    append: bool | None = None
    last_chunk: bool | None = None
    metadata: Json | None = None


def add_chunk(artifacts: dict[str, Artifact], update: ArtifactUpdate) -> None:
    """Section 4.2.2. The lists of parts in `artifacts` are the caller's own, and grow."""
    chunk = update.artifact
    known = artifacts.get(chunk.artifact_id)
    if update.append and known:
        known.parts.extend(chunk.parts)
    else:
        artifacts[chunk.artifact_id] = replace(chunk, parts=chunk.parts[:])


class Event(ProtoMessage):
    """StreamResponse, and SendMessageResponse too. Exactly one field is set."""

    task: Task | None = None
    message: Message | None = None
    status_update: StatusUpdate | None = None
    artifact_update: ArtifactUpdate | None = None

    @property
    def state(self) -> str | None:
        if self.task:
            return self.task.status.state
        if self.status_update:
            return self.status_update.status.state
        return None


class TaskPage(ProtoMessage):
    tasks: list[Task]
    next_page_token: str
    page_size: int
    total_size: int


class Streamed(Struct, frozen=True):
    """An event, with its place in a stream or among a webhook's deliveries."""

    event: Event
    position: int
    """From 1."""
    is_final: bool
    """Whether the agent means it to end the stream."""
    is_last: bool
    """Whether nothing follows it. The two differ only after a fault's edits."""
    snapshot: Callable[[int], Task] | None
    """Gives the task as it was after this event, or so many events before. A direct message has none."""
    rewrite: Callable[[Any], Any] = lambda on_the_wire: on_the_wire
    """What a fault does to it once it has been translated."""
