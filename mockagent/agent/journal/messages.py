"""The messages in the journal, in one form whatever the version, binding or operation."""

from collections.abc import Iterator
from typing import Any, cast

from msgspec import to_builtins

from mockagent import types
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import protojson, requests
from mockagent.protocol.jsontext import as_list, as_object, loads
from mockagent.protocol.model import Message


def as_received(message: Message) -> types.ReceivedMessage:
    return cast(types.ReceivedMessage, to_builtins(message) | {"text": message.text})


def received_in(entries: list[JournalEntry]) -> Iterator[types.Received]:
    for entry in entries:
        if entry.sending and entry.request and entry.operation:
            dialect, rpc_method, extensions = entry.sending
            params = protojson.normalise(dialect.request(entry.operation, loads(bytes(entry.request))), requests.Send)
            yield {
                "seq": entry.seq,
                "message": as_received(protojson.parse(params, requests.Send)[0].message),
                "request": params,
                "operation": entry.operation,
                "rpcMethod": rpc_method,
                "binding": entry.binding,
                "version": entry.version,
                "path": entry.path,
                "headers": dict(entry.headers),
                "extensions": list(extensions),
                "turn": entry.conversation.turn if entry.conversation else 0,
                "memory": to_builtins(entry.conversation.memory) if entry.conversation else {},
            }


def _text_of(holder: Any, separator: str) -> str:
    parts = map(as_object, as_list(as_object(holder).get("parts") or as_object(holder).get("content")))
    return separator.join(str(part["text"]) for part in parts if "text" in part)


def words_of(entry: types.Entry) -> tuple[str, str]:
    """The text that the client sent and the text that it was sent, as they stand on the wire in any version."""
    answered = ""
    for result in map(as_object, entry["events"] or [entry["response"]]):
        inner = as_object(next(iter(result.values()))) if len(result) == 1 else result
        holders = [
            inner,
            inner.get("artifact"),
            *as_list(inner.get("artifacts")),
            as_object(inner.get("status")).get("message"),
        ]
        if text := " ".join(filter(None, (_text_of(holder, "") for holder in holders))):
            answered += text if inner.get("append") or not answered else f" {text}"
    return _text_of(as_object(entry["request"]).get("message"), "\n"), answered
