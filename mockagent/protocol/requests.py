"""The request messages of a2a.proto, with their constraints.

Unknown fields are forbidden here only so that `protojson.parse` can tell canonical JSON, which
converts at once, from JSON that it has to normalise first.
"""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Event, Message, ProtoMessage, Required, Task, TaskPage

if TYPE_CHECKING:
    _Timestamp = datetime
else:  # the real class, even if freezegun has put a subclass in its place, which msgspec could not decode
    _Timestamp = next(each for each in datetime.__mro__ if each.__module__ == "datetime")

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
DEFAULT_PAGE_SIZE = 50


class Request(ProtoMessage, kw_only=True):
    tenant: str = ""


class Authentication(ProtoMessage):
    scheme: Required
    credentials: str = ""


class PushConfig(Request):
    url: Required
    id: str = ""
    task_id: str = ""
    token: str = ""
    authentication: Authentication | None = None


class Configuration(ProtoMessage):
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
    status_timestamp_after: Annotated[_Timestamp, Meta(tz=True)] | None = None
    include_artifacts: bool = False


class PushConfigRef(Request):
    task_id: Required
    id: Required


class ListPushConfigs(Request):
    task_id: Required
    page_size: Count = 0
    page_token: str = ""


class PushConfigPage(ProtoMessage):
    configs: list[PushConfig]
    next_page_token: str


Result = Event | Task | TaskPage | PushConfig | PushConfigPage | Json
"""What an operation returns. A card is plain JSON, and so is the empty result."""
