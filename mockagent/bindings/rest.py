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
_OPERATIONS_BY_PATH = {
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
}
_ROUTES = [(re.compile(pattern), verbs) for pattern, verbs in _OPERATIONS_BY_PATH.items()]


def serve(agent: Agent, plain: Call, body: bytes) -> Outgoing | None:
    tenants_by_interface = agent.behaviour.interfaces[wire.REST]
    path = plain.http.path.rstrip("/")
    for interface in sorted(tenants_by_interface, key=len, reverse=True):
        if not path.startswith(interface + "/"):
            continue
        found = _find(interface, path.removeprefix(interface), tenants_by_interface[interface])
        if found:
            decoded = _decode(plain, body, found, agent.dependencies.limits.json_depth)
            call = plain.over(wire.REST, interface, decoded)
            return agent.handle(call).over_http(_RestCodec(call))
    return None


class _RouteMatch(NamedTuple):
    verbs: dict[str, str]
    in_path: Json
    dialect: Dialect = dialects.CURRENT


def _find(interface: str, path: str, tenants: Collection[str]) -> _RouteMatch | None:
    """`path` is what follows the interface's own. It may start with a tenant, or with a dialect's prefix."""
    for tenant in tenants:
        if tenant and path.startswith(f"/{tenant}/"):
            return _route_of_tenant(tenant, path.removeprefix(f"/{tenant}"))
    if found := _route(path):
        return found

    first_segment = path[1:].partition("/")[0]
    remainder = path.removeprefix(f"/{first_segment}")
    if dialect := dialects.BY_REST_PREFIX.get(first_segment):
        return _route_of_dialect(dialect, remainder)
    # A doubled slash or prefix is a URL that was joined badly, and no tenant.
    if not first_segment or first_segment in interface.split("/"):
        return None
    return _route_of_tenant(first_segment, remainder)


def _route(path: str) -> _RouteMatch | None:
    for pattern, verbs in _ROUTES:
        if match := pattern.fullmatch(path):
            return _RouteMatch(verbs, match.groupdict())
    return None


def _route_of_tenant(tenant: str, path: str) -> _RouteMatch | None:
    found = _route(path)
    if found is None:
        return None
    return found._replace(in_path=found.in_path | {"tenant": tenant})


def _route_of_dialect(dialect: Dialect, path: str) -> _RouteMatch | None:
    if path == dialect.extended_card_path:
        path = _CARD
    found = _route(path)
    if found is None:
        return None
    return found._replace(dialect=dialect)


def recognise(method: str, url: str) -> tuple[str, Dialect, str, Json] | None:
    """For a recording: the interface's URL, the dialect, the operation and the params that the path holds."""
    slashes = [match.start() for match in re.finditer("/", url)]
    for slash in reversed(slashes[2:]):  # the first two follow the scheme
        found = _route(url[slash:])
        if found is None or method not in found.verbs:
            continue
        operation = found.verbs[method]
        interface = url[:slash]
        without_prefix, _, last_segment = interface.rpartition("/")
        if dialect := dialects.BY_REST_PREFIX.get(last_segment):
            return without_prefix, dialect, operation, found.in_path
        return interface, found.dialect, operation, found.in_path
    return None


def _decode(call: Call, body: bytes, found: _RouteMatch, max_depth: int) -> Decoded:
    operation = found.verbs.get(call.http.method or "")
    if operation is None:
        problem = errors.method_not_allowed(call.http.method, list(found.verbs))
        return Decoded(dialect=found.dialect, problem=problem)

    query = call.http.query
    if call.http.method == "POST" and body.strip():  # some clients label an empty body as JSON
        try:
            sent = http.read_json(call, body, max_depth)
        except A2AError as problem:
            return Decoded(dialect=found.dialect, operation=operation, sent=http.as_text(body), problem=problem)
    else:
        fields = fields_of(op.OPERATIONS[operation].request)
        sent = {key: value for key, value in query.items() if fold(key) in fields and value}
    if isinstance(sent, dict):
        in_query = {key: query[key] for key in found.dialect.query_fields if key in query}
        sent = sent | in_query | found.in_path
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
    # A charset changes nothing.
    without_parameters = MIMEAccept([(kind.partition(";")[0], quality) for kind, quality in accepted])
    for content_type in offered:
        if without_parameters.quality(content_type):
            return content_type
    return offered[0]
