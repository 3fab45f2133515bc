"""Protocol 1.0, which the agent itself speaks. Every other dialect says where it differs from this one."""

from collections.abc import Mapping, Sequence
from typing import Any

from mockagent.protocol import wire
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Event, Streamed
from mockagent.protocol.operations import OPERATIONS
from mockagent.protocol.requests import Result


class Dialect:
    version = "1.0"
    bindings: Sequence[str] = tuple(wire.BINDINGS)
    is_stated = True
    """Whether its clients send the version header, and its agents read it (section 3.6)."""
    has_tenants = True
    has_file_names = True
    extensions_header = "A2A-Extensions"
    extensions_keys: Sequence[str] = (extensions_header.lower(),)
    """The service parameters that it reads extensions from."""
    methods: Mapping[str, str] = {name: name for name in OPERATIONS}
    """The operation behind each JSON-RPC method."""
    refuses_stream_with_event = False
    """Whether a refused stream gets its error as an event, because its clients lose the code of any other."""
    rest_prefix: str | None = None
    """The path segment that marks its HTTP+JSON routes."""
    query_fields: Sequence[str] = ()
    """The fields that an HTTP+JSON POST may have in its query."""
    rest_types: Sequence[str] = (wire.A2A_JSON, wire.JSON)
    """The media types of its HTTP+JSON replies, the preferred one first."""
    extended_card_path = "/extendedAgentCard"
    webhook_headers = {"Content-Type": wire.A2A_JSON, wire.VERSION_HEADER: version}
    config_id_is_optional = False
    """Whether the task's own id may stand for its first push config."""
    former_fields: Mapping[str, str] = {
        "kind": "Leave it out",
        "blocking": "Use returnImmediately",
        "pushNotificationConfig": "Use taskPushNotificationConfig, so that the webhook is not lost",
        "mimeType": "Use mediaType",
    }
    """Those of earlier versions, which it ignores, each with what to do instead."""

    def card(self, card: Json, versions: Sequence[str]) -> Json:
        """The card of an agent that claims `versions`, with what this version adds or takes away."""
        return card

    def notification(self, streamed: Streamed) -> Any:
        """The body of a webhook delivery."""
        return streamed.event

    def notified_state(self, streamed: Streamed) -> str | None:
        """The state that that body shows."""
        return streamed.event.state

    def omission(self, operation: str | None, params: Any) -> str | None:
        """A field that the version requires, that the request lacks, and that the agent can do without."""
        return None

    def request(self, operation: str, params: Any) -> Any:
        """The params in their 1.0 form. Raises InvalidParams."""
        return params

    def result(self, operation: str, result: Result) -> Any:
        """As this version spells it: JSON, or a struct that encodes as JSON."""
        return result

    def event(self, event: Event, is_last: bool) -> Any:
        return event

    def read_event(self, result: Json, is_task: bool) -> Json | None:
        """The way back, for a recording: a real result as a 1.0 event, unchecked. `is_task` if it has no wrapper."""
        if is_task or "status" in result:
            if isinstance(result.get("status"), dict):
                return {"task": result}
            return None
        for wrapper in Event.__struct_encode_fields__:
            if isinstance(result.get(wrapper), dict):
                return {wrapper: result[wrapper]}
        return None

    def status(self, error: A2AError) -> Json:
        """The body of an HTTP+JSON error."""
        return error.as_status()


V1 = Dialect()
