"""The variables of a template."""

from typing import NoReturn

from msgspec import Struct, to_builtins

from mockagent.agent.call.call import Base, Call
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Message
from mockagent.scenario.budget import Budget
from mockagent.scenario.errors import TemplateError
from mockagent.scenario.fake import Fake
from mockagent.scenario.patterns import Groups, Match
from mockagent.scenario.templates import Scope

_NO_CALL: Json = {"id": None, "method": None, "params": None, "headers": {}, "query": {}}


class AnsweredMessage(Struct, frozen=True, gc=False, kw_only=True):
    """A message, with what the agent knew when it answered."""

    message: Message | None = None
    number: int = 0
    memory: Json | None = None
    groups: Groups | None = None
    call: Json | None = None


_NO_TURN = AnsweredMessage()


class _BaseVariable(dict[str, str | int]):
    """Only a fault's scope has `otherUrl`."""

    def __missing__(self, name: str) -> NoReturn:
        if name == "otherUrl":
            raise TemplateError('"base.otherUrl" is known only in a fault. For a redirect, write a fault with `http`')
        raise KeyError(name)


def call_variable(call: Call) -> Json:
    """`call`, as a template sees it."""
    params = call.payload.sent
    if call.is_unknown_method:  # what was sent is then the whole envelope
        params = params.get("params")
    return {
        "id": call.payload.rpc_id,
        "method": call.payload.rpc_method or call.http.method or call.operation,
        "params": params,
        "headers": call.http.headers,
        "query": call.http.query,
    }


def _input_variable(message: Message | None) -> Json:
    if message is None:
        return {"text": "", "data": None, "parts": [], "messageId": "", "metadata": {}}
    return {
        "text": message.text,
        "data": next(iter(message.data), None),
        "parts": to_builtins(message.parts),
        "messageId": message.message_id,
        "metadata": message.metadata or {},
    }


def scope_for(
    base: Base,
    fake: Fake,
    turn: AnsweredMessage = _NO_TURN,
    task_id: str = "",
    context_id: str = "",
    budget: Budget | None = None,
) -> Scope:
    return {
        "input": _input_variable(turn.message),
        "task": {"id": task_id, "contextId": context_id},
        "context": {"id": context_id, "turn": turn.number},
        "memory": turn.memory or {},
        "match": Match(turn.groups or ()),
        "call": turn.call or _NO_CALL,
        "base": _BaseVariable(url=base.url, host=base.host, port=base.port, grpc=""),
        "fake": fake,
        "budget": budget or Budget(),  # no template can name it
    }
