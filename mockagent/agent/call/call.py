"""One request, as it is handed to the agent."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from mockagent.agent.call.waiter import Waiter
from mockagent.protocol import dialects, protojson, requests, wire
from mockagent.protocol.dialects import Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.model import Message
from mockagent.protocol.operations import OPERATIONS
from mockagent.scenario.budget import Budget


class Base(NamedTuple):
    """An agent's base URL, as this client reaches it."""

    url: str
    host: str
    port: int


class Decoded(Struct, frozen=True, kw_only=True):
    """What a binding has read from a request's bytes."""

    dialect: Dialect = dialects.CURRENT
    operation: str | None = None
    sent: Any = None
    problem: A2AError | None = None
    rpc_method: str | None = None
    rpc_id: Any = None
    tenant: str | None = None
    """Replaces the one in the params, where a binding routes by that."""


class Call(Struct, frozen=True, kw_only=True):
    """The first eight fields describe any request. `over` gives the call for one that came over a binding."""

    method: str | None
    path: str
    base: Base
    headers: Mapping[str, str]
    query: Mapping[str, str]
    waiter: Waiter
    client_name: str | None = None
    """The common name of the client's TLS certificate."""
    budget: Budget = field(default_factory=Budget)
    operation: str | None = None
    binding: str | None = None
    rpc_method: str | None = None
    """The JSON-RPC method, as the client wrote it."""
    rpc_id: Any = None
    interface: str = ""
    """The path of the interface that it came in on, with no closing slash."""
    version: str | None = None
    """The version that the client asked for."""
    dialect: Dialect = dialects.CURRENT
    """The version that the request is written in."""
    extensions: Sequence[str] = ()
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
    state: str | None = None
    """The state that a webhook reports."""
    undecodable: A2AError | None = None
    """Why this is no operation at all. It is answered before any other check."""
    invalid: A2AError | None = None
    """What is wrong with the params. It waits for its turn among the checks."""

    def over(self, binding: str, interface: str, decoded: Decoded) -> "Call":
        params = request = invalid = None
        is_canonical = True
        if decoded.operation and not decoded.problem:
            try:
                params = decoded.dialect.request(decoded.operation, decoded.sent)
                params = params if decoded.tenant is None else params | {"tenant": decoded.tenant}
                request, is_canonical = protojson.parse(params, OPERATIONS[decoded.operation].request)
            except A2AError as error:
                invalid = error.with_traceback(None)
        message = request.message if isinstance(request, requests.Send) else None
        named = request.id if isinstance(request, requests.TaskRef) else getattr(message or request, "task_id", None)
        return replace(
            self,
            operation=decoded.operation,
            binding=binding,
            interface=interface,
            rpc_method=decoded.rpc_method,
            rpc_id=decoded.rpc_id,
            version=wire.major_minor(self.stated_version) or dialects.UNSTATED.version,
            dialect=decoded.dialect,
            extensions=self._declared_extensions(decoded.dialect),
            sent=decoded.sent,
            params=params,
            request=request,
            is_canonical=is_canonical,
            message=message,
            task_id=named or None,
            undecodable=decoded.problem,
            invalid=invalid,
        )

    def _declared_extensions(self, dialect: Dialect) -> list[str]:
        listed = ",".join([wire.service_parameter(key, self.headers, self.query) for key in dialect.extensions_keys])
        return [uri for each in listed.split(",") if (uri := each.strip())]

    @property
    def stated_version(self) -> str:
        return wire.service_parameter(wire.VERSION_KEY, self.headers, self.query)

    @property
    def is_unknown_method(self) -> bool:
        return self.rpc_method is not None and self.operation is None

    @property
    def streams(self) -> bool:
        return self.operation in OPERATIONS and OPERATIONS[self.operation].streams

    def canonical_params(self) -> Any:
        if self.request is None:
            return self.sent if self.params is None else self.params
        return protojson.normalise(self.params, type(self.request))
