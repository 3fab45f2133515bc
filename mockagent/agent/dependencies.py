"""What a server hands to its agents: settings, and everything that touches the outside."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from mockagent.agent.clock import Clock
from mockagent.limits import Limits
from mockagent.scenario.loader import Loader


class DeliveryError(Exception):
    """A webhook got no HTTP reply."""


class WebhookSender(Protocol):
    def refusal(self, url: str) -> str | None:
        """Why the guard blocks this URL, if it does."""

    def submit(self, job: Callable[[], None]) -> None:
        """Run `job` on another thread."""

    def post(self, url: str, headers: dict[str, str], body: bytes) -> int:
        """The reply's status. Raises DeliveryError."""


class Dependencies(Struct):
    loader: Loader
    limits: Limits
    clock: Clock
    webhooks: WebhookSender
    grpc_port: Callable[[bool], int]
    """The port for plain or for mutual TLS, listening. Raises ScenarioError."""
    seed: int | None = None
    """Overrides every scenario's own."""
    log: Callable[[str], object] | None = None
