"""Errors: requests that the client's own card, or the protocol, rules out."""

import re
from typing import get_args

from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.registry import ADVICE, finding
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, errors, media, operations, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import as_object
from mockagent.scenario.effects import Misleads

_MALFORMED = (errors.JSON_PARSE.name, errors.INVALID_REQUEST.name, errors.INVALID_PARAMS.name)
_KEY_LOCATIONS = get_args(fields.KeyLocation)
_READING_MILLIS = 1000
"""How long a client may take to read a reply that has been written."""


@finding(
    "undeclared-capability", "error", "3.3.4", "Read the card's capabilities first, and take an absent flag as false."
).on_call
def _undeclared_capability(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if not call.operation:
        return None
    for capability in operations.capabilities_used(call.operation, call.request):
        if observed.cards and not any(card["capabilities"].get(capability.flag) for card in observed.cards):
            return f"{call.operation} needs {capability.flag}, which the card does not declare."
    return None


@finding(
    "missing-version", "error", "3.6.1", f"Send {wire.VERSION_HEADER}: {dialects.CURRENT.version} with every request."
).on_call
def _missing_version(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    is_request = call.operation or observed.refusal == errors.VERSION_NOT_SUPPORTED.name
    if is_request and call.dialect.is_stated and not call.stated_version:
        return f"{call.operation or 'The upgrade'} is protocol {call.dialect.version}, but states no version."
    is_refused = observed.refusal == errors.VERSION_NOT_SUPPORTED.name
    if is_refused and call.stated_version and not re.fullmatch(r"[0-9]+\.[0-9]+", call.version or ""):
        return f"{wire.VERSION_HEADER} is {quote(call.stated_version)}, but a version is Major.Minor (section 3.6)."
    return None


@finding(
    "missing-extension", "error", "4.4.4", "Support it and name it in A2A-Extensions, or do not call this agent."
).on_call
def _missing_extension(observed: ObservedRequest, client: Client) -> str | None:
    cards = observed.cards
    if not cards or not observed.call.operation:
        return None
    for uri in fields.extensions_of(cards[0]):
        if uri in observed.call.extensions:
            continue
        is_required = all(fields.extensions_of(card).get(uri) for card in cards)
        if is_required:
            return f"The card requires the extension {quote(uri)}, which the request does not declare."
    return None


@finding("unsupported-media-type", "error", "3.1.1", "Send only what the card's input modes list.").on_call
def _unsupported_media_type(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message is None or observed.held is None:
        return None
    modes = observed.held.input_modes
    if not modes:
        return None
    for part in message.parts:
        has_known_type = part.media_type or not part.is_file
        if has_known_type and not media.accepts(modes, part):
            return f"The card does not take {quote(media.type_of(part))}."
    return None


@finding("missing-tenant", "error", "8.3.2", "Copy the chosen interface's tenant into every request.").on_call
def _missing_tenant(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if call.request and call.dialect.has_tenants and observed.held:
        interfaces = observed.held.interfaces(call.binding, call.dialect.version)
        tenants = [each.get("tenant") for each in interfaces]
        if tenants and all(tenants) and observed.tenant not in tenants:
            return f"The interface has the tenant {quote(tenants[0])}, which the request does not carry."
    return None


@finding(
    "message-to-finished-task", "error", "3.1.1", "Leave out taskId, and keep contextId to continue the conversation."
).on_call
def _message_to_finished_task(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message is None:
        return None
    task = client.tasks.get(message.task_id)
    if task is None or task.finished_millis is None:
        return None
    if task.finished_millis <= observed.entry.millis:
        return f"The client had been told that task {message.task_id} was finished."
    return None


@finding("invalid-request", "error", "5.7", "Build the request as the specification defines it.").on_end
def _invalid_request(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    error = observed.entry.error
    if invalid := call.payload.invalid:
        is_about_an_id = re.search(r"(?i)id$", invalid.field or "")
        if client.was_misled and is_about_an_id:  # an id that a fault gave it may be of any type
            return None
        if call.binding == wire.REST and call.version != call.dialect.version and call.stated_version:
            return f"{call.http.path} is a path of protocol {call.dialect.version}, and not of {call.version}."
        return invalid.message
    if not call.binding or not error or observed.is_batch:
        return None
    message: str = error["message"]
    if error.get("field") == "tenant" or "(limit " in message:
        return None  # the first has a finding of its own, and the second is the mock's choice
    if call.request and client.was_misled:
        return None
    if observed.refusal in _MALFORMED:
        return message
    if observed.refusal == errors.CONTENT_TYPE_NOT_SUPPORTED.name and call.payload.undecodable:
        return message
    if observed.refusal == errors.METHOD_NOT_FOUND.name and call.operation is None and not call.extensions:
        is_optional = as_object(call.payload.sent).get("method") == "ws/Authenticate"  # so a client may try it
        if not is_optional:
            return message
    return None


@finding("webhook-not-acknowledged", "error", "4.3.3", "Answer each notification with a 2xx status.").on_end
def _webhook_not_acknowledged(observed: ObservedRequest, client: Client) -> str | None:
    status = observed.entry.status
    if observed.call.operation != operations.WEBHOOK:
        return None
    if not status:  # one with no reply may have met a client that had ended
        return None
    if 200 <= status < 300 or status == 429:  # a receiver should limit the rate of webhooks (13.2)
        return None
    is_faulty = observed.misled & {Misleads.FORGED, Misleads.ALTERED}
    if is_faulty or _may_not_know_the_task(observed, client, status):
        return None
    return f"The webhook answered HTTP {status}."


def _may_not_know_the_task(observed: ObservedRequest, client: Client, status: int) -> bool:
    """A receiver must refuse a task id that it does not expect (4.3.3), and a delivery can overtake the reply."""
    task = client.tasks.get(observed.entry.task_id or "")
    if task and task.is_named:
        return False
    if task is None or task.first_shown_millis is None or observed.entry.millis < task.first_shown_millis:
        return True
    may_still_be_reading = observed.entry.millis < task.first_shown_millis + _READING_MILLIS
    return 400 <= status < 500 and may_still_be_reading


@finding(
    "credentials-dropped", "error", ADVICE, "Send the credentials with every request, and not only with a message."
).on_end
def _credentials_dropped(observed: ObservedRequest, client: Client) -> str | None:
    """Only the caller that started a task has its id, so that caller has credentials."""
    call = observed.call
    error = observed.entry.error
    if not call.binding or not error or error.get("credentials") != "missing":
        return None
    task = client.tasks.get(call.task_id or "")
    requirements = fields.requirements_of(observed.cards[0]) if observed.cards else []
    if task and task.is_own and requirements and all(requirements):
        return f"{call.operation} had no credentials, though the message that started its task had."
    return None


@finding("anonymous-extended-card", "error", "3.1.11", "Ask for the extended card only with credentials.").on_end
def _anonymous_extended_card(observed: ObservedRequest, client: Client) -> str | None:
    error = observed.entry.error
    if observed.call.operation != operations.GET_EXTENDED_CARD or not error:
        return None
    if error.get("credentials") == "missing" and observed.cards and observed.cards[0].get("securitySchemes"):
        return "The client asked for the extended card with none of the card's security schemes."
    return None


@finding("misplaced-api-key", "error", "4.5.2", "Put an API key where the card's scheme says.").on_end
def _misplaced_api_key(observed: ObservedRequest, client: Client) -> str | None:
    error = observed.entry.error
    if not error or error.get("credentials") != "missing" or not observed.cards:
        return None
    for scheme in as_object(observed.cards[0].get("securitySchemes")).values():
        settings = as_object(as_object(scheme).get(fields.API_KEY))
        name = settings.get("name")
        wanted = settings.get("location")
        if not isinstance(name, str) or wanted not in _KEY_LOCATIONS:
            continue
        used = [location for location in _KEY_LOCATIONS if observed.call.http.value_in(location, name)]
        if used and wanted not in used:
            return f"The key {quote(name)} came in the {used[0]}, and the card wants it in the {wanted}."
    return None
