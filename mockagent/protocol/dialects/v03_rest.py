"""Protocol 0.3 over HTTP+JSON, translated to and from 1.0. Unlike 0.3 JSON-RPC, it is ProtoJSON."""

from typing import Any

from msgspec import to_builtins

from mockagent.protocol import operations as op
from mockagent.protocol import states, wire
from mockagent.protocol.dialects.v03 import Dialect03, changed, config_in, config_out, data_out, each
from mockagent.protocol.errors import A2AError, invalid
from mockagent.protocol.jsontext import Json, as_list, as_object, field_of, present
from mockagent.protocol.model import Event

_FILE_FIELDS = {"raw": "fileWithBytes", "url": "fileWithUri", "filename": "name", "mediaType": "mimeType"}


def _history_length_in(length: Any) -> Any:
    """In 0.3's proto, a history length of zero is the same as none."""
    if length in (0, "0"):
        return None
    return length


class Rest03(Dialect03):
    bindings = (wire.REST,)
    has_file_names = False  # in the proto file of 0.3.0. Later ones added the field, so it is read and written
    rest_prefix = "v1"
    extended_card_path = "/card"
    query_fields = ("configId", "config_id")

    def request(self, operation: str, params: Any) -> Any:
        if not isinstance(params, dict):
            return params
        if operation in op.SENDS:
            message = self._message_in(field_of(params, "message", "request"))
            return changed(params, configuration=self._configuration_in) | {"message": message}
        if operation == op.CREATE_CONFIG:
            return self._config_in(params)
        return changed(params, historyLength=_history_length_in)

    def _config_in(self, params: Json) -> Any:
        # Clients send the whole request, its `config`, or just the config inside that.
        wrapper = field_of(params, "config") or params
        config = as_object(field_of(wrapper, "pushNotificationConfig") or wrapper)
        config_id = field_of(params, "configId") or config.get("id")
        return config_in(config | {"id": config_id}, params.get("taskId"))

    def _message_in(self, message: Any) -> Any:
        if not isinstance(message, dict):
            return message
        if not as_list(message.get("content")):
            raise invalid("message.content", "must list the parts, in protocol 0.3 over HTTP+JSON")
        parts = [self._read_part(as_object(part)) for part in message["content"]]
        return message | {"parts": parts}

    def _read_part(self, part: Json) -> Json:
        file = {new: field_of(part.get("file"), old) for new, old in _FILE_FIELDS.items()}
        data = None
        if part.get("data") is not None:
            data = field_of(part["data"], "data") or {}
        return present(text=part.get("text"), data=data, metadata=part.get("metadata"), **file)

    def _configuration_in(self, options: Any) -> Any:
        if not isinstance(options, dict):
            return options
        return present(
            acceptedOutputModes=field_of(options, "acceptedOutputModes"),
            historyLength=field_of(options, "historyLength") or None,
            returnImmediately=not options.get("blocking"),  # ProtoJSON leaves a false one out
            taskPushNotificationConfig=config_in(field_of(options, "pushNotification")),
        )

    def _result(self, operation: str, result: Json) -> Any:
        if operation == op.LIST_TASKS:
            return [self._task(task) for task in result["tasks"]]
        if operation in (op.CREATE_CONFIG, op.GET_CONFIG):
            return self._config(result)
        if operation == op.LIST_CONFIGS:
            return changed(result, configs=each(self._config))
        return result

    def event(self, event: Event, is_last: bool) -> Any:
        return changed(
            to_builtins(event),
            task=self._task,
            message=self._message,
            statusUpdate=lambda update: changed(update, status=self._status) | {"final": is_last},
            artifactUpdate=lambda update: changed(update, artifact=self._artifact),
        )

    def status(self, error: A2AError) -> Json:
        """0.3 defines no error body, and each client looks for another field. This has them all."""
        old = {"code": error.kind.code, "type": f"{error.kind.name}Error", "message": error.message}
        return old | error.as_status()

    def _task(self, task: Json) -> Json:
        return changed(
            task,
            status=self._status,
            artifacts=each(self._artifact),
            history=each(self._message),
        )

    def _status(self, status: Json) -> Json:
        old = changed(status, message=self._message)
        if status["state"] == states.CANCELED:
            old["state"] = states.OLD_CANCELED
        return old

    def _artifact(self, artifact: Json) -> Json:
        return changed(artifact, parts=each(self._part))

    def _message(self, message: Json) -> Json:
        kept = {key: item for key, item in message.items() if key not in ("parts", "referenceTaskIds")}
        content = [self._part(part) for part in message["parts"]]
        return kept | {"content": content}

    def _part(self, part: Json) -> Json:
        """The proto file of 0.3.0 gives a part no metadata, and its clients refuse a field that they do not know."""
        if "text" in part:
            return {"text": part["text"]}
        if "data" in part:
            return {"data": {"data": data_out(part["data"])}}
        file = present(**{old: part.get(new) for new, old in _FILE_FIELDS.items()})
        return {"file": file}

    def _config(self, config: Json) -> Json:
        name = f"tasks/{config['taskId']}/pushNotificationConfigs/{config['id']}"
        return {"name": name, "pushNotificationConfig": config_out(config)}


REST = Rest03()
