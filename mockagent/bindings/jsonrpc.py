"""The JSON-RPC binding (section 9)."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Call, Decoded
from mockagent.agent.request.reply import Reply
from mockagent.bindings import http, sse
from mockagent.protocol import dialects, errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.http import Outgoing
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.errors import suggest

_AT_THE_DOOR = (errors.UNAUTHENTICATED, errors.PERMISSION_DENIED, errors.NO_INTERFACE)
_NOTIFICATION = 'a request with no "id" is a notification, and gets no result'


class Envelope(NamedTuple):
    """One request's JSON-RPC wrapping."""

    id: bytes = b"null"
    is_notification: bool = False
    finish: Callable[[bytes], bytes] = bytes
    """What the faults do to each reply."""

    def result(self, result: bytes) -> bytes:
        return self.finish(b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (self.id, result))

    def error(self, error: A2AError) -> bytes:
        return self.finish(b'{"jsonrpc":"2.0","id":%b,"error":%b}' % (self.id, dumps(error.as_jsonrpc())))

    def for_reply(self, reply: Reply) -> "Envelope":
        return Envelope(self.id, self.is_notification, reply.effects.envelope)


def decode(request: Any) -> tuple[Envelope, Decoded]:
    if not isinstance(request, dict):
        return Envelope(), _invalid(request, "must be one JSON object, because A2A has no batches")
    identifier, method, params = request.get("id"), request.get("method"), request.get("params")
    if isinstance(identifier, bool | dict | list):
        return Envelope(), _invalid(request, 'must have a string or a number as its "id"')
    if request.get("jsonrpc") != "2.0":
        return Envelope(dumps(identifier)), _invalid(request, 'must have "jsonrpc": "2.0"')
    if not isinstance(method, str):
        return Envelope(dumps(identifier)), _invalid(request, 'must have a string as its "method"')
    envelope, dialect = Envelope(dumps(identifier), "id" not in request), dialects.BY_METHOD.get(method)
    if dialect is None:
        known = [each for each in dialects.BY_METHOD if ("/" in each) == ("/" in method)]
        problem = A2AError(errors.METHOD_NOT_FOUND, f"There is no method {quote(method)}. {suggest(method, known)}")
        return envelope, Decoded(sent=request, problem=problem, rpc_method=method, rpc_id=identifier)
    operation, sent = dialect.methods[method], {} if params is None else params
    return envelope, Decoded(dialect=dialect, operation=operation, sent=sent, rpc_method=method, rpc_id=identifier)


def _invalid(request: Any, problem: str) -> Decoded:
    return Decoded(sent=request, problem=A2AError(errors.INVALID_REQUEST, f"A JSON-RPC request {problem}."))


def _goes_in_a_stream(call: Call, error: A2AError) -> bool:
    if error.as_event is not None:
        return error.as_event
    is_spoken = error.kind not in (errors.METHOD_NOT_FOUND, errors.VERSION_NOT_SUPPORTED)
    is_wanted = call.dialect.refuses_stream_with_event and wire.SSE in call.headers.get("accept", "")
    return call.streams and is_spoken and is_wanted


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | None:
    interface = plain.path.rstrip("/")
    if plain.method != "POST" or interface not in agent.served.behaviour.interfaces[wire.JSONRPC]:
        return None
    try:
        envelope, decoded = decode(http.read_json(plain, body, agent.dependencies.limits.json_depth))
    except A2AError as problem:
        envelope, decoded = Envelope(), Decoded(sent=http.as_text(body), problem=problem)
    call = plain.over(wire.JSONRPC, interface, decoded)
    reply = agent.handle(call)
    if reply.document:
        return http.document_reply(call, reply)
    envelope = envelope.for_reply(reply)
    error, headers = reply.error, http.protocol_headers(call, reply, wire.JSON)
    if error and error.kind in _AT_THE_DOOR:
        return reply.over_http(Outgoing(error.kind.http, headers, envelope.error(error)))
    if envelope.is_notification:
        return reply.over_http(Outgoing(204, [], b""), _NOTIFICATION)
    if reply.is_stream or (error and _goes_in_a_stream(call, error)):
        return sse.stream_reply(call, reply, sse.Codec(envelope.result, envelope.error, None))
    return reply.over_http(Outgoing(200, headers, envelope.error(error) if error else envelope.result(reply.result)))
