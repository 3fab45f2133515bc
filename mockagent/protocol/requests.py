"""The request messages of a2a.proto, with their constraints.

Unknown fields are forbidden here only so that `protojson.parse` can tell canonical JSON, which
converts at once, from JSON that it has to normalise first.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json

Required = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Role = Literal["ROLE_UNSPECIFIED", "ROLE_USER", "ROLE_AGENT"]
DEFAULT_PAGE_SIZE = 50


class Wire(Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Part(Wire):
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


class Message(Wire):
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


class Request(Wire, kw_only=True):
    tenant: str = ""


class Authentication(Wire):
    scheme: Required
    credentials: str = ""


class PushConfig(Request):
    url: Required
    id: str = ""
    task_id: str = ""
    token: str = ""
    authentication: Authentication | None = None


class Configuration(Wire):
    accepted_output_modes: list[str] = []
    task_push_notification_config: PushConfig | None = None
    history_length: Count | None = None
    return_immediately: bool = False


class Send(Request):
    message: Message
    configuration: Configuration | None = None
    metadata: Json | None = None


class TaskRef(Request):
    """SubscribeToTaskRequest, and what GetTaskRequest and CancelTaskRequest share."""

    id: Required


class GetTask(TaskRef):
    history_length: Count | None = None


class CancelTask(TaskRef):
    metadata: Json | None = None


class ListTasks(Request):
    context_id: str = ""
    status: states.State = states.UNSPECIFIED
    page_size: Annotated[int, Meta(ge=1, le=100)] = DEFAULT_PAGE_SIZE
    page_token: str = ""
    history_length: Count | None = None
    status_timestamp_after: Annotated[datetime, Meta(tz=True)] | None = None
    include_artifacts: bool = False


class PushConfigRef(Request):
    task_id: Required
    id: Required


class ListPushConfigs(Request):
    task_id: Required
    page_size: Count = 0
    page_token: str = ""
