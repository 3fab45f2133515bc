"""An agent in this process, on a port of its own."""

import copy
import ssl
from collections.abc import Sequence
from typing import Any, cast
from urllib.parse import urlsplit

from msgspec import to_builtins
from msgspec.structs import replace

from mockagent import types
from mockagent.agent.call.waiter import Waiter
from mockagent.agent.journal import report
from mockagent.agent.journal.messages import received_in
from mockagent.control.context import base_at
from mockagent.errors import ControlError, MockAgentError
from mockagent.protocol.jsontext import Json, loads
from mockagent.scenario.loader import Reference
from mockagent.server.options import Options
from mockagent.server.server import Server
from mockagent.testing.answers import FunctionRunner, RegisteredFunction


class Local:
    def __init__(self, scenario: Reference, options: Options, earlier_url: str | None) -> None:
        """It takes the port of `earlier_url` if that is free."""
        port = options.port or urlsplit(earlier_url or "").port or 0
        try:
            self._server = Server(scenario, replace(options, port=port))
        except OSError:
            self._server = Server(scenario, options)
        self._fleet = self._server.context.fleet
        self._agent = self._fleet.default
        self._runner = FunctionRunner()
        self.url = self._server.url

    def use(self, scenario: Reference) -> None:
        self._agent.use(self._agent.dependencies.loader.load(scenario))

    def reset(self) -> None:
        self._agent.reset()

    def scenario(self) -> Json:
        return copy.deepcopy(self._agent.behaviour.loaded.document)

    def card(self) -> Any:
        return loads(self._agent.card(base_at(self._server.context.public_url or self.url)))

    def journal(self, operation: str | None, masked: bool = False) -> list[types.Entry]:
        entries = self._agent.journal.entries(operation)
        if masked:
            secrets = self._agent.journal.secrets()
            return [report.masked(entry, secrets) for entry in entries]
        return [entry.as_json() for entry in entries]

    def wait_for(self, operation: str | None, count: int, seconds: float) -> list[types.Entry]:
        return [entry.as_json() for entry in self._agent.journal.wait_for(Waiter(), count, seconds, operation)]

    def tasks(self) -> list[types.Task]:
        return list(to_builtins(self._agent.tasks()))

    def open_connections(self) -> int:
        return self._agent.open_connections

    def advance(self, task_id: str) -> types.Task:
        try:
            return cast(types.Task, to_builtins(self._agent.advance(task_id)))
        except ControlError as error:
            raise MockAgentError(str(error)) from None

    def advance_time(self, seconds: float) -> None:
        try:
            self._agent.advance_time(seconds)
        except ControlError as error:
            raise MockAgentError(str(error)) from None

    def received(self) -> list[types.Received]:
        return list(received_in(self._agent.journal.entries()))

    def answer_with(self, functions: Sequence[RegisteredFunction]) -> None:
        self._agent.answer_with([self._runner.adopt(function) for function in functions])

    def running_functions(self) -> list[str]:
        return self._runner.still_running()

    def expire_tokens(self) -> None:
        self._agent.expire_tokens()

    def ssl_context(self, client: str | None) -> ssl.SSLContext:
        if self._server.tls is None:
            raise MockAgentError("this agent has no certificates. Start it with tls=True")
        return self._server.tls.client_context(client)

    def findings(self) -> list[types.Finding]:
        return self._agent.findings()

    def dropped(self) -> tuple[int, int]:
        return self._agent.journal.dropped, self._agent.dropped_findings

    def errors(self) -> list[str]:
        failures: list[str] = []
        for agent in self._fleet:
            failures += agent.log.failures
        return failures

    def close(self) -> list[str]:
        self._runner.stop()
        self._server.close()
        return self.errors()
