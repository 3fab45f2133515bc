"""A server's options, shared by `serve`, `MockAgent` and `create_app`, and what they assemble."""

import os
from collections.abc import Callable, Mapping
from urllib.parse import urlsplit

from msgspec import Struct

from mockagent.agent.dependencies import Dependencies
from mockagent.agent.fleet import Fleet
from mockagent.control.context import ServerContext
from mockagent.limits import read_limits
from mockagent.scenario.loader import Loaded, Loader, Reference
from mockagent.server.connection import App
from mockagent.server.grpc_ports import GrpcPorts
from mockagent.server.other_port import OtherPort
from mockagent.webhooks.guard import LOOPBACK, WebhookGuard, is_loopback
from mockagent.webhooks.queues import DeliveryQueues
from mockagent.webhooks.sender import Sender

DEFAULT_HOST = "127.0.0.1"


class Options(Struct, kw_only=True):
    host: str = DEFAULT_HOST
    port: int = 0
    scenarios: str | os.PathLike[str] | None = None
    public_url: str | None = None
    seed: int | None = None
    control_token: str | None = None
    webhook_hosts: str = LOOPBACK
    grpc_port: int = 0
    tls: bool = False
    limits: Mapping[str, object] = {}
    log: Callable[[str], object] | None = None
    id_salt: str = ""
    """Not public: the pytest plugin sets it."""
    has_one_agent: bool = False
    """Not public: `check` sets it. The default agent then gets every path, and so journals every request."""


class ServerCore:
    """Everything but the listening socket. A bad option raises ValueError, and starts nothing."""

    def __init__(self, app: App, scenario: Reference | Loaded, options: Options, loader: Loader | None = None) -> None:
        limits = read_limits(options.limits)
        self.limits = limits
        public_url = options.public_url
        if public_url:
            public_url = _public_url(public_url)
        self._webhooks = Sender(WebhookGuard(options.webhook_hosts), limits)
        self._deliveries = DeliveryQueues()
        loader = loader or Loader(options.scenarios, limits)
        self.tls = None
        if options.tls:
            from mockagent.server.tls import Authority

            self.tls = Authority(options.host, urlsplit(public_url or "").hostname or "")
        self._grpc = GrpcPorts(lambda: self.context, options.host, options.grpc_port, limits, self.tls)
        self._other_port = OtherPort(app, lambda: self.context, options.host, limits, self.tls)
        dependencies = Dependencies(
            loader=loader,
            limits=limits,
            webhooks=self._webhooks,
            run_in_background=self._deliveries.submit,
            grpc_port=self._grpc.port,
            other_port=self._other_port.port,
            seed=options.seed,
            log=options.log,
            id_salt=options.id_salt,
        )
        try:
            fleet = Fleet(loader.load(scenario), dependencies)
        except BaseException:
            self._grpc.close()
            raise
        self.context: ServerContext = ServerContext(
            fleet=fleet,
            public_url=public_url,
            control_token=options.control_token,
            on_loopback=is_loopback(options.host),
            certificates=self.tls,
            planned_grpc_port=self._grpc.planned_port,
            has_one_agent=options.has_one_agent,
        )

    def close(self) -> None:
        self._other_port.hang_up()
        self.context.fleet.close()
        self._other_port.join()
        self._grpc.close()
        self._webhooks.close()
        self._deliveries.close()


def _public_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_absolute = parts.scheme in ("http", "https") and parts.hostname
        if is_absolute and parts.port != 0 and not parts.query:
            return url.rstrip("/") + "/"
    except ValueError:
        pass
    raise ValueError(f'the public URL "{url}" must be absolute, such as http://localhost:8080/')
