"""The variables of a template."""

from msgspec import Struct, to_builtins

from mockagent.agent.call.call import Base, Call
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Message
from mockagent.scenario.budget import Budget
from mockagent.scenario.fake import Fake
from mockagent.scenario.patterns import Groups, Match
from mockagent.scenario.templates import Scope

_NO_CALL: Json = {"id": None, "method": None, "params": None, "headers": {}, "query": {}}


class Turn(Struct, frozen=True, gc=False):
    """A message, with what the agent knew when it answered."""

    message: Message | None = None
    number: int = 0
    memory: Json | None = None
    groups: Groups | None = None
    call: Json | None = None


_NO_TURN = Turn()


def variables_of(call: Call) -> Json:
    method = call.rpc_method or call.method or call.operation
    params = call.sent.get("params") if call.is_unknown_method else call.sent
    return {
        "id": call.rpc_id,
        "method": method,
        "params": params,
        "headers": dict(call.headers),
        "query": dict(call.query),
    }


def scope_for(
    base: Base, fake: Fake, turn: Turn = _NO_TURN, task_id: str = "", context_id: str = "", budget: Budget | None = None
) -> Scope:
    message = turn.message
    return {
        "input": {
            "text": message.text if message else "",
            "data": next(iter(message.data), None) if message else None,
            "parts": to_builtins(message.parts) if message else [],
            "messageId": message.message_id if message else "",
            "metadata": (message and message.metadata) or {},
        },
        "task": {"id": task_id, "contextId": context_id},
        "context": {"id": context_id, "turn": turn.number},
        "memory": turn.memory or {},
        "match": Match(turn.groups or ()),
        "call": turn.call or _NO_CALL,
        "base": {"url": base.url, "host": base.host, "port": base.port, "grpc": ""},
        "fake": fake,
        "budget": budget or Budget(),  # no template can name it
    }
