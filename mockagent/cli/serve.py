"""`mockagent serve`, and the server that `exec` runs too."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import click

from mockagent.cli.log import Log
from mockagent.cli.shared import DEFAULT_PORT, BadInput, F, Signals, bad_input, limit_option, option, scenarios_option
from mockagent.scenario.loader import DEFAULT_SCENARIO
from mockagent.server.options import Options
from mockagent.server.server import Server


def server_options(default_port: int) -> Callable[[F], F]:
    hosts = "loopback|private|HOST,..."
    defaults = Options()
    parameters: list[Callable[[Any], Any]] = [
        click.argument("scenario", default=DEFAULT_SCENARIO, envvar="MOCKAGENT_SCENARIO"),
        option("--host", default=defaults.host, help="The address to listen on."),
        option("--port", type=click.IntRange(0, 65535), default=default_port, help="0 picks a free one."),
        scenarios_option,
        option("--public-url", metavar="URL", help="Advertise this base URL, and not the request's Host."),
        option("--seed", type=int, help="Override every scenario's seed."),
        option("--control-token", metavar="T", help="Require this bearer token on the control API."),
        option("--webhook-hosts", metavar=hosts, default=defaults.webhook_hosts, help="Where webhooks may go."),
        option("--grpc-port", type=click.IntRange(0, 65534), default=0, help="For gRPC. 0 picks a free one."),
        option("--tls", is_flag=True, help="Serve https, under a throwaway CA that _mock/ca.pem gives."),
        limit_option,
        option("--quiet", is_flag=True, help="Log nothing."),
    ]

    def decorate(function: F) -> F:
        for parameter in reversed(parameters):
            function = parameter(function)
        return function

    return decorate


@contextmanager
def serving(scenario: str, quiet: bool, **options: Any) -> Iterator[Server]:
    logging.getLogger("mockagent").disabled = quiet
    allow_many_sockets()
    gc.set_threshold(20_000)  # requests leave few cycles, and each search walks the tasks that are kept
    with closing(Log()) as log:
        try:
            with bad_input():
                server = Server(scenario, Options(log=None if quiet else log, **options))
        except OSError as error:
            address = f"{options['host']}:{options['port']}"
            raise BadInput(f"cannot listen on {address}: {error.strerror}. Try another --host or --port") from None
        with closing(server):
            yield server


@click.command("serve")
@server_options(DEFAULT_PORT)
def command(**options: Any) -> None:
    """Serve SCENARIO: a name or a file, by default emissar."""
    signals = Signals()
    with serving(**options) as server:
        print(server.url, flush=True)
        agent = server.context.fleet.default
        name = agent.behaviour.scenario.name
        agent.log.line(f"serving {name}. Switch with: curl -X PUT -d full {server.url}_mock/scenario")
        signals.wait()


def allow_many_sockets() -> None:
    """The usual soft limit of 1,024 descriptors is below the default limit on connections."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10240
        if hard > 0:
            wanted = min(hard, 65536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
