"""The HTTP+JSON binding (section 11)."""

import re
from typing import Any

from mockagent.agent.agent import Agent
from mockagent.agent.handlers.table import perform
from mockagent.agent.request.call import Call
from mockagent.agent.request.exchange import Exchange
from mockagent.bindings import http, sse
from mockagent.bindings.http import Reply
from mockagent.protocol import dialects, errors, media, wire
from mockagent.protocol import operations as op
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json, dumps, fold
from mockagent.protocol.shapes import fields_of

_CONFIGS = "/tasks/(?P<taskId>[^/]+)/pushNotificationConfigs"
_CARD = "/extendedAgentCard"
_ROUTES = [
    (re.compile(pattern), verbs)
    for pattern, verbs in {
        "/message:send": {"POST": op.SEND},
        "/message:stream": {"POST": op.SEND_STREAMING},
        "/tasks": {"GET": op.LIST_TASKS},
        "/tasks/(?P<id>[^/]+):cancel": {"POST": op.CANCEL},
        # The specification's text says POST, and its proto file says GET.
        "/tasks/(?P<id>[^/]+):subscribe": {"POST": op.SUBSCRIBE, "GET": op.SUBSCRIBE},
        "/tasks/(?P<id>[^/]+)": {"GET": op.GET_TASK},
        _CONFIGS: {"POST": op.CREATE_CONFIG, "GET": op.LIST_CONFIGS},
        _CONFIGS + "/(?P<id>.+)": {"GET": op.GET_CONFIG, "DELETE": op.DELETE_CONFIG},
        _CARD: {"GET": op.GET_EXTENDED_CARD},
    }.items()
]


def serve(agent: Agent, call: Call, body: bytes, path: str) -> Reply | None:
    """`path` is what follows the interface's own. None if it is no route of this binding."""
    tenants = agent.current.behaviour.interfaces[wire.REST].get(call.interface, ())
    tenant = next((each for each in tenants if each and path.startswith(f"/{each}/")), None)
    found = None if tenant else _route(path)
    if found is None:
        first = tenant or path[1:].partition("/")[0]
        path = path[len(first) + 1 :]
        dialect = None if tenant else dialects.BY_REST_PREFIX.get(first)
        found = _route(_CARD if dialect and path == dialect.extended_card_path else path)
        if found is None:
            return None
        if dialect:
            call.dialect = dialect
        else:
            found[1]["tenant"] = first
    verbs, in_path = found
    call.arrive(wire.REST)
    try:
        if call.method not in verbs:
            kind = errors.METHOD_NOT_FOUND._replace(http=405, status="UNIMPLEMENTED")
            raise A2AError(kind, f"This path takes {' or '.join(verbs)}, not {call.method}.")
        call.operation = verbs[call.method]
        params = _params(call, body, agent.dependencies.limits.json_depth)
        call.decode(call.operation, params | in_path if isinstance(params, dict) else params)
    except A2AError as problem:
        call.undecodable = problem
    return _reply(Exchange(agent, call).run(perform), list(verbs))


def _route(path: str) -> tuple[dict[str, str], Json] | None:
    return next(((verbs, found.groupdict()) for pattern, verbs in _ROUTES if (found := pattern.fullmatch(path))), None)


def _params(call: Call, body: bytes, max_depth: int) -> Any:
    if call.method == "POST" and body.strip():  # some clients label an empty body as JSON
        return http.read_json(call, body, max_depth)
    fields = fields_of(op.OPERATIONS[call.operation or ""].request)
    return {key: value for key, value in call.query.items() if fold(key) in fields and value}


def _reply(exchange: Exchange, verbs: list[str]) -> Reply:
    call, error = exchange.call, exchange.error

    def encode_error(error: A2AError) -> bytes:
        return dumps(call.dialect.status(error))

    if exchange.document:
        return http.document_reply(exchange)
    if exchange.stream or (exchange.effects.error and exchange.effects.error.sent_as == "event"):
        return sse.stream_reply(exchange, sse.Codec(bytes, encode_error, b"error"))
    headers = http.protocol_headers(exchange, _content_type(call))
    if error is None:
        return http.whole_reply(exchange, 200, headers, exchange.result or b"{}")
    if error.kind.http == 405:
        headers.append(("Allow", ", ".join(verbs)))
    return http.whole_reply(exchange, error.kind.http, headers, encode_error(error))


def _content_type(call: Call) -> str:
    ranges = call.headers.get("accept", "*/*").split(",")
    accepted = [each for each in ranges if not re.search(r";\s*q=0(\.0*)?\s*$", each)]
    only_plain = media.any_overlap([wire.JSON], accepted) and not media.any_overlap([wire.A2A_JSON], accepted)
    return wire.JSON if only_plain else call.dialect.rest_types[0]
