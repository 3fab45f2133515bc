"""The first errors: requests that the client's own card, or the protocol, rules out."""

import re

from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.registry import finding
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, errors, media, operations, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import as_object
from mockagent.scenario.effects import Misleads

_MALFORMED = (errors.JSON_PARSE.name, errors.INVALID_REQUEST.name, errors.INVALID_PARAMS.name)
_READING_MILLIS = 1000
"""How long a client may take to read a reply that has been written."""


@finding(
    "undeclared-capability",
    "error",
    "3.3.4",
    "Read the card's capabilities first, and take an absent flag as false.",
    is_new=False,
).on_call
def _undeclared_capability(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    for capability in operations.capabilities_used(call.operation, call.request) if call.operation else ():
        if observed.cards and not any(card["capabilities"].get(capability.flag) for card in observed.cards):
            return f"{call.operation} needs {capability.flag}, which the card does not declare."
    return None


@finding(
    "missing-version",
    "error",
    "3.6.1",
    f"Send {wire.VERSION_HEADER}: {dialects.CURRENT.version} with every request.",
    is_new=False,
).on_call
def _missing_version(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    is_request = call.operation or observed.refusal == errors.VERSION_NOT_SUPPORTED.name
    if is_request and call.dialect.is_stated and not call.stated_version:
        return f"{call.operation or 'The upgrade'} is protocol {call.dialect.version}, but states no version."
    return None


@finding(
    "missing-extension",
    "error",
    "4.4.4",
    "Support it and name it in A2A-Extensions, or do not call this agent.",
    is_new=False,
).on_call
def _missing_extension(observed: ObservedRequest, client: Client) -> str | None:
    if observed.cards and observed.call.operation:
        for uri in fields.extensions_of(observed.cards[0]):
            if uri not in observed.call.extensions and all(
                fields.extensions_of(card).get(uri) for card in observed.cards
            ):
                return f"The card requires the extension {quote(uri)}, which the request does not declare."
    return None


@finding(
    "unsupported-media-type", "error", "3.1.1", "Send only what the card's input modes list.", is_new=False
).on_call
def _unsupported_media_type(observed: ObservedRequest, client: Client) -> str | None:
    if observed.call.message and observed.held and (modes := observed.held.input_modes):
        for part in observed.call.message.parts:
            if (part.media_type or not part.is_file) and not media.accepts(modes, part):
                return f"The card does not take {quote(media.type_of(part))}."
    return None


@finding(
    "missing-tenant", "error", "8.3.2", "Copy the chosen interface's tenant into every request.", is_new=False
).on_call
def _missing_tenant(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if call.request and call.dialect.has_tenants and observed.held:
        tenants = [each.get("tenant") for each in observed.held.interfaces(call.binding, call.dialect.version)]
        if tenants and all(tenants) and observed.tenant not in tenants:
            return f"The interface has the tenant {quote(tenants[0])}, which the request does not carry."
    return None


@finding(
    "message-to-finished-task",
    "error",
    "3.1.1",
    "Leave out taskId, and keep contextId to continue the conversation.",
    is_new=False,
).on_call
def _message_to_finished_task(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message and (task := client.tasks.get(message.task_id)):
        if task.finished_millis is not None and task.finished_millis <= observed.entry.millis:
            return f"The client had been told that task {message.task_id} was finished."
    return None


@finding("invalid-request", "error", "5.7", "Build the request as the specification defines it.", is_new=False).on_end
def _invalid_request(observed: ObservedRequest, client: Client) -> str | None:
    call, error = observed.call, observed.entry.error
    if call.payload.invalid:  # an id that a fault gave it may be of any type
        return (
            None
            if client.was_misled and re.search(r"(?i)id$", call.payload.invalid.field or "")
            else call.payload.invalid.message
        )
    if not call.binding or not error or observed.is_batch:
        return None
    message: str = error["message"]
    if error.get("field") == "tenant" or "(limit " in message:
        return None  # the first has a finding of its own, and the second is the mock's choice
    if call.request and client.was_misled:
        return None
    if observed.refusal in _MALFORMED or (
        observed.refusal == errors.CONTENT_TYPE_NOT_SUPPORTED.name and call.payload.undecodable
    ):
        return message
    if observed.refusal == errors.METHOD_NOT_FOUND.name and call.operation is None and not call.extensions:
        is_optional = as_object(call.payload.sent).get("method") == "ws/Authenticate"  # so a client may try it
        return None if is_optional else message
    return None


@finding(
    "webhook-not-acknowledged", "error", "4.3.3", "Answer each notification with a 2xx status.", is_new=False
).on_end
def _webhook_not_acknowledged(observed: ObservedRequest, client: Client) -> str | None:
    status = observed.entry.status
    # One with no reply may have met a client that had ended.
    if observed.call.operation == operations.WEBHOOK and status and not 200 <= status < 300:
        is_excused = observed.misled & {Misleads.FORGED, Misleads.ALTERED} or _may_not_know_the_task(
            observed, client, status
        )
        return None if is_excused else f"The webhook answered HTTP {status}."
    return None


def _may_not_know_the_task(observed: ObservedRequest, client: Client, status: int) -> bool:
    """A receiver must refuse a task id that it does not expect (4.3.3), and a delivery can overtake the reply."""
    task = client.tasks.get(observed.entry.task_id or "")
    if task and task.is_named:
        return False
    if task is None or task.told_millis is None or observed.entry.millis < task.told_millis:
        return True
    return 400 <= status < 500 and observed.entry.millis < task.told_millis + _READING_MILLIS
