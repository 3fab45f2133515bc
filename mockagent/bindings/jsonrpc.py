"""The JSON-RPC binding (section 9)."""

from typing import Any

from mockagent.agent.agent import Agent
from mockagent.agent.handlers.table import perform
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.bindings import http, sse
from mockagent.bindings.http import Reply
from mockagent.protocol import dialects, errors, wire
from mockagent.protocol.errors import A2AError, quote
from mockagent.protocol.jsontext import dumps
from mockagent.scenario.errors import suggest

_AT_THE_DOOR = (errors.UNAUTHENTICATED, errors.PERMISSION_DENIED, errors.NO_INTERFACE)


class Envelope:
    """One request's JSON-RPC wrapping."""

    id = b"null"
    is_notification = False

    def open(self, call: Call, request: Any) -> None:
        """Decode `request` into `call`. Raises A2AError."""
        call.sent = request
        if not isinstance(request, dict):
            raise _invalid("must be one JSON object, because A2A has no batches")
        identifier = request.get("id")
        if isinstance(identifier, bool | dict | list):
            raise _invalid('must have a string or a number as its "id"')
        self.id = dumps(identifier)
        method, params = request.get("method"), request.get("params")
        if request.get("jsonrpc") != "2.0":
            raise _invalid('must have "jsonrpc": "2.0"')
        if not isinstance(method, str):
            raise _invalid('must have a string as its "method"')
        self.is_notification = "id" not in request
        if method not in dialects.BY_METHOD:
            known = [each for each in dialects.BY_METHOD if ("/" in each) == ("/" in method)]
            raise A2AError(errors.METHOD_NOT_FOUND, f"There is no method {quote(method)}. {suggest(method, known)}")
        call.dialect = dialects.BY_METHOD[method]
        method = call.dialect.methods[method]
        call.decode(method, {} if params is None else params)

    def result(self, result: bytes) -> bytes:
        return b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (self.id, result)

    def error(self, error: A2AError) -> bytes:
        return b'{"jsonrpc":"2.0","id":%b,"error":%b}' % (self.id, dumps(error.as_jsonrpc()))


def _invalid(problem: str) -> A2AError:
    return A2AError(errors.INVALID_REQUEST, f"A JSON-RPC request {problem}.")


def _wants_error_as_event(exchange: Exchange, error: A2AError) -> bool:
    """0.3 servers refuse a stream inside one, and their clients lose the code of any other refusal."""
    call = exchange.call
    if exchange.effects.error and exchange.effects.error.sent_as:
        return exchange.effects.error.sent_as == "event"
    is_spoken = error.kind not in (errors.METHOD_NOT_FOUND, errors.VERSION_NOT_SUPPORTED)
    return (
        call.dialect.refuses_stream_with_event
        and call.streams
        and is_spoken
        and wire.SSE in call.headers.get("accept", "")
    )


def serve(agent: Agent, call: Call, body: bytes) -> Reply:
    call.arrive(wire.JSONRPC)
    envelope = Envelope()
    try:
        envelope.open(call, http.read_json(call, body, agent.dependencies.limits.json_depth))
    except A2AError as problem:
        call.undecodable = problem
    exchange = Exchange(agent, call).run(perform)
    if exchange.document:
        return http.document_reply(exchange)
    error = exchange.error
    headers = http.protocol_headers(exchange, wire.JSON)
    if error and error.kind in _AT_THE_DOOR:
        return http.whole_reply(exchange, error.kind.http, headers, envelope.error(error))
    if envelope.is_notification:
        exchange.stream = None
        exchange.entry.note = 'a request with no "id" is a notification, and gets no result'
        return http.whole_reply(exchange, 204, [], b"")
    if exchange.stream or (error and _wants_error_as_event(exchange, error)):
        return sse.stream_reply(exchange, sse.Codec(envelope.result, envelope.error, None))
    payload = envelope.error(error) if error else envelope.result(exchange.result or b"null")
    return http.whole_reply(exchange, 200, headers, payload)
