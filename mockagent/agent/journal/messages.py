"""The messages in the journal, in one form whatever the version, binding or operation."""

from collections.abc import Iterator
from typing import cast

from msgspec import to_builtins

from mockagent import types
from mockagent.agent.journal.entry import JournalEntry
from mockagent.protocol import protojson, requests
from mockagent.protocol.model import Message
from mockagent.scenario.matcher import Conversation


def as_received(message: Message) -> types.ReceivedMessage:
    return cast(types.ReceivedMessage, to_builtins(message) | {"text": message.text})


def received_in(entries: list[JournalEntry]) -> Iterator[types.Received]:
    for entry in entries:
        if entry.received is None:
            continue
        conversation = entry.conversation or Conversation()
        yield {
            "seq": entry.seq,
            "message": as_received(entry.received.message),
            "request": to_builtins(protojson.normalise(entry.received.params, requests.Send)),
            "operation": entry.operation,
            "rpcMethod": entry.rpc_method,
            "binding": entry.binding,
            "version": entry.version,
            "path": entry.path,
            "headers": dict(entry.headers),
            "query": dict(entry.query),
            "extensions": list(entry.received.extensions),
            "turn": conversation.turn,
            "memory": to_builtins(conversation.memory),
        }
