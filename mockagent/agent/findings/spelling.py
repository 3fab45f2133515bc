"""Findings about how a request is written. The agent accepts all of these, and a stricter one would not."""

from collections.abc import Iterator
from typing import Literal

from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.registry import ADVICE, finding
from mockagent.protocol import protojson, requests, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.shapes import shape_of
from mockagent.protocol.wire import Can


def _keys(observed: ObservedRequest) -> Iterator[protojson.WrittenKey]:
    """Only where the client wrote the JSON itself, in a version that needs no translation."""
    call = observed.call
    is_untranslated = call.payload.params is call.payload.sent and call.dialect.is_stated
    if call.request and is_untranslated and _can(observed, Can.JSON):
        yield from protojson.keys_in(call.payload.sent, shape_of(type(call.request)))


def _can(observed: ObservedRequest, feature: Can) -> bool:
    return feature in wire.BINDINGS[observed.call.binding or wire.GRPC].can


@finding("snake-case-field", "error", "5.5", "Write field names in camelCase.").on_call
def _snake_case_field(observed: ObservedRequest, client: Client) -> str | None:
    if observed.call.payload.is_canonical:
        return None
    for path, key, _, field, _ in _keys(observed):
        if field and key != field.name:
            return f"The field {path} has its proto name, where JSON has {field.name}."
    return None


@finding("misspelt-field", "error", "5.5", "Write field names in camelCase.").on_call
def _misspelt_field(observed: ObservedRequest, client: Client) -> str | None:
    if observed.call.payload.is_canonical:
        return None
    for path, _, _, field, lookalike in _keys(observed):
        if lookalike and field is None:
            return f"The field {path} is ignored, because its name is {lookalike.name}."
    return None


@finding("body-with-get", "error", "11.5", "Put the parameters of a GET into its query.").on_call
def _body_with_get(observed: ObservedRequest, client: Client) -> str | None:
    http = observed.call.http
    has_a_body = http.headers.get("content-length", "0") != "0" or "transfer-encoding" in http.headers
    if http.method == "GET" and has_a_body:
        return "The request is a GET with a body, which an agent ignores and a proxy may refuse."
    return None


@finding("enum-as-number", "error", "5.5", "Write an enum value by its name.").on_call
def _enum_as_number(observed: ObservedRequest, client: Client) -> str | None:
    if observed.call.payload.is_canonical:
        return None
    for path, _, value, field, _ in _keys(observed):
        if field is None or field.shape.kind is not Literal:
            continue
        if value is not None and value not in field.shape.args:
            return f"The field {path} is {quote(value)}."
    return None


@finding("timestamp-not-utc", "error", "5.6.1", "Write timestamps in UTC, with a Z at the end.").on_call
def _timestamp_not_utc(observed: ObservedRequest, client: Client) -> str | None:
    if not isinstance(observed.call.request, requests.ListTasks):
        return None
    for path, _, value, field, _ in _keys(observed):
        if field is None or field.name != "statusTimestampAfter":
            continue
        if isinstance(value, str) and not value.upper().endswith("Z"):
            return f"The field {path} is {quote(value)}."
    return None


@finding("field-of-older-version", "warning", ADVICE, "Write the whole request in the version that it states.").on_call
def _field_of_older_version(observed: ObservedRequest, client: Client) -> str | None:
    if observed.call.payload.is_canonical:
        return None
    former = observed.call.dialect.former_fields
    for path, key, value, field, _ in _keys(observed):
        if field is None and key in former and value is not None:
            return f"Protocol {observed.call.dialect.version} has no field {path}, and ignores it. {former[key]}."
    return None


@finding(
    "missing-kind",
    "error",
    "A2A 0.3, JSON Schema",
    "Protocol 0.3 requires it, and a stricter agent refuses the request.",
).on_call
def _missing_kind(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if not call.request:
        return None
    if field := call.dialect.omission(call.operation, call.payload.sent):
        return f"The request has no {field}."
    return None


@finding("version-with-patch", "error", "14.2.1", "Send only the major and the minor number.").on_call
def _version_with_patch(observed: ObservedRequest, client: Client) -> str | None:
    stated = observed.call.stated_version
    if stated.count(".") > 1 and client.is_first(("version-with-patch", stated[:20])):
        return f"{wire.VERSION_HEADER} is {quote(stated)}."
    return None


@finding("missing-content-type", "warning", "9.1", f"Send Content-Type: {wire.JSON} with a JSON body.").on_call
def _missing_content_type(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if "content-type" in call.http.headers or call.http.method != "POST":
        return None
    if call.message or _can(observed, Can.ENVELOPE):
        return "The request has a body and no Content-Type."
    return None


@finding("extensions-not-in-header", "error", "9.2", "Send service parameters as headers.").on_call
def _extensions_not_in_header(observed: ObservedRequest, client: Client) -> str | None:
    """The version may be a query parameter (3.6.1), and on a WebSocket both may."""
    call = observed.call
    if not call.extensions or not _can(observed, Can.HTTP):
        return None
    if any(key in call.http.headers for key in call.dialect.extensions_keys):
        return None
    return "The extensions are declared in the query."


@finding("missing-request-id", "warning", "9.3", 'Give each JSON-RPC request an "id".').on_end
def _missing_request_id(observed: ObservedRequest, client: Client) -> str | None:
    if observed.entry.status == 204 and observed.call.binding and not observed.document:
        return "A request with no id is a notification, and its result is never sent."
    return None


@finding("batch-request", "warning", ADVICE, "Send one request at a time.").on_call
def _batch_request(observed: ObservedRequest, client: Client) -> str | None:
    if observed.is_batch:
        return "JSON-RPC has batches, but A2A defines none, and agents refuse them."
    return None
