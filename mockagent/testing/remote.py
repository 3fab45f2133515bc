"""An isolated agent on a running server, driven through the control API."""

import ssl
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote, urlencode

import urllib3

from mockagent import types
from mockagent.errors import MockAgentError, ScenarioError
from mockagent.protocol.jsontext import Json, dumps, loads, present
from mockagent.scenario import catalogue
from mockagent.scenario.loader import Loader, Reference
from mockagent.testing.answers import RegisteredFunction

_PATIENCE = 30


class Remote:
    def __init__(
        self, server_url: str, scenario: Reference, token: str | None, scenarios: Any, trust: ssl.SSLContext | None
    ) -> None:
        self._root = server_url.rstrip("/") + "/"
        self._loader = Loader(scenarios)
        self._own_names = catalogue.names([self._loader.folders[0]]) if scenarios else []
        headers = {"Authorization": f"Bearer {token}".encode().decode("latin-1")} if token else {}
        self._pool = urllib3.PoolManager(headers=headers, retries=False, maxsize=8, ssl_context=trust)
        try:
            self._id = self._ask("POST", "_mock/agents", self._body(scenario))["id"]
        except BaseException:
            self._pool.clear()
            raise
        self.url = f"{self._root}agents/{self._id}/"
        self._control = f"agents/{self._id}/_mock/"

    def _body(self, scenario: Reference) -> bytes:
        """A name is the server's to resolve. A file is read here, because the server cannot."""
        if isinstance(scenario, str) and self._is_servers(scenario):
            return dumps({"name": scenario})
        parent = scenario.get("extends") if isinstance(scenario, Mapping) else None
        if isinstance(parent, str) and self._is_servers(parent):
            return dumps(scenario)
        # Never just a name, which would mean the server's scenario of that name.
        return dumps({"description": "", **self._loader.load(scenario).document})

    def _is_servers(self, reference: str) -> bool:
        return not catalogue.is_path(reference) and reference not in self._own_names

    def _fetch(self, method: str, path: str, body: bytes | None = None, seconds: float = 0) -> bytes:
        try:
            response = self._pool.request(method, self._root + path, body=body, timeout=_PATIENCE + seconds)
            if response.status < 300:
                return response.data
            message = loads(response.data)["error"]["message"]
        except (urllib3.exceptions.HTTPError, ValueError, LookupError, TypeError) as error:
            raise MockAgentError(f"no mockagent server answers at {self._root}: {error}") from None
        if body and response.status in (400, 404):
            raise ScenarioError(message)
        raise MockAgentError(message)

    def _ask(self, method: str, path: str, body: bytes | None = None, seconds: float = 0) -> Any:
        try:
            return loads(self._fetch(method, path, body, seconds) or b"null")
        except ScenarioError:
            raise
        except ValueError:
            raise MockAgentError(f"the server at {self._root} is not mockagent") from None

    def use(self, scenario: Reference) -> None:
        self._ask("PUT", self._control + "scenario", self._body(scenario))

    def reset(self) -> None:
        self._ask("POST", self._control + "reset")

    def scenario(self) -> Json:
        return dict(self._ask("GET", self._control + "scenario"))

    def card(self) -> Any:
        return self._ask("GET", self._control + "card")

    def _entries(self, seconds: float = 0, **query: Any) -> list[types.Entry]:
        path = f"{self._control}journal?{urlencode(present(**query))}"
        return list(self._ask("GET", path, seconds=seconds)["entries"])

    def journal(self, operation: str | None, masked: bool = False) -> list[types.Entry]:
        return self._entries(operation=operation, masked=masked)

    def wait_for(self, operation: str | None, count: int, seconds: float) -> list[types.Entry]:
        return self._entries(seconds, operation=operation, count=count, timeout=seconds)

    def tasks(self) -> list[types.Task]:
        return list(self._ask("GET", self._control + "tasks")["tasks"])

    def open_connections(self) -> int:
        return int(self._ask("GET", self._control + "connections")["open"])

    def advance(self, task_id: str) -> types.Task:
        return cast(types.Task, self._ask("POST", f"{self._control}tasks/{quote(task_id, safe='')}/advance"))

    def advance_time(self, seconds: float) -> None:
        try:
            self._ask("POST", self._control + "clock", dumps({"advance": f"{seconds:.6f}s"}))
        except ScenarioError as error:
            raise MockAgentError(str(error)) from None

    def received(self) -> list[types.Received]:
        return list(self._ask("GET", self._control + "received")["received"])

    def answer_with(self, functions: Sequence[RegisteredFunction]) -> None:
        if functions:
            raise MockAgentError("answers needs an agent in this process. On a server, put rules into the scenario")

    def running_functions(self) -> list[str]:
        return []

    def expire_tokens(self) -> None:
        self._ask("POST", self._control + "tokens/expire")

    def ssl_context(self, client: str | None) -> ssl.SSLContext:
        context = ssl.create_default_context(cadata=self._fetch("GET", "_mock/ca.pem").decode())
        if client:
            with tempfile.TemporaryDirectory() as folder:  # ssl reads a key only from a file
                file = Path(folder, "client.pem")
                file.write_bytes(self._fetch("GET", f"_mock/client.pem?name={quote(client)}"))
                context.load_cert_chain(file)
        return context

    def findings(self) -> list[types.Finding]:
        return list(self._ask("GET", f"{self._control}findings")["findings"])

    def dropped(self) -> tuple[int, int]:
        entries = self._ask("GET", f"{self._control}journal?since={2**31 - 1}")["dropped"]
        findings = self._ask("GET", self._control + "findings")["dropped"]
        return entries, findings

    def errors(self) -> list[str]:
        return list(self._ask("GET", self._control + "errors")["errors"])

    def close(self) -> list[str]:
        errors = []
        with suppress(MockAgentError):  # a server that is gone has nothing left to read or to delete
            errors = self.errors()
            self._ask("DELETE", f"_mock/agents/{self._id}")
        self._pool.clear()
        return errors
