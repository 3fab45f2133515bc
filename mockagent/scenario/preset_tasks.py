"""`tasks`: those that an agent has from the start, written as on the 1.0 wire. They hold no templates."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from mockagent.protocol import model
from mockagent.protocol.jsontext import Json
from mockagent.scenario import values as v
from mockagent.scenario.errors import Place, Problem, exactly_one
from mockagent.scenario.keys import Choices, Model, doc

_CONTENTS = ("text", "data", "raw", "url")


def millis_of(timestamp: str) -> int:
    """Raises ValueError."""
    try:
        moment = msgspec.convert(timestamp, Annotated[datetime, msgspec.Meta(tz=True)])
    except msgspec.ValidationError:
        raise ValueError("is no timestamp. Write one such as 2025-01-31T09:00:00Z") from None
    return int(moment.timestamp() * 1000)


def _timestamp(value: Any) -> str:
    millis_of(v.text(value))
    return v.text(value)


Timestamp = Annotated[str, v.ValueReader(_timestamp, lambda: {"type": "string"})]
Role = Annotated[str, v.one_of("role", model.ROLES[1:], {"user": "ROLE_USER", "agent": "ROLE_AGENT"})]


class PresetPart(Model, omit_defaults=True):
    SHORT = "text"
    text: str | None = None
    data: Any | UnsetType = UNSET
    raw: v.Base64 | None = None
    url: str | None = None
    filename: str | None = None
    media_type: str | None = None
    metadata: Json | None = None


Parts = Annotated[list[PresetPart], Choices]


class PresetMessage(Model, omit_defaults=True):
    SHORT = "parts"
    message_id: str | None = None
    role: Annotated[Role, doc("Default: ROLE_AGENT.")] | None = None
    parts: Parts | None = None
    context_id: str | None = None
    task_id: str | None = None
    metadata: Json | None = None
    extensions: list[str] | None = None
    reference_task_ids: list[str] | None = None


class PresetArtifact(Model, omit_defaults=True):
    SHORT = "parts"
    artifact_id: str | None = None
    name: str | None = None
    description: str | None = None
    parts: Parts | None = None
    metadata: Json | None = None
    extensions: list[str] | None = None


class PresetStatus(Model):
    SHORT = "state"
    state: v.TaskState | None = None
    message: PresetMessage | None = None
    timestamp: Timestamp | None = None


class PresetTask(Model):
    """Only the id and a state are needed."""

    id: str = ""
    context_id: str = ""
    status: PresetStatus | None = None
    state: Annotated[v.TaskState, doc("Short for status.state.")] | None = None
    artifacts: list[PresetArtifact] = []
    history: list[PresetMessage] = []
    metadata: Json | None = None


def validate(tasks: list[PresetTask]) -> None:
    ids = set()
    for index, task in enumerate(tasks):
        place = ("tasks", index)
        if not task.id:
            raise Problem(place, 'needs "id"')
        if task.id in ids:
            raise Problem((*place, "id"), f'"{task.id}" is the id of an earlier task. Give each its own')
        ids.add(task.id)
        if bool(task.state) == bool(task.status and task.status.state):
            raise Problem(place, "needs one state, as in status: {state: completed}")
        if task.status and task.status.message:
            validate_parts(task.status.message.parts, (*place, "status", "message"))
        for number, message in enumerate(task.history):
            validate_parts(message.parts, (*place, "history", number))
        for number, artifact in enumerate(task.artifacts):
            validate_parts(artifact.parts, (*place, "artifacts", number))
            earlier = [each.artifact_id for each in task.artifacts[:number]]
            if artifact.artifact_id and artifact.artifact_id in earlier:
                raise Problem((*place, "artifacts", number), "has the id of an earlier artifact. Give each its own")


def validate_parts(parts: list[PresetPart] | None, place: Place) -> None:
    if not parts:
        raise Problem(place, 'needs "parts"')
    for index, part in enumerate(parts):
        given = [key for key in _CONTENTS if key in msgspec.to_builtins(part)]
        exactly_one(given, _CONTENTS, (*place, "parts", index))


def as_task(preset: PresetTask) -> model.Task:
    """Ids that it leaves out are made from its own. Its timestamp is empty unless it gives one."""
    context_id = preset.context_id or f"{preset.id}-context"
    status = preset.status or PresetStatus()

    def message(written: PresetMessage, name: object) -> model.Message:
        fields = {
            "messageId": f"{preset.id}-{name}",
            "role": "ROLE_AGENT",
            "contextId": context_id,
            "taskId": preset.id,
        }
        return msgspec.convert(fields | _without_empty(written), model.Message)

    artifacts = []
    for number, artifact in enumerate(preset.artifacts, 1):
        fields = {"artifactId": f"{preset.id}-artifact-{number}"} | _without_empty(artifact)
        artifacts.append(msgspec.convert(fields, model.Artifact))
    said = message(status.message, "status") if status.message else None
    return model.Task(
        id=preset.id,
        context_id=context_id,
        status=model.TaskStatus(preset.state or status.state or "", status.timestamp or "", said),
        artifacts=artifacts,
        history=[message(each, f"message-{number}") for number, each in enumerate(preset.history, 1)],
        metadata=preset.metadata,
    )


def _without_empty(written: PresetMessage | PresetArtifact) -> Json:
    return {key: value for key, value in msgspec.to_builtins(written).items() if value != ""}
