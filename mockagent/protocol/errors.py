"""The one error table (sections 5.4 and 9.5), and the forms that an error takes on the wire."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from mockagent.protocol.jsontext import Json, as_object

DOMAIN = "a2a-protocol.org"


class ErrorKind(NamedTuple):
    name: str
    code: int
    http: int
    status: str
    """The google.rpc.Code, which gRPC and HTTP+JSON share."""
    reason: str


_PRECONDITION = "FAILED_PRECONDITION"
_ARGUMENT = "INVALID_ARGUMENT"
STATUS_NUMBERS = {
    "UNKNOWN": 2,
    _ARGUMENT: 3,
    "NOT_FOUND": 5,
    "PERMISSION_DENIED": 7,
    _PRECONDITION: 9,
    "UNIMPLEMENTED": 12,
    "INTERNAL": 13,
    "UNAUTHENTICATED": 16,
}
"""Of each google.rpc.Code that an error can have."""
KINDS: list[ErrorKind] = []


def _kind(name: str, code: int, http: int, status: str, reason: str = "") -> ErrorKind:
    words = re.findall("[A-Z][a-z]*", name)
    default_reason = "_".join(words).upper()
    kind = ErrorKind(name, code, http, status, reason or default_reason)
    KINDS.append(kind)
    return kind


TASK_NOT_FOUND = _kind("TaskNotFound", -32001, 404, "NOT_FOUND")
TASK_NOT_CANCELABLE = _kind("TaskNotCancelable", -32002, 400, _PRECONDITION)
PUSH_NOT_SUPPORTED = _kind("PushNotificationNotSupported", -32003, 400, _PRECONDITION)
UNSUPPORTED_OPERATION = _kind("UnsupportedOperation", -32004, 400, _PRECONDITION)
CONTENT_TYPE_NOT_SUPPORTED = _kind("ContentTypeNotSupported", -32005, 400, _ARGUMENT)
INVALID_AGENT_RESPONSE = _kind("InvalidAgentResponse", -32006, 500, "INTERNAL")
EXTENDED_CARD_NOT_CONFIGURED = _kind("ExtendedAgentCardNotConfigured", -32007, 400, _PRECONDITION)
EXTENSION_REQUIRED = _kind("ExtensionSupportRequired", -32008, 400, _PRECONDITION)
VERSION_NOT_SUPPORTED = _kind("VersionNotSupported", -32009, 400, _PRECONDITION)
JSON_PARSE = _kind("JSONParse", -32700, 400, _ARGUMENT, "JSON_PARSE")
INVALID_REQUEST = _kind("InvalidRequest", -32600, 400, _ARGUMENT)
METHOD_NOT_FOUND = _kind("MethodNotFound", -32601, 404, "NOT_FOUND")
INVALID_PARAMS = _kind("InvalidParams", -32602, 400, _ARGUMENT)
INTERNAL = _kind("Internal", -32603, 500, "INTERNAL", "INTERNAL_ERROR")
# Section 3.3.2 leaves these JSON-RPC codes open. -32000 is the one server code that A2A does not reserve.
UNAUTHENTICATED = _kind("Unauthenticated", -32000, 401, "UNAUTHENTICATED")
PERMISSION_DENIED = _kind("PermissionDenied", -32000, 403, "PERMISSION_DENIED")
METHOD_NOT_ALLOWED = METHOD_NOT_FOUND._replace(http=405, status="UNIMPLEMENTED")
NO_INTERFACE = METHOD_NOT_FOUND._replace(status="UNIMPLEMENTED")
"""A dead interface: 404 over HTTP, and what gRPC makes of a 404."""


def kind_of(name_or_code: str | int) -> ErrorKind:
    """The table's entry, or a stand-in for a code that A2A does not define."""
    for kind in KINDS:
        if name_or_code == kind.name:
            return kind
        if name_or_code == kind.code and kind.code != UNAUTHENTICATED.code:
            return kind
    return ErrorKind("Unknown", int(name_or_code), 500, "UNKNOWN", "UNKNOWN")


class A2AError(Exception):
    """A refusal, in the binding-independent form of section 3.3.2."""

    allowed: Sequence[str] = ()
    """For a 405, the HTTP methods that would do."""
    as_event: bool | None = None
    """Whether it must, or must not, refuse a stream from inside one. None leaves that to the dialect."""
    data: Any = UNSET
    """Details that a scenario gives, in place of the usual ones."""

    def __init__(
        self,
        kind: ErrorKind,
        message: str,
        *,
        field: str | None = None,
        challenges: tuple[str, ...] = (),
        **metadata: str,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.field = field
        self.challenges = challenges
        self.metadata = metadata

    def details(self) -> list[Json]:
        """For google.rpc.Status, in which each has a type. Clients know an error by its ErrorInfo."""
        usual = self._usual_details()
        if self.data is UNSET:
            return usual
        given = self.data
        if not isinstance(given, list) or not all("@type" in as_object(each) for each in given):
            given = [as_detail(given)]
        if any(each["@type"] == usual[0]["@type"] for each in given):
            return list(given)
        return usual + given

    def _usual_details(self) -> list[Json]:
        prefix = "type.googleapis.com/google.rpc."
        info: Json = {"@type": prefix + "ErrorInfo", "reason": self.kind.reason, "domain": DOMAIN}
        if self.metadata:
            info["metadata"] = self.metadata
        if self.field is None:
            return [info]
        violation = {"field": self.field, "description": self.message}
        return [info, {"@type": prefix + "BadRequest", "fieldViolations": [violation]}]

    def as_jsonrpc(self) -> Json:
        data = self.details() if self.data is UNSET else self.data
        return {"code": self.kind.code, "message": self.message, "data": data}

    def as_status(self) -> Json:
        """The body of an HTTP+JSON error (section 11.6)."""
        status = {
            "code": self.kind.http,
            "status": self.kind.status,
            "message": self.message,
            "details": self.details(),
        }
        return {"error": status}


def as_detail(value: Any) -> Json:
    """Any JSON as a google.protobuf.Any."""
    kind = "Struct" if isinstance(value, dict) else "Value"
    return {"@type": f"type.googleapis.com/google.protobuf.{kind}", "value": value}


def invalid(field: str, problem: str) -> A2AError:
    return A2AError(INVALID_PARAMS, f"Invalid parameters: {field} {problem}.", field=field)


def task_not_found(task_id: str) -> A2AError:
    message = f"Task {quote(task_id)} was not found. Use an id that this agent gave to these credentials."
    return A2AError(TASK_NOT_FOUND, message, taskId=task_id[:200])


def method_not_allowed(method: str | None, allowed: list[str], hint: str = "") -> A2AError:
    error = A2AError(METHOD_NOT_ALLOWED, f"This path takes {' or '.join(allowed)}, not {method}.{hint}")
    error.allowed = allowed
    return error


def was_reset() -> A2AError:
    return A2AError(INTERNAL, "The mock agent was reset while this request was open.")


def quote(value: object, limit: int = 80) -> str:
    """A client's value, short enough for a message."""
    text = str(value)
    if len(text) > limit:
        return f'"{text[:limit]}..."'
    return f'"{text}"'
