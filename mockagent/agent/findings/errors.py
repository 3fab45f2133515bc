"""Findings of level `error`: requests that the client's own card, or the protocol, rules out."""

from mockagent.agent.findings.history import History
from mockagent.agent.findings.registry import Problems, check
from mockagent.protocol import card as fields
from mockagent.protocol import dialects, errors, media, operations, states, wire
from mockagent.protocol.errors import quote

_MALFORMED = (errors.JSON_PARSE.name, errors.INVALID_REQUEST.name, errors.INVALID_PARAMS.name)


@check(
    "undeclared-capability", "error", "3.3.4", "Read the card's capabilities first, and take an absent flag as false."
)
def _undeclared_capability(history: History) -> Problems:
    for seen in history.calls:
        if seen.cards and seen.entry.operation:
            for capability in operations.capabilities_used(seen.entry.operation, seen.request):
                if not any(card["capabilities"].get(capability.flag) for card in seen.cards):
                    yield seen, f"{seen.entry.operation} needs {capability.flag}, which the card does not declare."


@check(
    "missing-version", "error", "3.6.1", f"Send {wire.VERSION_HEADER}: {dialects.CURRENT.version} with every request."
)
def _missing_version(history: History) -> Problems:
    for seen in history.calls:
        entry = seen.entry
        is_request = entry.operation or seen.error == errors.VERSION_NOT_SUPPORTED.name
        if is_request and entry.dialect.is_stated and not entry.states_version:
            yield (
                seen,
                f"{entry.operation or 'The upgrade'} is protocol {entry.dialect.version}, but states no version.",
            )


@check("missing-extension", "error", "3.3.4", "Support it and name it in A2A-Extensions, or do not call this agent.")
def _missing_extension(history: History) -> Problems:
    for seen in history.calls:
        if seen.cards and seen.entry.operation:
            for uri in fields.extensions_of(seen.cards[0]):
                if uri not in seen.entry.extensions and all(fields.extensions_of(card).get(uri) for card in seen.cards):
                    yield seen, f"The card requires the extension {quote(uri)}, which the request does not declare."


@check("unsupported-media-type", "error", "3.1.1", "Send only what the card's input modes list.")
def _unsupported_media_type(history: History) -> Problems:
    for seen in history.calls:
        if seen.message and seen.cards and all(card.get("defaultInputModes") for card in seen.cards):
            modes = [mode for card in seen.cards for mode in fields.modes_of(card, "Input")]
            if not all("/" in media.essence(mode) or mode == "file" for mode in modes):
                continue  # a client cannot know what such a mode means
            known = (part for part in seen.message.parts if part.media_type or (part.raw is None and part.url is None))
            if part := next((part for part in known if not media.accepts(modes, part)), None):
                yield seen, f"The card does not take {quote(media.type_of(part))}."


@check("missing-tenant", "error", "8.3.2", "Copy the chosen interface's tenant into every request.")
def _missing_tenant(history: History) -> Problems:
    for seen in history.calls:
        if seen.request and seen.entry.dialect.has_tenants:
            interfaces = (each for card in seen.cards for each in card["supportedInterfaces"])
            chosen = (seen.entry.binding, seen.entry.dialect.version)
            tenants = [
                each.get("tenant")
                for each in interfaces
                if (each["protocolBinding"], each["protocolVersion"]) == chosen
            ]
            if tenants and all(tenants) and seen.request.tenant not in tenants:
                yield seen, f"The interface has the tenant {quote(tenants[0])}, which the request does not carry."


@check(
    "message-to-finished-task", "error", "3.1.1", "Leave out taskId, and keep contextId to continue the conversation."
)
def _message_to_finished_task(history: History) -> Problems:
    known_finished: dict[str, int] = {}
    for seen in history.calls:
        if seen.message and known_finished.get(seen.message.task_id, seen.entry.millis + 1) <= seen.entry.millis:
            yield seen, f"The client had been told that task {seen.message.task_id} was finished."
        for shown in seen.shown:
            if shown.state in states.FINAL and not seen.entry.open:
                known_finished.setdefault(shown.task_id, seen.entry.ended_millis)


@check("invalid-request", "error", "3.3.2", "Build the request as the specification defines it.")
def _invalid_request(history: History) -> Problems:
    misled_from = next((seen.entry.seq for seen in history.all if "patch" in seen.entry.faults), None)
    for seen in history.calls:
        entry = seen.entry
        error = entry.error or {}
        message = error.get("message", "")
        if seen.invalid:
            yield seen, seen.invalid
        elif error.get("field") == "tenant" or "(limit " in message:
            continue  # the first has a finding of its own, and the second is the mock's choice
        elif seen.request and misled_from and misled_from < entry.seq:
            continue  # it may only be sending back an id that a fault gave it
        elif seen.error in _MALFORMED or (seen.error == errors.CONTENT_TYPE_NOT_SUPPORTED.name and not entry.decoded):
            yield seen, message
        elif seen.error == errors.METHOD_NOT_FOUND.name and entry.operation is None and not entry.extensions:
            if b'"ws/Authenticate"' not in bytes(entry.request or b""):  # optional, so a client may try it
                yield seen, message


@check("webhook-not-acknowledged", "error", "4.3.3", "Answer each notification with a 2xx status.")
def _webhook_not_acknowledged(history: History) -> Problems:
    for seen in history.all:
        entry = seen.entry
        # A forged, doubled or patched one may be refused, and one with no reply may have met a client that had ended.
        if entry.operation == operations.WEBHOOK and not {"webhook", "patch"} & set(entry.faults):
            if entry.status and not 200 <= entry.status < 300:
                yield seen, f"The webhook answered HTTP {entry.status}."
