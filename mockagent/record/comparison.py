"""How two replies differ for a client. It works on their JSON as it was on the wire, in any version and binding."""

from collections.abc import Iterator
from typing import Any

from mockagent.protocol import states
from mockagent.protocol.jsontext import Json, as_list, as_object, dumps
from mockagent.record.calls import RecordedCall
from mockagent.record.content import looks_generated
from mockagent.record.recorded import Ending

_OF_ONE_RUN = {"jsonrpc", "id", "taskId", "contextId", "messageId", "timestamp", "nextPageToken"}
_THE_USERS_OWN = {"data", "metadata", "text"}
_MAY_BE_ADDED = {"artifactId", "lastChunk", "data", "details", "status", "type"}
"""The mock may add these of an artifact or an error where the agent left them out."""
_PROGRESS = {"kind", "status", "state", "message", "artifacts", "history", "metadata"}
"""What a Task, and its status, may have more or less of when it is first shown."""
_WRAPPERS = ("result", "task", "statusUpdate")
_ABSENT = object()
_MOST_ITEMS = 5
"""Of one list, whose differences are given in full."""


def view_of(call: RecordedCall) -> Json:
    """What a client gets of it, less what differs in every run."""
    exchange = call.exchange
    if not exchange.status:
        return {"reply": "silence" if exchange.ending is Ending.OPEN else "a reset"}
    documents = [_tidied(each) for each in call.documents if not (call.is_cut and isinstance(each, str))]
    view: Json = {"HTTP status": exchange.status, "is cut short": call.is_cut}
    if call.framing and exchange.status == 200 and not call.error:
        return view | {"events": [each for each in map(_without_progress, documents) if each is not None]}
    if call.returns_at_once:
        documents = [_without_progress(each) for each in documents]
    return view | {"reply": documents[0] if documents else None}


def _tidied(value: Any) -> Any:
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    if not isinstance(value, dict):
        return value
    tidied = {}
    for key, item in value.items():
        if key in _THE_USERS_OWN and (item or key != "metadata"):
            tidied[key] = item
        elif key == "history":
            tidied[key] = [
                _tidied(each) for each in as_list(item) if "user" not in str(as_object(each).get("role")).lower()
            ]
        elif key == "artifactId" and looks_generated(str(item)):
            continue
        elif item and key not in _OF_ONE_RUN:
            tidied[key] = _tidied(item)
    return tidied


def state_in(document: Any) -> str | None:
    return states.BY_ANY_NAME.get(str(as_object(_payload(document).get("status")).get("state")))


def _payload(document: Any) -> Json:
    payload = as_object(document)
    for wrapper in _WRAPPERS:
        payload = as_object(payload.get(wrapper)) or payload
    return payload


def _without_progress(document: Any) -> Any:
    """How often a task says that it is running, and how far it is when it is first shown, is a matter of timing."""
    payload = _payload(document)
    status = as_object(payload.get("status"))
    is_running = state_in(document) in states.RUNNING
    is_snapshot = payload.get("kind") == "task" or "task" in as_object(as_object(document).get("result", document))
    if is_snapshot and (is_running or state_in(document) in states.INTERRUPTED):
        lasting = {key: item for key, item in (payload | status).items() if key not in _PROGRESS}
        return {"task": {"state": "not ended"} | lasting}
    if is_running and set(status) == {"state"} and set(payload) <= {"status", "kind"}:
        return None
    return document


def differences(real: Any, replayed: Any, path: str = "") -> Iterator[str]:
    if isinstance(real, dict) and isinstance(replayed, dict):
        for key in real | replayed:
            if key == "history":
                yield from _lost_history(real, replayed, f"{path}.{key}")
            elif key in real or key not in _MAY_BE_ADDED:
                inner = f"{path}.{key}".removeprefix(".")
                yield from _of_field(key, real.get(key, _ABSENT), replayed.get(key, _ABSENT), inner)
    elif isinstance(real, list) and isinstance(replayed, list):
        yield from _of_lists(real, replayed, path)
    elif real != replayed:
        yield _changed(path, real, replayed)


def _of_lists(real: list[Any], replayed: list[Any], path: str) -> Iterator[str]:
    """The items that two lists end with are set aside first, so that one more item does not shift all the others."""
    if len(real) != len(replayed):
        real, replayed = real[:], replayed[:]
        while real and replayed and not any(differences(real[-1], replayed[-1])):
            real.pop()
            replayed.pop()
    differing = 0
    for number in range(max(len(real), len(replayed))):
        found = list(differences(_item(real, number), _item(replayed, number), f"{path}[{number}]"))
        differing += bool(found)
        if differing <= _MOST_ITEMS:
            yield from found
    if differing > _MOST_ITEMS:
        yield f"{differing - _MOST_ITEMS} more of {path} differ"


def _of_field(key: str, real: Any, replayed: Any, path: str) -> Iterator[str]:
    if key not in _THE_USERS_OWN:
        yield from differences(real, replayed, path)
    elif path.endswith("error.data"):
        yield from differences(_tidied(real), _tidied(replayed), path)
    elif real != replayed:
        yield _changed(path, real, replayed)


def _lost_history(real: Json, replayed: Json, path: str) -> Iterator[str]:
    """An agent keeps as much history as it likes, so only a message that the client could no longer find counts."""
    kept = [*replayed.get("history", ()), as_object(replayed.get("status")).get("message")]
    for message in real.get("history", ()):
        alike = next((other for other in kept if not any(differences(message, other))), _ABSENT)
        if alike is not _ABSENT:
            kept.remove(alike)
        else:
            yield f"{path} had {_shown(message)}, and now lacks it"


def _item(items: list[Any], number: int) -> Any:
    return items[number] if number < len(items) else _ABSENT


def _changed(path: str, real: Any, replayed: Any) -> str:
    return f"{path} was {_shown(real)}, and is now {_shown(replayed)}"


def _shown(value: Any) -> str:
    if value is _ABSENT:
        return "absent"
    text = dumps(value).decode()
    return text if len(text) <= 120 else text[:120] + "..."
