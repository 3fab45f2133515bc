"""Findings about what a client chooses: its ids, its interface and its card."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from msgspec import json
from msgspec.structs import replace

from mockagent.agent.findings.client import Client, KnownMessage, ObservedRequest
from mockagent.agent.findings.registry import ADVICE, finding
from mockagent.protocol import errors, operations, requests, states, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json

_AN_OPERATION = re.compile(r'"jsonrpc"\s*:|/message:(send|stream)$')


MESSAGE_ID_REUSED = finding("message-id-reused", "warning", ADVICE, "Give each new message an id of its own.")


@MESSAGE_ID_REUSED.on_call
def _message_id_reused(observed: ObservedRequest, client: Client) -> str | None:
    """A retry keeps its id, and so does a message that is sent again in another form after a refusal."""
    message = observed.call.message
    if message is None or observed.entry.error or observed.document:
        return None
    key = hash(message.message_id)
    parts = [replace(part, metadata=None) for part in message.parts]
    content = hash(json.encode(parts, order="sorted"))
    earlier = client.messages.get(key)
    if earlier is None:
        client.messages.put(key, KnownMessage(observed.entry.seq, content, message.context_id, observed.entry.task_id))
        return None
    if earlier.content != content:
        return f"Request #{earlier.seq} had the same messageId, with other content."
    has_finished = client.task(earlier.task_id or "").state in states.FINAL
    if has_finished and earlier.context_id != message.context_id:
        return f"Request #{earlier.seq} had the same messageId, and this message goes on from its answer."
    return None


@finding("message-not-from-user", "warning", "4.1.5", "Send each message with the user's role.").on_call
def _message_not_from_user(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message and message.role != "ROLE_USER":
        return "The message has the agent's role."
    return None


@finding(
    "invented-context-id", "warning", "3.4.1", "Leave contextId out, and use the one that the agent gives."
).on_call
def _invented_context_id(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message is None or not message.context_id or message.context_id in client.contexts:
        return None
    client.contexts.put(message.context_id, None)
    if client.may_know_other_ids or client.contexts.has_forgotten:
        return None
    return f"This agent never gave the contextId {quote(message.context_id)}."


@finding(
    "invented-task-id",
    "error",
    "3.4.2",
    "Leave taskId out to start a task. The agent chooses its id.",
    level_in_older_version="warning",
).on_end
def _invented_task_id(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message is None or not message.task_id or observed.refusal != errors.TASK_NOT_FOUND.name:
        return None
    if message.task_id in client.tasks or client.may_know_other_ids or client.tasks.has_forgotten:
        return None
    return f"This agent never gave the taskId {quote(message.task_id)}."


@finding("undeclared-tenant", "error", "8.3.2", "Leave the tenant out where the interface has none.").on_call
def _undeclared_tenant(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if call.request and call.request.tenant and call.dialect.has_tenants and observed.held:
        interfaces = observed.held.interfaces(call.binding, call.dialect.version)
        if interfaces and not any(each.get("tenant") for each in interfaces):
            return f"The request has the tenant {quote(call.request.tenant)}, which the card does not declare."
    return None


def _path_of(interface: Json, observed: ObservedRequest) -> str | None:
    """The interface's path under the agent's base URL, or None if it lies elsewhere."""
    with suppress(ValueError):
        url = urlsplit(interface["url"])
        base = urlsplit(observed.call.http.base.url)
        if url.netloc == base.netloc and (url.path + "/").startswith(base.path):
            under_base = url.path[len(base.path) - 1 :]
            return unquote(under_base).rstrip("/")
    return None


@finding("wrong-url", "error", "8.3.2", "Call the URL of an interface in the card.").on_end
def _wrong_url(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if call.binding or call.http.method != "POST":
        return None
    if observed.refusal != errors.METHOD_NOT_FOUND.name or not observed.cards:
        return None
    called = call.http.path
    paths = []
    for card in observed.cards:
        paths += [_path_of(interface, observed) for interface in card["supportedInterfaces"]]
    client.notes.put(("interface-order", called.rstrip("/")), True)
    if not paths or None in paths:
        return None
    looks_like_an_operation = _AN_OPERATION.search(called) or _AN_OPERATION.search(str(call.payload.sent))
    if not looks_like_an_operation:
        return None
    # A card may list an interface that is down.
    if any(_is_on_interface(called, path or "") for path in paths):
        return None
    return f"The card has no interface at {quote(called)}."


def _is_on_interface(called: str, interface_path: str) -> bool:
    """Whether the path is the interface's own, or that of a REST send under it, with or without a tenant."""
    pattern = re.escape(interface_path) + r"(/?|(/[^/]+)?/message:\w+)"
    return bool(re.fullmatch(pattern, called))


@finding(
    "interface-order",
    "error",
    "8.3.2",
    "Take the first interface that the client supports.",
    level_in_older_version="warning",
).on_call
def _interface_order(observed: ObservedRequest, client: Client) -> str | None:
    """Only a second interface of the same binding and version shows that the client could have used the first."""
    call = observed.call
    if observed.held is None:
        return None
    interfaces = observed.held.interfaces(call.binding, call.dialect.version)
    if len(interfaces) < 2 or call.binding == wire.GRPC:
        return None
    first = _path_of(interfaces[0], observed)
    is_new_here = client.is_first(("interface-order", call.interface))
    if not is_new_here or first is None or first == call.interface:
        return None
    has_tried_first = ("interface-order", first) in client.notes
    if has_tried_first:
        return None
    return f"The client called {quote(call.interface)} without trying {quote(first)}, which comes first."


@finding("extended-card-ignored", "warning", "3.1.11", "Go by the extended card once you have it.").on_call
def _extended_card_ignored(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if len(observed.cards) == 2 and call.operation and call.operation != operations.GET_EXTENDED_CARD:
        public = observed.cards[0]["capabilities"]
        extended = observed.cards[1]["capabilities"]
        for flag, _, _ in operations.capabilities_used(call.operation, call.request):
            if public.get(flag) and extended.get(flag) is False:
                return f"{call.operation} needs {flag}, which the extended card withdraws."
    return None


@finding("webhook-token-reused", "warning", "13.2", "Make a new token for each push config.").on_end
def _webhook_token_reused(observed: ObservedRequest, client: Client) -> str | None:
    entry = observed.entry
    config = _push_config_in(observed.call.request)
    if config is None or not config.token:
        return None
    if not entry.task_id or entry.error:
        return None
    key = ("webhook-token-reused", hash(config.token))
    if key not in client.notes:
        client.notes.put(key, entry.task_id)
        return None
    first_task_id = client.notes[key]
    if first_task_id == entry.task_id:
        return None
    return f"Task {first_task_id} has a push config with the same token."


def _push_config_in(request: requests.Request | None) -> requests.PushConfig | None:
    if isinstance(request, requests.Send) and request.configuration:
        return request.configuration.task_push_notification_config
    if isinstance(request, requests.PushConfig):
        return request
    return None
