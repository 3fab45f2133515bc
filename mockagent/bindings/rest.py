"""The HTTP+JSON binding (section 11)."""

import re
from collections.abc import Collection
from typing import NamedTuple

from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Call, Decoded
from mockagent.agent.request.codec import Answer, HttpHead
from mockagent.bindings import http
from mockagent.protocol import dialects, errors, wire
from mockagent.protocol import operations as op
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.http import Outgoing
from mockagent.protocol.jsontext import Json, dumps, fold
from mockagent.protocol.shapes import fields_of

_CONFIGS = "/tasks/(?P<taskId>[^/]+)/pushNotificationConfigs"
_CARD = dialects.CURRENT.extended_card_path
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


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | None:
    interfaces, path = agent.behaviour.interfaces[wire.REST], plain.http.path.rstrip("/")
    for prefix in sorted(interfaces, key=len, reverse=True):
        if path.startswith(prefix + "/") and (found := _find(prefix, path.removeprefix(prefix), interfaces[prefix])):
            call = plain.over(wire.REST, prefix, _decode(plain, body, found, agent.dependencies.limits.json_depth))
            return agent.handle(call).over_http(_RestCodec(call))
    return None


class _RouteMatch(NamedTuple):
    verbs: dict[str, str]
    in_path: Json
    dialect: Dialect = dialects.CURRENT


def _find(interface: str, path: str, tenants: Collection[str]) -> _RouteMatch | None:
    """`path` is what follows the interface's own. It may start with a tenant, or with a dialect's prefix."""
    tenant = next((each for each in tenants if each and path.startswith(f"/{each}/")), None)
    if not tenant and (found := _route(path)):
        return found
    first = tenant or path[1:].partition("/")[0]
    path = path[len(first) + 1 :]
    if not tenant and (dialect := dialects.BY_REST_PREFIX.get(first)):
        found = _route(_CARD if path == dialect.extended_card_path else path)
        return found and found._replace(dialect=dialect)
    # A doubled slash or prefix is a URL that was joined badly, and no tenant.
    found = _route(path) if tenant or first not in ("", *interface.split("/")) else None
    return found and found._replace(in_path=found.in_path | {"tenant": first})


def recognise(method: str, url: str) -> tuple[str, Dialect, str, Json] | None:
    """For a recording: the interface's URL, the dialect, the operation and the params that the path holds."""
    for slash in reversed([found.start() for found in re.finditer("/", url)][2:]):
        if (found := _route(url[slash:])) and method in found.verbs:
            interface, _, last = url[:slash].rpartition("/")
            if dialect := dialects.BY_REST_PREFIX.get(last):
                return interface, dialect, found.verbs[method], found.in_path
            return url[:slash], found.dialect, found.verbs[method], found.in_path
    return None


def _route(path: str) -> _RouteMatch | None:
    matches = ((pattern.fullmatch(path), verbs) for pattern, verbs in _ROUTES)
    return next((_RouteMatch(verbs, found.groupdict()) for found, verbs in matches if found), None)


def _decode(call: Call, body: bytes, found: _RouteMatch, max_depth: int) -> Decoded:
    operation = found.verbs.get(call.http.method or "")
    if operation is None:
        problem = errors.method_not_allowed(call.http.method, list(found.verbs))
        return Decoded(dialect=found.dialect, problem=problem)
    if call.http.method == "POST" and body.strip():  # some clients label an empty body as JSON
        try:
            params = http.read_json(call, body, max_depth)
        except A2AError as problem:
            return Decoded(dialect=found.dialect, operation=operation, sent=http.as_text(body), problem=problem)
    else:
        fields = fields_of(op.OPERATIONS[operation].request)
        params = {key: value for key, value in call.http.query.items() if fold(key) in fields and value}
    in_query = {key: call.http.query[key] for key in found.dialect.query_fields if key in call.http.query}
    sent = params | in_query | found.in_path if isinstance(params, dict) else params
    return Decoded(dialect=found.dialect, operation=operation, sent=sent)


class _RestCodec:
    has_envelope = False
    error_event_name = b"error"

    def __init__(self, call: Call) -> None:
        self._call = call

    def head(self, answer: Answer) -> HttpHead:
        error = answer.error
        if answer.stream or (error and error.as_event):
            return http.stream_head(self._call, answer)
        status = error.kind.http if error else 200
        return HttpHead(status, http.reply_headers(self._call, answer, _content_type(self._call)))

    def result(self, result: bytes) -> bytes:
        return result

    def error(self, error: A2AError) -> bytes:
        return dumps(self._call.dialect.status(error))


def _content_type(call: Call) -> str:
    offered = call.dialect.rest_types
    accepted = parse_accept_header(call.http.headers.get("accept", "*/*"), MIMEAccept)
    plain = MIMEAccept([(kind.partition(";")[0], quality) for kind, quality in accepted])  # a charset changes nothing
    return next((each for each in offered if plain.quality(each)), offered[0])
