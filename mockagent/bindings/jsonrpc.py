"""The JSON-RPC binding (section 9)."""

from typing import Any, NamedTuple

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Call, Decoded
from mockagent.agent.request.codec import Answer, BodyKind, HttpHead
from mockagent.bindings import http
from mockagent.protocol import dialects, errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Outgoing
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.errors import suggest

_ERRORS_WITH_A_STATUS = (errors.UNAUTHENTICATED, errors.PERMISSION_DENIED, errors.NO_INTERFACE)
"""Any other error travels under HTTP 200."""
_NOTIFICATION = 'a request with no "id" is a notification, and gets no result'


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | None:
    interface = plain.http.path.rstrip("/")
    if plain.http.method != "POST" or interface not in agent.behaviour.interfaces[wire.JSONRPC]:
        return None
    try:
        request = http.read_json(plain, body, agent.dependencies.limits.json_depth)
        envelope, decoded = decode(request, plain.http.headers.get(wire.VERSION_KEY))
    except A2AError as problem:
        envelope = Envelope()
        decoded = Decoded(sent=http.as_text(body), problem=problem)
    call = plain.over(wire.JSONRPC, interface, decoded)
    return agent.handle(call).over_http(_JsonRpcCodec(call, envelope))


class Envelope(NamedTuple):
    """One request's JSON-RPC wrapping. It is the whole codec of a WebSocket."""

    id: bytes = b"null"
    is_notification: bool = False
    has_envelope: bool = True

    def result(self, result: bytes) -> bytes:
        return b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (self.id, result)

    def error(self, error: A2AError) -> bytes:
        return b'{"jsonrpc":"2.0","id":%b,"error":%b}' % (self.id, dumps(error.as_jsonrpc()))


def decode(request: Any, version: str | None) -> tuple[Envelope, Decoded]:
    if not isinstance(request, dict):
        return Envelope(), _invalid(request, "must be one JSON object, because A2A has no batches")
    rpc_id = request.get("id")
    if isinstance(rpc_id, bool | dict | list):
        return Envelope(), _invalid(request, 'must have a string or a number as its "id"')
    if request.get("jsonrpc") != "2.0":
        return Envelope(dumps(rpc_id)), _invalid(request, 'must have "jsonrpc": "2.0"')
    method = request.get("method")
    if not isinstance(method, str):
        return Envelope(dumps(rpc_id)), _invalid(request, 'must have a string as its "method"')

    envelope = Envelope(dumps(rpc_id), is_notification="id" not in request)
    dialect = dialects.BY_METHOD.get(method)
    if dialect is None:
        problem = _unknown_method(method, version)
        return envelope, Decoded(sent=request, problem=problem, rpc_method=method, rpc_id=rpc_id)
    params = request.get("params")
    if params is None:
        params = {}
    decoded = Decoded(
        dialect=dialect,
        operation=dialect.methods[method],
        sent=params,
        rpc_method=method,
        rpc_id=rpc_id,
        envelope={name: value for name, value in request.items() if name != "params"},
    )
    return envelope, decoded


def _invalid(request: Any, problem: str) -> Decoded:
    return Decoded(sent=request, problem=A2AError(errors.INVALID_REQUEST, f"A JSON-RPC request {problem}."))


_OF_THE_FIRST_DRAFT = {
    "tasks/send": "SendMessage, or in 0.3 message/send",
    "tasks/sendSubscribe": "SendStreamingMessage, or in 0.3 message/stream",
}


def _unknown_method(method: str, version: str | None) -> A2AError:
    """Its advice has the methods of the stated version or, with none, those that are written in the same style."""
    methods = [known for known, dialect in dialects.BY_METHOD.items() if dialect.version == version]
    advice = suggest(method, methods or [known for known in dialects.BY_METHOD if ("/" in known) == ("/" in method)])
    if method in _OF_THE_FIRST_DRAFT:
        advice = f"It is from protocol 0.1. Call {_OF_THE_FIRST_DRAFT[method]}."
    return A2AError(errors.METHOD_NOT_FOUND, f"There is no method {quote(method)}. {advice}")


class _JsonRpcCodec:
    has_envelope = True
    error_event_name = None

    def __init__(self, call: Call, envelope: Envelope) -> None:
        self._call = call
        self._envelope = envelope

    def head(self, answer: Answer) -> HttpHead:
        error = answer.error
        if error and error.kind in _ERRORS_WITH_A_STATUS:
            return HttpHead(error.kind.http, http.reply_headers(self._call, answer, wire.JSON))
        if self._envelope.is_notification:
            return HttpHead(204, [], BodyKind.NONE, _NOTIFICATION)
        if answer.stream or (error and self._goes_in_a_stream(error)):
            return http.stream_head(self._call, answer)
        return HttpHead(200, http.reply_headers(self._call, answer, wire.JSON))

    def _goes_in_a_stream(self, error: A2AError) -> bool:
        call = self._call
        if error.as_event is not None:
            return error.as_event
        if error.kind in (errors.METHOD_NOT_FOUND, errors.VERSION_NOT_SUPPORTED):
            return False  # the agent does not speak the request's dialect
        accepts_events = wire.SSE in call.http.headers.get("accept", "")
        return call.streams and call.dialect.refuses_stream_with_event and accepts_events

    def result(self, result: bytes) -> bytes:
        return self._envelope.result(result)

    def error(self, error: A2AError) -> bytes:
        return self._envelope.error(error)
