"""Findings about what a client chooses: its ids, its interface and its card."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.registry import finding
from mockagent.protocol import errors, operations, requests, wire
from mockagent.protocol.errors import quote
from mockagent.protocol.jsontext import Json, dumps

_AN_OPERATION = re.compile(r'"jsonrpc"\s*:|/message:(send|stream)$')


@finding("message-id-reused", "warning", "4.1.4", "Give each new message an id of its own.").on_call
def _message_id_reused(observed: ObservedRequest, client: Client) -> str | None:
    """A retry keeps its id, and so does a message that is sent again in another form after a refusal."""
    message = observed.call.message
    if message is None or observed.entry.error or observed.document:
        return None
    key, content = hash(message.message_id), hash(dumps([(part.text, part.data or None) for part in message.parts]))
    seq, earlier = client.messages.get(key) or client.messages.put(key, (observed.entry.seq, content))
    return None if earlier == content else f"Request #{seq} had the same messageId, with other content."


@finding("message-not-from-user", "warning", "4.1.5", "Send each message with the user's role.").on_call
def _message_not_from_user(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    return "The message has the agent's role." if message and message.role != "ROLE_USER" else None


@finding(
    "invented-context-id", "warning", "3.4.1", "Leave contextId out, and use the one that the agent gives."
).on_call
def _invented_context_id(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message and message.context_id and message.context_id not in client.contexts:
        client.contexts.put(message.context_id, None)
        if not (client.may_know_other_ids or client.contexts.has_forgotten):
            return f"This agent never gave the contextId {quote(message.context_id)}."
    return None


@finding("invented-task-id", "error", "3.4.2", "Leave taskId out to start a task. The agent chooses its id.").on_end
def _invented_task_id(observed: ObservedRequest, client: Client) -> str | None:
    message = observed.call.message
    if message and message.task_id and observed.refusal == errors.TASK_NOT_FOUND.name:
        if not (message.task_id in client.tasks or client.may_know_other_ids or client.tasks.has_forgotten):
            return f"This agent never gave the taskId {quote(message.task_id)}."
    return None


@finding("undeclared-tenant", "error", "8.3.2", "Leave the tenant out where the interface has none.").on_call
def _undeclared_tenant(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if call.request and call.request.tenant and call.dialect.has_tenants and observed.held:
        interfaces = observed.held.interfaces(call.binding, call.dialect.version)
        if interfaces and not any(each.get("tenant") for each in interfaces):
            return f"The request has the tenant {quote(call.request.tenant)}, which the card does not declare."
    return None


def _path_of(interface: Json, observed: ObservedRequest) -> str | None:
    """Under the agent's base URL, if it lies there."""
    with suppress(ValueError):
        url, base = urlsplit(interface["url"]), urlsplit(observed.call.http.base.url)
        if url.netloc == base.netloc and (url.path + "/").startswith(base.path):
            return unquote(url.path[len(base.path) - 1 :]).rstrip("/")
    return None


@finding("wrong-url", "error", "8.3.2", "Call the URL of an interface in the card.").on_end
def _wrong_url(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if (
        call.binding
        or call.http.method != "POST"
        or observed.refusal != errors.METHOD_NOT_FOUND.name
        or not observed.cards
    ):
        return None
    paths = [_path_of(each, observed) for card in observed.cards for each in card["supportedInterfaces"]]
    client.notes.put(("interface-order", call.http.path.rstrip("/")), True)
    if (
        not paths
        or None in paths
        or not any(_AN_OPERATION.search(text) for text in (call.http.path, str(call.payload.sent)))
    ):
        return None
    # A card may list an interface that is down.
    if any(re.fullmatch(re.escape(path or "") + r"(/?|(/[^/]+)?/message:\w+)", call.http.path) for path in paths):
        return None
    return f"The card has no interface at {quote(call.http.path)}."


@finding("interface-order", "error", "8.3.2", "Take the first interface that the client supports.").on_call
def _interface_order(observed: ObservedRequest, client: Client) -> str | None:
    """Only a second interface of the same binding and version shows that the client could have used the first."""
    call = observed.call
    interfaces = observed.held.interfaces(call.binding, call.dialect.version) if observed.held else []
    if len(interfaces) < 2 or call.binding == wire.GRPC:
        return None
    first = _path_of(interfaces[0], observed)
    is_new_here = client.is_first(("interface-order", call.interface))
    if is_new_here and first not in (None, call.interface) and ("interface-order", first) not in client.notes:
        return f"The client called {quote(call.interface)} without trying {quote(first)}, which comes first."
    return None


@finding("extended-card-ignored", "warning", "3.1.11", "Go by the extended card once you have it.").on_call
def _extended_card_ignored(observed: ObservedRequest, client: Client) -> str | None:
    call = observed.call
    if len(observed.cards) == 2 and call.operation and call.operation != operations.GET_EXTENDED_CARD:
        public, extended = (card["capabilities"] for card in observed.cards)
        for flag, _, _ in operations.capabilities_used(call.operation, call.request):
            if public.get(flag) and extended.get(flag) is False:
                return f"{call.operation} needs {flag}, which the extended card withdraws."
    return None


@finding("webhook-token-reused", "warning", "13.2", "Make a new token for each push config.").on_end
def _webhook_token_reused(observed: ObservedRequest, client: Client) -> str | None:
    request, entry = observed.call.request, observed.entry
    options = request.configuration if isinstance(request, requests.Send) else None
    config = options.task_push_notification_config if options else request
    if not isinstance(config, requests.PushConfig) or not config.token or not entry.task_id or entry.error:
        return None
    key = ("webhook-token-reused", hash(config.token))
    task_id = client.notes.get(key) or client.notes.put(key, entry.task_id)
    return None if task_id == entry.task_id else f"Task {task_id} has a push config with the same token."
