"""One request as every binding hands it to the agent."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mockagent.agent.request.waiter import Waiter
from mockagent.protocol import dialects, protojson, requests, wire
from mockagent.protocol.dialects import CURRENT, Dialect
from mockagent.protocol.errors import A2AError
from mockagent.protocol.operations import OPERATIONS


class Base(NamedTuple):
    """An agent's base URL, as this client reaches it."""

    url: str
    host: str
    port: int


class Call:
    operation: str | None = None
    binding: str | None = None
    version: str | None = None
    """The version that the client asked for."""
    dialect: Dialect = CURRENT
    """The version that the request is written in."""
    extensions: Sequence[str] = ()
    interface = ""
    """The path of the interface that it came in on, with no closing slash."""
    state: str | None = None
    """The state that a webhook reports."""
    client_name: str | None = None
    """The common name of the client's TLS certificate."""
    sent: Any = None
    """The params or body, as the client wrote them."""
    params: Any = None
    """The params in their 1.0 form."""
    request: requests.Request | None = None
    message: requests.Message | None = None
    undecodable: A2AError | None = None
    """Why this is no operation at all. It is answered before any other check."""
    invalid: A2AError | None = None
    """What is wrong with the params. It waits for its turn among the checks."""

    def __init__(
        self,
        method: str | None,
        path: str,
        base: Base,
        headers: Mapping[str, str],
        query: Mapping[str, str],
        waiter: Waiter,
    ) -> None:
        self.method = method
        self.path = path
        self.base = base
        self.headers = headers
        self.query = query
        self.waiter = waiter
        self.stated_version = wire.service_parameter(wire.VERSION_KEY, headers, query)

    def arrive(self, binding: str) -> None:
        """Read the service parameters (section 3.2.6)."""
        self.binding = binding
        self.version = wire.major_minor(self.stated_version) or dialects.UNSTATED.version  # section 3.6.2
        for key in dialects.EXTENSIONS_KEYS:
            if listed := wire.service_parameter(key, self.headers, self.query):
                self.extensions = [*self.extensions, *filter(None, map(str.strip, listed.split(",")))]

    def decode(self, operation: str, sent: Any) -> None:
        self.operation = operation
        self.sent = sent
        try:
            self.params = self.dialect.request(operation, sent)
            self.request = protojson.parse(self.params, OPERATIONS[operation].request)
        except A2AError as error:
            self.invalid = error.with_traceback(None)
        if isinstance(self.request, requests.Send):
            self.message = self.request.message

    @property
    def streams(self) -> bool:
        return self.operation in OPERATIONS and OPERATIONS[self.operation].streams

    def canonical_params(self) -> Any:
        if self.request is None:
            return self.sent if self.params is None else self.params
        return protojson.normalise(self.params, type(self.request))

    @property
    def task_id(self) -> str | None:
        """The task that the request names."""
        if isinstance(self.request, requests.TaskRef):
            return self.request.id
        return getattr(self.message or self.request, "task_id", None) or None
