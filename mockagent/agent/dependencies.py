"""What a server hands to its agents: settings, and everything that touches the outside."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from msgspec import Struct

from mockagent.limits import Limits
from mockagent.scenario.loader import Loader


class WebhookReply(NamedTuple):
    status: int
    body: bytes


class DeliveryError(Exception):
    """A webhook got no HTTP reply."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class WebhookSender(Protocol):
    def refusal(self, url: str) -> str | None:
        """Why the guard blocks this URL, if it does."""

    def send(self, method: str, url: str, headers: dict[str, str], body: bytes) -> WebhookReply:
        """Raises DeliveryError."""


class Dependencies(Struct, kw_only=True):
    loader: Loader
    limits: Limits
    webhooks: WebhookSender
    run_in_background: Callable[[str, Callable[[], None]], None]
    """Runs a delivery on another thread, out of the share of the agent with this id."""
    grpc_port: Callable[[bool], int]
    """The port for plain or for mutual TLS, listening. Raises ScenarioError."""
    other_port: Callable[[], int]
    """A second port of the same server, listening. Raises OSError."""
    seed: int | None = None
    """Overrides every scenario's own."""
    log: Callable[[str], object] | None = None
    id_salt: str = ""
    """Sets the ids of this server's agents apart from those of another with the same seed."""
