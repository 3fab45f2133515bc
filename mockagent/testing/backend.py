"""What `MockAgent` needs of an agent, whether that runs in this process or on a server."""

from typing import Any, Protocol

from mockagent.protocol.jsontext import Json
from mockagent.scenario.loader import Reference


class MockAgentError(RuntimeError):
    """The mock cannot do what the test asked, or has failed inside."""


class Backend(Protocol):
    url: str

    def use(self, scenario: Reference) -> None: ...

    def reset(self) -> None: ...

    def scenario(self) -> Json: ...

    def card(self) -> Any: ...

    def journal(self, operation: str | None, masked: bool = False) -> list[Json]: ...

    def wait_for(self, operation: str | None, count: int, seconds: float) -> list[Json]: ...

    def tasks(self) -> list[Json]: ...

    def advance(self, task_id: str) -> Json: ...

    def errors(self) -> list[str]: ...

    def close(self) -> None: ...
