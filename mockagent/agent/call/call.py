"""One request, as it is handed to the agent."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace
from werkzeug.http import parse_cookie

from mockagent.agent.call.waiter import Waiter
from mockagent.protocol import dialects, protojson, requests, wire
from mockagent.protocol.card import KeyLocation
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Message
from mockagent.protocol.operations import OPERATIONS
from mockagent.scenario.budget import Budget


class Base(NamedTuple):
    """An agent's base URL, as this client reaches it."""

    url: str
    host: str
    port: int


class HttpFields(Struct, frozen=True, kw_only=True):
    """What HTTP says of a request. The other bindings have their own kind of each, but no method."""

    method: str | None
    path: str
    """Under the agent's base URL."""
    base: Base
    headers: Mapping[str, str]
    """With their names in lower case."""
    query: Mapping[str, str]
    query_text: str = ""
    """As it was sent, with any parameter that comes twice."""

    def value_in(self, location: KeyLocation, name: str) -> str | None:
        if location == "cookie":
            return parse_cookie(self.headers.get("cookie", "")).get(name)
        if location == "query":
            return self.query.get(name)
        return self.headers.get(name.lower())


class Caller(Struct, frozen=True):
    """The other end of the connection."""

    waiter: Waiter
    certificate_name: str | None = None
    """The common name of its TLS certificate."""


class Decoded(Struct, frozen=True, kw_only=True):
    """What a binding has read from a request's bytes."""

    dialect: Dialect = dialects.CURRENT
    operation: str | None = None
    sent: Any = None
    problem: A2AError | None = None
    rpc_method: str | None = None
    rpc_id: Any = None
    envelope: Json | None = None
    tenant: str | None = None
    """Replaces the one in the params, where a binding routes by that."""


class Payload(Struct, kw_only=True):
    """What a request asks for, from the client's own JSON to a typed request."""

    rpc_method: str | None = None
    """The JSON-RPC method, as the client wrote it."""
    rpc_id: Any = None
    envelope: Json | None = None
    """A JSON-RPC request without its params."""
    sent: Any = None
    """The params or body, as the client wrote them."""
    params: Any = None
    """The params in their 1.0 form."""
    request: requests.Request | None = None
    is_canonical: bool = True
    """Whether its params had only known fields, each in its usual spelling."""
    message: Message | None = None
    task_id: str | None = None
    """The task that it names."""
    undecodable: A2AError | None = None
    """Why this is no operation at all. It is answered before admission."""
    invalid: A2AError | None = None
    """What is wrong with the params. It waits for its turn in admission."""

    def canonical_params(self) -> Any:
        if self.request is not None:
            return protojson.normalise(self.params, type(self.request))
        if self.params is not None:
            return self.params
        return self.sent


class MatchSubject(Struct, frozen=True, kw_only=True):
    """What a `when` matcher can see of a request."""

    operation: str | None = None
    binding: str | None = None
    version: str | None = None
    path: str = "/"
    headers: Mapping[str, str] = {}
    query: Mapping[str, str] = {}
    extensions: Sequence[str] = ()
    message: Message | None = None
    rpc_method: str | None = None
    canonical_params: Callable[[], Any] = dict
    state: str | None = None


class Call(Struct, frozen=True, kw_only=True):
    """`http` and `caller` describe any request. `over` fills in the rest, for one that came over a binding."""

    http: HttpFields
    caller: Caller
    payload: Payload = field(default_factory=Payload)
    budget: Budget = field(default_factory=Budget)

    operation: str | None = None
    binding: str | None = None
    interface: str = ""
    """The path of the interface that it came in on, with no closing slash."""
    version: str | None = None
    """The version that the client asked for."""
    dialect: Dialect = dialects.CURRENT
    """The version that the request is written in."""
    extensions: Sequence[str] = ()

    def over(self, binding: str, interface: str, decoded: Decoded) -> "Call":
        return replace(
            self,
            payload=_payload_of(decoded),
            operation=decoded.operation,
            binding=binding,
            interface=interface,
            version=wire.major_minor(self.stated_version) or dialects.UNSTATED.version,
            dialect=decoded.dialect,
            extensions=self._declared_extensions(decoded.dialect),
        )

    def _declared_extensions(self, dialect: Dialect) -> list[str]:
        uris = []
        for key in dialect.extensions_keys:
            listed = wire.service_parameter(key, self.http.headers, self.http.query)
            uris += [uri.strip() for uri in listed.split(",") if uri.strip()]
        return uris

    @property
    def request(self) -> requests.Request | None:
        return self.payload.request

    @property
    def message(self) -> Message | None:
        return self.payload.message

    @property
    def task_id(self) -> str | None:
        return self.payload.task_id

    @property
    def stated_version(self) -> str:
        return wire.service_parameter(wire.VERSION_KEY, self.http.headers, self.http.query)

    @property
    def is_unknown_method(self) -> bool:
        return self.payload.rpc_method is not None and self.operation is None

    @property
    def streams(self) -> bool:
        return self.operation in OPERATIONS and OPERATIONS[self.operation].streams

    def subject(self, state: str | None = None) -> MatchSubject:
        """`state` is the one that a webhook reports, or that of the task that the request names."""
        return MatchSubject(
            operation=self.operation,
            binding=self.binding,
            version=self.version,
            path=self.http.path,
            headers=self.http.headers,
            query=self.http.query,
            extensions=self.extensions,
            message=self.payload.message,
            rpc_method=self.payload.rpc_method,
            canonical_params=self.payload.canonical_params,
            state=state,
        )


def _payload_of(decoded: Decoded) -> Payload:
    payload = Payload(
        rpc_method=decoded.rpc_method,
        rpc_id=decoded.rpc_id,
        envelope=decoded.envelope,
        sent=decoded.sent,
        undecodable=decoded.problem,
    )
    if decoded.problem or not decoded.operation:
        return payload

    try:
        payload.params = decoded.dialect.request(decoded.operation, decoded.sent)
        if decoded.tenant is not None:
            payload.params = payload.params | {"tenant": decoded.tenant}
        request, payload.is_canonical = protojson.parse(payload.params, OPERATIONS[decoded.operation].request)
    except A2AError as error:
        payload.invalid = error.with_traceback(None)
        return payload

    payload.request = request
    payload.task_id = _task_named_by(request) or None
    if isinstance(request, requests.Send):
        payload.message = request.message
    return payload


def _task_named_by(request: requests.Request) -> str:
    if isinstance(request, requests.Send):
        return request.message.task_id
    if isinstance(request, requests.TaskRef):
        return request.id
    if isinstance(request, requests.PushConfig | requests.PushConfigRef | requests.ListPushConfigs):
        return request.task_id
    return ""
