"""Findings about how a request is written. The agent accepts all of these, and a stricter one would not."""

from collections.abc import Iterator
from typing import Literal

from mockagent.agent.findings.client import Client, Seen
from mockagent.agent.findings.registry import ADVICE, check
from mockagent.protocol import protojson, requests, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.shapes import shape_of
from mockagent.protocol.wire import Can


def _keys(seen: Seen) -> Iterator[protojson.Written]:
    """Only where the client wrote the JSON itself, in a version that needs no translation."""
    call = seen.call
    if call.request and call.params is call.sent and call.dialect.is_stated and _can(seen, Can.JSON):
        yield from protojson.keys_in(call.sent, shape_of(type(call.request)))


def _can(seen: Seen, feature: Can) -> bool:
    return feature in wire.BINDINGS[seen.call.binding or wire.GRPC].can


@check("snake-case-field", "error", "5.5", "Write field names in camelCase.").on_call
def _snake_case_field(seen: Seen, client: Client) -> str | None:
    for path, key, _, field in () if seen.call.is_canonical else _keys(seen):
        if field and key != field.name:
            return f"The field {path} has its proto name, where JSON has {field.name}."
    return None


@check("enum-as-number", "error", "5.5", "Write an enum value by its name.").on_call
def _enum_as_number(seen: Seen, client: Client) -> str | None:
    for path, _, value, field in () if seen.call.is_canonical else _keys(seen):
        if field and field.shape.kind is Literal and value is not None and value not in field.shape.args:
            return f"The field {path} is {quote(value)}."
    return None


@check("timestamp-not-utc", "error", "5.6.1", "Write timestamps in UTC, with a Z at the end.").on_call
def _timestamp_not_utc(seen: Seen, client: Client) -> str | None:
    for path, _, value, field in _keys(seen) if isinstance(seen.call.request, requests.ListTasks) else ():
        if (
            field
            and field.name == "statusTimestampAfter"
            and isinstance(value, str)
            and not value.upper().endswith("Z")
        ):
            return f"The field {path} is {quote(value)}."
    return None


@check("field-of-older-version", "warning", "4", "Write the whole request in the version that it states.").on_call
def _field_of_older_version(seen: Seen, client: Client) -> str | None:
    former = seen.call.dialect.former_fields
    for path, key, value, field in () if seen.call.is_canonical else _keys(seen):
        if field is None and key in former and value is not None:
            return f"Protocol {seen.call.dialect.version} has no field {path}, and ignores it. {former[key]}."
    return None


@check("missing-kind", "warning", ADVICE, "Protocol 0.3 requires it, and a stricter agent refuses the request.").on_call
def _missing_kind(seen: Seen, client: Client) -> str | None:
    field = seen.call.request and seen.call.dialect.omission(seen.call.operation, seen.call.sent)
    return f"The request has no {field}." if field else None


@check("version-with-patch", "warning", "3.6", "Send only the major and the minor number.").on_call
def _version_with_patch(seen: Seen, client: Client) -> str | None:
    stated = seen.call.stated_version
    if stated.count(".") > 1 and client.is_first(("version-with-patch", stated[:20])):
        return f"{wire.VERSION_HEADER} is {quote(stated)}."
    return None


@check("missing-content-type", "warning", "9.1", f"Send Content-Type: {wire.JSON} with a JSON body.").on_call
def _missing_content_type(seen: Seen, client: Client) -> str | None:
    call = seen.call
    if "content-type" not in call.headers and call.method == "POST" and (call.message or _can(seen, Can.ENVELOPE)):
        return "The request has a body and no Content-Type."
    return None


@check("extensions-not-in-header", "error", "9.2", "Send service parameters as headers.").on_call
def _extensions_not_in_header(seen: Seen, client: Client) -> str | None:
    """The version may be a query parameter (3.6.1), and on a WebSocket both may."""
    call = seen.call
    if (
        call.extensions
        and _can(seen, Can.HTTP)
        and not any(key in call.headers for key in call.dialect.extensions_keys)
    ):
        return "The extensions are declared in the query."
    return None


@check("missing-request-id", "warning", "9.3", 'Give each JSON-RPC request an "id".').on_end
def _missing_request_id(seen: Seen, client: Client) -> str | None:
    if seen.entry.status == 204 and seen.call.binding and not seen.document:
        return "A request with no id is a notification, and its result is never sent."
    return None


@check("batch-request", "warning", ADVICE, "Send one request at a time.").on_call
def _batch_request(seen: Seen, client: Client) -> str | None:
    return "JSON-RPC has batches, but A2A defines none, and agents refuse them." if seen.is_batch else None
