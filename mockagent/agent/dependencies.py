"""What a server hands to its agents: settings, and everything that touches the outside."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from mockagent.limits import Limits
from mockagent.scenario.loader import Loader

if TYPE_CHECKING:
    from mockagent.agent.request.delivery import Registration


class WebhookTransport(Protocol):
    def refusal(self, url: str) -> str | None:
        """Why the guard blocks this URL, if it does."""

    def listen(self, registration: "Registration") -> None:
        """Deliver a push config's events from now on, on another thread."""


class Dependencies(Struct):
    loader: Loader
    limits: Limits
    webhooks: WebhookTransport
    grpc_port: Callable[[bool], int]
    """The port for plain or for mutual TLS, listening. Raises ScenarioError."""
    seed: int | None = None
    """Overrides every scenario's own."""
    log: Callable[[str], object] | None = None
    id_salt: str = ""
    """Sets the ids of this server's agents apart from those of another with the same seed."""
