"""How one protocol version spells requests and results. The agent itself speaks only 1.0."""

from typing import Any

from mockagent.protocol import wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json


class Dialect:
    """Version 1.0, which needs no translation."""

    version = wire.V1

    def request(self, operation: str, params: Any) -> Any:
        """The params in their 1.0 form. Raises InvalidParams."""
        return params

    def result(self, operation: str, result: Json) -> Any:
        return result

    def event(self, event: Json, is_last: bool) -> Any:
        return event

    def status(self, error: A2AError) -> Json:
        """The body of an HTTP+JSON error."""
        return error.as_status()


V1 = Dialect()
