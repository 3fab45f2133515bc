"""Protocol 0.3 over JSON-RPC, translated to and from 1.0."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import to_builtins

from mockagent.protocol import operations as op
from mockagent.protocol import states, wire
from mockagent.protocol.dialects import v03_card
from mockagent.protocol.dialects.v1 import Dialect
from mockagent.protocol.errors import invalid, quote
from mockagent.protocol.jsontext import Json, as_list, as_object, present
from mockagent.protocol.model import Event, Streamed, Task
from mockagent.protocol.requests import Result

METHODS = {
    "message/send": op.SEND,
    "message/stream": op.SEND_STREAMING,
    "tasks/get": op.GET_TASK,
    "tasks/cancel": op.CANCEL,
    "tasks/resubscribe": op.SUBSCRIBE,
    "tasks/pushNotificationConfig/set": op.CREATE_CONFIG,
    "tasks/pushNotificationConfig/get": op.GET_CONFIG,
    "tasks/pushNotificationConfig/list": op.LIST_CONFIGS,
    "tasks/pushNotificationConfig/delete": op.DELETE_CONFIG,
    "agent/getAuthenticatedExtendedCard": op.GET_EXTENDED_CARD,
}
_ROLES = {"user": "ROLE_USER", "agent": "ROLE_AGENT"}
_OLD_ROLES = {new: old for old, new in _ROLES.items()}
_WRAPPERS = {
    "task": "task",
    "message": "message",
    "status-update": "statusUpdate",
    "artifact-update": "artifactUpdate",
}
_FILE_FIELDS = {"raw": "bytes", "url": "uri", "filename": "name", "mediaType": "mimeType"}


def changed(value: Json, **changes: Callable[[Any], Any]) -> Json:
    """A copy in which each named field, if it is there, has gone through its function."""
    return value | {key: change(value[key]) for key, change in changes.items() if key in value}


def each(change: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda items: [change(item) for item in items]


def config_in(config: Any, task_id: Any = None) -> Any:
    """A 0.3 config with no id of its own goes by its task's."""
    if not isinstance(config, dict):
        return config
    return config | {
        "id": config.get("id") or task_id,
        "taskId": task_id,
        "authentication": _authentication_in(as_object(config.get("authentication"))),
    }


def _authentication_in(authentication: Json) -> Json | None:
    if not authentication:
        return None
    schemes = as_list(authentication.get("schemes"))
    first_scheme = schemes[0] if schemes else None
    return {"scheme": first_scheme, "credentials": authentication.get("credentials")}


def config_out(config: Json) -> Json:
    bare = {key: item for key, item in config.items() if key not in ("taskId", "tenant")}
    return changed(bare, authentication=_authentication_out)


def _authentication_out(authentication: Json) -> Json:
    return present(schemes=[authentication["scheme"]], credentials=authentication.get("credentials"))


def data_out(data: Any) -> Json:
    """0.3 data is always an object."""
    if isinstance(data, dict):
        return data
    return {"value": data}


def _kind_of_part(part: Json) -> Any:
    """The kind that it states, or else the one that its content shows."""
    if part.get("kind"):
        return part["kind"]
    for kind in ("text", "file", "data"):
        if kind in part:
            return kind
    return None


class Dialect03(Dialect, ABC):
    """What 0.3's two bindings have in common."""

    version = v03_card.VERSION
    is_stated = False
    has_tenants = False
    extensions_header = "X-A2A-Extensions"
    extensions_keys = (extensions_header.lower(), *Dialect.extensions_keys)
    methods: Mapping[str, str] = {}
    rest_types: Sequence[str] = (wire.JSON,)
    webhook_headers = {"Content-Type": wire.JSON}
    config_id_is_optional = True

    def result(self, operation: str, result: Result) -> Any:
        if isinstance(result, Event):
            return self.event(result, is_last=True)
        if isinstance(result, Task):
            return self._task(to_builtins(result))
        return self._result(operation, to_builtins(result))

    def notification(self, streamed: Streamed) -> Any:
        """The whole task, as JSON-RPC spells it."""
        assert streamed.snapshot
        return JSONRPC.result(op.GET_TASK, streamed.snapshot(0))

    def notified_state(self, streamed: Streamed) -> str | None:
        assert streamed.snapshot
        return streamed.event.state or streamed.snapshot(0).status.state

    def read_event(self, result: Json, is_task: bool) -> Json | None:
        wrapper = _WRAPPERS.get(result.get("kind", ""))
        if wrapper:
            result = {wrapper: result}
            is_task = False
        event = super().read_event(result, is_task)
        if not event:
            return None
        return {name: self._read_payload(name, payload) for name, payload in event.items()}

    def _read_payload(self, wrapper: str, payload: Json) -> Json:
        if wrapper == "message":
            return self._read_content(payload)
        return changed(
            present(**payload),
            status=self._read_status,
            artifact=self._read_content,
            artifacts=each(self._read_content),
            history=each(self._read_content),
        )

    def _read_status(self, status: Json) -> Json:
        return changed(present(**status), state=states.BY_ANY_NAME.get, message=self._read_content)

    def _read_content(self, holder: Json) -> Json:
        """A message or an artifact."""
        old_parts = as_list(holder.get("parts", holder.get("content")))
        parts = [self._read_part(as_object(part)) for part in old_parts]
        return holder | {"parts": parts}

    @abstractmethod
    def _read_part(self, part: Json) -> Json: ...

    @abstractmethod
    def _task(self, task: Json) -> Json: ...

    @abstractmethod
    def _result(self, operation: str, result: Json) -> Any:
        """One that is neither an event nor a task."""


class JsonRpc03(Dialect03):
    bindings = (wire.JSONRPC,)
    methods = METHODS
    refuses_stream_with_event = True

    def card(self, card: Json, versions: Sequence[str]) -> Json:
        return v03_card.card_for(versions, card)

    def omission(self, operation: str | None, params: Any) -> str | None:
        message = as_object(params).get("message")
        if operation not in op.SENDS or not isinstance(message, dict):
            return None
        if "kind" not in message:
            return "message.kind"
        for index, part in enumerate(as_list(message.get("parts"))):
            if "kind" not in as_object(part):
                return f"message.parts[{index}].kind"
        return None

    def request(self, operation: str, params: Any) -> Any:
        if not isinstance(params, dict):
            return params
        if operation in op.SENDS:
            return changed(params, message=self._message_in, configuration=self._configuration_in)
        if operation == op.CREATE_CONFIG:
            config = params.get("pushNotificationConfig")
            if not isinstance(config, dict):
                raise invalid("pushNotificationConfig", "is required")
            return config_in(config, params.get("taskId"))
        if operation in (op.GET_CONFIG, op.LIST_CONFIGS, op.DELETE_CONFIG):
            if not params.get("id"):
                raise invalid("id", "is required")
            config_id = params.get("pushNotificationConfigId") or params["id"]
            return {"taskId": params["id"], "id": config_id}
        return params

    def _message_in(self, message: Any) -> Any:
        if not isinstance(message, dict):
            return message
        role = message.get("role")
        if not isinstance(role, str) or role not in _ROLES:
            raise invalid("message.role", f'is {quote(role)}, but in protocol 0.3 must be "user"')
        parts = [self._part_in(part, index) for index, part in enumerate(as_list(message.get("parts")))]
        return message | {"role": _ROLES[role], "parts": parts}

    def _part_in(self, part: Any, index: int) -> Json:
        part = as_object(part)
        kind = _kind_of_part(part)
        metadata = part.get("metadata")
        if kind == "text":
            return present(text=part.get("text"), metadata=metadata)
        if kind == "data" and isinstance(part.get("data"), dict):
            return present(data=part["data"], metadata=metadata)
        file = as_object(part.get("file"))
        if kind == "file" and ("bytes" in file or "uri" in file):
            renamed = {new: file.get(old) for new, old in _FILE_FIELDS.items()}
            return present(**renamed, metadata=metadata)
        problem = 'must be of kind "text", "data" with an object, or "file" with bytes or a uri'
        raise invalid(f"message.parts[{index}]", problem)

    def _read_part(self, part: Json) -> Json:
        return self._part_in(part, 0)

    def _configuration_in(self, options: Any) -> Any:
        if not isinstance(options, dict):
            return options
        return options | {
            "returnImmediately": options.get("blocking") is False,
            "taskPushNotificationConfig": config_in(options.get("pushNotificationConfig")),
        }

    def _result(self, operation: str, result: Json) -> Any:
        if operation in (op.CREATE_CONFIG, op.GET_CONFIG):
            return self._config(result)
        if operation == op.LIST_CONFIGS:
            return [self._config(config) for config in result["configs"]]
        if operation == op.DELETE_CONFIG:
            return None
        return result

    def event(self, event: Event, is_last: bool) -> Any:
        ((name, inner),) = to_builtins(event).items()
        if name == "statusUpdate":
            return {"kind": "status-update", **changed(inner, status=self._status), "final": is_last}
        if name == "artifactUpdate":
            return {"kind": "artifact-update", **changed(inner, artifact=self._artifact)}
        if name == "task":
            return self._task(inner)
        return self._message(inner)

    def _task(self, task: Json) -> Json:
        old = changed(
            task,
            status=self._status,
            artifacts=each(self._artifact),
            history=each(self._message),
        )
        return {"kind": "task", **old}

    def _status(self, status: Json) -> Json:
        return changed(status, state=states.short, message=self._message)

    def _artifact(self, artifact: Json) -> Json:
        return changed(artifact, parts=each(self._part))

    def _message(self, message: Json) -> Json:
        old = changed(message, role=_OLD_ROLES.get, parts=each(self._part))
        return {"kind": "message", **old}

    def _part(self, part: Json) -> Json:
        if "text" in part:
            return present(kind="text", text=part["text"], metadata=part.get("metadata"))
        if "data" in part:
            return present(kind="data", data=data_out(part["data"]), metadata=part.get("metadata"))
        file = present(**{old: part.get(new) for new, old in _FILE_FIELDS.items()})
        return present(kind="file", file=file, metadata=part.get("metadata"))

    def _config(self, config: Json) -> Json:
        return {"taskId": config["taskId"], "pushNotificationConfig": config_out(config)}


JSONRPC = JsonRpc03()
