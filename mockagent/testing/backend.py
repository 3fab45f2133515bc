"""What `MockAgent` needs of an agent, whether that runs in this process or on a server."""

import ssl
from collections.abc import Sequence
from typing import Any, Protocol

from mockagent import types
from mockagent.protocol.jsontext import Json
from mockagent.scenario.loader import Reference
from mockagent.testing.answers import RegisteredFunction


class Backend(Protocol):
    url: str

    def use(self, scenario: Reference) -> None: ...

    def reset(self) -> None: ...

    def scenario(self) -> Json: ...

    def card(self) -> Any: ...

    def journal(self, operation: str | None, masked: bool = False) -> list[types.Entry]: ...

    def wait_for(self, operation: str | None, count: int, seconds: float) -> list[types.Entry]: ...

    def tasks(self) -> list[types.Task]: ...

    def open_connections(self) -> int: ...

    def advance(self, task_id: str) -> types.Task: ...

    def advance_time(self, seconds: float) -> None: ...

    def received(self) -> list[types.Received]: ...

    def answer_with(self, functions: Sequence[RegisteredFunction]) -> None: ...

    def running_functions(self) -> list[str]:
        """A sentence for each `answers` function that has not returned."""

    def expire_tokens(self) -> None: ...

    def ssl_context(self, client: str | None) -> ssl.SSLContext: ...

    def findings(self) -> list[types.Finding]: ...

    def dropped(self) -> tuple[int, int]:
        """How many journal entries, and how many findings."""

    def errors(self) -> list[str]: ...

    def close(self) -> list[str]:
        """Returns the errors inside the mock, which may no longer be readable afterwards."""
