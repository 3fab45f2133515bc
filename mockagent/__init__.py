"""A scenario-driven mock agent to test A2A clients against.

The public names load on first use, so that pytest can load the plugin without importing Flask.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mockagent.errors import MockAgentError, ScenarioError
    from mockagent.server.app import create_app
    from mockagent.testing.mock import MockAgent
    from mockagent.testing.receiver import WebhookReceiver

__all__ = ["MockAgent", "MockAgentError", "ScenarioError", "WebhookReceiver", "create_app"]

_HOMES = {
    "MockAgent": "testing.mock",
    "MockAgentError": "errors",
    "ScenarioError": "errors",
    "WebhookReceiver": "testing.receiver",
    "create_app": "server.app",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
