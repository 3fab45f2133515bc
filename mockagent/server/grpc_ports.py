"""The gRPC server, started when a scenario first needs it."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from mockagent.agent.agent import Agent
from mockagent.agent.call.call import Base
from mockagent.control.context import ServerContext, base_at
from mockagent.limits import Limits
from mockagent.scenario import extras

if TYPE_CHECKING:
    from mockagent.bindings.grpc import GrpcServer
    from mockagent.server.tls import Authority


class GrpcPorts:
    def __init__(
        self, context: Callable[[], ServerContext], host: str, port: int, limits: Limits, tls: "Authority | None"
    ) -> None:
        self._context = context
        self._host = f"[{host}]" if ":" in host else host
        self._first_port = port
        self._limits = limits
        self._tls = tls
        self._lock = threading.Lock()
        self._server: GrpcServer | None = None
        self._ports: dict[bool, int] = {}
        """The open ports, by whether they require a client certificate."""

    def port(self, mutual: bool) -> int:
        """gRPC cannot ask for a client certificate without requiring one, so mutual TLS has the next port."""
        with self._lock:
            if self._server is None:
                self._start()
            is_second = mutual and self._tls is not None
            return self._ports[is_second]

    def planned_port(self, mutual: bool) -> int:
        """The port if it is open, or else the one that was asked for, where 0 stands for any."""
        extras.require("grpc", "The GRPC interface")
        is_second = mutual and self._tls is not None
        return self._ports.get(is_second, self._wanted_port(is_second))

    def _wanted_port(self, is_second: bool) -> int:
        if is_second and self._first_port != 0:
            return self._first_port + 1
        return self._first_port

    def _address(self, is_second: bool) -> str:
        return f"{self._host}:{self._wanted_port(is_second)}"

    def _start(self) -> None:
        with extras.needs_extra("grpc", "The GRPC interface"):
            from mockagent.bindings.grpc import GrpcServer

        server = GrpcServer(
            lambda: self._context().fleet, self._base, self._limits.connections, self._limits.body_bytes
        )
        tls = self._tls
        if tls:
            self._ports[False] = server.listen(self._address(is_second=False), tls.key_and_chain, None)
            self._ports[True] = server.listen(self._address(is_second=True), tls.key_and_chain, tls.ca_pem)
        else:
            self._ports[False] = server.listen(self._address(is_second=False), None, None)
        server.start()
        self._server = server

    def _base(self, agent: Agent) -> Base:
        """A gRPC call has no Host header, so its URLs are those of the card that was last fetched."""
        context = self._context()
        server_url = context.public_url or context.own_url
        return agent.last_card_base or base_at(server_url + agent.path)

    def close(self) -> None:
        with self._lock:
            server = self._server
        if server:
            server.close()
